package core

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/value"
)

// ErrEmptySnapshot reports a snapshot that was never taken, or whose taking failed.
var ErrEmptySnapshot = errors.New("weft: the snapshot is empty: fill it with World.Snapshot first")

// Snapshot is a copy of a world's state. Restoring only reads it.
type Snapshot struct {
	origin   *World // nil while it is empty
	serial   uint64 // among the origin's snapshots
	image    storage.Image
	types    []typeState
	counters []counterState
}

// typeState is what a world holds of a type outside its store.
type typeState struct {
	t        *Type
	resource mem.Vector
	links    []Link
	values   mem.Vector // of the links
	events   channelState
	removals channelState
}

type channelState struct {
	first uint64
	items mem.Vector
}

func (s *channelState) used() bool { return s.first > 0 || s.items.Len() > 0 }

type counterState struct {
	name string
	Counter
}

// persistence is the working memory of snapshots and checksums.
type persistence struct {
	restorer storage.Restorer
	staged   []typeState // copies on their way into the world
	output   storage.Output
	hasher   value.Hasher
	types    []*Type  // by name
	counters []string // sorted
}

// workspace returns the world's persistence, with its lists up to date. Types and counters are never removed.
func (w *World) workspace() *persistence {
	if w.persistence == nil {
		w.persistence = new(persistence)
	}
	p := w.persistence
	if len(p.types) != len(w.Types) {
		p.types = w.SortedTypes()
	}
	if len(p.counters) != len(w.Counters) {
		p.counters = p.counters[:0]
		for name := range w.Counters {
			p.counters = append(p.counters, name)
		}
		slices.Sort(p.counters)
	}
	return p
}

// failed names the call in an error, and leaves nil as it is.
func failed(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("weft: %s: %w", call, err)
}

func (w *World) checkIdle(call string) error {
	w.checkMade()
	if !w.Idle() {
		return fmt.Errorf("weft: %s works only between frames: call it after Run has returned, and outside Each and hooks; "+
			"if you recovered a panic from Each, call w.Recover() first", call)
	}
	return nil
}

// Snapshot copies the world's state into s. If a value cannot be copied, s is left empty.
func (w *World) Snapshot(s *Snapshot) error {
	if err := w.checkIdle("Snapshot"); err != nil {
		return err
	}
	s.origin = nil
	if err := w.Store.Capture(&s.image); err != nil {
		return failed("Snapshot", err)
	}
	s.types = resized(s.types, len(w.Types))
	for i, t := range w.Types {
		if err := s.types[i].capture(t); err != nil {
			return failed("Snapshot", err)
		}
	}
	s.counters = s.counters[:0]
	for name, c := range w.Counters {
		s.counters = append(s.counters, counterState{name, *c})
	}
	w.history.lineage.taken++
	s.origin, s.serial = w, w.history.lineage.taken
	return nil
}

// resized returns s with n elements. Those it had keep their memory.
func resized[T any](s []T, n int) []T {
	if n <= len(s) {
		clear(s[n:])
		return s[:n]
	}
	return append(s, make([]T, n-len(s))...)
}

func (s *typeState) capture(t *Type) error {
	live := typeState{t: t, resource: t.Resource, events: t.Events.state(), removals: t.Removals.state()}
	if t.Relation != nil {
		live.links, live.values = t.Relation.Links, t.Relation.Values
	}
	return s.copyFrom(t, &live)
}

// state returns a view of the events kept, or of none for a nil channel.
// Those of a transient type count as dropped.
func (c *Channel) state() channelState {
	switch {
	case c == nil:
		return channelState{}
	case c.Items.Kind.Policy.Transient:
		return channelState{first: c.end()}
	}
	return channelState{c.First, c.Items.Tail(c.Head)}
}

var idKind, linkKind = mem.KindOf[ID](), mem.KindOf[Link]()

// copyFrom makes s a copy of src by t's policy.
func (s *typeState) copyFrom(t *Type, src *typeState) error {
	s.t, s.links = t, append(s.links[:0], src.links...)
	s.events.first, s.removals.first = src.events.first, src.removals.first
	return cmp.Or(
		s.resource.CopyFrom(t.Kind, &src.resource),
		s.values.CopyFrom(t.Kind, &src.values),
		s.events.items.CopyFrom(t.Kind, &src.events.items),
		s.removals.items.CopyFrom(idKind, &src.removals.items),
	)
}

