package value

import "unsafe"

// BytesBehind returns the memory of the strings, slices and maps in n consecutive values that UnshareAll has completed.
// A string counts wherever it occurs. What lies behind a pointer or an Interned does not count.
func (p *Plan) BytesBehind(base unsafe.Pointer, n int) (bytes int) {
	// Only the user's function knows what a copy of its making holds, which may even contain itself.
	if !p.pointers || p.rule.Clone != nil || p.marshals && p.recursive {
		return 0
	}
	for i := range n {
		switch at := p.nth(base, i); p.kind {
		case kindString:
			bytes += len(*as[string](at))
		case kindStruct:
			for _, f := range p.fields {
				bytes += f.plan.BytesBehind(advance(at, f.offset), 1)
			}
		case kindArray:
			bytes += p.elem.BytesBehind(at, p.typ.Len())
		case kindSlice:
			bytes += p.reflected(at).Cap()*int(p.elem.size) + p.elem.BytesBehind(sliceAt(at))
		case kindMap:
			// A map is between half full and full.
			bytes += 2 * p.reflected(at).Len() * int(p.key.size+p.elem.size)
			_ = p.entries(at, func(key, elem unsafe.Pointer) error {
				bytes += p.key.BytesBehind(key, 1) + p.elem.BytesBehind(elem, 1)
				return nil
			})
		}
	}
	return bytes
}
