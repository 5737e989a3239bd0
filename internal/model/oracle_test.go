package model

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// held is an entity's component, or its having a parent or links of a relation.
type held struct {
	has, off       bool
	v              val
	added, changed int
}

type link struct {
	target ecs.Entity
	v      val
}

// record is all about one entity.
type record struct {
	position int // in state.live
	hidden   bool
	held     [len(kinds)]held
	parent   ecs.Entity
	children []ecs.Entity
	links    [2][]link // by relation
	sources  [2][]ecs.Entity
}

func (r *record) clone() *record {
	c := *r
	c.children = slices.Clone(r.children)
	for i := range relations {
		c.links[i], c.sources[i] = slices.Clone(r.links[i]), slices.Clone(r.sources[i])
	}
	return &c
}

func side(relation *kind) int { return relation.index - relations[0].index }

// state is the part of the model that a snapshot holds.
type state struct {
	entities map[ecs.Entity]*record
	live     []ecs.Entity
	free     []ecs.Entity // the next ids, the last one first
	slots    int
	resource *val
	removals [len(kinds)][]ecs.Entity // unread
	lost     [len(kinds)][]ecs.Entity // all
	events   [2][]val                 // unread, by reader, however many
}

func (s *state) clone() state {
	c := *s
	c.entities, c.live, c.free = maps.Clone(s.entities), slices.Clone(s.live), slices.Clone(s.free)
	for e, r := range c.entities {
		c.entities[e] = r.clone()
	}
	for i := range c.removals {
		c.removals[i], c.lost[i] = slices.Clip(c.removals[i]), slices.Clip(c.lost[i])
	}
	for i := range c.events {
		c.events[i] = slices.Clip(c.events[i])
	}
	return c
}

// oracle is the model. It does everything one entity at a time.
type oracle struct {
	state
	reactor
	clock     int
	despawned []ecs.Entity
	prefabs   []family

	hooks   []*hookSpec
	inHook  bool
	queue   []func()
	refused faults // of queued calls

	// What a panic would cut short.
	unfilled     []ecs.Entity // spawned, and waiting for their components
	doomed       []ecs.Entity
	despawnBegun bool
	silent       bool // no hook fires
}

func newOracle() *oracle {
	m := &oracle{state: state{entities: map[ecs.Entity]*record{}}}
	m.reactor = reactor{do: m.call, size: func() int { return len(m.live) }}
	return m
}

func (m *oracle) alive(e ecs.Entity) bool { return m.entities[e] != nil }

// missing returns the faults of the first of es that is not alive.
func (m *oracle) missing(es ...ecs.Entity) faults {
	for _, e := range es {
		if placeholder(e) {
			return isDead | isPlaceholder
		} else if !m.alive(e) {
			return isDead
		}
	}
	return 0
}

// needs returns the entities that must be alive for c.
func (c command) needs() []ecs.Entity {
	switch c.op {
	case opSpawn, opInstantiate, opInstantiateWith, opSetResource, opRemoveResource:
		return nil
	case opRelate, opUnrelate, opMutRelation:
		return []ecs.Entity{c.e, c.other}
	case opSetParent:
		if c.other != none {
			return []ecs.Entity{c.e, c.other}
		}
	}
	return []ecs.Entity{c.e}
}

// call is a direct call, from a hook or from outside.
func (m *oracle) call(c command) outcome {
	if f := m.missing(c.needs()...); f != 0 {
		if c.op == opDespawn || c.op == opMut || c.op == opMutRelation {
			return outcome{}
		}
		return outcome{faults: f}
	}
	switch c.op {
	case opSetEnabled, opMut, opMutRelation, opSetResource, opRemoveResource:
		return m.write(c)
	case opSpawn:
		return m.spawn(func(e ecs.Entity) { m.fill(e, c.shape, c.v) })
	case opInstantiate, opInstantiateWith:
		return m.copy(m.prefabs[c.prefab], none, c)
	case opClone:
		f := m.capture(c.e)
		f.clone()
		return m.copy(f, m.entities[c.e].parent, c)
	case opSetParent:
		if m.descends(c.other, c.e) {
			return outcome{faults: isCycle}
		}
	}
	m.structural(c.needs(), func() { m.restructure(c) })
	return outcome{ok: c.op == opDespawn}
}

// spawn makes an entity at once, and fills it as a structural change.
func (m *oracle) spawn(fill func(ecs.Entity)) outcome {
	e := m.newEntity()
	m.unfilled = append(m.unfilled, e)
	m.structural(nil, func() {
		if m.alive(e) {
			fill(e)
		} else {
			m.unfilled = without(m.unfilled, e)
		}
	})
	return outcome{e: e}
}

