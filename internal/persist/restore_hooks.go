package persist

import (
	"slices"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
)

// RestoreHooks are the functions that are called after a world's state has been replaced. The zero value has none.
type RestoreHooks struct {
	hooks   []*func() // The list is replaced and never changed, because a hook may add or cancel hooks.
	running bool
}

// Add adds a hook, and returns the function that cancels it.
func (h *RestoreHooks) Add(w *core.World, fn func()) (cancel func()) {
	w.CheckOutsideStage("adding a hook")
	h.hooks = append(slices.Clip(h.hooks), &fn)
	return func() {
		w.CheckOutsideStage("cancelling a hook")
		fn = nil
		h.hooks = slices.DeleteFunc(slices.Clone(h.hooks), func(hook *func()) bool { return hook == &fn })
	}
}

// Around calls replace, which restores or loads a world, and then the hooks if that has succeeded.
func (h *RestoreHooks) Around(call string, replace func() error) error {
	if h.running {
		panic(misuse.Mistake("%s is called from an OnRestore hook, which it would fire again: call it afterwards", call))
	}
	if err := replace(); err != nil {
		return err
	}
	h.running = true
	defer func() { h.running = false }()
	for _, hook := range h.hooks {
		if *hook != nil {
			(*hook)()
		}
	}
	return nil
}
