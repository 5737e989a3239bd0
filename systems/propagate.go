package systems

import (
	"cmp"
	"fmt"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/scheduler"
)

// Composable is a component that children inherit, such as [Transform2], [Transform3], or an opacity of your own.
type Composable[T any] interface {
	// Mul combines a parent's value with its child's. Goroutines call it at once,
	// and its result must depend on the two values alone.
	Mul(child T) T
}

// Global is the product of the T of an entity's ancestors and its own: for a transform, its place
// in the world. It is Tracked, so ecs.Changed finds what [Propagate] has recomputed.
// Propagate puts right any other value that is written to it.
type Global[T any] struct{ Value T }

// Propagate returns the system "systems.Propagate[T]", which keeps the [Global] of each entity with a T
// up to date, disabled or not. Ancestors without a T are passed over. It visits only the subtrees
// whose root has a new T or a new parent, in parallel and in linear time. Only a bare chain is left to one worker.
//
// An entity that lacks its Global gets it when the stage ends; spawn it with a zero one to save that move.
// One that loses its T keeps its last Global. If Mul panics, some Globals stay out of date until a run succeeds.
//
// Propagate registers T and its Global as Tracked, and returns an error if they are in use without that.
// So call it before anything else names them.
func Propagate[T Composable[T]](w *ecs.World) (scheduler.System, error) {
	name := readymade.Name[T]("systems.Propagate")
	if err := cmp.Or(ecs.Register[T](w, ecs.Tracked()), ecs.Register[Global[T]](w, ecs.Tracked())); err != nil {
		return scheduler.System{}, fmt.Errorf("weft: call %s before its types are first used: %w", name, err)
	}
	all := ecs.IncludeDisabled()
	p := &propagator{
		everything: ecs.NewQuery0(w, all, ecs.With[T]()),
		changed:    ecs.NewQuery0(w, all, ecs.Changed[T]()),
		reparented: ecs.NewQuery0(w, all, ecs.Changed[ecs.ChildOf]()),
		losses:     [...]*ecs.EventReader[ecs.Entity]{ecs.NewRemovalReader[T](w), ecs.NewRemovalReader[ecs.ChildOf](w)},
		multiply:   multiplierOf[T](),
		addGlobal:  func(list *commands.List, e ecs.Entity, c mem.Cell) { commands.Add(list, e, *mem.As[Global[T]](c)) },
	}
	p.bindMethods()
	uses := []ecs.Access{ecs.Read[T](), ecs.Write[Global[T]](), p.everything, p.changed, p.reparented, p.losses[0], p.losses[1]}
	return scheduler.System{Name: name, Uses: uses, Run: func(job *scheduler.Job) error {
		scope := core.ScopeOf(job)
		p.locals, p.globals = scope.Component(mem.GoTypeOf[T](), false), scope.Component(mem.GoTypeOf[Global[T]](), true)
		p.run(job)
		return nil
	}}, nil
}

// A propagator is the system that Propagate returns. All that it carries from one run to the next is spare memory.
//
// An entity is dirty if its subtree is out of date, and a root if it is dirty and no ancestor is.
// The subtrees of roots are disjoint, so the pieces of a parallel loop write them in place.
// How the work is cut depends on the world alone, so even a run in which Mul panics has one result.
type propagator struct {
	everything, changed, reparented *ecs.Query0
	losses                          [2]*ecs.EventReader[ecs.Entity]
	multiply                        func([]product)
	addGlobal                       func(*commands.List, ecs.Entity, mem.Cell)
	fromRoots, fromBranches         func(piece *scheduler.Job, lo, hi int)

	store           *storage.Store
	hierarchy       *links.Hierarchy
	locals, globals *storage.Component
	since           storage.Tick // A T that has changed after this is dirty.
	now             storage.Tick // Globals get this tick, so one with a later tick is someone else's work.

	touched  []span // These rows may have a changed T.
	listed   idSet  // These are dirty for another reason.
	suspects idSet  // Someone else may have written the Globals of these.
	missing  missingGlobals

	// These belong to one pass over the subtrees.
	repairing     bool // The pass starts from the suspects, leaves out what is dirty, and writes only what differs.
	candidates    []span
	cover, source ancestorSearch
	walkers       []*walker // There is one for each piece.
	round         int
	batches       [][]branch // There is one for each piece of a round after the first.
}

// bindMethods makes the function values that a run needs, so that it allocates none.
func (p *propagator) bindMethods() {
	p.fromRoots, p.fromBranches = p.walkRoots, p.walkBranches
	p.cover.answerAt, p.source.answerAt = p.coverAt, p.placeOfLocal
}

func (p *propagator) run(job *scheduler.Job) {
	world := core.ScopeOf(job).World()
	p.store, p.hierarchy = &world.Store, world.Hierarchy
	p.findDirty(job)
	// A Global that Propagate has added by a command cannot be told by its tick from one that someone
	// else has added. So the suspects are computed again, and before anything inherits from them.
	if len(p.suspects.ids) > 0 {
		p.repairing = true
		p.walk(job, nil, p.suspects.ids)
	}
	if len(p.touched) > 0 || len(p.listed.ids) > 0 {
		p.repairing = false
		p.walk(job, p.touched, p.listed.ids)
		p.addMissing(job)
	}
}

// An idSet is some live entities, in the order in which they were added.
type idSet struct {
	ids     []entity.ID
	indexes mem.Bitset
}

func (s *idSet) has(id entity.ID) bool { return s.indexes.Has(id.Index()) }

func (s *idSet) add(id entity.ID) {
	if !s.has(id) {
		s.indexes.Add(id.Index())
		s.ids = append(s.ids, id)
	}
}

func (s *idSet) reset() {
	for _, id := range s.ids {
		s.indexes.Remove(id.Index())
	}
	s.ids = s.ids[:0]
}
