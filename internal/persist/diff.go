package persist

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/structure"
)

// Diff returns the first difference that a checksum would see between two worlds, or nil.
func Diff(a, b *core.World) (*Difference, error) {
	if err := cmp.Or(checkReadable(a, "Diff"), checkReadable(b, "Diff")); err != nil {
		return nil, err
	}
	// Without a marshaler no user's code runs on the way, and Diff writes nothing to either world.
	if marshals(a) {
		defer a.Thaw(a.Freeze("Diff"))
		defer b.Thaw(b.Freeze("Diff"))
	}
	inEntities, err := diffEntities(&a.Store, &b.Store)
	if err != nil {
		return nil, failed("Diff", err)
	}
	// A link says more than the list that holds it, so a difference in a list has to wait.
	if inEntities != nil && !namesLinkList(a, inEntities.Name) && !namesLinkList(b, inEntities.Name) {
		return inEntities, nil
	}
	if d, err := diffSections(a, b); d != nil || err != nil {
		return d, failed("Diff", err)
	}
	if inEntities != nil {
		return inEntities, nil
	}
	return cmp.Or(diffRowOrder(&a.Store, &b.Store), diffCounters(a, b)), nil
}

func marshals(w *core.World) bool {
	return slices.ContainsFunc(w.Types.All(), func(t *structure.Type) bool { return t.Kind.Plan.Marshals() })
}

// noType stands in for a type that only the other world knows.
var noType = new(structure.Type)

func diffSections(a, b *core.World) (*Difference, error) {
	var names []string
	for _, t := range slices.Concat(a.Types.All(), b.Types.All()) {
		names = append(names, t.Name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, s := range diffOrder {
		for _, name := range names {
			inA, inB := cmp.Or(a.Types.ByName(name), noType), cmp.Or(b.Types.ByName(name), noType)
			if d, err := s.diff(name, inA, inB); d != nil || err != nil {
				return d, err
			}
		}
	}
	return nil, nil
}

func diffCounters(a, b *core.World) *Difference {
	if all := DiffCounters(a.Counters.All(), b.Counters.All()); len(all) > 0 {
		return &all[0]
	}
	return nil
}

// DiffCounters returns the differences between the counters that two checksums hold, by name.
func DiffCounters(a, b iter.Seq[counters.Counter]) (all []Difference) {
	values := map[string][2]uint64{}
	for i, side := range []iter.Seq[counters.Counter]{a, b} {
		for c := range side {
			if c.Checksummed {
				both := values[c.Name]
				both[i] = c.Value
				values[c.Name] = both
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if both := values[name]; both[0] != both[1] {
			all = append(all, Difference{Name: name, A: strconv.FormatUint(both[0], 10), B: strconv.FormatUint(both[1], 10)})
		}
	}
	return all
}
