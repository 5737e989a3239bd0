package replay

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// nextGeneration is what a slot's next id has more than its last.
const nextGeneration entity.ID = 1 << 32

// A record is a row that has been spawned or has left its place. A further move changes only where it goes.
type record struct {
	from, to storage.Place // from is 0 for a spawned row, and to for one that has died since.
	shape    shapeNumber
	step     uint32 // This is the last step that has changed the shape.
}

// plan is what the steps of a window have done so far.
type plan struct {
	stepCount int
	records   []record
	earlier   []uint32    // This has, for a step that changed a record's shape, the one before that did.
	freed     []entity.ID // These are the ids that the freed slots give out next, the last one first.
	// These count the records and the freed slots, whose slices have their full length.
	recordCount, freedCount uint32

	chunks  []chunk // This is indexed by a chunk's number.
	cells   []cell  // This is indexed by place.
	visited []storage.Place
	opened  []*table
	used    []Verb // These have a shape before.

	// extras has the indexes of the entities that may have gained a sparse component or been disabled.
	extras mem.Bitset
	// checked is the step that prepare has last let through.
	checked int
	ids     []entity.ID // This is scratch space.
}

// A Halt says why Play has returned.
type Halt uint8

const (
	// Done says that all steps have been played.
	Done Halt = iota
	// Barrier says that the step cannot be played. The caller commits those before it.
	Barrier
	// Skip says that the step's entity, which is in its ID, is dead. The caller goes on after it.
	Skip
	// NeedsValue asks for ValueIsFinal, after which the caller goes on with the same step.
	NeedsValue
	// Other says that the step is the caller's to do, or to treat as a barrier.
	Other
)

// Start must come between resolving the window's n steps and playing them.
func (r *Replay) Start(n int) {
	r.records, r.freed = atLeast(r.records, 2*n), atLeast(r.freed, n+1)
	r.stepCount, r.recordCount, r.freedCount, r.checked = n, 0, 0, -1
	r.fitChunks()
}

// Play plays the steps from i up to end, which are of one list and end with a whole run of like commands.
// It returns the step at which it has halted.
func (r *Replay) Play(i, end int) (int, Halt) {
	for {
		i = r.playQuickly(i, end)
		if i == end {
			return i, Done
		}
		played, halt := r.prepare(i, end)
		if halt != Done {
			return i, halt
		}
		i += played
	}
}

// playQuickly plays steps up to the first that needs preparing. This loop is the serial part of a frame, so it makes no calls.
func (r *Replay) playQuickly(i, end int) int {
	steps := r.Steps[:end]
	for ; i < len(steps); i++ {
		s := &steps[i]
		if s.route == spawning {
			v := &r.verbs[s.verb]
			t := v.table
			to := t.end
			if to == t.limit || r.freedCount == 0 || v.sparse != nil && i != r.checked {
				return i
			}
			// Like spawns that follow stay in this loop, whose counts are in registers.
			k, freed, w := r.recordCount, r.freed[:r.freedCount], r.wordOf(to)
			for {
				s.ID, s.at, freed = freed[len(freed)-1], storage.Place(k), freed[:len(freed)-1]
				r.records[k] = record{0, to, v.after, uint32(i)}
				w.changed |= bitOf(to)
				r.cells[to].occupant = k
				k, to = k+1, to+1
				if i+1 == len(steps) || steps[i+1].route != spawning || steps[i+1].verb != s.verb ||
					to%64 == 0 || to == t.limit || len(freed) == 0 || v.sparse != nil {
					break
				}
				i++
				s = &steps[i]
			}
			r.recordCount, r.freedCount, t.end = k, uint32(len(freed)), to
			continue
		}

		origin := s.at
		if s.route == unprepared {
			return i
		}
		c := &r.chunks[origin/chunkRows]
		w, bit, at, t := &c.words[origin%chunkRows/64], bitOf(origin), origin, c.table
		var moved *record
		if w.changed&bit != 0 {
			if w.source&bit == 0 {
				return i
			}
			moved = &r.records[r.cells[origin].left]
			at = moved.to
			t = r.chunks[at/chunkRows].table
		}
		if t == nil || t.end == t.first || at%chunkRows == 0 && i != r.checked {
			return i
		}

		if s.route == despawning {
			if t.guarded || r.extras.Has(s.ID.Index()) && i != r.checked {
				return i
			}
			r.freed[r.freedCount] = s.ID + nextGeneration
			r.freedCount++
			if moved != nil {
				moved.to, s.at = 0, at
				w.source &^= bit
			}
		} else {
			v, before := &r.verbs[s.verb], t.unchanged
			if moved != nil {
				before = moved.shape
			}
			to := v.table.end
			if v.before != before || to == v.table.limit {
				return i
			}
			v.table.end = to + 1
			k := r.recordCount
			if moved == nil {
				r.recordCount = k + 1
				t.departures++
				w.source |= bit
				r.cells[origin].left = k
				r.records[k] = record{origin, to, v.after, uint32(i)}
			} else {
				k = r.cells[origin].left
				r.earlier[i], s.at = moved.step, at
				moved.to, moved.shape, moved.step = to, v.after, uint32(i)
			}
			r.wordOf(to).changed |= bitOf(to)
			r.cells[to].occupant = k
		}
		w.changed |= bit

		// The table's last row fills the hole.
		last := t.end - 1
		t.end = last
		if last == at {
			continue
		}
		k := r.recordCount
		if w, bit := r.wordOf(last), bitOf(last); w.changed&bit != 0 {
			k = r.cells[last].occupant
			r.records[k].to = at
		} else {
			r.recordCount = k + 1
			t.departures++
			w.changed |= bit
			w.source |= bit
			r.cells[last].left = k
			r.records[k] = record{last, at, t.unchanged, 0}
		}
		if c.nearEnd || w.source&bit != 0 || moved != nil {
			r.cells[at].occupant = k
		}
	}
	return i
}