// structural does a change and then what its hooks call for, or queues it if a hook is running.
func (m *oracle) structural(needs []ecs.Entity, change func()) {
	if m.inHook {
		m.queue = append(m.queue, func() { m.structural(needs, change) })
		return
	}
	if m.missing(needs...) != 0 {
		return
	}
	change()
	queued := m.queue
	m.queue = nil
	for _, next := range queued {
		next()
	}
}

func (m *oracle) announce(k *kind, onAdd bool, e, target ecs.Entity, v func() val) {
	m.inHook = true
	for _, h := range m.hooks {
		if h.kind == k && h.onAdd == onAdd && !m.silent {
			m.fire(h, e, target, v())
		}
	}
	m.inHook = false
}

func (m *oracle) announceComponent(k *kind, onAdd bool, e ecs.Entity) {
	m.announce(k, onAdd, e, none, func() val { return m.entities[e].held[k.index].v })
}

func (m *oracle) announceLink(k *kind, onAdd bool, source, target ecs.Entity) {
	m.announce(k, onAdd, source, target, func() val { return m.link(k, source, target).v })
}

func (m *oracle) touch(h *held) {
	m.clock++
	h.changed = m.clock
}

// gain gives e a k, or marks the one that it has, and reports whether it is new.
func (m *oracle) gain(e ecs.Entity, k *kind, v val) bool {
	h := &m.entities[e].held[k.index]
	m.touch(h)
	if k.keep != nil {
		h.v = k.keep(v)
	}
	if h.has {
		return false
	}
	h.has, h.added = true, h.changed
	return true
}

func (m *oracle) lose(e ecs.Entity, k *kind) {
	if h := &m.entities[e].held[k.index]; h.has {
		*h, m.removals[k.index] = held{}, append(m.removals[k.index], e)
		m.lost[k.index] = append(m.lost[k.index], e)
	}
}

// write does a command that changes no structure.
func (m *oracle) write(c command) outcome {
	switch c.op {
	case opSetResource:
		m.resource = &c.v
		return outcome{}
	case opRemoveResource:
		had := m.resource != nil
		m.resource = nil
		return outcome{ok: had}
	case opMutRelation:
		l := m.link(c.kind, c.e, c.other)
		if l != nil {
			l.v = c.v
			m.gain(c.e, c.kind, val{})
		}
		return outcome{ok: l != nil}
	}
	switch h := &m.entities[c.e].held[c.kind.index]; {
	case c.op == opMut && h.has:
		m.gain(c.e, c.kind, c.v)
		return outcome{ok: true}
	case c.op == opMut:
	case !h.has:
		return outcome{faults: isMissing}
	case h.off == c.on:
		h.off = !c.on
		m.touch(h)
	}
	return outcome{}
}

func (m *oracle) restructure(c command) {
	switch c.op {
	case opAdd:
		if m.gain(c.e, c.kind, c.v) {
			m.announceComponent(c.kind, true, c.e)
		}
	case opRemove:
		if m.entities[c.e].held[c.kind.index].has {
			m.announceComponent(c.kind, false, c.e)
			m.lose(c.e, c.kind)
		}
	case opDespawn:
		m.doomed = []ecs.Entity{c.e}
		m.despawnDoomed()
	case opAddBundle:
		m.addBundle(c)
	case opRemoveBundle:
		m.removeBundle(c)
	case opSetParent:
		if m.descends(c.other, c.e) {
			m.refused |= isCycle
		} else {
			m.setParent(c.e, c.other)
		}
	case opRelate:
		if m.relate(c.kind, c.e, c.other, c.v) {
			m.announceLink(c.kind, true, c.e, c.other)
		}
	case opUnrelate:
		m.unrelate(c.kind, c.e, c.other)
	case opSetEntityEnabled:
		if r := m.entities[c.e]; r.hidden == c.on {
			r.hidden = !c.on
			for i := range r.held {
				m.touch(&r.held[i])
			}
		}
	}
}

func (m *oracle) newEntity() (e ecs.Entity) {
	if n := len(m.free) - 1; n >= 0 {
		e, m.free = m.free[n], m.free[:n]
	} else {
		e = ecs.EntityFromBits(1<<32 | uint64(m.slots))
		m.slots++
	}
	m.entities[e] = &record{position: len(m.live)}
	m.live = append(m.live, e)
	return e
}

func (m *oracle) fill(e ecs.Entity, s *shape, v val) {
	m.unfilled = without(m.unfilled, e)
	m.gainAll(e, s, v)
	for _, k := range s.kinds {
		m.announceComponent(k, true, e)
	}
}

