package value

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unsafe"
)

// A Difference is the first place where two values differ.
type Difference struct {
	// Path leads from the value to the place, as in ".Items[2].Count". It is empty for the value itself.
	Path string
	// A and B show what each value has there.
	A, B string
}

// Diff returns the first difference between the values at a and b, or nil. It
// sees what Digest sees. Its error is ErrCycle or a marshaler's.
func (p *Plan) Diff(a, b unsafe.Pointer) (*Difference, error) {
	if p.comparable && p.Equal(a, b) {
		return nil, nil
	}
	return p.diff(a, b, trail{})
}

func (p *Plan) diff(a, b unsafe.Pointer, t trail) (*Difference, error) {
	p = p.unwrapped()
	switch {
	case p.marshals:
	case p.kind == kindStruct:
		for _, f := range p.fields {
			if d, err := f.plan.diff(advance(a, f.offset), advance(b, f.offset), t); d != nil || err != nil {
				return d.under("." + f.name), err
			}
		}
		return nil, nil
	case p.kind == kindArray:
		return p.elem.diffRun(a, b, p.typ.Len(), t)
	case p.endsChain(a) && p.endsChain(b):
		return nil, nil
	case p.kind == kindInterned:
		return p.elem.diff(p.held(a), p.held(b), t)
	case p.kind == kindSlice || p.kind == kindMap:
		return p.diffCollection(a, b, t)
	}
	encodedA, err := p.encode(nil, a, 1, nil, t)
	if err != nil {
		return nil, err
	}
	encodedB, err := p.encode(nil, b, 1, nil, t)
	if err != nil || bytes.Equal(encodedA, encodedB) {
		return nil, err
	}
	d := &Difference{A: p.format(a), B: p.format(b)}
	if d.A == d.B {
		d.A, d.B = fmt.Sprintf("%s (bytes %x)", d.A, encodedA), fmt.Sprintf("%s (bytes %x)", d.B, encodedB)
	}
	return d, nil
}

func (d *Difference) under(step string) *Difference {
	if d != nil {
		d.Path = step + d.Path
	}
	return d
}

func (p *Plan) diffRun(a, b unsafe.Pointer, n int, t trail) (*Difference, error) {
	for i := range n {
		a, b := p.nth(a, i), p.nth(b, i)
		if p.comparable && p.Equal(a, b) {
			continue
		}
		if d, err := p.diff(a, b, t); d != nil || err != nil {
			return d.under("[" + strconv.Itoa(i) + "]"), err
		}
	}
	return nil, nil
}

func (p *Plan) diffCollection(a, b unsafe.Pointer, t trail) (d *Difference, err error) {
	t, err = t.into(p, a)
	if err != nil {
		return nil, err
	}
	if p.kind == kindSlice {
		baseA, lenA := sliceAt(a)
		baseB, lenB := sliceAt(b)
		d, err = p.elem.diffRun(baseA, baseB, min(lenA, lenB), t)
	} else {
		d, err = p.diffEntries(a, b, t)
	}
	if d == nil && err == nil && p.formatLength(a) != p.formatLength(b) {
		d = &Difference{A: p.formatLength(a), B: p.formatLength(b)}
	}
	return d, err
}

type indexedEntry struct{ key, elem unsafe.Pointer }

// index lists a map's entries by their encoded key, which NaN keys may share.
func (p *Plan) index(at unsafe.Pointer, t trail) (map[string][]indexedEntry, error) {
	index := map[string][]indexedEntry{}
	return index, p.entries(at, func(key, elem unsafe.Pointer) error {
		encoded, err := p.key.encode(nil, key, 1, nil, t)
		index[string(encoded)] = append(index[string(encoded)], indexedEntry{p.key.duplicate(key), p.elem.duplicate(elem)})
		return err
	})
}

func (p *Plan) diffEntries(a, b unsafe.Pointer, t trail) (*Difference, error) {
	inA, err := p.index(a, t)
	if err != nil {
		return nil, err
	}
	inB, err := p.index(b, t)
	if err != nil {
		return nil, err
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(inA)), maps.Keys(inB))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		as, bs := p.byContent(inA[key]), p.byContent(inB[key])
		if len(as) > len(bs) {
			return &Difference{"[" + p.key.format(as[0].key) + "]", "present", "absent"}, nil
		}
		if len(as) < len(bs) {
			return &Difference{"[" + p.key.format(bs[0].key) + "]", "absent", "present"}, nil
		}
		for i, entry := range as {
			if d, err := p.elem.diff(entry.elem, bs[i].elem, t); d != nil || err != nil {
				return d.under("[" + p.key.format(entry.key) + "]"), err
			}
		}
	}
	return nil, nil
}

func (p *Plan) byContent(entries []indexedEntry) []indexedEntry {
	slices.SortFunc(entries, func(a, b indexedEntry) int {
		return cmp.Compare(p.elem.Digest(0, a.elem), p.elem.Digest(0, b.elem))
	})
	return entries
}

func (p *Plan) format(at unsafe.Pointer) string {
	if p.kind == kindString {
		return strconv.Quote(*as[string](at))
	}
	// Package fmt would follow a chain, or a slice or map that contains itself, until the stack overflows.
	if p.reaches((*Plan).Chained, map[*Plan]bool{}) || p.checkNesting(at, trail{}) != nil {
		return "a " + p.typ.String()
	}
	return fmt.Sprint(p.reflected(at).Interface())
}

func (p *Plan) formatLength(at unsafe.Pointer) string {
	if v := p.reflected(at); !v.IsNil() {
		return "length " + strconv.Itoa(v.Len())
	}
	return "nil"
}
