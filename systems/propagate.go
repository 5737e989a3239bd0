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
// One that loses its T keeps its last Global.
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
	paths    findings[ancestor] // each piece's stack
}

// A product is an entity's new global value.
type product[T any] struct {
	value  T
	entity ecs.Entity
}

// An ancestor is an entity on the way down a subtree, and the result that its children
// inherit. That is negative if the subtree has had no T so far.
type ancestor struct {
	entity ecs.Entity
	result int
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
	var above T
	var inherits, covered bool
	descend := func(e ecs.Entity, result int) {
		if value, has := locals.Get(e); has {
			if result >= 0 {
				value = results[result].value.Mul(value)
			} else if inherits {
				value = above.Mul(value)
			}
			result, results = len(results), append(results, product[T]{value, e})
		}
		path = append(path, ancestor{e, result})
	}
	for _, root := range p.dirty[lo:hi] {
		above, inherits, covered = p.above(piece, root)
		if covered {
			continue
		}
		path = path[:0]
		descend(root, -1)
		for e := range ecs.Descendants(piece, root) {
			for parent := ecs.Parent(piece, e); path[len(path)-1].entity != parent; {
				path = path[:len(path)-1]
			}
			descend(e, path[len(path)-1].result)
		}
	}
	p.results[piece.Index()], p.paths[piece.Index()] = results, path
}

// above returns the global value of e's nearest ancestor that has one, unless some ancestor is dirty and so covers e.
func (p *propagator[T]) above(scope ecs.Scope, e ecs.Entity) (value T, found, covered bool) {
	for e = ecs.Parent(scope, e); !e.IsZero(); e = ecs.Parent(scope, e) {
		if p.dirtySet.has(pair{A: e}) {
			return value, false, true
		}
		if !found && ecs.Has[T](scope, e) {
			global, _ := ecs.Get[Global[T]](scope, e)
			value, found = global.Value, true
		}
	}
	return value, found, false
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
