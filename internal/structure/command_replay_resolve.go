package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/replay"
	"github.com/weft-ecs/weft/internal/storage"
)

// columnInWindow is what the current window knows of a column.
type columnInWindow struct {
	replayable uint32 // This has a bit for each op that is no barrier.
	verbs      columnVerbs
	unresolved int // This is the first value that no step has yet.
}

// columnVerbs are the verbs for the commands that use a column.
type columnVerbs struct{ spawn, add, remove replay.Verb }

func (v *columnVerbs) of(o op) replay.Verb {
	switch o {
	case opSpawn:
		return v.spawn
	case opAdd:
		return v.add
	case opRemove:
		return v.remove
	}
	return replay.OtherVerb
}

// findVerbs reports whether a list is as good as bound, and whether its kinds of commands promise no barrier.
// Binding may register a type or panic, so it must wait until the list is the current one.
func (win *window) findVerbs(b *Buffer, current bool) (bound, smooth bool) {
	smooth = len(b.extras) == 0
	anyLocal := false
	for _, column := range b.columns {
		if column.ops == 0 {
			continue
		}
		if !current && column.needsBinding(win.world) || !win.HasRoomForVerbs() {
			return false, false
		}
		anyLocal = anyLocal || column.anyPart(func(t *Type) bool { return t.Options.Local })
		column.replayable = column.replayableOps()
		smooth = smooth && column.ops&^column.replayable == 0
		if column.ops&column.replayable&(1<<opSpawn|1<<opAdd|1<<opRemove) != 0 {
			column.verbs = *win.verbsOf(column)
		}
	}
	if !current && anyLocal {
		b.hoistLocal(win.world)
	}
	return true, smooth
}

func (c *valueColumn) needsBinding(w *World) bool {
	return c.world != w || c.ops&^c.checked != 0 || c.bundle != nil && c.bundle.blanks != nil
}

// anyPart reports whether a test holds for a bound column's type, or for one in its bundle.
func (c *valueColumn) anyPart(test func(*Type) bool) bool {
	if c.bundle == nil {
		return test(c.t)
	}
	return slices.ContainsFunc(c.bundle.parts, func(part bundlePart) bool { return test(part.t) })
}

// replayableOps returns a bit for each op that a replay can do with a bound column, and of which no hook is told.
func (c *valueColumn) replayableOps() uint32 {
	ops := uint32(1<<opEnable | 1<<opDisable | 1<<opSetResource | 1<<opRemoveResource)
	// Nor may an entity gain what firesLocalHooks looks for.
	if !c.anyPart(func(t *Type) bool { return t.OnAdd != nil || t.Options.Local && t.OnRemove != nil }) {
		ops |= 1<<opSpawn | 1<<opAdd | 1<<opRelate
	}
	if c.bundle == nil && c.t.OnRemove == nil {
		ops |= 1<<opRemove | 1<<opUnrelate
	}
	return ops
}

func (win *window) verbsOf(column *valueColumn) *columnVerbs {
	var key uintptr
	if column.bundle != nil {
		key = column.bundle.key
	} else {
		key = uintptr(column.t.Number) + 1
	}
	if verbs := win.verbs.Get(key); verbs != nil {
		return verbs
	}
	verbs := new(columnVerbs)
	if column.bundle != nil {
		var parts []replay.Part
		for _, part := range column.bundle.parts {
			parts = append(parts, replay.Part{Component: part.c, Offset: part.offset})
		}
		verbs.spawn = win.NewSpawn(parts)
	} else {
		verbs.add, verbs.remove = win.NewChanges(column.t.Component)
	}
	win.verbs.Put(key, verbs)
	return verbs
}

// Run resolves the commands of one span. It only reads the world.
func (win *window) Run(_, piece int) {
	s := &win.spans[piece]
	b := s.list
	holdsEntities := false
	for _, column := range b.columns {
		column.unresolved = column.next
		holdsEntities = holdsEntities || column.ops != 0 && column.values.Kind.Plan.HasEntities()
	}
	win.setSteps(s)
	if win.Resolve(s.step, s.step+s.resolved) {
		for command := s.first; command < s.first+s.resolved; command++ {
			if win.Unborn(s.stepOf(command)) {
				win.resolvePlaceholder(s, command)
			}
		}
	}
	if holdsEntities {
		win.findPlaceholdersInValues(s)
	}
}

