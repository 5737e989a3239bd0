package replica

import (
	"slices"
	"sort"
)

// A span is the numbers from start up to, but without, end.
type span struct{ start, end uint64 }

// spans are a set of numbers: in rising order, and with a gap between any two.
type spans []span

// reaching returns the position of the first span that does not end before n.
func (ss spans) reaching(n uint64) int {
	return sort.Search(len(ss), func(i int) bool { return ss[i].end >= n })
}

func (ss spans) covers(s span) bool {
	i := ss.reaching(s.end)
	return s.start == s.end || i < len(ss) && ss[i].start <= s.start
}

// with returns the union of ss and s, in the memory of ss.
func (ss spans) with(s span) spans {
	first := ss.reaching(s.start)
	after := first
	for ; after < len(ss) && ss[after].start <= s.end; after++ {
		s = span{min(s.start, ss[after].start), max(s.end, ss[after].end)}
	}
	return slices.Replace(ss, first, after, s)
}

// A piece is some of the bytes of a longer text, which has a total length.
type piece struct {
	total, offset uint64
	data          []byte
}

func (p piece) span() span { return span{p.offset, p.offset + uint64(len(p.data))} }

func (in *reader) piece(limit uint64) (p piece) {
	p.total = in.Number(limit)
	p.offset = in.Number(p.total)
	if p.data = in.sized(varying); p.span().end > p.total {
		in.Fail("a piece lies outside its whole")
	}
	return p
}

// An assembly collects the pieces of one text. Its memory follows the bytes that have come, and not the total that they claim.
type assembly struct {
	id, total uint64
	pieces    []piece
	have      spans
}

// assembling returns a if it is that of a text, and otherwise a new assembly. a may be nil.
func (a *assembly) assembling(id uint64, p piece) *assembly {
	if a != nil && a.id == id && a.total == p.total {
		return a
	}
	return &assembly{id: id, total: p.total}
}

func (a *assembly) add(p piece) {
	if !a.have.covers(p.span()) {
		p.data = slices.Clone(p.data)
		a.pieces, a.have = append(a.pieces, p), a.have.with(p.span())
	}
}

// completedBy returns the whole text if p is all that it lacks. It changes nothing.
func (a *assembly) completedBy(p piece) (text []byte, ok bool) {
	if !a.have.covers(span{0, p.offset}) || !a.have.covers(span{p.span().end, a.total}) {
		return nil, false
	}
	text = make([]byte, a.total)
	for _, earlier := range a.pieces {
		copy(text[earlier.offset:], earlier.data)
	}
	copy(text[p.offset:], p.data)
	return text, true
}
