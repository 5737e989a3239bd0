package value

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

// MapEntities replaces each entity in the value at at by f's result, writing
// only where that differs. It looks into slices, maps and Interned values but
// not behind opaque parts, and stops at a slice or map that contains itself.
// It allocates only for maps and Interned values.
func (p *Plan) MapEntities(at unsafe.Pointer, f func(entity.ID) entity.ID) {
	_, _ = p.mapEntities(at, f, trail{})
}

func (p *Plan) mapEntities(at unsafe.Pointer, f func(entity.ID) entity.ID, t trail) (changed bool, err error) {
	for i := 0; i < len(p.entitySteps) && err == nil; i++ {
		s := &p.entitySteps[i]
		part, at := s.plan, advance(at, s.offset)
		var hit bool
		switch part.kind {
		case kindNumber:
			id := as[entity.ID](at)
			to := f(*id)
			if to != *id {
				*id, hit = to, true
			}
		case kindArray:
			hit, err = part.elem.mapEntitiesOfRun(at, part.typ.Len(), f, t)
		case kindInterned:
			held := part.elem.duplicate(part.held(at))
			hit, err = part.elem.mapEntities(held, f, t)
			if hit {
				part.interner.intern(at, held)
			}
		default:
			hit, err = part.mapEntitiesOfCollection(at, f, t)
		}
		changed = changed || hit
	}
	return changed, err
}

func (p *Plan) mapEntitiesOfRun(base unsafe.Pointer, n int, f func(entity.ID) entity.ID, t trail) (changed bool, err error) {
	for i := 0; i < n && err == nil; i++ {
		var hit bool
		hit, err = p.mapEntities(p.nth(base, i), f, t)
		changed = changed || hit
	}
	return changed, err
}

func (p *Plan) mapEntitiesOfCollection(at unsafe.Pointer, f func(entity.ID) entity.ID, t trail) (bool, error) {
	t, err := t.into(p, at)
	if err != nil {
		return false, err
	}
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		return p.elem.mapEntitiesOfRun(base, n, f, t)
	}

	type rekeying struct{ from, to, elem unsafe.Pointer }
	var moves []rekeying
	err = p.entries(at, func(key, elem unsafe.Pointer) error {
		from := p.key.duplicate(key)
		keyHit, _ := p.key.mapEntities(key, f, t) // A key holds no slice or map, so this cannot fail.
		elemHit, err := p.elem.mapEntities(elem, f, t)
		if keyHit || elemHit {
			moves = append(moves, rekeying{from, p.key.duplicate(key), p.elem.duplicate(elem)})
		}
		return err
	})
	// A new key may be another entry's old one, so all deletions come first.
	m := p.reflected(at)
	for _, mv := range moves {
		m.SetMapIndex(p.key.reflected(mv.from), reflect.Value{})
	}
	for _, mv := range moves {
		m.SetMapIndex(p.key.reflected(mv.to), p.elem.reflected(mv.elem))
	}
	return len(moves) > 0, err
}
