package model

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// crowd is the number of entities above which an ordinary run stops growing.
const crowd = 120

func (r *run) oneIn(n int) bool { return r.rand.IntN(n) == 0 }

func pick[T any](r *run, from []T) T { return from[r.rand.IntN(len(from))] }

// drawEntity mostly returns a live entity, often one of a few, so that links and families form.
func (r *run) drawEntity() ecs.Entity {
	live := r.model.live
	switch {
	case r.oneIn(60):
		return r.stray
	case r.oneIn(40) || len(live) == 0:
		return none
	case r.oneIn(20) && len(r.model.despawned) > 0:
		return pick(r, r.model.despawned)
	case r.oneIn(2):
		return pick(r, live[:min(len(live), 8)])
	}
	return pick(r, live)
}

// drawComponent and drawShape mostly return the run's favourites, so that some archetypes grow large.
func (r *run) drawComponent() *kind {
	if favourite := pick(r, r.favourites).kinds; len(favourite) > 0 && !r.oneIn(4) {
		return pick(r, favourite)
	}
	return pick(r, components)
}

func (r *run) drawShape() *shape {
	if r.oneIn(4) {
		return pick(r, shapes)
	}
	return pick(r, r.favourites)
}

func (r *run) drawKind(need traits) *kind {
	for {
		k := pick(r, kinds[:])
		if r.oneIn(2) {
			k = r.drawComponent()
		}
		if k.traits&need == need {
			return k
		}
	}
}

var recordable = []op{
	opSpawn, opSpawn, opSpawn, opAdd, opAdd, opAdd, opAdd, opRemove, opRemove, opRemove, opDespawn, opDespawn, opSetParent, opSetParent,
	opRelate, opRelate, opUnrelate, opSetEnabled, opSetEnabled, opSetEntityEnabled, opInstantiate, opClone, opSetResource, opRemoveResource,
	opAddBundle, opAddBundle, opRemoveBundle, opInstantiateWith,
}

var callable = append([]op{opMut, opMut, opMutRelation}, recordable...)

// drawCommand returns a command of one of some ops, whose entities come from entity.
func (r *run) drawCommand(ops []op, entity func() ecs.Entity) command {
	c := command{op: pick(r, ops), e: entity(), other: entity(), v: val{r.rand.Int32N(1000), entity()}, on: r.oneIn(2)}
	if r.muted[c.op] || c.op.copies() && c.op != opClone && len(r.model.prefabs) == 0 || c.op.spawns() && len(r.model.live) > 4*r.crowd {
		c.op = opAdd
	}
	switch c.op {
	case opSpawn, opAddBundle, opRemoveBundle:
		c.shape = r.drawShape()
	case opInstantiateWith:
		c.shape, c.prefab = r.drawShape(), r.rand.IntN(len(r.model.prefabs))
	case opInstantiate:
		c.prefab = r.rand.IntN(len(r.model.prefabs))
	case opAdd, opRemove, opMut:
		c.kind = r.drawComponent()
	case opSetEnabled:
		c.kind = r.drawKind(toggled)
	case opRelate, opUnrelate, opMutRelation:
		c.kind = pick(r, relations)
		if source := r.model.entities[c.e]; source != nil && len(source.links[side(c.kind)]) > 0 && r.oneIn(2) {
			c.other = pick(r, source.links[side(c.kind)]).target
		}
	}
	return c
}

// drawCall returns a command for a direct call, whose value holds no placeholder.
func (r *run) drawCall(ops []op) command {
	c := r.drawCommand(ops, r.drawEntity)
	if placeholder(c.v.Ref) {
		c.v.Ref = none
	}
	return c
}

// drawBatch returns entities in one of the orders that batches treat differently.
func (r *run) drawBatch() []ecs.Entity {
	es, _ := r.subjects[0].inOrder(r.drawComponent())
	if len(es) == 0 || r.oneIn(8) {
		es = slices.Clone(r.model.live)
	}
	if r.oneIn(3) {
		es = es[r.rand.IntN(len(es)+1):]
	}
	if r.oneIn(3) {
		es = es[:r.rand.IntN(len(es)+1)]
	}
	switch r.rand.IntN(8) {
	case 0:
		slices.Reverse(es)
	case 1:
		r.rand.Shuffle(len(es), func(i, j int) { es[i], es[j] = es[j], es[i] })
	case 2, 3:
		es = slices.DeleteFunc(es, func(ecs.Entity) bool { return r.oneIn(2) })
	}
	for len(es) > 0 && r.oneIn(3) {
		es = slices.Insert(es, r.rand.IntN(len(es)+1), pick(r, es))
	}
	if r.oneIn(5) {
		es = slices.Insert(es, r.rand.IntN(len(es)+1), r.drawEntity())
	}
	return es
}

// drawGroup completes a spawn, add, remove or despawn to a batch.
func (r *run) drawGroup(c command) group {
	crowded := len(r.model.live) > r.crowd
	if c.op == opSpawn && !crowded {
		return group{c, make([]ecs.Entity, r.rand.IntN(r.crowd))}
	}
	if c.op == opSpawn {
		c.op, c.shape = opDespawn, nil
	}
	return group{c, r.drawBatch()}
}

var batchable = []op{opSpawn, opSpawn, opAdd, opAdd, opAdd, opRemove, opRemove, opRemove, opDespawn}

// drawScript returns the commands of one list: single ones, batches, and runs of one op with different values.
func (r *run) drawScript() (script []group) {
	spawns, copies := 0, 0
	entity := func() ecs.Entity {
		if spawns > 0 && r.oneIn(2) {
			return standIn(spawns - 1 - r.rand.IntN(spawns)/(1+r.rand.IntN(spawns)))
		}
		return r.drawEntity()
	}
	add := func(g group) {
		if script = append(script, g); g.op.spawns() {
			spawns += len(g.subjects)
		}
	}
	for range r.rand.IntN(10) {
		if !r.oneIn(4) {
			c := r.drawCommand(recordable, entity)
			if c.op.copies() {
				if copies++; copies > 2 {
					continue
				}
			}
			add(group{c, []ecs.Entity{c.e}})
			continue
		}
		g := r.drawGroup(r.drawCommand(batchable, entity))
		if g.op != opSpawn && spawns > 0 && r.oneIn(2) {
			g.subjects = nil
			for n := range spawns {
				g.subjects = append(g.subjects, standIn(n))
			}
		}
		if r.oneIn(2) {
			add(g)
			continue
		}
		for i := range g.subjects {
			if g.v.N = r.rand.Int32N(1000); r.oneIn(4) {
				g.v.Ref = entity()
			}
			add(group{g.command, g.subjects[i : i+1]})
		}
	}
	return script
}
