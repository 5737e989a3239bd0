package storage

import (
	"hash/maphash"
	"math"
	"math/bits"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/value"
)

// watch is the state with which a walk notices what its callback wrote:
// to mark tracked values changed, and to catch writes through read-only terms.
type watch struct {
	watching   bool
	remembered bool // remembered says that the batch has been remembered and not yet compared.
	now        Tick
	guarded    uint8                   // guarded has a bit for each term that must not be written.
	system     string                  // system is the name that the message about such a write gives.
	before     mem.WordMap[mem.Vector] // before has the remembered values, by component.
	old        [MaxTerms]*mem.Vector   // old has those of the current batch, by term.
	sums       [MaxTerms][]uint64
}

// Watch has a walk that has just begun mark the tracked values that it changes with a tick.
func (w *Walk) Watch(now Tick) {
	if w.sel.tracksWrites {
		if w.plain {
			w.reset()
		}
		w.now, w.watching = now, true
	}
}

// Restamp has the walks from a level up that are under way mark with a later tick from now on.
// They mark a batch when it ends, and a cursor that has been set since it began must not pass those writes.
func (ws *Walks) Restamp(level int, now Tick) {
	for _, w := range ws.stack[level:ws.Depth] {
		if !w.plain && w.now != 0 {
			w.now = now
		}
	}
}

// Guard has a walk that has just begun panic if a term with a bit in terms is written.
func (w *Walk) Guard(terms uint8, system string) {
	if w.plain {
		w.reset()
	}
	w.guarded, w.system, w.watching = terms, system, true
}

func (w *Walk) tracks(term int) bool {
	return w.now != 0 && w.terms[term].Write && w.terms[term].Component.ticks != nil
}

// oldValues returns the buffer for a term's values as they were before the batch.
func (w *Walk) oldValues(term int) *mem.Vector {
	c := w.terms[term].Component
	key := uintptr(unsafe.Pointer(c)) // SAFETY: The key is never a pointer again, and the vector's Kind keeps c alive.
	old := w.before.Get(key)
	if old == nil {
		old = &mem.Vector{Kind: c.Kind()}
		w.before.Put(key, old)
	}
	return old
}

// remember records the batch's watched values.
func (w *Walk) remember() {
	w.remembered = true
	for i := range w.terms {
		kind := w.terms[i].Component.Kind()
		switch {
		case w.guarded>>i&1 != 0:
			w.sums[i] = w.sums[i][:0]
			w.eachValue(i, MaxRows, func(_ int, p unsafe.Pointer) { w.sums[i] = append(w.sums[i], fingerprint(kind, p)) })
		case w.tracks(i) && kind.Plan.Comparable():
			old := w.oldValues(i)
			old.Truncate(0)
			w.old[i] = old
			w.copyValues(i, old)
		}
	}
}

// copyValues appends a term's values in the batch to a vector.
func (w *Walk) copyValues(term int, to *mem.Vector) {
	for j, span := range w.Spans {
		switch run, n := w.Values(term, j), int(span.Hi-span.Lo); {
		case run.Ptr == nil:
		case n == 1:
			to.Kind.Assign(to.Extend(), run.At(0))
		default:
			to.Append(run, n)
		}
	}
}

// eachValue calls f for a term's values in the batch's rows before end.
func (w *Walk) eachValue(term, end int, f func(row int, p unsafe.Pointer)) {
	for j, span := range w.Spans {
		run := w.Values(term, j)
		for row := int(span.Lo); run.Ptr != nil && row < min(int(span.Hi), end); row++ {
			f(row, run.At(row-int(span.Lo)).Ptr)
		}
	}
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint hashes a value's own bytes and all that its slices and maps hold.
func fingerprint(k *mem.Kind, p unsafe.Pointer) uint64 {
	if k.Plan.Comparable() {
		return k.Plan.Digest(0, p)
	}
	return k.Plan.Digest(maphash.String(fingerprintSeed, mem.BytesAt(p, k.Size)), p)
}

// markChanges compares the batch's rows before end with what was remembered.
func (w *Walk) markChanges(end int) {
	if !w.remembered {
		return
	}
	w.remembered = false
	for i := range w.terms {
		if w.tracks(i) {
			w.markWrites(i, end)
		}
	}
	for i := range w.terms {
		if w.guarded>>i&1 != 0 {
			w.checkUnwritten(i, end)
		}
	}
}

// idAt returns the entity of a row of a watched batch, which has only one list.
func (w *Walk) idAt(row int) entity.ID {
	return *(*entity.ID)(unsafe.Add(w.lists[0].pointer(), row*idBytes)) // SAFETY: The row is one of a span.
}

func (w *Walk) checkUnwritten(term, end int) {
	kind, sums := w.terms[term].Component.Kind(), w.sums[term]
	w.eachValue(term, end, func(row int, p unsafe.Pointer) {
		if fingerprint(kind, p) != sums[0] {
			panic(misuse.Mistake("system %q wrote %v of entity %v through a Read term: use ecs.Write[%[2]v]() in the query",
				w.system, kind.Type, w.idAt(row)))
		}
		sums = sums[1:]
	})
}

// markWrites marks the rows before end whose value of a term differs from the remembered one.
// Values that cannot be compared all count as changed.
func (w *Walk) markWrites(term, end int) {
	c := w.terms[term].Component
	plan, seen := c.values.Plan, 0
	var probe value.Probe
	for j, span := range w.Spans {
		is, n := w.Values(term, j), min(int(span.Hi), end)-int(span.Lo)
		if is.Ptr == nil || n <= 0 || c.values.Size == 0 {
			continue
		}
		at := w.sel.store.Locate(c, w.idAt(int(span.Lo)))
		for done := 0; done < n; done += value.MaxDiffering {
			rows := min(n-done, value.MaxDiffering)
			changed := uint64(math.MaxUint64) >> (value.MaxDiffering - rows)
			if plan.Comparable() {
				changed = plan.Differing(is.At(done).Ptr, w.old[term].At(seen+done).Ptr, rows, &probe)
			}
			if changed != 0 {
				c.markRows(at+Place(done), changed, w.now)
			}
		}
		seen += n
	}
	if plan.Comparable() {
		w.old[term].Truncate(0)
	}
}

// markRows is MarkChanged for each row that has a bit, counted from a place. They are all in its chunk.
func (c *Component) markRows(at Place, rows uint64, now Tick) {
	ticks := unsafe.Slice(c.Ticks(at), bits.Len64(rows)) // SAFETY: The last of these is a row of the chunk.
	if rows == math.MaxUint64 && !c.touchedSince(at, now) {
		for ; len(ticks) >= 4; ticks = ticks[4:] {
			ticks[0].Changed, ticks[1].Changed, ticks[2].Changed, ticks[3].Changed = now, now, now, now
		}
		rows = 0
	}
	for ; rows != 0; rows &= rows - 1 {
		t := &ticks[bits.TrailingZeros64(rows)]
		t.Changed = max(t.Changed, now)
	}
	c.noteChanged(at, now)
}
