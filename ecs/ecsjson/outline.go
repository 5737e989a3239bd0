package ecsjson

import (
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// maxGenerations is how many generations are written within each other. The next is listed by itself, and names its parents.
const maxGenerations = 32

// An outline says where each of a world's entities stands in its file, and which have an id.
// Only those that something refers to have one, so that most edits change no other entity's lines.
type outline struct {
	w *structure.World
	// tops are those directly in "entities", and all is each of those followed by the ones within it.
	tops, all []structure.ID
	// These are by an entity's index. A number is that of its id, or 0.
	positions, numbers []int32
	// orders has those links whose target has its sources in another order than the file.
	orders map[linkEnds]int
}

type linkEnds struct {
	t              *registry.Type
	source, target structure.ID
}

func newOutline(w *structure.World) *outline {
	slots := w.Store.Slots()
	o := &outline{w: w, positions: make([]int32, slots), numbers: make([]int32, slots), orders: map[linkEnds]int{}}
	for index := range slots {
		if id := w.Store.Occupant(index); id != 0 && w.Hierarchy.Parent(id) == 0 {
			next := len(o.tops)
			for o.tops = append(o.tops, id); next < len(o.tops); next++ {
				o.place(o.tops[next], 1)
			}
		}
	}
	o.findReferences()
	next := int32(1)
	for _, id := range o.all {
		if number := &o.numbers[id.Index()]; *number != 0 {
			*number = next
			next++
			o.findOrders(id)
		}
	}
	return o
}

func (o *outline) place(id structure.ID, generation int) {
	o.positions[id.Index()], o.all = int32(len(o.all)), append(o.all, id)
	for child := o.w.Hierarchy.FirstChild(id); child != 0; child = o.w.Hierarchy.NextSibling(child) {
		if generation < maxGenerations {
			o.place(child, generation+1)
		} else {
			o.refer(id)
			o.tops = append(o.tops, child)
		}
	}
}

// refer notes that an entity needs an id, and reports whether it is alive.
func (o *outline) refer(id structure.ID) bool {
	alive := o.w.Store.Alive(id)
	if alive {
		o.numbers[id.Index()] = 1
	}
	return alive
}

// findReferences encodes the values that can hold entities, to see just those that will be written.
func (o *outline) findReferences() {
	encoder := jsonvalue.Encoder{Entity: func(id structure.ID) (string, bool) { return id.String(), o.refer(id) }}
	var text []byte
	search := func(values []structure.DraftValue) {
		for _, v := range values {
			o.refer(v.Target)
			if kind := v.Type.Kind; kind.Plan.HasEntities() {
				text, _ = encoder.Append(text[:0], kind.Ruled(), kind.Reflected(v.Value)) // Writing meets any error again.
			}
		}
	}
	var d structure.Draft
	for _, id := range o.all {
		d = o.w.Describe(id, d)
		search(d.Components)
		search(d.Links)
	}
	search(resourcesOf(o.w))
}

func (o *outline) findOrders(target structure.ID) {
	for _, t := range o.w.Types.Relations() {
		var sources []structure.ID
		for n := t.Links.First(links.Incoming, target); n != 0; n = t.Links.Next(links.Incoming, n) {
			sources = append(sources, t.Links.Link(n).Source())
		}
		if slices.IsSortedFunc(sources, func(a, b structure.ID) int { return int(o.positions[a.Index()] - o.positions[b.Index()]) }) {
			continue
		}
		for i, source := range sources {
			o.orders[linkEnds{t, source, target}] = i + 1
		}
	}
}

// idOf returns the id of an entity in the file, or false if it has none or is dead.
func (o *outline) idOf(id structure.ID) (string, bool) {
	if !o.w.Store.Alive(id) || o.numbers[id.Index()] == 0 {
		return "", false
	}
	return "e" + strconv.Itoa(int(o.numbers[id.Index()])), true
}
