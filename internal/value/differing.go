package value

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	// MaxDiffering is the most values that Differing compares in one call.
	MaxDiffering = 64

	wordBytes = 8
	// wordsReach is how far into a value its words go. The rest of a larger one is compared by Equal.
	wordsReach = 4096
	// fewWords is the most words for which a pass over all values for each is faster than a call for each value.
	fewWords = 4
)

// A Word is eight bytes of a value. Its mask has the bits that belong to numbers and bools.
// It lies within the value, unless that is smaller than a word.
type Word struct {
	Offset uintptr
	mask   uint64
}

// Same reports whether the bytes at an offset from a and from b are the same under w's mask.
func (w Word) Same(a, b unsafe.Pointer, offset uintptr) bool {
	return (wordAt(a, offset)^wordAt(b, offset))&w.mask == 0
}

// A Probe remembers where values of one type differed last, because the next are likely to differ there too.
// The zero Probe is ready.
type Probe struct{ word int }

// Likely returns the word in which values of a Comparable type are likely to differ, and in how many of n values it can be read.
func (p *Plan) Likely(probe Probe, n int) (w Word, inReach int) {
	if len(p.words) == 0 {
		return Word{}, 0
	}
	return p.words[probe.word], max(p.inReach(n), 0)
}

// inReach returns how many of n values have a word to read. That of one of the last small ones would reach past them all.
func (p *Plan) inReach(n int) int {
	if p.size < wordBytes {
		return n - (wordBytes-1)/int(p.size)
	}
	return n
}

// Differing compares n values of a Comparable type at a with as many at b, and returns a bit for each pair that is not Equal.
func (p *Plan) Differing(a, b unsafe.Pointer, n int, probe *Probe) (differing uint64) {
	if sameBytes(a, b, uintptr(n)*p.size) {
		return 0
	}
	all := ^uint64(0) >> (MaxDiffering - n)
	undecided := all
	inReach := p.inReach(n)
	if len(p.words) > 0 && inReach > 0 {
		differing = p.words[probe.word].differing(a, b, p.size, inReach)
		if differing != all && p.onlyWords && len(p.words) <= fewWords {
			differing |= p.differingElsewhere(a, b, inReach, all&^differing, probe)
			undecided = all >> inReach << inReach
		}
	}
	// Each run of values that are still undecided is first compared as one block of bytes.
	for undecided &^= differing; undecided != 0; {
		first := bits.TrailingZeros64(undecided)
		end := first + bits.TrailingZeros64(^(undecided >> first))
		undecided = undecided >> end << end
		if end-first > 1 && sameBytes(p.nth(a, first), p.nth(b, first), uintptr(end-first)*p.size) {
			continue
		}
		for i := first; i < end; i++ {
			if x, y := p.nth(a, i), p.nth(b, i); p.Differs(x, y) {
				if differing == 0 {
					p.aim(probe, x, y)
				}
				differing |= 1 << i
			}
		}
	}
	return differing
}

// differingElsewhere returns a bit for each of n values that differ in a word other than the probe's.
// A word that alone shows all the open ones becomes the probe's.
func (p *Plan) differingElsewhere(a, b unsafe.Pointer, n int, open uint64, probe *Probe) (differing uint64) {
	tried := probe.word
	for i, w := range p.words {
		if i == tried {
			continue
		}
		found := w.differing(a, b, p.size, n)
		differing |= found
		if found&open == open {
			probe.word = i
			break
		}
	}
	return differing
}

// differing returns a bit for each of n values of a size that differ in w.
// It does not branch on what it finds, so values that change at random cost no mispredictions.
func (w Word) differing(a, b unsafe.Pointer, size uintptr, n int) (differing uint64) {
	a, b = advance(a, w.Offset), advance(b, w.Offset)
	for at := uintptr(n-1) * size; int(at) >= 0; at -= size {
		// The sum carries unless the masked bits are all zero.
		_, carry := bits.Add64((wordAt(a, at)^wordAt(b, at))&w.mask, ^uint64(0), 0)
		differing, _ = bits.Add64(differing, differing, carry)
	}
	return differing
}

// wordAt returns the eight bytes at an offset, which need no alignment.
func wordAt(p unsafe.Pointer, offset uintptr) uint64 {
	return binary.LittleEndian.Uint64((*[wordBytes]byte)(unsafe.Add(p, offset))[:]) // SAFETY: Callers keep the bytes within their values.
}

// Differs is the opposite of Equal, and quicker for values whose bytes are all the same.
func (p *Plan) Differs(a, b unsafe.Pointer) bool {
	return !sameBytes(a, b, p.size) && (p.dense || !p.Equal(a, b))
}

// aim sets a probe to a word in which two values differ, if there is one.
func (p *Plan) aim(probe *Probe, a, b unsafe.Pointer) {
	for i := 0; i < len(p.words) && p.size >= wordBytes; i++ {
		if w := p.words[i]; !w.Same(a, b, w.Offset) {
			probe.word = i
			return
		}
	}
}

// findWords sets the words of a compiled plan.
func (p *Plan) findWords() {
	if !p.comparable {
		return
	}
	mask := make([]byte, max(min(p.size, wordsReach), wordBytes))
	p.maskNumbers(mask)
	for next := 0; next < len(mask); next++ {
		if mask[next] != 0 {
			offset := min(next, len(mask)-wordBytes)
			p.words = append(p.words, Word{uintptr(offset), binary.LittleEndian.Uint64(mask[offset:])})
			next = offset + wordBytes - 1
		}
	}
	p.onlyWords = !p.pointers && p.size <= wordsReach
}

// maskNumbers sets the bytes of a mask that the numbers and bools of a value take, as far as the mask reaches.
func (p *Plan) maskNumbers(mask []byte) {
	reach := min(p.size, uintptr(len(mask)))
	switch {
	case p.dense:
		for i := range reach {
			mask[i] = 0xff
		}
	case p.kind == kindArray:
		for offset := uintptr(0); offset < reach; offset += p.elem.size {
			p.elem.maskNumbers(mask[offset:])
		}
	case p.kind == kindStruct:
		for _, f := range p.fields {
			if f.offset < reach {
				f.plan.maskNumbers(mask[f.offset:])
			}
		}
	}
}
