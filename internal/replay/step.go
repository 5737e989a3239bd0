package replay

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// A Step is a command whose entity has been looked up.
type Step struct {
	// ID is the entity. A spawn has it once it has been played.
	ID entity.ID
	// at is first the entity's place at the start of the window. Once the step has been played, it is the place
	// from which the step took a row, or 0. For a spawn it is then the number of the record.
	at    storage.Place
	verb  Verb
	route route
	flags flags
}

// A route says how the loop in playQuickly treats a step.
type route uint8

const (
	unprepared route = iota
	spawning
	despawning
	moving
)

type flags uint8

const (
	dead       flags = 1 << iota // The entity can never be alive.
	unborn                       // The entity is not alive, but a spawn may give out its id.
	fromSpawn                    // The entity is that of the step whose number is in at.
	needsValue                   // The value is not final.
)

// A Replay is the working memory for one store.
type Replay struct {
	store *storage.Store
	// Steps are the commands of the window, and Values the values of those that have one.
	Steps  []Step
	Values []mem.Cell
	// MaxRowBytes bounds the rows that a step may move to another archetype.
	MaxRowBytes int

	guarded []*storage.Component // An entity with one of these cannot be despawned here.

	catalog
	plan
	commit commit
}

// New returns a replay that is good until the store drops archetypes.
func New(store *storage.Store) *Replay {
	r := &Replay{store: store}
	r.initCatalog()
	r.commit.replay = r
	return r
}

// Begin starts a window of at most n steps. Despawning an entity that has a guarded component is a barrier.
func (r *Replay) Begin(n int, guarded []*storage.Component) {
	r.Steps, r.Values, r.earlier = atLeast(r.Steps, n), atLeast(r.Values, n), atLeast(r.earlier, n)
	r.guarded = guarded
}

// atLeast returns a slice of n elements or more, whose contents do not matter. The slack keeps a steady world from allocating.
func atLeast[T any](s []T, n int) []T {
	if len(s) < n {
		return make([]T, n+n/2)
	}
	return s
}

// Set sets a step, which Resolve must complete. Both may run on any goroutine, as may Retarget, Reresolve and AwaitValue.
func (s *Step) Set(v Verb, id entity.ID) {
	s.ID, s.at, s.verb, s.route, s.flags = id, 0, v, unprepared, 0
}

// Resolve looks up the entities of the steps from lo up to hi, and reports whether one is neither alive nor dead for good.
// The loop is short, so that the processor waits for many slots at once.
func (r *Replay) Resolve(lo, hi int) (anyUnborn bool) {
	steps, store, verbs := r.Steps[lo:hi], r.store, r.verbs
	unusual := store.MayHaveExtras()
	for i := range steps {
		s := &steps[i]
		s.route = verbs[s.verb].route
		if s.route == despawning || s.route == moving {
			s.at = store.Home(s.ID)
			unusual = unusual || s.at == 0 || s.ID.Generation() == entity.MaxGeneration
		}
	}
	for i := 0; i < len(steps) && unusual; i++ {
		switch s := &steps[i]; {
		case s.route != despawning && s.route != moving:
		case s.at == 0:
			s.route, s.flags = unprepared, r.absence(s.ID)
			anyUnborn = anyUnborn || s.flags == unborn
		case s.route == despawning && (store.HasExtras(s.ID) || s.ID.Generation() == entity.MaxGeneration):
			s.route = unprepared
		}
	}
	return anyUnborn
}

// Unborn reports whether Resolve has found step i's entity neither alive nor dead for good.
func (r *Replay) Unborn(i int) bool { return r.Steps[i].flags&unborn != 0 }

func (r *Replay) absence(id entity.ID) flags {
	if r.store.DeadForGood(id) {
		return dead
	}
	return unborn
}

// Retarget makes step i one on the entity of an earlier step, if that is a spawn.
func (r *Replay) Retarget(i, spawn int) {
	if s := &r.Steps[i]; r.verbs[r.Steps[spawn].verb].kind == spawnKind {
		s.at, s.route, s.flags = storage.Place(spawn), unprepared, fromSpawn
	}
}

// Reresolve gives step i another entity.
func (r *Replay) Reresolve(i int, id entity.ID) {
	r.Steps[i].Set(r.Steps[i].verb, id)
	r.Resolve(i, i+1)
}

// AwaitValue has Play return NeedsValue before step i uses its value.
func (r *Replay) AwaitValue(i int) {
	r.Steps[i].route = unprepared
	r.Steps[i].flags |= needsValue
}

// ValueIsFinal undoes AwaitValue.
func (r *Replay) ValueIsFinal(i int) { r.Steps[i].flags &^= needsValue }
