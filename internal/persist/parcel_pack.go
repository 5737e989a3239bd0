package persist

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// A packer is the working memory of Pack.
type packer struct {
	out    output
	parcel appender

	ids     []entity.ID
	members []member
	// numbers has, for each member's slot, its number plus one. Between calls all are 0.
	numbers []uint32

	// byType has the column of each type by its number, and components and relations those that this parcel has.
	byType                []*packedColumn
	components, relations []*packedColumn
	// held has the components of each member in turn.
	held []*packedColumn

	scratch   []*storage.Component
	positions []int
	sources   []int
}

// A packedColumn has shallow copies of one type's values.
type packedColumn struct {
	t        *structure.Type
	position int
	values   mem.Vector
	disabled []int // These are rows.
	// links are grouped by their sources. Moving those in moves to the end of their targets' lists, in turn, orders these too.
	links, moves []memberPair
}

type appender struct{ bytes []byte }

func (a *appender) Write(data []byte) (int, error) {
	a.bytes = append(a.bytes, data...)
	return len(data), nil
}

func (p *packer) pack(w *core.World, dst []byte, roots []entity.ID) (parcel []byte, err error) {
	p.listMembers(w, roots)
	if n := max(len(p.ids), len(roots)); n > maxMembers {
		err = fmt.Errorf("a parcel holds at most %d entities, not %d: pack them in parts, or save the world", maxMembers, n)
	} else {
		p.gatherComponents(w)
		p.gatherLinks(w)
		parcel, err = p.write(dst, roots)
	}
	p.release()
	return parcel, err
}

// numberOf returns the number of a live entity, if it is a member.
func (p *packer) numberOf(id entity.ID) (n uint32, inside bool) {
	n = p.numbers[id.Index()]
	return n - 1, n != 0
}

// listMembers numbers the roots that descend from no other, each followed by its descendants.
func (p *packer) listMembers(w *core.World, roots []entity.ID) {
	p.numbers = mem.Extended(p.numbers, w.Store.Slots())
	if len(roots) > 1 {
		p.markDescendants(w.Hierarchy, roots)
	}
	for _, root := range roots {
		if len(roots) > 1 && p.numbers[root.Index()] != topmost {
			continue
		}
		for id := root; id != entity.None; id = w.Hierarchy.NextDescendant(root, id) {
			m := member{disabled: w.Store.Disabled(id)}
			if id != root {
				parent, _ := p.numberOf(w.Hierarchy.Parent(id))
				m.up = len(p.ids) - int(parent)
			}
			p.ids, p.members = append(p.ids, id), append(p.members, m)
			p.numbers[id.Index()] = uint32(len(p.ids))
		}
	}
}

// These stand in numbers until a member is listed.
const (
	topmost    = math.MaxUint32
	descendant = math.MaxUint32 - 1
)

// markDescendants marks all members as topmost or as descendant. It visits each once, however the roots nest.
func (p *packer) markDescendants(h *links.Hierarchy, roots []entity.ID) {
	for _, root := range roots {
		if p.numbers[root.Index()] != 0 {
			continue
		}
		p.numbers[root.Index()] = topmost
		p.ids = append(p.ids, root)
		for i := 0; i < len(p.ids); i++ {
			for child := h.FirstChild(p.ids[i]); child != entity.None; child = h.NextSibling(child) {
				if p.numbers[child.Index()] == 0 {
					p.ids = append(p.ids, child)
				}
				p.numbers[child.Index()] = descendant
			}
		}
		p.ids = p.ids[:0]
	}
}

// columnOf returns a type's column, and puts it on a list if it has no values yet.
func (p *packer) columnOf(t *structure.Type, list *[]*packedColumn) *packedColumn {
	column := p.byType[t.Number]
	if column == nil {
		column = &packedColumn{t: t, values: mem.Vector{Kind: t.Kind}}
		p.byType[t.Number] = column
	}
	if column.values.Len() == 0 {
		*list = append(*list, column)
	}
	return column
}

func (p *packer) gatherComponents(w *core.World) {
	p.byType = mem.Extended(p.byType, len(w.Types.All()))
	for i, id := range p.ids {
		p.scratch = w.Store.ComponentsOf(p.scratch[:0], id)
		for _, c := range p.scratch {
			t := w.Types.Packed(c)
			if t == nil {
				continue
			}
			column, at := p.columnOf(t, &p.components), w.Store.Locate(c, id)
			if !c.Enabled(at) {
				column.disabled = append(column.disabled, column.values.Len())
			}
			t.Kind.Assign(column.values.Extend(), c.Cell(at))
			p.held = append(p.held, column)
			p.members[i].components++
		}
	}
	slices.SortFunc(p.components, func(a, b *packedColumn) int { return cmp.Compare(a.t.Name, b.t.Name) })
	for i, column := range p.components {
		column.position = i
	}
}

