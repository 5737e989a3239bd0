// Package history remembers what a store's ticks cannot tell about its past: which entities died or lost
// a component, and which changes a restore took back. A version is a name for a tick.
//
//   - history.go: versions, and the logs that they keep alive.
//   - log.go: a log of entities by tick.
//   - changes.go: what has happened to a component since a tick.
//   - rewind.go: what a restore adds to the logs.
//   - lineage.go: which snapshots the present state descends from.
//
// While there are versions, the store's clock must not go back. A restore is then one more change.
package history

import (
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage"
)

// DefaultKept is the number of versions before the latest that can be asked about, unless Keep sets another.
const DefaultKept = 256

// History is the past of one store. Its caller fills the logs, from the first version on.
type History struct {
	// Despawned are the entities that have died.
	Despawned Log

	latest     uint64
	ticks      []storage.Tick // These are the last ticks of the versions kept, up to the latest.
	keep       int
	components []*Component
	lineage    lineage
	deduper    Deduper
}

// Component is the past of one tracked component.
type Component struct {
	// Removed are the entities that lost it, and those to which a restore gave back a value that they had lost.
	Removed Log
	// Undone are the entities whose value a restore took back to an earlier one.
	Undone Log

	source  *storage.Component
	changed *storage.Selector
	lost    []entity.ID // This is working memory for a restore.
}

// Init prepares a zero History.
func (h *History) Init() { h.keep = DefaultKept }

// Track returns new logs for a tracked component.
func (h *History) Track(store *storage.Store, c *storage.Component) *Component {
	conditions := []storage.Condition{{Test: storage.Has, Component: c}, {Test: storage.Changed, Component: c}}
	past := &Component{source: c, changed: store.NewSelector([]storage.Term{{Component: c}}, conditions, true)}
	h.components = append(h.components, past)
	return past
}

// Latest returns the last version that was taken, or 0.
func (h *History) Latest() uint64 { return h.latest }

// Len returns the number of versions kept.
func (h *History) Len() int { return len(h.ticks) }

// Next takes a version that ends with a tick. The caller must then advance the clock.
func (h *History) Next(now storage.Tick) uint64 {
	h.latest++
	h.ticks = append(h.ticks, now)
	h.forget(len(h.ticks) - 1 - h.keep)
	return h.latest
}

// Keep sets how many versions before the latest are kept.
func (h *History) Keep(n int) {
	h.keep = n
	h.forget(len(h.ticks) - 1 - n)
}

// TickOf returns the last tick of a version, or false if that is not kept. Version 0 is before everything.
func (h *History) TickOf(version uint64) (storage.Tick, bool) {
	if version == 0 {
		return 0, true
	}
	if version > h.latest || h.latest-version >= uint64(len(h.ticks)) {
		return 0, false
	}
	return h.ticks[len(h.ticks)-1-int(h.latest-version)], true
}

// Forget drops all versions. It is for a new state whose difference from the present one is unknown.
func (h *History) Forget() {
	h.lineage.forget()
	h.forget(len(h.ticks))
}

// forget drops the oldest n versions, and the entries that only they needed.
func (h *History) forget(n int) {
	if n < 0 || h.latest == 0 {
		return
	}
	h.ticks = slices.Delete(h.ticks, 0, n)
	oldest := h.oldest()
	h.eachLog(func(l *Log) { l.forgetUpTo(oldest) })
}

// Shrink frees the memory that no version needs.
func (h *History) Shrink() {
	oldest := h.oldest()
	h.eachLog(func(l *Log) { *l = Log{entries: append([]Entry(nil), l.After(oldest)...)} })
	h.ticks = append([]storage.Tick(nil), h.ticks...)
	h.deduper = Deduper{}
	for _, c := range h.components {
		c.lost = nil
	}
}

func (h *History) eachLog(f func(*Log)) {
	f(&h.Despawned)
	for _, c := range h.components {
		f(&c.Removed)
		f(&c.Undone)
	}
}

// oldest returns the last tick of the oldest version. No entry up to that tick is needed.
func (h *History) oldest() storage.Tick {
	if len(h.ticks) == 0 {
		return math.MaxUint64
	}
	return h.ticks[0]
}