func (m *oracle) despawnDoomed() {
	for ; len(m.doomed) > 0; m.doomed = m.doomed[1:] {
		if m.alive(m.doomed[0]) {
			m.despawn(m.doomed[0])
		}
	}
	m.despawnBegun = false
}

// despawn ends e after its descendants, and notes the sources that die with them.
func (m *oracle) despawn(e ecs.Entity) {
	r := m.entities[e]
	for len(r.children) > 0 {
		m.despawn(r.children[0])
	}
	for _, k := range components {
		if r.held[k.index].has {
			m.announceComponent(k, false, e)
		}
	}
	for i, k := range relations {
		for len(r.links[i]) > 0 {
			m.unrelate(k, e, r.links[i][0].target)
			m.despawnBegun = true
		}
		if k == kNeeds {
			m.doomed = append(m.doomed, r.sources[i]...)
		}
		for len(r.sources[i]) > 0 {
			m.unrelate(k, r.sources[i][0], e)
			m.despawnBegun = true
		}
	}
	m.setParent(e, none)
	for _, k := range components {
		m.lose(e, k)
	}
	last := m.live[len(m.live)-1]
	m.live[r.position], m.entities[last].position = last, r.position
	m.live = m.live[:len(m.live)-1]
	delete(m.entities, e)
	m.free, m.despawned = append(m.free, ecs.EntityFromBits(e.Bits()+1<<32)), append(m.despawned, e)
	m.despawnBegun = true
}

func without(es []ecs.Entity, e ecs.Entity) []ecs.Entity {
	i := slices.Index(es, e)
	return slices.Delete(es, i, i+1)
}

// descends reports whether e is root or one of its descendants.
func (m *oracle) descends(e, root ecs.Entity) bool {
	for e != none && e != root {
		e = m.entities[e].parent
	}
	return e != none
}

func (m *oracle) descendants(e ecs.Entity) (all []ecs.Entity) {
	for _, child := range m.entities[e].children {
		all = append(append(all, child), m.descendants(child)...)
	}
	return all
}

func (m *oracle) setParent(child, parent ecs.Entity) {
	r := m.entities[child]
	if r.parent == parent {
		return
	}
	if old := m.entities[r.parent]; old != nil {
		old.children = without(old.children, child)
	}
	if r.parent = parent; parent == none {
		m.lose(child, kChildOf)
		return
	}
	m.entities[parent].children = append(m.entities[parent].children, child)
	m.gain(child, kChildOf, val{})
}

func (m *oracle) link(k *kind, source, target ecs.Entity) *link {
	links := m.entities[source].links[side(k)]
	if i := slices.IndexFunc(links, func(l link) bool { return l.target == target }); i >= 0 {
		return &links[i]
	}
	return nil
}

func (m *oracle) relate(k *kind, source, target ecs.Entity, v val) (added bool) {
	m.gain(source, k, val{})
	if l := m.link(k, source, target); l != nil {
		l.v = v
		return false
	}
	links, sources := &m.entities[source].links[side(k)], &m.entities[target].sources[side(k)]
	*links, *sources = append(*links, link{target, v}), append(*sources, source)
	return true
}

func (m *oracle) unrelate(k *kind, source, target ecs.Entity) {
	if m.link(k, source, target) == nil {
		return
	}
	m.announceLink(k, false, source, target)
	links, sources := &m.entities[source].links[side(k)], &m.entities[target].sources[side(k)]
	*links, *sources = slices.DeleteFunc(*links, func(l link) bool { return l.target == target }), without(*sources, source)
	if m.gain(source, k, val{}); len(*links) == 0 {
		m.lose(source, k)
	}
}

// family is a prefab: an entity and its descendants as they once were.
type family struct {
	originals []ecs.Entity
	records   []*record
	// sources has, by relation, those of each target of the family's links that are in the family, in their order.
	sources [2]map[ecs.Entity][]ecs.Entity
}

func (m *oracle) capture(root ecs.Entity) family {
	f := family{originals: append([]ecs.Entity{root}, m.descendants(root)...)}
	for _, e := range f.originals {
		f.records = append(f.records, m.entities[e].clone())
	}
	for i := range relations {
		f.sources[i] = map[ecs.Entity][]ecs.Entity{}
		for _, r := range f.records {
			for _, l := range r.links[i] {
				all := slices.Clone(m.entities[l.target].sources[i])
				f.sources[i][l.target] = slices.DeleteFunc(all, func(e ecs.Entity) bool { return !m.descends(e, root) })
			}
		}
	}
	return f
}

