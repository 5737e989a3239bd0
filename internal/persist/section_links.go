package persist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// linkSection is a relation's links and their values. The ends of their lists are components, and so in the store.
type linkSection struct{}

var linkKind = mem.KindOf[links.Link]()

func (linkSection) present(t *structure.Type, _ bool) bool {
	return t.Links != nil && t.Links.Len() > 0
}

func (linkSection) kind(t *structure.Type) *mem.Kind { return t.Kind }

func (linkSection) view(t *structure.Type) (p part) {
	if t.Links != nil {
		p.links, p.values = t.Links.State()
	}
	return p
}

func (linkSection) retain(t *structure.Type, p *part) {
	if !t.Kind.HasTransient() {
		return
	}
	for i, link := range p.links {
		if n := t.Links.Find(link.Source(), link.Target()); n != 0 {
			t.Kind.KeepTransient(p.values.At(i), t.Links.Value(n))
		}
	}
}

func (linkSection) commit(_ *core.World, t *structure.Type, p *part) {
	if t.Links != nil {
		t.Links.Replace(p.links, &p.values)
	}
}

func (linkSection) write(o *output, p *part) {
	ends := mem.VectorOf(linkKind, p.links)
	o.Uint(uint64(ends.Len()))
	o.column(&ends)
	o.column(&p.values)
}

func (linkSection) read(in input, to target) part {
	if to.t != nil && to.t.Role != registry.Relation {
		in.Fail(notRelation(to.t))
	}
	n := in.Uint()
	ends := in.column(target{name: to.name, kind: linkKind}, n)
	return part{links: mem.Slice[links.Link](ends.Values(), ends.Len()), values: in.column(to, n)}
}

func (s linkSection) keep(in input, t *SavedType) {
	t.Links = s.read(in, target{name: t.Name, kept: &t.LinkValues}).links
}

func notRelation(t *structure.Type) error {
	return fmt.Errorf("%w: %q was saved as a relation: first register it with ecs.Relation()", value.ErrMismatch, t.Name)
}

// These are the reasons for which links are refused.
const (
	brokenTrees = "its parents and children do not form trees"
	brokenLinks = "the links of %q contradict each other"
)

// checkLinks fails the input unless the hierarchy and the relations that were read are ones that a world can have.
func checkLinks(w *core.World, in input, image *storage.Image, types []typeState) {
	if h := w.Hierarchy; h != nil && !h.ValidIn(image) {
		in.Corrupt(brokenTrees)
	}
	position := positionOf(linkSection{})
	read := map[*structure.Type][]links.Link{}
	for i := range types {
		read[types[i].t] = types[i].parts[position].links
	}
	for _, t := range w.Types.Relations() {
		if !t.Links.ValidIn(image, read[t]) {
			in.Corrupt(brokenLinks, t.Name)
		}
	}
}

func (s linkSection) diff(name string, a, b *structure.Type) (*Difference, error) {
	valueOf := func(t *structure.Type, link links.Link) (cell mem.Cell) {
		r := cmp.Or(t.Links, new(links.Relation))
		if n := r.Find(link.Source(), link.Target()); n != 0 {
			cell = r.Value(n)
		}
		return cell
	}
	at := func(link links.Link, d *Difference) *Difference {
		if d != nil {
			d.Entity = link.Source()
			d.Field = strings.TrimSuffix("["+link.Target().String()+"]."+d.Field, ".")
		}
		return d
	}
	inA, inB := s.view(a).links, s.view(b).links
	for _, link := range slices.Concat(inA, inB) {
		if d, err := diffValues(0, name, a.Kind, b.Kind, valueOf(a, link), valueOf(b, link)); d != nil || err != nil {
			return at(link, d), err
		}
	}
	for i, link := range inA {
		if link != inB[i] {
			return at(link, &Difference{Name: name, A: "linked in one order", B: "linked in another"}), nil
		}
	}
	return nil, nil
}

// namesLinkList reports whether a name is that of a component that holds a relation's lists.
func namesLinkList(w *core.World, name string) bool {
	return slices.ContainsFunc(w.Types.Relations(), func(t *structure.Type) bool {
		return t.Links.Lists[links.Outgoing].Name == name || t.Links.Lists[links.Incoming].Name == name
	})
}
