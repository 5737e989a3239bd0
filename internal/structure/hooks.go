package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
)

// hookState is what the world knows of its hooks and of those that are running.
type hookState struct {
	running   bool    // A user's function is running.
	operating bool    // An operation that fires hooks is under way.
	silent    bool    // One has panicked, and what is left of its operation fires no more.
	onAdd     int     // This counts the hooks on adding, of all types.
	onRemove  []*Type // These are the components with hooks on removal, by name.

	cascade
}

// AddHook has call run whenever a component is added, or else removed, or a link of a relation is.
func (w *World) AddHook(ref TypeRef, relation, onAdd bool, call func(id, target ID, value mem.Cell)) (cancel func()) {
	w.CheckOutsideStage("adding a hook")
	t := ref(w)
	if !relation {
		w.ComponentOf(t)
	}
	list, h := &t.OnRemove, &registry.Hook{Call: call}
	if onAdd {
		list = &t.OnAdd
	}
	// Lists are replaced and never changed, because a hook may add or cancel hooks.
	*list = append(slices.Clip(*list), h)
	w.hooksChanged()
	return func() {
		w.CheckOutsideStage("cancelling a hook")
		h.Call = nil
		*list = slices.DeleteFunc(slices.Clone(*list), func(other *registry.Hook) bool { return other == h })
		if len(*list) == 0 {
			*list = nil
		}
		w.hooksChanged()
	}
}

func (w *World) hooksChanged() {
	w.hooks.onAdd, w.hooks.onRemove, w.recent = 0, nil, recentType{}
	for _, t := range w.Types.Sorted() {
		w.hooks.onAdd += len(t.OnAdd)
		if t.OnRemove != nil && t.Component != nil && !t.Options.Local {
			w.hooks.onRemove = append(w.hooks.onRemove, t)
		}
	}
	w.epoch++
	w.findLocalRemovalHooks()
	w.findDespawnWatched()
}

// fire calls hooks. It must be called from within operate.
func (h *hookState) fire(hooks []*registry.Hook, id, target ID, value mem.Cell) {
	if h.silent {
		return
	}
	h.running = true
	for _, hook := range hooks {
		if hook.Call != nil {
			hook.Call(id, target, value)
		}
	}
	h.running = false
}

// queueIfRunning returns the queue of the running hook, or nil if there is none.
func (h *hookState) queueIfRunning() *Buffer {
	if !h.running {
		return nil
	}
	return h.queue()
}

// operate runs an operation on one entity that may fire hooks, and then what they have queued.
func (w *World) operate(operation func()) {
	h := &w.hooks
	if h.operating {
		operation()
		return
	}
	h.operating = true
	defer func() {
		if h.operating {
			w.abandon()
		}
	}()
	operation()
	if h.queued != nil {
		w.drain()
	}
	h.operating = false
}

// abandon leaves the world whole after a panic or runtime.Goexit has ended an operation. It runs no code of the user's.
// A despawn that has taken anything is finished. The queued calls are dropped, and so the entities that waited for theirs die.
func (w *World) abandon() {
	h := &w.hooks
	h.running, h.silent = false, true
	w.Walks.Unwind(0) // Any that is under way was a hook's.
	if w.despawning.begun {
		w.despawnRoots()
	}
	if h.queued != nil {
		h.waiting = append(h.waiting, h.queued)
	}
	for _, b := range h.waiting {
		for id := range b.unfilled {
			if id != h.filled && w.Store.Alive(id) {
				w.despawnWithDependents(id)
			}
		}
	}
	h.cascade = cascade{report: h.report}
	h.operating, h.silent = false, false
}
