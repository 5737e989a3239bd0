package model

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	bundle1[A any]       struct{ a A }
	bundle3[A, B, C any] struct {
		a A
		B B
		c C
	}
)

// bundle is the calls on a struct that has a shape's components as its fields.
type bundle struct {
	do          func(*subject, command) outcome
	spawnBatch  func(*ecs.World, []ecs.Entity, val)
	record      func(*subject, command) (spawned []ecs.Entity)
	recordBatch func(*commands.List, []ecs.Entity, val)
}

// bundled reports whether c is a call of the bundle of its shape.
func (c command) bundled() bool { return c.shape != nil && (c.op != opSpawn || c.on) }

func newBundle[B any](build func(val) B) bundle {
	return bundle{
		do: func(s *subject, c command) outcome {
			switch c.op {
			case opSpawn:
				return outcome{e: ecs.SpawnBundle(s.w, build(c.v))}
			case opInstantiateWith:
				return outcome{e: ecs.InstantiateWith(s.w, s.prefabs[c.prefab], build(c.v))}
			case opAddBundle:
				return failed(ecs.AddBundle(s.w, c.e, build(c.v)))
			}
			return failed(ecs.RemoveBundle[B](s.w, c.e))
		},
		record: func(s *subject, c command) []ecs.Entity {
			switch c.op {
			case opSpawn:
				return []ecs.Entity{commands.SpawnBundle(&s.list, build(c.v))}
			case opInstantiateWith:
				return []ecs.Entity{commands.InstantiateWith(&s.list, s.prefabs[c.prefab], build(c.v))}
			case opAddBundle:
				commands.AddBundle(&s.list, c.e, build(c.v))
			default:
				commands.RemoveBundle[B](&s.list, c.e)
			}
			return nil
		},
		spawnBatch:  func(w *ecs.World, out []ecs.Entity, v val) { ecs.SpawnBundleBatch(w, out, build(v)) },
		recordBatch: func(list *commands.List, out []ecs.Entity, v val) { commands.SpawnBundleBatch(list, out, build(v)) },
	}
}

// gainAll gives e the components of a shape, which may be nil, and returns those that are new.
func (m *oracle) gainAll(e ecs.Entity, s *shape, v val) (gained []*kind) {
	if s == nil {
		return nil
	}
	for _, k := range s.kinds {
		if m.gain(e, k, v) {
			gained = append(gained, k)
		}
	}
	return gained
}

func (m *oracle) addBundle(c command) {
	for _, k := range m.gainAll(c.e, c.shape, c.v) {
		m.announceComponent(k, true, c.e)
	}
}

func (m *oracle) removeBundle(c command) {
	for _, k := range c.shape.kinds {
		if m.entities[c.e].held[k.index].has {
			m.announceComponent(k, false, c.e)
		}
	}
	for _, k := range c.shape.kinds {
		m.lose(c.e, k)
	}
}
