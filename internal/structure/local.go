package structure

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// A local type belongs to one process, so nothing that peers share may depend on it.

// LocalOnly returns who is running that may change only local types, or "" if there is no such limit now.
func (w *World) LocalOnly() string { return w.localActor }

// SetLocalOnly limits all changes to local types, on behalf of an actor that messages name, or lifts that limit for "".
// The world then counts as not mutable, so that the quick paths have nothing more to check.
func (w *World) SetLocalOnly(actor string) {
	w.localActor, w.localOnly = actor, actor != ""
	if w.localOnly {
		w.recent = recentType{}
	}
}

// NotLocalMistake returns the mistake of an actor that may change only local types, and does a deed that changes more.
func NotLocalMistake(actor, deed string) error {
	return misuse.Mistake(notLocal, actor, deed)
}

// NotLocalError is NotLocalMistake for a deed that is only declared.
func NotLocalError(actor, deed string) error { return fmt.Errorf("weft: "+notLocal, actor, deed) }

const notLocal = "%s %s, but may change only Local types: register the type with ecs.Local(), or leave that to a system that all peers run"

// checkLocalCall panics unless a structural call with a Go type, or with none, changes only local types.
func (w *World) checkLocalCall(call string, goType reflect.Type) {
	isLocal := w.isLocal
	if call == "AddBundle" || call == "RemoveBundle" {
		isLocal = w.isLocalBundle
	}
	if !isLocal(goType) {
		panic(NotLocalMistake(w.localActor, "calls "+callOf(call, goType)))
	}
}

func (w *World) isLocal(goType reflect.Type) bool {
	return slices.ContainsFunc(w.Types.Local(), func(t *Type) bool { return t.Key != 0 && t.Kind.Type == goType })
}

func (w *World) isLocalBundle(goType reflect.Type) bool {
	if goType == nil || goType.Kind() != reflect.Struct {
		return false
	}
	for field := range goType.Fields() {
		if !w.isLocal(field.Type) {
			return false
		}
	}
	return true
}

// isLocal reports whether a run of a bound buffer changes only local types.
func (r *run) isLocal() bool {
	if r.op == opAddBundle || r.op == opRemoveBundle {
		return !r.column.anyPart(func(t *Type) bool { return !t.Options.Local })
	}
	return r.column != nil && r.column.t != nil && r.column.t.Options.Local
}

// checkLocal panics unless all commands of a bound buffer change only local types.
func (b *Buffer) checkLocal(actor string) {
	for i := range b.runs {
		switch r := &b.runs[i]; {
		case r.isLocal():
		case r.op == opCall: // This applies a list, which is checked by itself.
		case r.op == opAddBundle || r.op == opRemoveBundle:
			panic(NotLocalMistake(actor, "records "+callOf(ops[r.op].name, r.column.goType.Reflect())))
		default:
			panic(NotLocalMistake(actor, "records "+commandName(r.op, r.typeOf())))
		}
	}
}

// hoistLocal moves the local commands that stand between like commands of a bound buffer ahead of those.
// A batch can leave rows in another order than its parts do, so it must not be cut where only one peer has a command.
// No spawn moves, and so placeholders keep their positions.
func (b *Buffer) hoistLocal(w *World) {
	kept := 0
	for i := 0; i < len(b.runs); {
		first, last := b.runs[i], b.lastLike(i)
		if last > i {
			first.start = b.hoistBetween(w, i, last, &kept)
		}
		b.runs[kept] = first
		kept++
		i = last + 1
	}
	b.runs = b.runs[:kept]
}

// lastLike returns the last run that would be one with run i if the buffer had no local commands.
func (b *Buffer) lastLike(i int) (last int) {
	first := &b.runs[i]
	if first.isLocal() || ops[first.op].applyRun == nil || ops[first.op].target == absent {
		return i
	}
	last = i
	for j := i + 1; j < len(b.runs); j++ {
		if r := &b.runs[j]; r.op == first.op && r.column == first.column {
			last = j
		} else if !r.isLocal() {
			break
		}
	}
	return last
}

// hoistBetween puts the local runs between two others first, from the run *kept on, and returns where the rest then starts.
func (b *Buffer) hoistBetween(w *World, first, last int, kept *int) int {
	at, like := b.runs[first].start, w.ids.Take()
	for i := first; i <= last; i++ {
		r := b.runs[i]
		targets := b.targets[r.start:b.endOf(i)]
		if !r.isLocal() {
			like = append(like, targets...)
			continue
		}
		r.start = at
		at += copy(b.targets[at:], targets)
		b.runs[*kept] = r
		*kept++
	}
	copy(b.targets[at:], like)
	w.ids.Give(like)
	return at
}

// DropLocal takes the local components from the entities that do not outlive a change of state.
// That is all of them, unless it is given the image of one of the world's own snapshots.
// Removal readers are told, and no hook is.
func (w *World) DropLocal(own *storage.Image) {
	for _, t := range w.Types.Local() {
		if t.Component == nil {
			continue
		}
		doomed := w.ids.Take()
		for chunk := t.Component.Set().FirstChunk(); chunk != nil; chunk = chunk.Next() {
			for _, id := range chunk.IDs() {
				if own == nil || !own.Holds(id) {
					doomed = append(doomed, id)
				}
			}
		}
		w.Store.RemoveBatch(t.Component, doomed)
		w.ids.Give(doomed)
	}
}

// A hook on removal makes a despawn go one entity at a time, which leaves rows in another order than a batch does.
// So the hooks of local types are kept apart. They run first, and the entities then die as they would without them.

func (w *World) findLocalRemovalHooks() {
	w.localRemovalHooks = nil
	for _, t := range w.Types.Sorted() {
		if t.Options.Local && t.OnRemove != nil {
			w.localRemovalHooks = append(w.localRemovalHooks, t)
		}
	}
}

// HasLocalRemovalHooks reports whether any despawn may have to fire the hook of a local type.
func (w *World) HasLocalRemovalHooks() bool { return w.localRemovalHooks != nil }

// fireLocalRemovalHooks is for an entity that is about to die, and must be called from within operate.
// It removes the components whose hooks it has fired, so that a second call fires none.
func (w *World) fireLocalRemovalHooks(id ID) {
	types := w.localRemovalHooks // A hook may change the world's list.
	for _, t := range types {
		if at := w.Store.PlaceOf(t.Component, id); at != 0 {
			w.hooks.fire(t.OnRemove, id, 0, t.Component.Cell(at))
		}
	}
	for _, t := range types {
		w.Store.Remove(t.Component, id)
	}
}

// despawnPlainWithLocalHooks is despawnPlain in a world that has such hooks. What they queue is done when all have died.
func (w *World) despawnPlainWithLocalHooks(ids []ID, report *Buffer) (despawned int) {
	w.operate(func() {
		for _, id := range ids {
			w.fireLocalRemovalHooks(id)
		}
		despawned = w.despawnRows(ids, report)
	})
	return despawned
}
