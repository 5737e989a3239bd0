package mem

import (
	"slices"
	"unsafe"
)

const (
	cacheLine = 64
	// A footprint has at most maxLines, so that they fit a core's own cache, and at most maxRun bytes of one array,
	// since the processor fetches the rest by itself.
	maxLines = 512
	maxRun   = 4 * cacheLine
)

// A Footprint lists the cache lines that some code is about to use. Code that follows pointers waits for one missing line
// after another, whereas Prefetch asks for many at once. It is only a hint, so it may be incomplete or out of date. The zero value is empty.
//
// SAFETY: The addresses are never pointers again. They keep nothing alive, and prefetching one that has been freed cannot fault.
type Footprint struct{ lines []uintptr }

// Rebuild replaces the lines with those that cover adds.
func (f *Footprint) Rebuild(cover func(*Footprint)) {
	f.lines = f.lines[:0]
	cover(f)
	slices.Sort(f.lines)
	f.lines = slices.Compact(f.lines)
}

// Cover adds a value, unless p is nil.
func Cover[T any](f *Footprint, p *T) { f.cover(uintptr(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }

// CoverSlice adds the start of a slice.
func CoverSlice[T any](f *Footprint, s []T) {
	f.CoverArray(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// CoverArray adds the start of an array of so many bytes.
func (f *Footprint) CoverArray(start unsafe.Pointer, size uintptr) {
	f.cover(uintptr(start), min(size, maxRun))
}

func (f *Footprint) cover(start, size uintptr) {
	if start == 0 || size == 0 {
		return
	}
	for line := start &^ (cacheLine - 1); line < start+size && len(f.lines) < maxLines; line += cacheLine {
		f.lines = append(f.lines, line)
	}
}

// Prefetch asks the processor to load the lines. On some platforms it does nothing.
func (f *Footprint) Prefetch() { prefetch(f.lines) }
