// Package room is one hosted world, a region too: setting it up, its inputs and outputs, and containing the user's code.
// It knows nothing of shards.
//
//   - room.go: kinds, and a world's life.
//   - prefetch.go: bringing a world back into the cache.
//   - ports.go: inputs and outputs, as events that leave no trace in the checksum.
package room

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
)

// A Kind is a cluster.Kind whose functions take a room. Only Setup is never nil.
type Kind struct {
	Name      string
	Options   func(id string, args []byte) []scheduler.Option
	Setup     func(*Room) error
	After     func(*Room)
	Close     func(*Room)
	Neighbors func(id string) []string
}

// Kinds are kinds by name.
type Kinds map[string]*Kind

// KindsOf checks and converts a []cluster.Kind. Package cluster sets it, for the audit, which stands above both.
var KindsOf func(kinds any) (Kinds, error)

// A Room is a world, and what its host knows of it.
type Room struct {
	ID        string
	Args      []byte
	Epoch     uint64
	Kind      *Kind
	ECS       *ecs.World
	Scheduler *scheduler.Scheduler
	// Neighbors are the ids of a region's neighbors, sorted.
	Neighbors []string
	// Public is the *cluster.World that the user's functions get.
	Public any

	core     *core.World
	inputs   map[string]port // The key is a type's name.
	outputs  *outputs        // This is nil until the first is made.
	stepping bool
	footprint
	saveSize int // This is that of the last save. Frames pause for the next, which should not have to grow.
}

// contain calls the user's code, and turns its panic into an error.
func contain(f func() error) (err error) {
	defer func() {
		switch recovered := recover(); {
		case misuse.IsMistake(recovered):
			err = fmt.Errorf("panic: %v", recovered)
		case recovered != nil:
			err = &scheduler.PanicError{Value: recovered, Stack: debug.Stack()}
		}
	}()
	return f()
}