func (p *packer) gatherLinks(w *core.World) {
	for _, t := range w.Types.Relations() {
		r := t.Links
		if r.Len() == 0 || t.Transient() {
			continue
		}
		var column *packedColumn
		for source, id := range p.ids {
			for n := r.First(links.Outgoing, id); n != 0; n = r.Next(links.Outgoing, n) {
				if target, inside := p.numberOf(r.Link(n).Target()); inside {
					column = p.columnOf(t, &p.relations)
					column.links = append(column.links, memberPair{uint32(source), target})
					t.Kind.Assign(column.values.Extend(), r.Value(n))
				}
			}
		}
		if column != nil {
			p.findMoves(column)
		}
	}
}

// findMoves lists the links to each member whose sources are not in the order of their numbers.
func (p *packer) findMoves(column *packedColumn) {
	r := column.t.Links
	p.sources = mem.Extended(p.sources[:0], len(p.ids))
	for _, link := range column.links {
		p.sources[link.target]++
	}
	for target, count := range p.sources {
		if count < 2 {
			continue
		}
		start := len(column.moves)
		for n := r.First(links.Incoming, p.ids[target]); len(column.moves) < start+count; n = r.Next(links.Incoming, n) {
			if source, inside := p.numberOf(r.Link(n).Source()); inside {
				column.moves = append(column.moves, memberPair{source, uint32(target)})
			}
		}
		if slices.IsSortedFunc(column.moves[start:], func(a, b memberPair) int { return cmp.Compare(a.source, b.source) }) {
			column.moves = column.moves[:start]
		}
	}
}

func (p *packer) write(dst []byte, roots []entity.ID) ([]byte, error) {
	o := &p.out
	if o.Encoder == nil {
		o.Encoder, o.saving = value.NewEncoder(&p.parcel), true
	}
	p.parcel.bytes = stream.BeginParcel(dst)
	o.Uint(uint64(len(roots)))
	for _, root := range roots {
		n, _ := p.numberOf(root)
		o.Uint(uint64(n))
	}
	o.Uint(uint64(len(p.components)))
	p.writeMembers()
	for _, column := range p.components {
		o.Text(column.t.Name)
		p.writeValues(column)
		o.Uint(uint64(len(column.disabled)))
		for _, row := range column.disabled {
			o.Uint(uint64(row))
		}
	}
	o.Uint(uint64(len(p.relations)))
	for _, column := range p.relations {
		o.Text(column.t.Name)
		p.writePairs(column.links)
		p.writePairs(column.moves)
		p.writeValues(column)
	}
	if err := o.Flush(); err != nil {
		o.Encoder = nil
		return nil, err
	}
	return stream.EndParcel(p.parcel.bytes, len(dst)), nil
}

func (p *packer) writeMembers() {
	o, held := &p.out, p.held
	o.Uint(uint64(len(p.members)))
	for _, m := range p.members {
		o.Uint(uint64(m.up))
		o.flag(m.disabled)
		o.Uint(uint64(m.components))
		p.positions = p.positions[:0]
		for _, column := range held[:m.components] {
			p.positions = append(p.positions, column.position)
		}
		held = held[m.components:]
		if !slices.IsSorted(p.positions) {
			slices.Sort(p.positions)
		}
		for _, position := range p.positions {
			o.Uint(uint64(position))
		}
	}
	ids := mem.VectorOf(idKind, p.ids)
	o.values(idKind, ids.Values(), ids.Len())
}

func (p *packer) writeValues(column *packedColumn) {
	if err := column.t.Kind.Savable(); err != nil {
		p.out.Fail(err)
		return
	}
	p.out.column(&column.values)
}

func (p *packer) writePairs(pairs []memberPair) {
	p.out.Uint(uint64(len(pairs)))
	for _, pair := range pairs {
		p.out.Uint(uint64(pair.source))
		p.out.Uint(uint64(pair.target))
	}
}

// release makes the packer ready for the next call, and lets go of the user's memory.
func (p *packer) release() {
	for _, id := range p.ids {
		p.numbers[id.Index()] = 0
	}
	for _, list := range [...][]*packedColumn{p.components, p.relations} {
		for _, c := range list {
			c.values.Truncate(0)
			c.disabled, c.links, c.moves = c.disabled[:0], c.links[:0], c.moves[:0]
		}
	}
	p.ids, p.members, p.held, p.components, p.relations = p.ids[:0], p.members[:0], p.held[:0], p.components[:0], p.relations[:0]
	p.parcel.bytes = nil
}
