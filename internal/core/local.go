package core

import (
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// The hooks of local types, the systems of local schedules and the After of a hosted world may change only local types.
// While one of them runs, the free rights of the world and of exclusive systems are those to read,
// so every write takes the slow path, which lets the local ones pass.

// freeRights returns what the world and exclusive systems may do with any type right now.
func (w *World) freeRights() rights {
	if w.LocalOnly() != "" {
		return readRights
	}
	return allRights
}

// LimitToLocal is SetLocalOnly for a world that is not frozen, with its scope.
func (w *World) LimitToLocal(actor string) {
	w.SetLocalOnly(actor)
	w.Scope.free, w.Scope.flipped = w.freeRights(), flippedType{}
}

// AddHook has call run whenever a component is added, or else removed, or a link of a relation is.
func (w *World) AddHook(ref structure.TypeRef, relation, onAdd bool, call func(id, target ID, value mem.Cell)) (cancel func()) {
	w.CheckOutsideStage("adding a hook")
	t := ref(&w.World)
	if !t.Options.Local {
		// Such a hook may change anything, and even an empty one decides the order of rows.
		w.Scope.checkLocal(t, "adds a hook of", t.String())
		remove := w.World.AddHook(ref, relation, onAdd, call)
		return func() {
			w.Scope.checkLocal(t, "cancels a hook of", t.String())
			remove()
		}
	}
	actor := "a hook of the Local type " + t.Label()
	return w.World.AddHook(ref, relation, onAdd, func(id, target ID, value mem.Cell) {
		defer w.LimitToLocal(w.LocalOnly())
		w.LimitToLocal(actor)
		call(id, target, value)
	})
}

// limitedToLocal reports whether the scope needs no declarations, but may change only local types.
func (s *Scope) limitedToLocal() bool { return s.free == readRights && !s.forked() }

// checkLocal panics if the scope may change only local types, and t, which may be nil, is none.
func (s *Scope) checkLocal(t *structure.Type, verb, what string) {
	if s.limitedToLocal() && (t == nil || !t.Options.Local) {
		panic(structure.NotLocalMistake(s.world.LocalOnly(), verb+" "+what))
	}
}

// checkLocalWrites panics if the scope may change only local types, and the query writes another.
func (q *Query) checkLocalWrites(s *Scope) {
	for _, m := range q.mentions {
		if m.write {
			s.checkLocal(m.t, "writes", m.t.String())
		}
	}
}

// watchesLocal reports whether the query asks for the changes of a local type.
func (q *Query) watchesLocal() bool {
	return slices.ContainsFunc(q.mentions, func(m mention) bool { return m.ticked && m.t.Options.Local })
}

// checkLocalClaims refuses a system of a local schedule that declares a change of what peers share.
func (g *Grant) checkLocalClaims() error {
	for _, c := range g.claims {
		if g.schedule.local && c.write && !c.t.Options.Local {
			return structure.NotLocalError("system "+strconv.Quote(g.name)+" of a Local scheduler", c.verb()+" "+c.t.String())
		}
	}
	return nil
}

// isLocal reports whether a cursor of the grant belongs to this process, and so to no state.
func (g *Grant) isLocal(c *cursor) bool {
	return g.schedule.local || c.reader != nil && c.reader.t.Options.Local || c.query != nil && c.query.watchesLocal()
}

// observes reports whether the grant reads a reader's events without anything that peers share depending on that.
func (g *Grant) observes(r *Reader) bool { return g.schedule.local && !r.t.Options.Local }

func (all *schedules) keepLocalCursor(name string, c cursor) {
	if all.localCursors == nil {
		all.localCursors = map[string]cursor{}
	}
	all.localCursors[name] = c
}

// rewindLocalCursors must follow a change of state. Local cursors are not part of that, but point into it.
// Those of queries start again. Those of readers go on with the next event, if the last that they read has been undone.
func (all *schedules) rewindLocalCursors(own bool) {
	for _, c := range all.localCursors {
		switch {
		case c.query != nil:
			*c.at = 0
		case *c.at != 0:
			if next := events.CursorAt(c.reader.channel.End()); !own || *c.at > next {
				*c.at = next
			}
		}
	}
}
