package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A cascade is what hooks do because of one entity's change. Past these limits it counts as endless.
const (
	maxCascadeDepth     = 1 << 18 // This many hooks may wait for the calls of other hooks.
	maxCascadeCalls     = 1 << 21 // This many calls may follow those of the first hooks.
	cascadeCallsPerLife = 16      // This many more may, for each entity alive at the start.
)

// hook is a user's function. The target is zero for a component.
type hook struct {
	call func(id, target ID, value mem.Cell)
}

// hookState is what the world knows of its hooks and of those that are running.
type hookState struct {
	running   bool    // A user's function is running.
	operating bool    // An operation that fires hooks is under way.
	onAdd     int     // This counts the hooks on adding, of all types.
	onRemove  []*Type // These are the components with hooks on removal, by name.

	queued  *Buffer   // These are the calls of the hooks that have just run, or nil.
	waiting []*Buffer // These are the calls of the hooks before them.
	spare   []*Buffer
	report  *Buffer // The list being applied, if there is one, is told of refused calls.
}

// AddHook has call run whenever a component is added, or else removed, or a link of a relation is.
func (w *World) AddHook(ref TypeRef, relation, onAdd bool, call func(id, target ID, value mem.Cell)) (cancel func()) {
	w.CheckOutsideStage("adding a hook")
	t := ref(w)
	if !relation {
		w.ComponentOf(t)
	}
	list, h := &t.onRemove, &hook{call}
	if onAdd {
		list = &t.onAdd
	}
	// Lists are replaced and never changed, because a hook may add or cancel hooks.
	*list = append(slices.Clip(*list), h)
	w.hooksChanged()
	return func() {
		w.CheckOutsideStage("cancelling a hook")
		h.call = nil
		*list = slices.DeleteFunc(slices.Clone(*list), func(other *hook) bool { return other == h })
		if len(*list) == 0 {
			*list = nil
		}
		w.hooksChanged()
	}
}

func (w *World) hooksChanged() {
	w.hooks.onAdd, w.hooks.onRemove, w.recent = 0, nil, recentType{}
	for _, t := range w.Types.Sorted() {
		w.hooks.onAdd += len(t.onAdd)
		if t.onRemove != nil && t.Component != nil {
			w.hooks.onRemove = append(w.hooks.onRemove, t)
		}
	}
	w.findDespawnWatched()
}

// fire calls hooks. It must be called from within operate.
func (h *hookState) fire(hooks []*hook, id, target ID, value mem.Cell) {
	h.running = true
	for _, hook := range hooks {
		if hook.call != nil {
			hook.call(id, target, value)
		}
	}
	h.running = false
}

// queue returns the buffer for the structural calls of the running hook.
func (h *hookState) queue() *Buffer {
	if h.queued == nil {
		if n := len(h.spare) - 1; n >= 0 {
			h.queued, h.spare = h.spare[n], h.spare[:n]
		} else {
			h.queued = new(Buffer)
		}
	}
	return h.queued
}

// operate runs an operation on one entity that may fire hooks, and then what they have queued.
// If a hook panics, the queued calls are dropped and the world stays usable.
func (w *World) operate(operation func()) {
	h := &w.hooks
	if h.operating {
		operation()
		return
	}
	h.operating = true
	defer h.reset()
	operation()
	if h.queued != nil {
		w.drain()
	}
}

// shrink frees the memory of past cascades. One may be under way.
func (h *hookState) shrink() {
	h.spare, h.waiting = nil, slices.Clone(h.waiting)
}

func (h *hookState) reset() {
	h.running, h.operating, h.queued = false, false, nil
	clear(h.waiting)
	h.waiting = h.waiting[:0]
}

// drain does the queued calls one by one, each followed by those that its own hooks queue.
func (w *World) drain() {
	const sparesKept = 16
	h := &w.hooks
	budget := int64(maxCascadeCalls) + cascadeCallsPerLife*int64(w.Store.Len()) + int64(h.queued.Len())
	for h.queued != nil || len(h.waiting) > 0 {
		if h.queued != nil {
			h.queued.bind(w)
			h.waiting, h.queued = append(h.waiting, h.queued), nil
		}
		top := len(h.waiting) - 1
		b := h.waiting[top]
		budget--
		if budget < 0 || top >= maxCascadeDepth {
			panic(misuse.Mistake("hooks keep causing each other without end, most recently with %s: "+
				"give them a condition that stops the cascade", b.describeNext()))
		}
		if !b.done() {
			b.step(w, 1)
		}
		if b.done() {
			if h.report != nil {
				h.report.refused = append(h.report.refused, b.refused...)
			}
			h.waiting[top], h.waiting = nil, h.waiting[:top]
			b.Discard()
			if len(h.spare) < sparesKept {
				h.spare = append(h.spare, b)
			}
		}
	}
}
