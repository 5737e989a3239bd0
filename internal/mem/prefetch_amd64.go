//go:build !purego

package mem

//go:noescape
func prefetch(lines []uintptr)
