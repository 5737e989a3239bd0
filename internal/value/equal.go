package value

import "unsafe"

// Equal compares two values of a Comparable type: numbers by their bits and
// strings by their content, ignoring padding and blank fields.
func (p *Plan) Equal(a, b unsafe.Pointer) bool {
	if p.dense {
		return sameBytes(a, b, p.size)
	}
	for i := range p.steps {
		s := &p.steps[i]
		a, b := advance(a, s.offset), advance(b, s.offset)
		if s.op == opPart {
			if !s.plan.equalPart(a, b) {
				return false
			}
		} else if !sameBytes(a, b, s.size) {
			return false
		}
	}
	return true
}

func (p *Plan) equalPart(a, b unsafe.Pointer) bool {
	switch p.kind {
	case kindString:
		return *as[string](a) == *as[string](b)
	case kindInterned:
		return p.held(a) == p.held(b)
	case kindArray:
		for i := range p.typ.Len() {
			if !p.elem.Equal(p.elem.nth(a, i), p.elem.nth(b, i)) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

func sameBytes(a, b unsafe.Pointer, n uintptr) bool {
	switch n {
	case 1:
		return *as[byte](a) == *as[byte](b)
	case 4:
		return *as[[4]byte](a) == *as[[4]byte](b)
	case 8:
		return *as[[8]byte](a) == *as[[8]byte](b)
	case 16:
		return *as[[16]byte](a) == *as[[16]byte](b)
	default:
		return string(bytesAt(a, n)) == string(bytesAt(b, n))
	}
}