// copy makes a copy of a family, with the bundle of a command on its root if that has one.
func (m *oracle) copy(f family, parent ecs.Entity, with command) outcome {
	if !m.inHook {
		f.clone()
	}
	return m.spawn(func(root ecs.Entity) { m.build(f, root, parent, with) })
}

func (m *oracle) build(f family, root, parent ecs.Entity, with command) {
	f.clone()
	m.unfilled = without(m.unfilled, root)
	copies := map[ecs.Entity]ecs.Entity{f.originals[0]: root}
	for _, e := range f.originals[1:] {
		copies[e] = m.newEntity()
	}
	copyOf := func(e ecs.Entity) ecs.Entity {
		if c, inside := copies[e]; inside {
			return c
		}
		return e
	}
	if m.alive(parent) {
		m.setParent(root, parent)
	}
	var announcements []func()
	for i, r := range f.records {
		e := copies[f.originals[i]]
		if m.entities[e].hidden = r.hidden; i > 0 {
			m.setParent(e, copies[r.parent])
		}
		for _, k := range components {
			if h := r.held[k.index]; h.has {
				m.gain(e, k, val{h.v.N, copyOf(h.v.Ref)})
				m.entities[e].held[k.index].off = h.off
				announcements = append(announcements, func() { m.announceComponent(k, true, e) })
			}
		}
		if i == 0 {
			for _, k := range m.gainAll(e, with.shape, with.v) {
				announcements = append(announcements, func() { m.announceComponent(k, true, e) })
			}
		}
		for _, k := range relations {
			for _, l := range r.links[side(k)] {
				if target := copyOf(l.target); m.alive(target) && m.relate(k, e, target, val{l.v.N, copyOf(l.v.Ref)}) {
					announcements = append(announcements, func() { m.announceLink(k, true, e, target) })
				}
			}
		}
	}
	for i := range relations {
		for target, sources := range f.sources[i] {
			for _, source := range sources {
				if r := m.entities[copyOf(target)]; r != nil {
					r.sources[i] = append(without(r.sources[i], copies[source]), copies[source])
				}
			}
		}
	}
	for _, announce := range announcements {
		announce()
	}
}

// batch is a direct batch call. It returns the spawned entities, or the number despawned, or the faults.
func (m *oracle) batch(g group) (spawned []ecs.Entity, despawned int, f faults) {
	switch g.op {
	case opDespawn:
		distinct := map[ecs.Entity]bool{}
		for _, e := range g.subjects {
			if m.alive(e) {
				distinct[e] = true
			}
		}
		despawned = len(distinct)
	case opAdd, opRemove:
		if f = m.missing(g.subjects...); f != 0 {
			return nil, 0, f
		}
	}
	for _, g.e = range g.subjects {
		if result := m.call(g.command); g.op == opSpawn {
			spawned = append(spawned, result.e)
		}
	}
	return spawned, despawned, 0
}

// apply does a recorded script one command at a time.
func (m *oracle) apply(script []group) (skipped []skip, all faults) {
	var spawned []ecs.Entity
	m.refused = 0
	for _, g := range script {
		for _, g.e = range g.subjects {
			c := g.resolved(spawned)
			e, s := m.applyOne(c, g.other)
			if c.op.spawns() {
				spawned = append(spawned, e)
			}
			if s != nil {
				skipped, all = append(skipped, *s), all|s.faults
			}
		}
	}
	return skipped, all | m.refused
}

func (m *oracle) applyOne(c command, recordedOther ecs.Entity) (ecs.Entity, *skip) {
	needs := c.needs()
	if c.op == opSetParent && recordedOther != none {
		needs = []ecs.Entity{c.e, c.other} // a parent whose spawn was skipped does not make a root
	}
	for _, e := range needs {
		if placeholder(e) {
			return none, &skip{c.op, none, isDead | isPlaceholder}
		} else if !m.alive(e) {
			return none, &skip{c.op, e, 0}
		}
	}
	if c.op == opSpawn || c.op == opInstantiateWith || c.op == opSetResource {
		c.e = none
	}
	if placeholder(c.storedRef()) {
		return none, &skip{c.op, c.e, isPlaceholder}
	}
	result := m.call(c)
	if result.faults != 0 {
		return none, &skip{c.op, c.e, result.faults}
	}
	return result.e, nil
}

// storedRef returns the entity that c's value holds, if its type has room for one.
func (c command) storedRef() ecs.Entity {
	keeps := func(k *kind) bool { return k.keep(c.v).Ref != none }
	if c.op == opRelate || c.op == opSetResource || c.op == opAdd && keeps(c.kind) || c.shape != nil && c.op != opRemoveBundle && slices.ContainsFunc(c.shape.kinds, keeps) {
		return c.v.Ref
	}
	return none
}
