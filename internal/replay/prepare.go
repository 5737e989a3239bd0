package replay

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// standIn is a place of chunk 0, which does not exist. It stands for the origin of a row that was spawned in the window.
const standIn storage.Place = 1

// prepare deals with a step that playQuickly has turned down. It either makes it fit for that, or plays it
// and maybe some more, and returns how many. If it halts, it has changed nothing that shows.
func (r *Replay) prepare(i, end int) (played int, halt Halt) {
	s := &r.Steps[i]
	v := &r.verbs[s.verb]
	if v.kind == otherKind {
		return 0, Other
	}
	if v.kind == spawnKind {
		return r.prepareSpawn(i, v)
	}
	if s.flags&unborn != 0 {
		return 0, Barrier
	}
	s.ID = r.idOf(s)
	at, k := r.locate(s)
	switch {
	case at == 0:
		s.at = 0
		return 0, Skip
	case s.flags&needsValue != 0:
		return 0, NeedsValue
	case v.kind == despawnKind:
		return 0, r.prepareDespawn(i, end, at, k)
	case v.component.Set() != nil:
		return r.changeSparse(i, end, v)
	}
	return r.prepareMove(i, end, at, k)
}

// unmoved is the record of a row that has none.
const unmoved = ^uint32(0)

func (r *Replay) idOf(s *Step) entity.ID {
	if s.flags&fromSpawn != 0 {
		return r.Steps[s.at].ID
	}
	return s.ID
}

// locate returns where the entity of a step that has not been played is now, or 0 if it is dead, and its record.
func (r *Replay) locate(s *Step) (at storage.Place, k uint32) {
	if s.flags&fromSpawn != 0 {
		k = uint32(r.Steps[s.at].at)
		return r.records[k].to, k
	}
	return r.follow(s.at)
}

// follow is locate for the row that was at a place at the start.
func (r *Replay) follow(origin storage.Place) (at storage.Place, k uint32) {
	switch w, bit := r.wordOf(origin), bitOf(origin); {
	case w.changed&bit == 0:
		return origin, unmoved
	case w.source&bit == 0:
		return 0, unmoved
	}
	k = r.cells[origin].left
	return r.records[k].to, k
}

// letThrough has playQuickly take step i, whose entity has record k.
func (r *Replay) letThrough(i int, route route, k uint32) {
	s := &r.Steps[i]
	s.route, r.checked = route, i
	if s.flags&fromSpawn != 0 {
		s.at, r.cells[standIn].left = standIn, k
		*r.wordOf(standIn) = word{bitOf(standIn), bitOf(standIn)}
	}
}

func (r *Replay) prepareSpawn(i int, v *verb) (played int, halt Halt) {
	s := &r.Steps[i]
	if s.flags&needsValue != 0 {
		return 0, NeedsValue
	}
	shape := r.spawnShape(v)
	v.table = r.shapes[shape].to
	r.makeRoom(v.table)
	if r.freedCount == 0 {
		r.freed[0], r.freedCount = r.store.TakeID(), 1
	}
	id := r.freed[r.freedCount-1:][:1]
	for _, part := range v.sparse {
		r.store.AddBatch(part.Component, id, mem.Repeat(r.Values[i]).Field(part.Offset))
		r.NoteExtras(id[0])
	}
	r.letThrough(i, spawning, 0)
	return 0, Done
}

func (r *Replay) prepareDespawn(i, end int, at storage.Place, k uint32) Halt {
	id, t := r.Steps[i].ID, r.visit(at)
	guarded := slices.ContainsFunc(r.guarded, func(c *storage.Component) bool { return c.HeldBy(id, at) })
	if guarded || id.Generation() == entity.MaxGeneration || r.mayBeWholeChunk(i, end, at) {
		return Barrier
	}
	r.findLastRow(t)
	r.store.DropExtras(id)
	r.letThrough(i, despawning, k)
	return Done
}

