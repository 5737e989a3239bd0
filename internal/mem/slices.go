package mem

// Resized returns s with n elements. Those that it keeps are unchanged, and new ones are zero.
// Those that it loses are cleared, so that the collector can free what they point to.
func Resized[T any](s []T, n int) []T {
	if n <= len(s) {
		clear(s[n:])
		return s[:n]
	}
	return Extended(s, n)
}

// Extended returns s with at least n elements. The new ones are zero.
func Extended[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n <= cap(s) {
		clear(s[len(s):n])
		return s[:n]
	}
	// Growing by a quarter keeps the waste in tables of a million entries small.
	grown := make([]T, n, max(n, cap(s)+cap(s)/4+8))
	copy(grown, s)
	return grown
}

// RoomFor returns s with a capacity of at least n.
func RoomFor[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return Extended(s, n)[:len(s)]
}

// Front returns a copy of at most the first n elements of s, which keeps no more memory than they need.
func Front[T any](s []T, n int) []T { return append([]T(nil), s[:min(n, len(s))]...) }

// Trimmed is Front up to the last element that is not zero.
func Trimmed[T comparable](s []T) []T {
	var zero T
	n := len(s)
	for n > 0 && s[n-1] == zero {
		n--
	}
	return Front(s, n)
}

// Spare lends out slices. One that is not given back is only garbage.
type Spare[T any] [][]T

// Take returns an empty slice.
func (s *Spare[T]) Take() []T {
	n := len(*s) - 1
	if n < 0 {
		return nil
	}
	taken := (*s)[n]
	(*s)[n], *s = nil, (*s)[:n]
	return taken[:0]
}

// Give takes a slice back.
func (s *Spare[T]) Give(used []T) { *s = append(*s, used) }

// SetLen gives a slice a length, and any contents. The result is never nil: a checksum
// can tell that from empty, and must not depend on what the slice was before.
func SetLen[T any](s *[]T, n int) {
	switch {
	case *s == nil || n > cap(*s):
		*s = make([]T, n, n+n/4)
	case n < len(*s):
		clear((*s)[n:]) // This frees what the values point to.
	}
	*s = (*s)[:n]
}
