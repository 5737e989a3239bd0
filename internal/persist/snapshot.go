package persist

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/value"
)

// ErrEmptySnapshot reports a snapshot that was never taken, or whose taking failed.
var ErrEmptySnapshot = errors.New("weft: the snapshot is empty: fill it with World.Snapshot first")

// Snapshot is a copy of a world's state. Restoring only reads it.
type Snapshot struct {
	// Lends lets a restore give resources slices that a later restore of such a snapshot overwrites.
	// That saves allocating them, and is only for worlds whose users know not to keep those slices.
	Lends bool

	origin   *core.World // This is nil while the snapshot is empty.
	serial   uint64      // This numbers it among the origin's snapshots.
	image    storage.Image
	types    []typeState
	counters []counters.Counter
}

// Take copies a world's state into s. If a value cannot be copied, s is left empty.
func (s *Snapshot) Take(w *core.World) error {
	if err := checkIdle(w, "Snapshot"); err != nil {
		return err
	}
	defer w.Thaw(w.Freeze("Snapshot"))
	s.origin = nil
	if err := w.Store.Capture(&s.image); err != nil {
		return failed("Snapshot", err)
	}
	s.types = mem.Resized(s.types, len(w.Types.Shared()))
	for i, t := range w.Types.Shared() {
		s.types[i].t = t
		for n, section := range sections {
			live := section.view(t)
			if err := s.types[i].copyFrom(n, &live, true); err != nil {
				return failed("Snapshot", err)
			}
		}
	}
	s.counters = s.counters[:0]
	for c := range w.Counters.Sorted() {
		s.counters = append(s.counters, c)
	}
	s.origin, s.serial = w, w.History.NoteSnapshot()
	return nil
}

// Restore replaces a world's state by a snapshot's. After an error the state is as it was.
func (p *State) Restore(w *core.World, s *Snapshot) error {
	if err := checkReplaceable(w, "Restore"); err != nil {
		return err
	}
	if s.origin == nil {
		return ErrEmptySnapshot
	}
	defer w.Thaw(w.Freeze("Restore"))
	work := p.takeWorkspace()
	err := work.restore(w, s)
	p.work = work
	return err
}

func (work *workspace) restore(w *core.World, s *Snapshot) error {
	if err := work.stageTypes(w, s); err != nil {
		return err
	}
	err := work.restorer.Prepare(&s.image, true, func(c *storage.Component) *storage.Component {
		if s.origin == w {
			return c
		}
		to, _ := componentTarget(w, c.Name, ownTarget) // Its type is known by now.
		return to.component
	})
	if err != nil {
		return failed("Restore", err)
	}
	// Another world's entities are not this one's, whatever their ids.
	var serial uint64
	if s.origin == w {
		serial = s.serial
		work.retainTransient(w)
	}
	work.commit(w, &s.image, work.staged, s.counters, serial)
	// The next restore may fail halfway, and so must not write to what the world holds by then.
	for i := range work.staged {
		state := &work.staged[i]
		state.room, state.lent = state.lent, state.room
	}
	return nil
}

// stageTypes makes the world's own copies of a snapshot's sections.
func (work *workspace) stageTypes(w *core.World, s *Snapshot) error {
	work.staged = mem.Resized(work.staged, len(s.types))
	for i := range s.types {
		other := s.types[i].t
		t := w.TypeLike(other)
		if t == nil && w.Sealed() && w.Types.ByName(other.Name) == nil {
			return fmt.Errorf("%w: the snapshot's world knows %q, and this one was sealed without it: register it before Seal", value.ErrMismatch, other.Name)
		}
		if t == nil {
			return fmt.Errorf("%w: the snapshot's world has registered %q (%v) differently: give both worlds the same options",
				value.ErrMismatch, other.Name, other.Kind.Type)
		}
		work.staged[i].t = t
	}
	// The world knows all types by now, and so how to copy those that lie inside others.
	for i := range s.types {
		for n := range sections {
			if err := work.staged[i].copyFrom(n, &s.types[i].parts[n], s.Lends); err != nil {
				return failed("Restore", err)
			}
		}
	}
	return nil
}

// retainTransient has the next commit keep the transient values that the world has now.
func (work *workspace) retainTransient(w *core.World) {
	work.restorer.Retain(&w.Store)
	for i := range work.staged {
		state := &work.staged[i]
		for n, section := range sections {
			section.retain(state.t, &state.parts[n])
		}
	}
}
