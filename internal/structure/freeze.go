package structure

// A Freeze is what Thaw needs to undo a call of World.Freeze.
type Freeze struct {
	call   string
	inHook bool
}

// Freeze refuses structural changes until Thaw, during a call that runs users' code in the middle of reading or
// replacing the world. It counts as a running hook, so that calls on the world have nothing more to check.
func (w *World) Freeze(call string) (before Freeze) {
	before = Freeze{w.frozenBy, w.hooks.running}
	w.frozenBy, w.hooks.running = call, true
	return before
}

// Thaw undoes the latest Freeze.
func (w *World) Thaw(before Freeze) { w.frozenBy, w.hooks.running = before.call, before.inHook }

// FrozenBy returns the call that was given to the latest Freeze, or "" if the world has thawed.
func (w *World) FrozenBy() string { return w.frozenBy }
