package released

import (
	"math"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

const unlimited = math.MaxInt32

// A component lets a program choose a type at random. A value is made from a number, and from an entity that it may refer to.
type component interface {
	about() *traits
	call(p *program, o op, e, other ecs.Entity, n uint64)
	callBatch(p *program, o op, es []ecs.Entity, other ecs.Entity, n uint64)
	record(list *commands.List, o op, e, other ecs.Entity, n uint64) (spawned ecs.Entity)
	recordBatch(list *commands.List, o op, es []ecs.Entity, other ecs.Entity, n uint64)
	filter(r *random, cursors bool) ecs.Filter
	changeFilter(r *random) ecs.Filter
	newVisit(p *program, r *random, write bool, filters []ecs.Filter) visit
	newRemovalReader(w *ecs.World) *ecs.EventReader[ecs.Entity]
	changesSince(w *ecs.World, v ecs.Version, fn func(ecs.Entity, ecs.Change)) error
	hook(w *ecs.World, onAdd bool, fn func(e ecs.Entity, value uint64)) (cancel func())
	reserve(w *ecs.World, n int)
}

type traits struct {
	name             string
	tracked, toggled bool
	limit            int         // One operation gives the component to at most so many entities.
	holders          *ecs.Query0 // It visits all entities with the component, in the order of its store.
}

// typed is the component T.
type typed[T any] struct {
	traits
	value func(n uint64, other ecs.Entity) T
	hash  func(*T) uint64
}

func addComponent[T any](p *program, r *random, name string, limit int, value func(uint64, ecs.Entity) T, hash func(*T) uint64) {
	c := &typed[T]{traits{name: name, limit: limit}, value, hash}
	options := []ecs.ComponentOption{ecs.Name(name)}
	if p.has(sparse) && r.oneIn(3) {
		options = append(options, ecs.Sparse())
	}
	if p.has(tracking) && r.oneIn(2) {
		options, c.tracked = append(options, ecs.Tracked()), true
	}
	if p.has(toggling) && r.oneIn(2) {
		options, c.toggled = append(options, ecs.Toggled()), true
	}
	check(ecs.Register[T](p.world, options...))
	c.join(p)
}

func (c *typed[T]) join(p *program) {
	c.holders = ecs.NewQuery0(p.world, ecs.With[T](), ecs.IncludeDisabled())
	p.components = append(p.components, c)
}

func (c *typed[T]) about() *traits { return &c.traits }

func (c *typed[T]) call(p *program, o op, e, other ecs.Entity, n uint64) {
	w, d := p.world, &p.results.calls
	switch o.verb {
	case spawnAlone:
		d.entity(ecs.Spawn1(w, c.value(n, other)))
	case spawnPair:
		d.entity(ecs.Spawn2(w, newPosition(n), c.value(n, other)))
	case spawnTriple:
		d.entity(ecs.Spawn3(w, c.value(n, other), newVelocity(n), newPosition(n)))
	case add:
		d.outcome(ecs.Add(w, e, c.value(n, other)))
	case remove:
		d.outcome(ecs.Remove[T](w, e))
	case toggle:
		d.outcome(ecs.SetEnabled[T](w, e, n%3 == 0))
		d.flag(ecs.Enabled[T](w, e))
	case mutate:
		d.flag(ecs.Has[T](w, e))
		if v := ecs.Mut[T](w, e); v != nil {
			d.word(c.hash(v))
			*v = c.value(n, other)
		}
	}
}

func (c *typed[T]) callBatch(p *program, o op, es []ecs.Entity, other ecs.Entity, n uint64) {
	w, d := p.world, &p.results.calls
	switch o.verb {
	case spawnAlone:
		ecs.SpawnBatch1(w, es, c.value(n, other))
	case spawnPair:
		ecs.SpawnBatch2(w, es, newPosition(n), c.value(n, other))
	case spawnTriple:
		ecs.SpawnBatch3(w, es, c.value(n, other), newVelocity(n), newPosition(n))
	case add:
		d.outcome(ecs.AddBatch(w, es, c.value(n, other)))
	case remove:
		d.outcome(ecs.RemoveBatch[T](w, es))
	}
	d.entities(es)
}

func (c *typed[T]) record(list *commands.List, o op, e, other ecs.Entity, n uint64) (spawned ecs.Entity) {
	switch o.verb {
	case spawnAlone:
		return commands.Spawn1(list, c.value(n, other))
	case spawnPair:
		return commands.Spawn2(list, newPosition(n), c.value(n, other))
	case spawnTriple:
		return commands.Spawn3(list, c.value(n, other), newVelocity(n), newPosition(n))
	case add, mutate:
		commands.Add(list, e, c.value(n, other))
	case remove:
		commands.Remove[T](list, e)
	case toggle:
		commands.SetEnabled[T](list, e, n%3 == 0)
	}
	return ecs.Entity{}
}

func (c *typed[T]) recordBatch(list *commands.List, o op, es []ecs.Entity, other ecs.Entity, n uint64) {
	switch o.verb {
	case spawnAlone:
		commands.SpawnBatch1(list, es, c.value(n, other))
	case spawnPair:
		commands.SpawnBatch2(list, es, newPosition(n), c.value(n, other))
	case spawnTriple:
		commands.SpawnBatch3(list, es, c.value(n, other), newVelocity(n), newPosition(n))
	case add:
		commands.AddBatch(list, es, c.value(n, other))
	case remove:
		commands.RemoveBatch[T](list, es)
	}
}

func (c *typed[T]) filter(r *random, cursors bool) ecs.Filter {
	choices := []ecs.Filter{ecs.With[T](), ecs.Without[T](), ecs.Without[T]()}
	if c.toggled {
		choices = append(choices, ecs.WithDisabled[T]())
	}
	if c.tracked && cursors {
		choices = append(choices, ecs.Added[T](), ecs.Changed[T](), ecs.Changed[T]())
	}
	return pick(r, choices...)
}

func (c *typed[T]) changeFilter(r *random) ecs.Filter {
	return pick(r, ecs.Added[T](), ecs.Changed[T](), ecs.Changed[T]())
}

// A visit walks a query and adds what it meets to a digest. It returns the entities in their order.
type visit struct {
	query ecs.Query
	walk  func(scope ecs.Scope, d *digest, r *random) []ecs.Entity
}

func (c *typed[T]) newVisit(p *program, r *random, write bool, filters []ecs.Filter) visit {
	term := ecs.Read[T]()
	if write {
		term = ecs.Write[T]()
	}
	meet := func(scope ecs.Scope, d *digest, r *random, e ecs.Entity, v *T) {
		d.entity(e)
		if v == nil {
			return
		}
		d.word(c.hash(v))
		if write && r.oneIn(4) {
			*v = c.value(r.next(), e)
		}
		if write && c.toggled && r.oneIn(50) {
			d.outcome(ecs.SetEnabled[T](scope, e, r.oneIn(3)))
		}
	}
	if c.name != "position" && r.oneIn(2) {
		if r.oneIn(2) {
			term = ecs.Optional(term)
		}
		q := ecs.NewQuery2(p.world, ecs.Read[position](), term, filters...)
		return visit{q, func(scope ecs.Scope, d *digest, r *random) (met []ecs.Entity) {
			q.Each(scope, func(e ecs.Entity, at *position, v *T) {
				d.word(uint64(at.X))
				meet(scope, d, r, e, v)
				met = append(met, e)
			})
			return met
		}}
	}
	q := ecs.NewQuery1(p.world, term, filters...)
	return visit{q, func(scope ecs.Scope, d *digest, r *random) (met []ecs.Entity) {
		each := func(e ecs.Entity, v *T) {
			meet(scope, d, r, e, v)
			met = append(met, e)
		}
		switch way := r.below(6); {
		case way == 0:
			q.Chunks(scope, func(es []ecs.Entity, vs []T) {
				for i, e := range es {
					each(e, &vs[i])
				}
			})
		case way == 1:
			q.EachWhile(scope, func(e ecs.Entity, v *T) bool {
				each(e, v)
				return !r.oneIn(500)
			})
		case way == 2 && scope == ecs.Scope(p.world):
			q.EachOf(scope, slices.Values(p.scattered(r, 50)), each)
		default:
			q.Each(scope, each)
		}
		return met
	}}
}

func (c *typed[T]) newRemovalReader(w *ecs.World) *ecs.EventReader[ecs.Entity] {
	return ecs.NewRemovalReader[T](w)
}

func (c *typed[T]) changesSince(w *ecs.World, v ecs.Version, fn func(ecs.Entity, ecs.Change)) error {
	return ecs.ChangesSince[T](w, v, fn)
}

func (c *typed[T]) hook(w *ecs.World, onAdd bool, fn func(ecs.Entity, uint64)) func() {
	call := func(e ecs.Entity, v *T) { fn(e, c.hash(v)) }
	if onAdd {
		return ecs.OnAdd(w, call)
	}
	return ecs.OnRemove(w, call)
}

func (c *typed[T]) reserve(w *ecs.World, n int) { ecs.Reserve[T](w, min(n, c.limit)) }
