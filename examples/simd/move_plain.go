//go:build !goexperiment.simd || !amd64

package main

// moveByVectors leaves all numbers to the plain loop.
func moveByVectors(_, _ []float32, _, _ float32) (done int) { return 0 }
