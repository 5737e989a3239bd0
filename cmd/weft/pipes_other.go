//go:build !unix

package main

// surviveClosedPipes has nothing to do, since only Unix ends a process that writes to one.
func surviveClosedPipes() {}
