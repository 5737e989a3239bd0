package structure

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
)

// Channels returns all channels, in no order that may show.
func (w *World) Channels() []*registry.Channel { return w.channels }

// EventsOf returns the channel of events of a type, and makes it if need be.
func (w *World) EventsOf(t *Type) *registry.Channel {
	if t.Events == nil {
		t.CheckNotHierarchy()
		t.Events = w.newChannel("events/" + t.Name)
		var digest *uint64
		if !t.Transient() {
			digest = w.Counters.Claim(t.Events.Name, true)
		}
		t.Events.Init(t.Kind, t.Options.EventLimit, digest)
	}
	return t.Events
}

// RemovalsOf returns the channel of the entities that lose a type, and makes it if need be.
func (w *World) RemovalsOf(t *Type) *registry.Channel {
	if t.Removals == nil {
		w.PresenceOf(t)
		t.Removals = w.newChannel("removals/" + t.Name)
		t.Removals.Init(mem.KindOf[ID](), t.Options.EventLimit, nil)
		w.watchRemovals(t)
	}
	return t.Removals
}

func (w *World) newChannel(name string) *registry.Channel {
	c := &registry.Channel{Name: name}
	w.channels = append(w.channels, c)
	return c
}

// watchRemovals has the store report the removals of t, if a reader or a version wants to know them.
func (w *World) watchRemovals(t *Type) {
	versioned := t.Past != nil && w.History.Latest() > 0
	if t.Presence == nil || t.Removals == nil && !versioned {
		return
	}
	w.Store.WatchRemovals(t.Presence, func(ids []ID) {
		if t.Removals != nil {
			removed := mem.VectorOf(t.Removals.Kind(), ids)
			t.Removals.Append(removed.Values(), len(ids), w.InFrame.Load())
		}
		if versioned {
			for _, id := range ids {
				t.Past.Removed.Add(id, w.Store.Clock)
			}
		}
	})
}

// StartHistory has the store fill the history's logs.
func (w *World) StartHistory() {
	for _, t := range w.Types.All() {
		w.watchRemovals(t)
	}
	w.Store.OnDespawn = func(ids []ID) {
		for _, id := range ids {
			w.History.Despawned.Add(id, w.Store.Clock)
		}
	}
}
