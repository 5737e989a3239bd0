package mem

import (
	"slices"
	"testing"
	"unsafe"
)

// The heap does not move what it holds, unlike a stack.
var covered = new([1 << 16]byte)

func lineOf(p *byte) uintptr { return uintptr(unsafe.Pointer(p)) &^ (cacheLine - 1) }

func TestAFootprintListsEachLineOnce(t *testing.T) {
	var f Footprint
	f.Rebuild(func(f *Footprint) { Cover(f, &covered[4096]) })
	f.Rebuild(func(f *Footprint) {
		Cover(f, (*[2]byte)(covered[127:]))
		CoverSlice(f, covered[60:70])
		Cover(f, (*int)(nil))
		CoverSlice(f, covered[1000:1000])
		CoverSlice(f, []int(nil))
	})
	if want := []uintptr{lineOf(&covered[0]), lineOf(&covered[64]), lineOf(&covered[128])}; !slices.Equal(f.lines, want) {
		t.Errorf("the lines are %x, want %x", f.lines, want)
	}
}

func TestAFootprintIsBounded(t *testing.T) {
	var f Footprint
	if f.Rebuild(func(f *Footprint) { CoverSlice(f, covered[:]) }); len(f.lines) != maxRun/cacheLine {
		t.Errorf("a long slice has %d lines", len(f.lines))
	}
	if f.Rebuild(func(f *Footprint) { Cover(f, covered) }); len(f.lines) != maxLines {
		t.Errorf("a large value has %d lines", len(f.lines))
	}
}
