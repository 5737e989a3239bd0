package value

import "unsafe"

// A move copies a piece of a saved value to its place in memory.
type move struct {
	from, to, size uintptr
	isBool         bool
}

// scatterSize is how many saved bytes are scattered at a time.
const scatterSize = 2 << 10

// appendMoves flattens r into moves, and reports whether they are all that reading it takes.
// That holds for numbers and bools in any arrangement, on a machine that stores them as a save does.
func (r *Reading) appendMoves(moves []move, from, to uintptr) (_ []move, ok bool) {
	switch {
	case !r.shape.fixed || r.shape.least > scatterSize:
		return nil, false
	case r.plan == nil || r.shape.least == 0:
		return moves, true
	case r.verbatim || r.plan.kind == kindBool:
		return append(moves, move{from: from, to: to, size: r.plan.size, isBool: !r.verbatim}), true
	case r.plan.kind == kindArray:
		ok = true
		for i := uintptr(0); i < uintptr(r.shape.Len) && ok; i++ {
			moves, ok = r.elem.appendMoves(moves, from+i*uintptr(r.elem.shape.least), to+i*r.elem.plan.size)
		}
	case r.plan.kind == kindStruct:
		for _, f := range r.fields {
			moves, ok = f.appendMoves(moves, from, to+f.offset)
			if !ok {
				break
			}
			from += uintptr(f.shape.least)
		}
	}
	return moves, ok
}

// canScatter reports whether r's values can be read by moves alone. The first call works the moves out.
func (r *Reading) canScatter() bool {
	if !r.flattened {
		r.flattened = true
		r.moves, r.scatters = r.appendMoves(nil, 0, 0)
	}
	return r.scatters
}

// scatter reads n values by r's moves.
func (d *Decoder) scatter(r *Reading, base unsafe.Pointer, n int) {
	var buf [scatterSize]byte
	size := int(r.shape.least)
	for done := 0; done < n && d.Err() == nil; done += scatterSize / size {
		batch := min(n-done, scatterSize/size)
		d.Fill(buf[:batch*size])
		for _, m := range r.moves {
			for i := range batch {
				src, dst := buf[i*size:][m.from:], advance(r.plan.nth(base, done+i), m.to)
				switch {
				case m.isBool:
					d.setBool(dst, src[0])
				case m.size == 4:
					*as[[4]byte](dst) = [4]byte(src)
				case m.size == 8:
					*as[[8]byte](dst) = [8]byte(src)
				default:
					copy(bytesAt(dst, m.size), src)
				}
			}
		}
	}
}

func (d *Decoder) setBool(at unsafe.Pointer, saved byte) {
	if at != nil {
		*as[bool](at) = saved == 1
	}
	if saved > 1 {
		d.Corrupt("a bool is %d", saved)
	}
}
