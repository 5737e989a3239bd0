package savetool

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/value"
)

// Diff reports the differences that persist.Diff would see between the worlds of two saves, until report returns false.
// Fields are matched by name, and a difference between two types is reported at their first values only.
// The texts are short and printable.
func Diff(a, b *Save, report func(persist.Difference) bool) error {
	d := &differ{a: a, b: b, comparer: newComparer(mostText(int64(a.Size)+int64(b.Size)), report)}
	d.entities()
	types := pairByName(a.Types, b.Types, func(t *persist.SavedType) string { return t.Name })
	for _, pair := range types {
		d.links(pair)
	}
	for _, pair := range types {
		d.resource(pair)
	}
	if !d.regrouped {
		d.rowOrder()
	}
	if !d.populationDiffers {
		d.futureIDs()
	}
	d.counters()
	if errors.Is(d.err, errEnough) {
		return nil
	}
	return d.err
}

type differ struct {
	a, b *Save
	*comparer
	// components pairs the components of the saves, and positions finds the pair of each one.
	components []namedPair[persist.SavedComponent]
	positions  [2][]int
	// populationDiffers is set if other entities are alive, and regrouped if the tables hold other entities.
	// The future ids and the order of rows then differ as a matter of course.
	populationDiffers, regrouped bool
}

// A namedPair is what each save has under one name. If one has nothing, that is an empty value.
type namedPair[T any] struct {
	name string
	in   [2]*T
}

// pairByName merges two lists that are sorted by name.
func pairByName[T any](a, b []*T, name func(*T) string) (pairs []namedPair[T]) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && name(a[0]) < name(b[0]):
			pairs, a = append(pairs, namedPair[T]{name(a[0]), [2]*T{a[0], new(T)}}), a[1:]
		case len(a) == 0 || name(b[0]) < name(a[0]):
			pairs, b = append(pairs, namedPair[T]{name(b[0]), [2]*T{new(T), b[0]}}), b[1:]
		default:
			pairs, a, b = append(pairs, namedPair[T]{name(a[0]), [2]*T{a[0], b[0]}}), a[1:], b[1:]
		}
	}
	return pairs
}

func (d *differ) entities() {
	d.components = pairByName(d.a.Components, d.b.Components, func(c *persist.SavedComponent) string { return c.Name })
	for side, s := range [2]*Save{d.a, d.b} {
		for position, pair := range d.components {
			if next := len(d.positions[side]); next < len(s.Components) && pair.in[side] == s.Components[next] {
				d.positions[side] = append(d.positions[side], position)
			}
		}
	}
	for index := 0; index < max(len(d.a.Generations), len(d.b.Generations)) && d.err == nil; index++ {
		id, other := d.a.occupant(index), d.b.occupant(index)
		switch {
		case id != other:
			d.populationDiffers, d.regrouped = true, true
			d.aliveOnlyIn(id, true)
			d.aliveOnlyIn(other, false)
		case id != entity.None:
			d.enter(id, "")
			d.either(d.a.Disabled.Has(id.Index()), d.b.Disabled.Has(id.Index()), "disabled", "enabled")
			d.cells(id, d.a.cellsOf(id), d.b.cellsOf(id))
		}
	}
}

func (d *differ) aliveOnlyIn(id entity.ID, inA bool) {
	if id != entity.None {
		d.enter(id, "")
		d.either(inA, !inA, "alive", "dead")
	}
}

func (d *differ) cells(id entity.ID, a, b []cell) {
	first := func(side int, cells []cell) int {
		if len(cells) == 0 {
			return len(d.components)
		}
		return d.positions[side][cells[0].component]
	}
	for len(a) > 0 || len(b) > 0 {
		inA, inB := first(0, a), first(1, b)
		pair := d.components[min(inA, inB)]
		d.enter(id, pair.name)
		switch {
		case inA != inB:
			d.regrouped = true
			// A link says more than the list that holds it.
			if pair.in[0].Relation == nil && pair.in[1].Relation == nil {
				d.either(inA < inB, inB < inA, "present", "absent")
			}
		case pair.in[0].Relation == nil || pair.in[1].Relation == nil:
			d.cell(pair.in[0], pair.in[1], a[0].row, b[0].row)
		}
		if inA <= inB {
			a = a[1:]
		}
		if inB <= inA {
			b = b[1:]
		}
	}
}

