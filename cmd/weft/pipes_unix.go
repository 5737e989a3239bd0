//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// surviveClosedPipes has a write to a closed standard output fail, where it would end the process.
func surviveClosedPipes() { signal.Ignore(syscall.SIGPIPE) }
