package model

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
)

const eventLimit = 8

// subject is a real world, with what the test has made on it.
type subject struct {
	w *ecs.World
	reactor
	list     commands.List
	queue    *structure.Queue // replays the list, unless it is nil
	prefabs  []*ecs.Prefab
	cancels  map[*hookSpec]func()
	removals [len(kinds)]*ecs.EventReader[ecs.Entity]
	writer   *ecs.EventWriter[event]
	readers  [2]*ecs.EventReader[event]
	holders  [len(kinds)]*ecs.Query0
}

// newSubject registers the kinds in an order, and reads the removals of some.
func newSubject(order, watched []*kind) (*subject, error) {
	w := ecs.NewWorld()
	s := &subject{w: w, cancels: map[*hookSpec]func(){}}
	s.reactor = reactor{do: s.call, size: w.Len}
	err := errors.Join(ecs.Register[event](w, ecs.EventLimit(eventLimit)), ecs.Register[resource](w))
	for _, k := range order {
		if k != kChildOf {
			err = errors.Join(err, k.register(w))
		}
		s.holders[k.index] = ecs.NewQuery0(w, k.with(), ecs.IncludeDisabled())
	}
	for _, k := range watched {
		s.removals[k.index] = k.removals(w)
	}
	s.writer = ecs.NewEventWriter[event](w)
	for i := range s.readers {
		s.readers[i] = ecs.NewEventReader[event](w)
	}
	return s, err
}

func (s *subject) call(c command) outcome {
	if c.bundled() {
		return c.shape.bundle.do(s, c)
	}
	switch c.op {
	case opSpawn:
		return outcome{e: c.shape.spawn(s.w, c.v)}
	case opDespawn:
		return outcome{ok: s.w.Despawn(c.e)}
	case opSetParent:
		return failed(ecs.SetParent(s.w, c.e, c.other))
	case opSetEntityEnabled:
		return failed(s.w.SetEntityEnabled(c.e, c.on))
	case opInstantiate:
		return outcome{e: ecs.Instantiate(s.w, s.prefabs[c.prefab])}
	case opClone:
		e, err := ecs.Clone(s.w, c.e)
		return outcome{e: e, faults: faultsOf(err)}
	case opSetResource:
		ecs.SetResource(s.w, resource(c.v))
		return outcome{}
	case opRemoveResource:
		return outcome{ok: ecs.RemoveResource[resource](s.w)}
	}
	return c.kind.do(s.w, c)
}

func (s *subject) batch(g group) (spawned []ecs.Entity, despawned int, f faults) {
	switch g.op {
	case opSpawn:
		spawned = make([]ecs.Entity, len(g.subjects))
		if g.bundled() {
			g.shape.bundle.spawnBatch(s.w, spawned, g.v)
		} else {
			g.shape.spawnBatch(s.w, spawned, g.v)
		}
		return spawned, 0, 0
	case opDespawn:
		return nil, s.w.DespawnBatch(g.subjects), 0
	}
	return nil, 0, faultsOf(g.kind.batch(s.w, g.command, g.subjects))
}

// record records one command, and returns its placeholder if it has one.
func (s *subject) record(c command) (spawned []ecs.Entity) {
	if c.bundled() {
		return c.shape.bundle.record(s, c)
	}
	switch list := &s.list; c.op {
	case opSpawn:
		return append(spawned, c.shape.record(list, c.v))
	case opInstantiate:
		return append(spawned, commands.Instantiate(list, s.prefabs[c.prefab]))
	case opClone:
		return append(spawned, commands.Clone(list, c.e))
	case opDespawn:
		list.Despawn(c.e)
	case opSetParent:
		commands.SetParent(list, c.e, c.other)
	case opSetEntityEnabled:
		list.SetEntityEnabled(c.e, c.on)
	case opSetResource:
		commands.SetResource(list, resource(c.v))
	case opRemoveResource:
		commands.RemoveResource[resource](list)
	default:
		c.kind.record(list, c)
	}
	return nil
}

func (s *subject) recordScript(script []group) {
	var spawned []ecs.Entity
	for _, g := range script {
		es := slices.Clone(g.subjects)
		for i, e := range es {
			es[i] = resolved(e, spawned)
		}
		switch c := g.resolved(spawned); {
		case len(es) == 1:
			c.e = es[0]
			spawned = append(spawned, s.record(c)...)
		case c.op == opSpawn && c.bundled():
			c.shape.bundle.recordBatch(&s.list, es, c.v)
			spawned = append(spawned, es...)
		case c.op == opSpawn:
			c.shape.recordBatch(&s.list, es, c.v)
			spawned = append(spawned, es...)
		case c.op == opDespawn:
			s.list.DespawnBatch(es)
		default:
			c.kind.recordBatch(&s.list, c, es)
		}
	}
}

func (s *subject) apply() (skipped []skip, all faults) {
	if s.queue == nil {
		all = faultsOf(s.list.Apply(s.w))
	} else {
		s.queue.Reset()
		s.queue.Add(structure.BufferOf(&s.list))
		all = faultsOf(s.queue.ApplyNext(&core.ScopeOf(s.w).World().World))
	}
	for _, reported := range s.list.Skipped() {
		if placeholder(reported.Entity) {
			reported.Entity = none
		}
		skipped = append(skipped, skip{op(reported.Command), reported.Entity, faultsOf(reported.Err)})
	}
	return skipped, all
}

// inOrder returns the entities that have an enabled k, in the order of their rows, and the lengths of their runs.
func (s *subject) inOrder(k *kind) (all []ecs.Entity, runs []int) {
	s.holders[k.index].Chunks(s.w, func(es []ecs.Entity) { all, runs = append(all, es...), append(runs, len(es)) })
	return all, runs
}