func (d *differ) cell(a, b *persist.SavedComponent, rowA, rowB uint32) {
	d.rows(&a.Values, &b.Values, int(rowA), int(rowB))
	d.either(enabled(a, rowA), enabled(b, rowB), "enabled", "disabled")
	if (a.Traits.Sparse != b.Traits.Sparse || a.Traits.Toggled != b.Traits.Toggled) && d.firstTime(a) {
		d.regrouped = d.regrouped || a.Traits.Sparse != b.Traits.Sparse
		d.either(a.Traits.Sparse, b.Traits.Sparse, "sparse", "not sparse")
		d.either(a.Traits.Toggled, b.Traits.Toggled, "toggled", "not toggled")
	}
}

func (d *differ) links(pair namedPair[persist.SavedType]) {
	a, b := pair.in[0], pair.in[1]
	enter := func(link links.Link) {
		d.enter(link.Source(), pair.name)
		d.path = append(d.path, step{target: link.Target()})
	}
	onlyInB := make(map[[2]entity.ID]int, len(b.Links))
	for i, link := range b.Links {
		onlyInB[link.Entities] = i
	}
	for i, link := range a.Links {
		enter(link)
		if other, found := onlyInB[link.Entities]; found {
			d.rows(&a.LinkValues, &b.LinkValues, i, other)
		} else {
			d.differ("present", "absent")
		}
		delete(onlyInB, link.Entities)
	}
	for _, i := range slices.Sorted(maps.Values(onlyInB)) {
		enter(b.Links[i])
		d.differ("absent", "present")
	}
	if len(onlyInB) > 0 || len(a.Links) != len(b.Links) {
		return
	}
	for i, link := range a.Links {
		if link != b.Links[i] {
			enter(link)
			d.differ("linked in one order", "linked in another")
			return
		}
	}
}

func (d *differ) resource(pair namedPair[persist.SavedType]) {
	present := func(c *value.Column) bool { return c.Len() > 0 && !c.Transient() }
	a, b := &pair.in[0].Resource, &pair.in[1].Resource
	d.enter(entity.None, pair.name)
	d.either(present(a), present(b), "present", "absent")
	if present(a) && present(b) {
		d.rows(a, b, 0, 0)
	}
}

// rowOrder reports the first row of each table that holds another entity. The tables must hold the same ones.
func (d *differ) rowOrder() {
	for i := 0; i < len(d.a.Tables) && d.err == nil; i++ {
		t, other := d.a.Tables[i], d.b.Tables[i]
		for row, id := range t.IDs {
			if id == other.IDs[row] {
				continue
			}
			d.enter(id, "")
			if len(t.Members) == 1 && d.a.Components[t.Members[0]].Traits.Sparse {
				d.enter(id, d.a.Components[t.Members[0]].Name)
			}
			d.differ("in row "+strconv.Itoa(row), "in row "+strconv.Itoa(slices.Index(other.IDs, id)))
			break
		}
	}
}

func (d *differ) futureIDs() {
	for n := range max(len(d.a.Free), len(d.b.Free)) + 1 {
		if a, b := d.a.upcoming(n), d.b.upcoming(n); a != b {
			d.enter(entity.None, persist.FutureIDs)
			d.path = append(d.path, step{index: n})
			d.differ(a.String(), b.String())
			return
		}
	}
}

func (d *differ) counters() {
	for _, difference := range persist.DiffCounters(slices.Values(d.a.Counters), slices.Values(d.b.Counters)) {
		d.enter(entity.None, difference.Name)
		d.differ(difference.A, difference.B)
	}
}
