package model

import (
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// parcel is some entities as they once were, without their links to others, and the bytes that the worlds made of them.
type parcel struct {
	roots, originals []ecs.Entity
	records          map[ecs.Entity]*record
	packed           []byte
}

func (m *oracle) pack(roots []ecs.Entity) *parcel {
	p := &parcel{roots: roots, records: map[ecs.Entity]*record{}}
	for _, root := range roots {
		nested := slices.ContainsFunc(roots, func(other ecs.Entity) bool { return other != root && m.descends(root, other) })
		if nested || p.records[root] != nil {
			continue
		}
		for _, e := range append([]ecs.Entity{root}, m.descendants(root)...) {
			p.originals, p.records[e] = append(p.originals, e), m.entities[e].clone()
		}
	}
	for _, r := range p.records {
		for i := range relations {
			r.links[i] = slices.DeleteFunc(r.links[i], func(l link) bool { return p.records[l.target] == nil })
			r.sources[i] = slices.DeleteFunc(r.sources[i], func(e ecs.Entity) bool { return p.records[e] == nil })
		}
	}
	return p
}

// unpack returns the copies by their originals.
func (m *oracle) unpack(p *parcel) map[ecs.Entity]ecs.Entity {
	copies := map[ecs.Entity]ecs.Entity{}
	for _, e := range p.originals {
		copies[e] = m.newEntity()
	}
	var announcements []func()
	for _, original := range p.originals {
		e, r := copies[original], p.records[original]
		m.entities[e].hidden = r.hidden
		if parent, inside := copies[r.parent]; inside {
			m.setParent(e, parent)
		}
		for _, k := range components {
			if h := r.held[k.index]; h.has {
				m.gain(e, k, val{h.v.N, copies[h.v.Ref]})
				m.entities[e].held[k.index].off = h.off
				announcements = append(announcements, func() { m.announceComponent(k, true, e) })
			}
		}
		for _, k := range relations {
			for _, l := range r.links[side(k)] {
				m.relate(k, e, copies[l.target], val{l.v.N, copies[l.v.Ref]})
				announcements = append(announcements, func() { m.announceLink(k, true, e, copies[l.target]) })
			}
		}
	}
	for original, e := range copies {
		for i := range relations {
			m.entities[e].sources[i] = copiesOf(p.records[original].sources[i], copies)
		}
	}
	m.structural(nil, func() {
		for _, announce := range announcements {
			announce()
		}
	})
	return copies
}

func copiesOf(es []ecs.Entity, copies map[ecs.Entity]ecs.Entity) (all []ecs.Entity) {
	for _, e := range es {
		all = append(all, copies[e])
	}
	return all
}

// packParcel packs directly in the first world, and through a list in the second.
func (r *run) packParcel() {
	roots := make([]ecs.Entity, r.rand.IntN(6))
	for i := range roots {
		roots[i] = r.drawEntity()
	}
	r.note("Pack(%v)", roots)
	var packed [2][]byte
	var errs [2]error
	packed[0], errs[0] = ecs.Pack(r.subjects[0].w, nil, roots...)
	var list commands.List
	commands.Pack(&list, func(parcel []byte, err error) { packed[1], errs[1] = parcel, err }, roots...)
	same(r, "the faults of the list", faultsOf(list.Apply(r.subjects[1].w)), 0)
	want := r.model.missing(roots...)
	for _, err := range errs {
		same(r, "the faults", faultsOf(err), want)
	}
	same(r, "whether the parcels are equal", slices.Equal(packed[0], packed[1]), true)
	if want == 0 {
		p := r.model.pack(roots)
		p.packed, r.parcels = packed[0], append(r.parcels, p)
	}
}

// unpackParcel unpacks directly, or in the second world sometimes through a list.
func (r *run) unpackParcel() {
	if len(r.parcels) == 0 || len(r.model.live) > 4*r.crowd {
		return
	}
	p, recorded := pick(r, r.parcels), r.oneIn(2)
	r.note("Unpack(%v)", p.originals)
	var want []ecs.Entity
	r.model.refused = 0
	r.everywhere(func() { want = copiesOf(p.roots, r.model.unpack(p)) }, func(s *subject) {
		if recorded && s == r.subjects[1] {
			var list commands.List
			placeholders, err := commands.Unpack(&list, p.packed)
			same(r, "the faults", faultsOf(err), 0)
			same(r, "the number of roots", len(placeholders), len(p.roots))
			same(r, "the faults of the list", faultsOf(list.Apply(s.w)), r.model.refused)
			return
		}
		roots, err := ecs.Unpack(s.w, p.packed)
		same(r, "the faults", faultsOf(err), 0)
		sameList(r, "the roots", roots, want)
	})
}
