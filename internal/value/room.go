package value

import "unsafe"

// A Room is memory for the slices of one copy of a value, which the next copy uses again. The zero Room is ready.
type Room struct{ words []uint64 }

const roomWord = 8

// UnshareInto is UnshareAll for one value, whose slices it puts into a room. That overwrites the room's last copy.
// It reports false, and does nothing, unless all that the value shares is slices of elements without pointers.
func (p *Plan) UnshareInto(at unsafe.Pointer, room *Room) bool {
	if p.custom {
		return false
	}
	var needed uintptr
	for _, s := range p.steps {
		switch {
		case s.isPlainSlice():
			_, n := sliceAt(advance(at, s.offset))
			needed += wordsFor(uintptr(n) * s.plan.elem.size)
		case s.op == opMarshal, s.op == opPart && !s.plan.flat:
			return false
		}
	}
	if needed > uintptr(len(room.words)) {
		room.words = make([]uint64, needed+needed/4)
	}
	free := room.words
	for _, s := range p.steps {
		if !s.isPlainSlice() {
			continue
		}
		header := advance(at, s.offset)
		if shared, n := sliceAt(header); shared != nil {
			size := uintptr(n) * s.plan.elem.size
			own := unsafe.Pointer(unsafe.SliceData(free))
			copy(bytesAt(own, size), bytesAt(shared, size))
			// SAFETY: All slices have the same header. The elements hold no pointers, and fit the words, which are aligned for any.
			*as[[]byte](header) = unsafe.Slice((*byte)(own), n)
			free = free[wordsFor(size):]
		}
	}
	return true
}

func (s step) isPlainSlice() bool {
	return s.op == opPart && s.plan.kind == kindSlice && !s.plan.elem.pointers && s.plan.elem.size > 0
}

// wordsFor returns at least one, so that an empty slice has an address too.
func wordsFor(size uintptr) uintptr { return size/roomWord + 1 }
