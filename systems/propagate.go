package systems

import (
	"cmp"
	"fmt"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Composable is a component that children inherit, such as [Transform2], [Transform3], or an opacity of your own.
type Composable[T any] interface {
	// Mul combines a parent's value with its child's. Goroutines call it at once.
	Mul(child T) T
}

// Global is the product of the T of an entity's ancestors and its own: for a transform, its place
// in the world. Only [Propagate] should write it. It is Tracked, so ecs.Changed finds what it has recomputed.
type Global[T any] struct{ Value T }

// Propagate returns the system "systems.Propagate[T]", which keeps the [Global] of each entity with a T
// up to date, disabled or not. Ancestors without a T are passed over. It visits only the subtrees
// whose root has a new T or a new parent, and works on those in parallel.
//
// An entity that lacks its Global gets it when the stage ends; spawn it with a zero one to save that move.
//
// Propagate registers T and its Global as Tracked, and returns an error if they are in use without that.
// So call it before anything else names them.
func Propagate[T Composable[T]](w *ecs.World) (scheduler.System, error) {
	name := nameFor[T]("Propagate")
	if err := cmp.Or(ecs.Register[T](w, ecs.Tracked()), ecs.Register[Global[T]](w, ecs.Tracked())); err != nil {
		return scheduler.System{}, fmt.Errorf("weft: call %s before its types are first used: %w", name, err)
	}
	all := ecs.IncludeDisabled()
	p := &propagator[T]{
		everything: ecs.NewQuery0(w, all, ecs.With[T]()),
		stale: []*ecs.Query0{
			ecs.NewQuery0(w, all, ecs.Changed[T]()),
			ecs.NewQuery0(w, all, ecs.Changed[ecs.ChildOf]()),
			ecs.NewQuery0(w, all, ecs.With[T](), ecs.Without[Global[T]]()),
		},
		losses: []*ecs.EventReader[ecs.Entity]{ecs.NewRemovalReader[T](w), ecs.NewRemovalReader[ecs.ChildOf](w)},
	}
	uses := []ecs.Access{ecs.Read[T](), ecs.Write[Global[T]](), p.everything}
	for _, q := range p.stale {
		uses = append(uses, q)
	}
	for _, r := range p.losses {
		uses = append(uses, r)
	}
	compute := p.compute
	return scheduler.System{Name: name, Uses: uses, Run: func(job *scheduler.Job) error {
		const grain = 512
		p.collect(w, job)
		p.results.prepare(len(p.dirty), grain)
		p.paths.prepare(len(p.dirty), grain)
		job.Parallel(len(p.dirty), grain, compute)
		p.store(job)
		return nil
	}}, nil
}

type propagator[T Composable[T]] struct {
	everything *ecs.Query0
	stale      []*ecs.Query0
	losses     []*ecs.EventReader[ecs.Entity]

	dirty    []ecs.Entity
	dirtySet pairSet
	results  findings[product[T]]
	paths    findings[product[T]] // each piece's stack
}

// A product is the global value at an entity, unless neither it nor an ancestor has a T.
type product[T any] struct {
	value  T
	entity ecs.Entity
	some   bool
}

// collect lists the entities whose subtrees are out of date, each once.
func (p *propagator[T]) collect(w *ecs.World, job *scheduler.Job) {
	p.dirty = p.dirty[:0]
	mark := func(es []ecs.Entity) { p.dirty = append(p.dirty, es...) }
	for _, q := range p.stale {
		q.Chunks(job, mark)
	}
	for _, r := range p.losses {
		if r.Missed(job) > 0 {
			p.everything.Chunks(job, mark)
		}
		for e := range r.Read(job) {
			if w.Alive(e) {
				p.dirty = append(p.dirty, e)
			}
		}
	}
	p.dirtySet.reset(len(p.dirty))
	distinct := p.dirty[:0]
	for _, e := range p.dirty {
		if p.dirtySet.add(pair{A: e}) {
			distinct = append(distinct, e)
		}
	}
	p.dirty = distinct
}

// compute works out the subtrees of some dirty entities, but for those that a dirty ancestor covers.
func (p *propagator[T]) compute(piece *scheduler.Job, lo, hi int) {
	locals := ecs.NewLookup[T](piece)
	results, path := p.results[piece.Index()], p.paths[piece.Index()]
	descend := func(at product[T], e ecs.Entity) {
		at.entity = e
		if local, has := locals.Get(e); has {
			if at.some {
				local = at.value.Mul(local)
			}
			at.value, at.some = local, true
			results = append(results, at)
		}
		path = append(path, at)
	}
	for _, root := range p.dirty[lo:hi] {
		above, covered := p.above(piece, root)
		if covered {
			continue
		}
		path = path[:0]
		descend(above, root)
		for e := range ecs.Descendants(piece, root) {
			for parent := ecs.Parent(piece, e); path[len(path)-1].entity != parent; {
				path = path[:len(path)-1]
			}
			descend(path[len(path)-1], e)
		}
	}
	p.results[piece.Index()], p.paths[piece.Index()] = results, path
}

// above returns the product of e's ancestors, unless one of them is dirty.
func (p *propagator[T]) above(scope ecs.Scope, e ecs.Entity) (above product[T], covered bool) {
	for e = ecs.Parent(scope, e); !e.IsZero(); e = ecs.Parent(scope, e) {
		if p.dirtySet.has(pair{A: e}) {
			return above, true
		}
		if !above.some && ecs.Has[T](scope, e) {
			global, _ := ecs.Get[Global[T]](scope, e)
			above.value, above.some = global.Value, true
		}
	}
	return above, false
}

func (p *propagator[T]) store(job *scheduler.Job) {
	for _, results := range p.results {
		for i := range results {
			r := &results[i]
			if global := ecs.Mut[Global[T]](job, r.entity); global != nil {
				global.Value = r.value
			} else {
				commands.Add(job.Commands(), r.entity, Global[T]{r.value})
			}
		}
	}
}