// Open sets a world up, and loads its save if it has one. Its error wraps [wire.ErrSetup], or [wire.ErrInvalid] for an unknown kind.
func (kinds Kinds) Open(saved wire.SavedWorld, epoch uint64) (*Room, error) {
	kind, err := kinds.Find(saved.Kind)
	if err != nil {
		return nil, err
	}
	r := &Room{ID: saved.ID, Args: saved.Args, Epoch: epoch, Kind: kind, ECS: ecs.NewWorld(), inputs: map[string]port{}, saveSize: len(saved.Save)}
	r.core = core.ScopeOf(r.ECS).World()
	if err = contain(r.setUp); err != nil && r.Scheduler != nil {
		r.Scheduler.Close()
	} else if err == nil {
		if err = contain(func() error { return r.seal(saved) }); err != nil {
			err = errors.Join(err, r.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %q of kind %q: %w", wire.ErrSetup, r.ID, kind.Name, err)
	}
	return r, nil
}

// Find returns the kind with a name.
func (kinds Kinds) Find(name string) (*Kind, error) {
	if kind := kinds[name]; kind != nil {
		return kind, nil
	}
	return nil, fmt.Errorf("%w kind %.80q: the host serves %q", wire.ErrInvalid, name, slices.Sorted(maps.Keys(kinds)))
}

// CheckNeighbors returns an error unless each neighbor of a region of a kind could have that region as its own.
func (kinds Kinds) CheckNeighbors(kind *Kind, id string) error {
	err := contain(func() error {
		for _, neighbor := range kind.neighborsOf(id) {
			if err := wire.CheckID(neighbor); err != nil {
				return err
			}
			if !kinds.borders(neighbor, id) {
				return fmt.Errorf("it has the neighbor %q, which does not have it: make Neighbors symmetric", neighbor)
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: %q of kind %q: %w", wire.ErrSetup, id, kind.Name, err)
	}
	return nil
}

// borders reports whether any kind gives a region a neighbor. One that panics at the id does not.
func (kinds Kinds) borders(id, neighbor string) (found bool) {
	for _, kind := range kinds {
		_ = contain(func() error {
			found = found || slices.Contains(kind.neighborsOf(id), neighbor)
			return nil
		})
	}
	return found
}

func (k *Kind) neighborsOf(id string) []string {
	if k.Neighbors == nil {
		return nil
	}
	ids := slices.Compact(slices.Sorted(slices.Values(k.Neighbors(id))))
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

func (r *Room) setUp() error {
	options := []scheduler.Option{scheduler.Workers(1), scheduler.Seed(xxh3.HashString(r.ID))}
	if r.Kind.Options != nil {
		options = append(options, r.Kind.Options(r.ID, bytes.Clone(r.Args))...)
	}
	r.Neighbors = r.Kind.neighborsOf(r.ID)
	r.Scheduler = scheduler.New(r.ECS, options...)
	return r.Kind.Setup(r)
}

// seal finds now what would otherwise fail at each frame, at a checkpoint or at a failover.
func (r *Room) seal(saved wire.SavedWorld) error {
	if _, err := r.Scheduler.Graph(); err != nil {
		return err
	}
	for _, name := range saved.Inputs {
		if r.inputs[name] == nil {
			ecs.DiscardOnLoad(r.ECS, eventName(name))
		}
	}
	r.ECS.Seal()
	for _, t := range r.core.Types.Shared() {
		// Events that are read in their own frame are never saved.
		if err := t.Kind.Savable(); err != nil && t.Events == nil {
			return err
		}
	}
	if saved.Save != nil {
		if err := r.ECS.Load(bytes.NewReader(saved.Save)); err != nil {
			return err
		}
	}
	r.core.Hosted = true
	return nil
}

// Step runs a frame, and appends what the world has sent. An error leaves the world usable.
func (r *Room) Step(delta time.Duration, sent []wire.Message) ([]wire.Message, error) {
	r.prefetch()
	r.stepping = true
	err := r.guard(func() error { return r.Scheduler.Run(scheduler.Frame{Delta: delta}) })
	r.stepping = false
	if r.outputs != nil {
		sent = r.outputs.drain(r, sent)
	}
	return sent, err
}

// guard is contain for code that may leave the world frozen.
func (r *Room) guard(f func() error) error {
	err := contain(f)
	if err != nil {
		r.ECS.Recover()
	}
	return err
}

// After calls the kind's After. A replay does not, so it may change only local types.
func (r *Room) After() error {
	if r.Kind.After == nil {
		return nil
	}
	r.core.LimitToLocal("the kind's After")
	defer r.core.LimitToLocal("")
	return r.notify("After", r.Kind.After)
}

// Close calls the kind's Close, and closes the scheduler.
func (r *Room) Close() error {
	defer r.Scheduler.Close()
	return r.notify("Close", r.Kind.Close)
}

func (r *Room) notify(name string, f func(*Room)) error {
	if f == nil {
		return nil
	}
	if err := r.guard(func() error { f(r); return nil }); err != nil {
		return fmt.Errorf("weft: %s: %w", name, err)
	}
	return nil
}

// Checksum returns the world's checksum.
func (r *Room) Checksum() (sum uint64, err error) {
	err = r.guard(func() (err error) {
		sum, err = r.ECS.Checksum()
		return err
	})
	return sum, err
}

// Save returns what Open needs to make the world again.
func (r *Room) Save() (wire.SavedWorld, error) {
	save := bytes.NewBuffer(make([]byte, 0, r.saveSize+r.saveSize/8))
	if err := r.guard(func() error { return r.ECS.Save(save) }); err != nil {
		return wire.SavedWorld{}, fmt.Errorf("world %q: %w", r.ID, err)
	}
	r.saveSize = save.Len()
	return wire.SavedWorld{ID: r.ID, Kind: r.Kind.Name, Args: r.Args, Inputs: slices.Sorted(maps.Keys(r.inputs)), Save: save.Bytes()}, nil
}