// Restore replaces the world's state by a snapshot's. After an error the state is as it was.
func (w *World) Restore(s *Snapshot) error {
	if err := w.checkIdle("Restore"); err != nil {
		return err
	}
	if s.origin == nil {
		return ErrEmptySnapshot
	}
	p := w.workspace()
	p.staged = resized(p.staged, len(s.types))
	for i := range s.types {
		t, err := w.adopt(s.types[i].t)
		if err != nil {
			return err
		}
		if err := p.staged[i].copyFrom(t, &s.types[i]); err != nil {
			return failed("Restore", err)
		}
	}
	err := p.restorer.Prepare(&s.image, true, func(c *storage.Component) *storage.Component {
		if s.origin == w {
			return c
		}
		target, _ := w.componentTarget(c.Name, w.ownTarget) // adopt has made its type known
		return target.Component
	})
	if err != nil {
		return failed("Restore", err)
	}
	// Another world's entities are not this one's, whatever their ids.
	if s.origin == w {
		p.restorer.Retain(&w.Store)
		for i := range p.staged {
			p.staged[i].retainLinkValues()
		}
	}
	w.rewindHistory(s)
	w.commit(&s.image, p.staged, s.counters)
	return nil
}

// adopt returns the world's entry for a type that may be another world's, and registers it alike if need be.
func (w *World) adopt(other *Type) (*Type, error) {
	t := w.named[other.Name]
	switch {
	case t == other:
		return t, nil
	case other.Kind.Type == reflect.TypeFor[Sibling]() && (t == nil || w.hierarchy != nil):
		return w.Hierarchy().ChildOf, nil
	case t == nil && w.types.Get(other.key) == nil:
		t = w.newType(other.Kind, other.Options)
		t.key = other.key
		w.types.Put(t.key, t)
	}
	if t == nil || t.Kind.Type != other.Kind.Type || t.Options.Settings != other.Options.Settings {
		return nil, fmt.Errorf("%w: the snapshot's world has registered %q (%v) differently: give both worlds the same options",
			value.ErrMismatch, other.Name, other.Kind.Type)
	}
	return t, nil
}

// retainLinkValues gives the links of a transient relation the values that they have now.
func (s *typeState) retainLinkValues() {
	for i := 0; s.t.Options.Transient && i < len(s.links); i++ {
		r, ends := s.t.Relation, s.links[i].Entities
		if n := r.find(ends[outgoing], ends[incoming]); n != 0 {
			s.t.Kind.Assign(s.values.At(i), r.value(n))
		}
	}
}

// commit puts a prepared state in place, and cannot fail. It takes the values out of types.
func (w *World) commit(image *storage.Image, types []typeState, counters []counterState) {
	w.persistence.restorer.Commit(&w.Store, image)
	for _, t := range w.Types {
		if !t.Options.Transient {
			t.Resource.Truncate(0)
		}
	}
	for _, r := range w.relations {
		r.Links = r.Links[:0]
		r.Values.Truncate(0)
	}
	for _, c := range w.channels {
		c.Items.Truncate(0)
		c.Head, c.First = 0, 0
	}
	for i := range types {
		types[i].moveInto(w)
	}
	for _, r := range w.relations {
		r.Reindex()
	}
	for _, c := range w.Counters {
		c.Value = 0
	}
	for _, c := range counters {
		*w.Counter(c.name, c.Checksummed) = c.Value
	}
	w.TimeJumped()
}

func (s *typeState) moveInto(w *World) {
	t := s.t
	if !t.Options.Transient {
		t.Resource.Take(&s.resource)
	}
	if r := t.Relation; r != nil {
		r.Links = append(r.Links, s.links...)
		r.Values.Take(&s.values)
	}
	if s.events.used() {
		s.events.moveInto(w.EventsOf(t))
	}
	if s.removals.used() {
		s.removals.moveInto(w.RemovalsOf(t))
	}
}

func (s *channelState) moveInto(c *Channel) {
	c.First = s.first
	c.Items.Take(&s.items)
}
