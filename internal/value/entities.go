package value

import (
	"slices"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

// MapEntities replaces each entity in the value at at by f's result, writing
// only where that differs. It looks into slices, maps and Interned values but
// not behind opaque parts, and stops at a slice or map that contains itself.
// Of map keys that become equal, a changed one replaces one that is not, and the one
// that held the greater entities replaces the others. It allocates only for maps, Interned values and rules.
func (p *Plan) MapEntities(at unsafe.Pointer, f func(entity.ID) entity.ID) {
	m := mapping{f: f}
	if p.translates {
		m.memo = new(replacements)
	}
	_, _ = p.mapEntities(at, m, trail{})
}

// MapEntitiesOfAll is MapEntities for n consecutive values. It interns the replacement of each Interned value only once,
// because that takes as long as the value's strings are.
func (p *Plan) MapEntitiesOfAll(base unsafe.Pointer, n int, f func(entity.ID) entity.ID) {
	_, _ = p.mapEntitiesOfRun(base, n, mapping{f, new(replacements)}, trail{})
}

// A mapping is the replacing of entities by a function.
type mapping struct {
	f    func(entity.ID) entity.ID
	memo *replacements // This may be nil, unless the plan translates.
}

// replacements maps what some Interned values held to the address of an Interned of what they hold now.
type replacements struct {
	byHeld map[unsafe.Pointer]unsafe.Pointer
	// translated has the held values that a rule's function has been given.
	translated map[unsafe.Pointer]bool
}

// planFor returns the plan by which to map what the Interned at at holds. Its holders share all that lies
// behind its pointers, so only the first of them follows the rules that change that.
func (r *replacements) planFor(p *Plan, at unsafe.Pointer) *Plan {
	if !p.translates {
		return p.elem
	}
	if r.translated[p.held(at)] {
		return p.base.elem
	}
	if r.translated == nil {
		r.translated = map[unsafe.Pointer]bool{}
	}
	r.translated[p.held(at)] = true
	return p.elem
}

// intern makes the Interned at at hold the value at changed.
func (r *replacements) intern(p *Plan, at, changed unsafe.Pointer) {
	if r == nil {
		p.interner.intern(at, changed)
		return
	}
	held := p.held(at)
	if r.byHeld == nil {
		r.byHeld = map[unsafe.Pointer]unsafe.Pointer{}
	}
	if r.byHeld[held] == nil {
		r.byHeld[held] = p.alloc()
		p.interner.intern(r.byHeld[held], changed)
	}
	*as[unsafe.Pointer](at) = *as[unsafe.Pointer](r.byHeld[held])
}

func (p *Plan) mapEntities(at unsafe.Pointer, m mapping, t trail) (changed bool, err error) {
	for i := 0; i < len(p.entitySteps) && err == nil; i++ {
		s := &p.entitySteps[i]
		part, at := s.plan, advance(at, s.offset)
		var hit bool
		switch {
		case part.rule.MapEntities != nil:
			hit, err = part.mapEntitiesByRule(at, m, t)
		case part.kind == kindNumber:
			id := as[entity.ID](at)
			to := m.f(*id)
			if to != *id {
				*id, hit = to, true
			}
		case part.kind == kindArray:
			hit, err = part.elem.mapEntitiesOfRun(at, part.typ.Len(), m, t)
		case part.endsChain(at):
		case part.kind == kindInterned:
			held := part.elem.duplicate(part.held(at))
			hit, err = m.memo.planFor(part, at).mapEntities(held, m, t)
			if hit {
				m.memo.intern(part, at, held)
			}
		default:
			hit, err = part.mapEntitiesOfCollection(at, m, t)
		}
		changed = changed || hit
	}
	return changed, err
}

func (p *Plan) mapEntitiesOfRun(base unsafe.Pointer, n int, m mapping, t trail) (changed bool, err error) {
	for i := 0; i < n && err == nil; i++ {
		var hit bool
		hit, err = p.mapEntities(p.nth(base, i), m, t)
		changed = changed || hit
	}
	return changed, err
}

func (p *Plan) mapEntitiesOfCollection(at unsafe.Pointer, m mapping, t trail) (bool, error) {
	t, err := t.into(p, at)
	if err != nil {
		return false, err
	}
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		return p.elem.mapEntitiesOfRun(base, n, m, t)
	}
	return p.mapEntitiesOfMap(at, m, t)
}

// A mappedEntry is a map's entry after its entities have been replaced.
type mappedEntry struct {
	key, elem unsafe.Pointer
	// oldIDs lists the entities that the key held before, if it has changed.
	oldIDs []entity.ID
}

func (p *Plan) mapEntitiesOfMap(at unsafe.Pointer, m mapping, t trail) (changed bool, err error) {
	var entries []mappedEntry
	var oldIDs []entity.ID
	noting := func(id entity.ID) entity.ID {
		oldIDs = append(oldIDs, id)
		return m.f(id)
	}
	err = p.entries(at, func(key, elem unsafe.Pointer) error {
		oldIDs = oldIDs[:0]
		keyHit, _ := p.key.mapEntities(key, mapping{noting, m.memo}, t) // A key holds no slice or map, so this cannot fail.
		elemHit, err := p.elem.mapEntities(elem, m, t)
		entry := mappedEntry{key: p.key.duplicate(key), elem: p.elem.duplicate(elem)}
		if keyHit {
			entry.oldIDs = slices.Clone(oldIDs)
		}
		entries = append(entries, entry)
		changed = changed || keyHit || elemHit
		return err
	})
	if err != nil || !changed {
		return false, err
	}
	// Keys that are now equal differed only in their entities, so this order decides which one stays.
	slices.SortFunc(entries, func(a, b mappedEntry) int { return slices.Compare(a.oldIDs, b.oldIDs) })
	// The map is filled anew, because an entry whose key holds a NaN can be neither deleted nor replaced.
	own := p.reflected(at)
	own.Clear()
	for _, entry := range entries {
		own.SetMapIndex(p.key.reflected(entry.key), p.elem.reflected(entry.elem))
	}
	return true, nil
}
