package replay

import (
	"slices"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// A Loop is one of the parallel loops of a window.
type Loop uint8

const (
	// Resolving sets the steps.
	Resolving Loop = iota
	// SettingAside takes a row out of each cycle of rows that wait for each other's places.
	SettingAside
	// Moving moves the rows, and reports the removals.
	Moving
	// Loops is the number of loops.
	Loops
)

// A Runner runs all pieces of a loop, on any goroutines, and returns when they have ended.
type Runner interface {
	RunLoop(loop Loop, pieces int, body storage.Body)
}

// pieceRecords is the number of records in a piece.
const pieceRecords = 256

// commit is the state of the loops that move rows.
type commit struct {
	replay *Replay
	loop   Loop
	steps  []Step
	logs   []removalLog
	// vacated has, for a record whose row has been set aside, where that was.
	vacated  []storage.Place
	anyAside bool
	// notes has, up to noteCount, the places that the store must be told of for its disabled entities.
	notes     []storage.Place
	noteCount atomic.Int32
}

// A removalLog is someone who is told of the entities that lose a component or, if that is nil, die.
type removalLog struct {
	component *storage.Component
	tell      func(ids []entity.ID)
	ids       []entity.ID
}

// Commit brings the store up to date with the first n steps, which are those that have been played, and ends the window.
func (r *Replay) Commit(n int, runner Runner) {
	c, store := &r.commit, r.store
	c.steps = r.Steps[:n]
	c.findLogs()
	if store.AnyDisabled() {
		c.notes = atLeast(c.notes, int(r.recordCount))
	}
	pieces := int(r.recordCount+pieceRecords-1) / pieceRecords
	c.anyAside = false
	for _, t := range r.opened {
		if t.setsAside {
			t.borrow(store)
			c.anyAside = true
		}
	}
	if c.anyAside {
		r.fitChunks()
		c.loop, c.vacated = SettingAside, atLeast(c.vacated, int(r.recordCount))
		runner.RunLoop(SettingAside, pieces, c)
	}
	c.loop = Moving
	runner.RunLoop(Moving, len(c.logs)+pieces, c)

	for _, at := range c.notes[:c.noteCount.Swap(0)] {
		store.NoteDisabled(at)
	}
	store.FreeIDs(r.freed[:r.freedCount])
	for _, t := range r.opened {
		t.close(store)
	}
	for _, at := range r.visited {
		r.chunks[at/chunkRows] = chunk{}
	}
	for _, v := range r.used {
		r.verbs[v].before = 0
	}
	r.used, r.opened, r.visited, r.extras = r.used[:0], r.opened[:0], r.visited[:0], r.extras[:0]
}

// findLogs lists the logs that the window's steps may add to.
func (c *commit) findLogs() {
	add := func(component *storage.Component, tell func([]entity.ID)) {
		if tell == nil || slices.ContainsFunc(c.logs, func(l removalLog) bool { return l.component == component }) {
			return
		}
		c.logs = slices.Grow(c.logs, 1)[:len(c.logs)+1] // This keeps the entry's buffer.
		l := &c.logs[len(c.logs)-1]
		l.component, l.tell, l.ids = component, tell, mem.RoomFor(l.ids, pieceRecords)
	}
	c.logs = c.logs[:0]
	add(nil, c.replay.store.OnDespawn)
	for _, t := range c.replay.opened {
		for _, component := range t.stored.Components {
			add(component, component.RemovalWatcher())
		}
	}
}

// Run runs one piece of the current loop.
func (c *commit) Run(_, piece int) {
	switch {
	case c.loop == SettingAside:
		c.setAside(piece)
	case piece < len(c.logs): // The logs come first, because each is long.
		c.report(&c.logs[piece])
	default:
		c.followChains(piece - len(c.logs))
	}
}

// recordsOf returns the numbers of a piece's first record and of the one after its last.
func (r *Replay) recordsOf(piece int) (lo, hi uint32) {
	lo = uint32(piece) * pieceRecords
	return lo, min(lo+pieceRecords, r.recordCount)
}

// taken reports whether a place had a row at the start that has yet to move out.
func (r *Replay) taken(at storage.Place) bool { return r.wordOf(at).source&bitOf(at) != 0 }

// setAside moves those of a piece's rows that may close a cycle to borrowed places.
func (c *commit) setAside(piece int) {
	r := c.replay
	var buffer [pieceRecords]uint32
	numbers := buffer[:0]
	for k, hi := r.recordsOf(piece); k < hi; k++ {
		if rec := &r.records[k]; r.shapes[rec.shape].closesCycles && r.taken(rec.to) {
			numbers = append(numbers, k)
		}
	}
	if len(numbers) == 0 {
		return
	}
	var b batch
	for len(numbers) > 0 {
		numbers = b.gather(r.records, numbers)
		shape, from, to := &r.shapes[b.shape], b.from[:b.n], b.to[:b.n]
		shape.from.takeBorrowed(to)
		r.store.CopyIDs(to, from)
		for _, component := range shape.kept {
			component.CopyRows(to, from)
		}
		for i, k := range b.numbers[:b.n] {
			c.vacated[k], r.records[k].from = from[i], to[i]
		}
	}
}

// followChains moves the rows of the chains that start in a piece. In a chain, a free place takes a row, whose place
// takes the next. No two chains share a place, and they advance side by side so that their cache misses overlap.
func (c *commit) followChains(piece int) {
	r := c.replay
	var buffer [pieceRecords]uint32
	numbers := buffer[:0]
	for k, hi := r.recordsOf(piece); k < hi; k++ {
		switch rec := &r.records[k]; {
		case rec.to == 0:
		case !r.taken(rec.to):
			numbers = append(numbers, k)
		case c.anyAside && r.shapes[rec.shape].closesCycles:
			numbers = r.appendOccupant(numbers, c.vacated[k])
		}
	}
	if len(numbers) == 0 {
		return
	}
	var b batch
	for len(numbers) > 0 {
		numbers = b.gather(r.records, numbers)
		if r.shapes[b.shape].from != nil {
			for _, from := range b.from[:b.n] {
				numbers = r.appendOccupant(numbers, from)
			}
		}
		c.move(&b)
	}
}

// appendOccupant appends the record that ends up in a place which a row leaves, if there is one.
func (r *Replay) appendOccupant(numbers []uint32, at storage.Place) []uint32 {
	if k := r.cells[at].occupant; k < r.recordCount && r.records[k].to == at {
		return append(numbers, k)
	}
	return numbers
}

// A batch is records that have the same shape.
type batch struct {
	shape          shapeNumber
	n              int
	numbers, steps [pieceRecords]uint32
	from, to       [pieceRecords]storage.Place
	ids            [pieceRecords]entity.ID
	values         [pieceRecords]mem.Cell
}

// gather fills b with those of some records that are like the first, and returns the rest.
func (b *batch) gather(records []record, numbers []uint32) (rest []uint32) {
	shape, n, others := records[numbers[0]].shape, 0, 0
	for _, k := range numbers {
		if rec := &records[k]; rec.shape == shape {
			i := uint(n) % pieceRecords
			b.numbers[i], b.from[i], b.to[i], b.steps[i] = k, rec.from, rec.to, rec.step
			n++
		} else {
			numbers[others] = k
			others++
		}
	}
	b.shape, b.n = shape, n
	return numbers[:others]
}

// move makes a batch's rows in their new places.
func (c *commit) move(b *batch) {
	r := c.replay
	store, shape := r.store, &r.shapes[b.shape]
	from, to, steps, ids, values := b.from[:b.n], b.to[:b.n], b.steps[:b.n], b.ids[:b.n], b.values[:b.n]
	if shape.from != nil {
		store.GetIDs(ids, from)
	} else {
		for i, step := range steps {
			ids[i] = c.steps[step].ID
		}
	}
	store.SetIDs(to, ids)
	for _, component := range shape.kept {
		component.CopyRows(to, from)
	}
	for age, parts := range shape.written {
		if age > 0 {
			for i, step := range steps {
				steps[i] = r.earlier[step]
			}
		}
		if len(parts) > 0 {
			for i, step := range steps {
				values[i] = r.Values[step]
			}
		}
		for _, part := range parts {
			part.Component.InitRows(to, values, part.Offset, store.Clock)
		}
	}
	if store.AnyDisabled() {
		for i, at := range to {
			if store.NeedsDisabledNote(ids[i], at) {
				c.notes[c.noteCount.Add(1)-1] = at
			}
		}
	}
}

// report tells a log of its removals, in the order of the steps.
func (c *commit) report(l *removalLog) {
	verbs, ids := c.replay.verbs, l.ids[:0]
	for i := range c.steps {
		s := &c.steps[i]
		removes := s.verb == DespawnVerb || verbs[s.verb].kind == removeKind && verbs[s.verb].component == l.component
		if !removes || s.at == 0 || l.component != nil && !l.component.HeldBy(s.ID, s.at) {
			continue
		}
		ids = append(ids, s.ID)
		if len(ids) == cap(ids) {
			l.tell(ids)
			ids = ids[:0]
		}
	}
	if len(ids) > 0 {
		l.tell(ids)
	}
}
