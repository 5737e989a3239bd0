package value

import (
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Digest returns a hash of the content of the value at at that is the same on
// every platform. Padding, capacity, the order of maps and opaque parts do not
// count, nor does what follows a cycle or a marshaler's error. A value whose marshaler
// panics counts as nothing, because events are hashed where no system could take the blame.
func (p *Plan) Digest(seed uint64, at unsafe.Pointer) uint64 {
	if p.verbatim {
		return xxh3.HashSeed(bytesAt(at, p.size), seed)
	}
	// The buffer stays on the stack only as long as the recursive encoder does not see it.
	buf := make([]byte, 0, 128)
	for i := range p.steps {
		switch s := &p.steps[i]; {
		case s.op == opMarshal || s.op == opPart:
			return p.digestOfAnySize(seed, at)
		case len(buf)+int(s.size)*2 > cap(buf): // A 32-bit int doubles in size when it is encoded.
			return p.digestOfAnySize(seed, at)
		case s.op == opBytes:
			buf = append(buf, bytesAt(advance(at, s.offset), s.size)...)
		default:
			buf = s.plan.appendNumber(buf, advance(at, s.offset))
		}
	}
	return xxh3.HashSeed(buf, seed)
}

var digestBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (p *Plan) digestOfAnySize(seed uint64, at unsafe.Pointer) (digest uint64) {
	buf := digestBuffers.Get().(*[]byte)
	defer func() {
		digestBuffers.Put(buf)
		if recover() != nil {
			digest = seed
		}
	}()
	*buf, _ = p.encode((*buf)[:0], at, 1, nil, trail{})
	return xxh3.HashSeed(*buf, seed)
}

// A Hasher is an Encoder that keeps only a hash. How values are divided among calls does not show.
type Hasher struct {
	Encoder
	state xxh3.Hasher
}

// Reset starts a new hash. It must precede the first use.
func (h *Hasher) Reset() {
	h.state.Reset()
	h.Encoder = Encoder{dst: &h.state, buf: h.buf[:0]}
}

// Sum returns the hash of all that was written since Reset.
func (h *Hasher) Sum() (uint64, error) {
	if err := h.Flush(); err != nil {
		return 0, err
	}
	return h.state.Sum64(), nil
}