func (r *Replay) prepareMove(i, end int, at storage.Place, k uint32) (played int, halt Halt) {
	s, t := &r.Steps[i], r.visit(at)
	v, before := &r.verbs[s.verb], t.unchanged
	if k != unmoved {
		before = r.records[k].shape
	}
	has := v.component.HeldBy(s.ID, at)
	switch {
	case v.kind == removeKind && !has:
		s.at = 0
		return 1, Done
	case v.kind == addKind && has && slices.Contains(r.shapes[before].kept, v.component):
		// The value is replaced in the old row, from which it will be copied if the row moves.
		r.ids = append(r.ids[:0], s.ID)
		r.store.AddBatch(v.component, r.ids, mem.Repeat(r.Values[i]))
		return 1, Done
	case r.shapes[before].changes == maxChanges:
		return 0, Barrier
	case v.kind == addKind && has:
		changed := &r.records[k]
		r.earlier[i] = changed.step
		changed.shape, changed.step = r.shapeAfter(before, s.verb), uint32(i)
		r.noteShape(changed.shape)
		return 1, Done
	case t.stored.RowBytes() > r.MaxRowBytes || r.mayBeWholeChunk(i, end, at):
		return 0, Barrier
	}
	if v.before != before {
		if v.before == 0 {
			r.used = append(r.used, s.verb)
		}
		v.before, v.after = before, r.shapeAfter(before, s.verb)
		r.noteShape(v.after)
		v.table = r.shapes[v.after].to
	}
	r.makeRoom(v.table)
	r.findLastRow(t)
	r.letThrough(i, moving, k)
	return 0, Done
}

func (r *Replay) noteShape(number shapeNumber) {
	if s := &r.shapes[number]; s.closesCycles {
		s.from.setsAside = true
	}
}

// mayBeWholeChunk reports whether the like steps from i on may be for exactly the rows of at's chunk.
// A batch drops such a chunk or hands it over, which leaves rows in another order than single steps do.
func (r *Replay) mayBeWholeChunk(i, end int, at storage.Place) bool {
	if at%chunkRows != 0 {
		return false
	}
	t, v := r.visit(at), r.Steps[i].verb
	rows, _, _ := r.store.ChunkAt(at)
	if at == t.first {
		rows = int(t.end - t.first)
	}
	if rows > end-i || !t.stored.MayMoveWhole(rows, v == DespawnVerb) {
		return false
	}
	for row := range rows {
		s := &r.Steps[i+row]
		if s.verb != v {
			return false
		}
		if s.flags&unborn != 0 {
			return true
		}
		if now, _ := r.locate(s); now != at+storage.Place(row) {
			return false
		}
	}
	return true
}

// changeSparse plays the like steps from i on as one batch, as far as their entities are alive.
func (r *Replay) changeSparse(i, end int, v *verb) (played int, halt Halt) {
	steps := r.Steps[i:end]
	r.ids = r.ids[:0]
	for j := range steps {
		s := &steps[j]
		if s.verb != steps[0].verb || s.flags&needsValue != 0 {
			break
		}
		if s.flags&unborn != 0 {
			return 0, Barrier // Where a batch of removes ends can decide the order of rows.
		}
		if at, _ := r.locate(s); at == 0 {
			break
		}
		r.ids = append(r.ids, r.idOf(s))
	}
	if v.kind == removeKind {
		r.store.RemoveBatch(v.component, r.ids)
		return len(r.ids), Done
	}
	r.store.AddBatch(v.component, r.ids, mem.Values{Ptr: r.Values[i].Ptr, Stride: v.component.Kind().Size})
	for _, id := range r.ids {
		r.NoteExtras(id)
	}
	return len(r.ids), Done
}

// NoteExtras must be called for an entity that gains a sparse component, or is disabled, while a window is played.
func (r *Replay) NoteExtras(id entity.ID) { r.extras.Add(id.Index()) }

// A Status is what has become of an entity in the steps so far.
type Status uint8

const (
	// Unknown is the status of an entity that the window may have spawned.
	Unknown Status = iota
	// Alive is that of one that is alive, and whose old row is in the store.
	Alive
	// Dead is that of one that is dead, whatever the store says.
	Dead
)

// StatusOf returns the status of an entity.
func (r *Replay) StatusOf(id entity.ID) Status {
	origin := r.store.Home(id)
	if origin == 0 && r.absence(id) == unborn {
		return Unknown
	}
	if at, _ := r.follow(origin); at == 0 {
		return Dead
	}
	return Alive
}

// Untouched reports whether no step has given or taken c, for an entity whose status is Alive.
// If so, a change to c in its old row counts.
func (r *Replay) Untouched(id entity.ID, c *storage.Component) bool {
	origin := r.store.Home(id)
	at, k := r.follow(origin)
	if k == unmoved || c.Set() != nil {
		return true
	}
	return slices.Contains(r.shapes[r.records[k].shape].kept, c) || !c.HeldBy(id, origin) && !c.HeldBy(id, at)
}
