package value

import (
	"cmp"
	"hash/maphash"
	"reflect"
	"slices"
	"unsafe"
)

// A Region is the memory of one slice's elements, or the address of one map.
type Region struct{ Start, End uintptr }

// Merged sorts regions, and joins those that overlap.
func Merged(regions []Region) []Region {
	slices.SortFunc(regions, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	merged := regions[:0]
	for _, r := range regions {
		if last := len(merged) - 1; last >= 0 && r.Start < merged[last].End {
			merged[last].End = max(merged[last].End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// Overlap reports whether one of some regions shares memory with one that Merged has returned.
func Overlap(merged, some []Region) bool {
	return slices.ContainsFunc(some, func(r Region) bool {
		i, _ := slices.BinarySearchFunc(merged, r.Start+1, func(m Region, end uintptr) int { return cmp.Compare(m.End, end) })
		return i < len(merged) && merged[i].Start < r.End
	})
}

// ElementTypes returns the types of the elements of the slices and maps in the type, at any depth.
func (p *Plan) ElementTypes() (types []reflect.Type) {
	if p.collections {
		p.reaches(func(part *Plan) bool {
			if part.kind == kindSlice || part.kind == kindMap {
				types = append(types, part.elem.typ)
			}
			return false
		}, map[*Plan]bool{})
	}
	return types
}

// fingerprintSeed differs between processes, so a fingerprint must never decide a result.
var fingerprintSeed = maphash.MakeSeed()

// Fingerprint hashes the memory of n consecutive values and of all their slices and maps, to tell later whether it was
// written. It calls no marshaler. If a value contains itself, only the values' own bytes count.
func (p *Plan) Fingerprint(base unsafe.Pointer, n int) uint64 {
	own := maphash.Bytes(fingerprintSeed, bytesAt(base, uintptr(n)*p.size))
	if !p.collections {
		return own
	}
	// The parts are added up, since the entries of a map come in any order.
	sum := own
	err := p.eachCollectionOfRun(base, n, trail{}, func(c *Plan, at unsafe.Pointer) { sum += c.hashContent(at) })
	if err != nil {
		return own
	}
	return sum
}

// hashContent hashes what lies directly in a slice or a map, and where that is.
func (p *Plan) hashContent(at unsafe.Pointer) (sum uint64) {
	where := uint64(p.region(at).Start)
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		return maphash.Comparable(fingerprintSeed, [2]uint64{where, maphash.Bytes(fingerprintSeed, bytesAt(base, uintptr(n)*p.elem.size))})
	}
	_ = p.entries(at, func(key, elem unsafe.Pointer) error {
		sum += maphash.Comparable(fingerprintSeed, [3]uint64{
			where, maphash.Bytes(fingerprintSeed, bytesAt(key, p.key.size)), maphash.Bytes(fingerprintSeed, bytesAt(elem, p.elem.size)),
		})
		return nil
	})
	return sum
}

// AppendRegions appends the regions of all slices and maps in the value at at.
func (p *Plan) AppendRegions(regions []Region, at unsafe.Pointer) []Region {
	_ = p.eachCollection(at, trail{}, func(c *Plan, at unsafe.Pointer) {
		if r := c.region(at); r.Start < r.End {
			regions = append(regions, r)
		}
	})
	return regions
}

func (p *Plan) region(at unsafe.Pointer) Region {
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		return Region{uintptr(base), uintptr(base) + uintptr(n)*p.elem.size}
	}
	start := p.reflected(at).Pointer()
	return Region{start, start + 1}
}

// checkNesting returns ErrCycle if the value contains itself or is nested too deeply.
func (p *Plan) checkNesting(at unsafe.Pointer, t trail) error {
	return p.eachCollection(at, t, func(*Plan, unsafe.Pointer) {})
}

// eachCollection calls visit for each slice and map in a value that is not nil, at any depth.
func (p *Plan) eachCollection(at unsafe.Pointer, t trail, visit func(*Plan, unsafe.Pointer)) error {
	switch {
	case !p.collections:
		return nil
	case p.kind == kindStruct:
		for _, f := range p.fields {
			if err := f.plan.eachCollection(advance(at, f.offset), t, visit); err != nil {
				return err
			}
		}
		return nil
	case p.kind == kindArray:
		return p.elem.eachCollectionOfRun(at, p.typ.Len(), t, visit)
	case p.reflected(at).IsNil():
		return nil
	}
	t, err := t.into(p, at)
	if err != nil {
		return err
	}
	visit(p, at)
	switch {
	case !p.elem.collections:
		return nil
	case p.kind == kindSlice:
		base, n := sliceAt(at)
		return p.elem.eachCollectionOfRun(base, n, t, visit)
	}
	return p.entries(at, func(_, elem unsafe.Pointer) error { return p.elem.eachCollection(elem, t, visit) })
}

func (p *Plan) eachCollectionOfRun(base unsafe.Pointer, n int, t trail, visit func(*Plan, unsafe.Pointer)) error {
	for i := range n {
		if err := p.eachCollection(p.nth(base, i), t, visit); err != nil {
			return err
		}
	}
	return nil
}
