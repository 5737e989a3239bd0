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
	wordsReach = 512
	// fewWords is the most words for which a pass over all values for each is faster than a call for each value.
	fewWords = 4
)

// A word is eight bytes of a value. Its mask has the bits that belong to numbers and bools.
// It lies within the value, unless that is smaller than a word.
type word struct {
	offset uintptr
	mask   uint64
}

// A Probe remembers where values of one type differed last, because the next are likely to differ there too.
// The zero Probe is ready.
type Probe struct{ word int }

// Differing compares n values of a Comparable type at a with as many at b, and returns a bit for each pair that is not Equal.
func (p *Plan) Differing(a, b unsafe.Pointer, n int, probe *Probe) (differing uint64) {
	if sameBytes(a, b, uintptr(n)*p.size) {
		return 0
	}
	all := ^uint64(0) >> (MaxDiffering - n)
	undecided := all
	// The word of one of the last small values would reach past them all.
	inReach := n
	if p.size < wordBytes {
		inReach -= (wordBytes - 1) / int(p.size)
	}
	if len(p.words) > 0 && inReach > 0 {
		differing = p.words[probe.word].differing(a, b, p.size, inReach)
		if differing != all && p.onlyWords && len(p.words) <= fewWords {
			differing |= p.differingElsewhere(a, b, inReach, all&^differing, probe)
			undecided = all >> inReach << inReach
		}
	}
	for undecided &^= differing; undecided != 0; undecided &= undecided - 1 {
		i := bits.TrailingZeros64(undecided)
		if p.differs(p.nth(a, i), p.nth(b, i), probe) {
			differing |= 1 << i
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
func (w word) differing(a, b unsafe.Pointer, size uintptr, n int) (differing uint64) {
	a, b = advance(a, w.offset), advance(b, w.offset)
	for at := uintptr(n-1) * size; int(at) >= 0; at -= size {
		// The sum carries unless the masked bits are all zero.
		_, carry := bits.Add64((wordAt(a, at)^wordAt(b, at))&w.mask, ^uint64(0), 0)
		differing, _ = bits.Add64(differing, differing, carry)
	}
	return differing
}

// wordAt returns the eight bytes at an offset, which need no alignment.
func wordAt(p unsafe.Pointer, offset uintptr) uint64 {
	return binary.LittleEndian.Uint64(as[[wordBytes]byte](advance(p, offset))[:])
}

// differs is the opposite of Equal. A word that shows the difference becomes the probe's.
func (p *Plan) differs(a, b unsafe.Pointer, probe *Probe) bool {
	if sameBytes(a, b, p.size) {
		return false
	}
	for i := 0; i < len(p.words) && p.size >= wordBytes; i++ {
		if w := p.words[i]; (wordAt(a, w.offset)^wordAt(b, w.offset))&w.mask != 0 {
			probe.word = i
			return true
		}
	}
	return p.dense || !p.Equal(a, b)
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
			p.words = append(p.words, word{uintptr(offset), binary.LittleEndian.Uint64(mask[offset:])})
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