func (s *span) stepOf(command int) int { return s.step + command - s.first }

// setSteps sets a span's steps and their values. Runs are often of one command, so each costs little more than that.
func (win *window) setSteps(s *span) {
	b, steps, cells := s.list, win.Steps[s.step:], win.Values[s.step:]
	targets, runs := b.targets[s.first:], b.runs[b.run:]
	previous, localHooks := replay.OtherVerb, win.world.HasLocalRemovalHooks()
	done := 0
	for i := 0; i < len(runs) && done < s.reach && done < len(targets); i++ {
		r, end := &runs[i], len(targets)
		if i+1 < len(runs) {
			end = runs[i+1].start - s.first
		}
		verb, column, blocked := replay.DespawnVerb, r.column, false
		switch {
		case column != nil:
			verb, blocked = column.verbs.of(r.op), column.replayable>>(r.op&31)&1 == 0
		case r.op != opDespawn:
			verb, blocked = replay.OtherVerb, !win.changesNoArchetype(r.op)
		case localHooks:
			blocked = win.firesLocalHooks(b, targets[done:end])
		}
		joins := verb == previous && verb != replay.OtherVerb // A replay would take the two runs for one batch.
		if blocked || joins || end-done >= longRun && win.fasterInOrder(r.op, targets[done:end]) {
			s.blocked = true
			break
		}
		previous = verb
		if ops[r.op].hasValue {
			values, next := column.values.Values(), column.unresolved
			for at := done; at < end; at, next = at+1, next+1 {
				cells[at] = values.At(next)
			}
			column.unresolved = next
		}
		for ; done < end; done++ {
			steps[done].Set(verb, targets[done])
		}
	}
	s.resolved = done
}

// firesLocalHooks reports whether a run of despawns fires the hook of a local type. Those all come before its first despawn.
func (win *window) firesLocalHooks(b *Buffer, ids []ID) bool {
	for _, t := range win.world.localRemovalHooks {
		if slices.ContainsFunc(ids, func(id ID) bool { return win.world.Store.PlaceOf(t.Component, b.resolve(id)) != 0 }) {
			return true
		}
	}
	return false
}

// changesNoArchetype reports whether applyOther can do an op that has no type.
func (win *window) changesNoArchetype(o op) bool {
	// The first parent changes which despawns are barriers.
	return o == opEnableEntity || o == opDisableEntity || o == opSetParent && win.world.Hierarchy != nil
}

// longRun is the least number of like commands that may fill whole chunks of narrow rows.
const longRun = storage.MaxRows

// fasterInOrder reports whether a long run is likely to be applied chunk by chunk, which no replay can beat.
func (win *window) fasterInOrder(o op, ids []ID) bool {
	if win.world.Replays.Mode == ReplayAlways {
		return false
	}
	store, middle := &win.world.Store, ids[len(ids)/2:]
	at := store.Home(middle[0])
	return o == opSpawn || at != 0 && store.Home(middle[1]) == at+1 && store.Home(middle[2]) == at+2
}

// resolvePlaceholder corrects the step of a command whose target is a placeholder of its own list.
func (win *window) resolvePlaceholder(s *span, command int) {
	b, shift := s.list, s.step-s.first
	switch spawn := uint64(b.targets[command] - b.first); {
	case b.first == 0 || spawn >= uint64(command):
	case int(spawn) >= s.first:
		win.Retarget(command+shift, int(spawn)+shift)
	default:
		win.Reresolve(command+shift, b.targets[spawn])
	}
}

// findPlaceholdersInValues marks the spawns and adds of a span whose values must be translated.
func (win *window) findPlaceholdersInValues(s *span) {
	b := s.list
	if b.spot == nil {
		b.spot = b.spotPlaceholder
	}
	for run, command := b.run, s.first; command < s.first+s.resolved; run++ {
		r, end := &b.runs[run], b.endOf(run)
		scans := (r.op == opSpawn || r.op == opAdd) && r.column.values.Kind.Plan.HasEntities()
		for ; scans && command < end; command++ {
			b.foreign = entity.None
			r.column.values.Kind.MapEntities(win.Values[s.stepOf(command)], b.spot)
			if b.foreign != entity.None {
				win.AwaitValue(s.stepOf(command))
			}
		}
		command = end
	}
}

func (b *Buffer) spotPlaceholder(id ID) ID {
	if id.IsPlaceholder() {
		b.foreign = id
	}
	return id
}
