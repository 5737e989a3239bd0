package storage

import (
	"hash/maphash"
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
	guarded    uint8                  // guarded has a bit for each term that must not be written.
	system     string                 // system is the name that the message about such a write gives.
	before     mem.WordMap[oldValues] // before has the remembered values, by component.
	old        [MaxTerms]*oldValues   // old has those of the current batch, by term.
	sums       [MaxTerms][]uint64
}

// oldValues are a component's values as they were before a batch.
type oldValues struct {
	mem.Vector
	probe value.Probe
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
func (w *Walk) oldValues(term int) *oldValues {
	c := w.terms[term].Component
	key := uintptr(unsafe.Pointer(c)) // SAFETY: The key is never a pointer again, and the vector's Kind keeps c alive.
	old := w.before.Get(key)
	if old == nil {
		old = &oldValues{Vector: mem.Vector{Kind: c.Kind()}}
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
			w.copyValues(i, &old.Vector)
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
			panic(misuse.Mistake("system %q wrote %v of entity %v through a Read term: use %s in the query",
				w.system, kind, w.idAt(row), kind.Declaration("Write")))
		}
		sums = sums[1:]
	})
}

// markWrites marks the rows before end whose value of a term differs from the remembered one.
// Values that cannot be compared all count as changed.
func (w *Walk) markWrites(term, end int) {
	c, old, seen := w.terms[term].Component, w.old[term], 0
	compares := c.values.Plan.Comparable()
	for j, span := range w.Spans {
		is, n := w.Values(term, j), min(int(span.Hi), end)-int(span.Lo)
		if is.Ptr == nil || n <= 0 || c.values.Size == 0 {
			continue
		}
		at := w.sel.store.Locate(c, w.idAt(int(span.Lo)))
		switch {
		case !compares:
			ticks := c.ticksFrom(at, n)
			for i := range ticks {
				ticks[i].Changed = max(ticks[i].Changed, w.now)
			}
			c.noteChanged(at, w.now)
		case n == 1:
			if c.values.Plan.Differs(is.Ptr, old.At(seen).Ptr) {
				c.MarkChanged(at, w.now)
			}
		case old.stampDifferences(c.ticksFrom(at, n), is, seen, w.now, !c.touchedSince(at, w.now)):
			c.noteChanged(at, w.now)
		}
		seen += n
	}
	if compares {
		old.Truncate(0)
	}
}

// ticksFrom returns the ticks of n rows of one chunk.
func (c *Component) ticksFrom(at Place, n int) []Ticks { return unsafe.Slice(c.Ticks(at), n) } // SAFETY: The chunk has these rows.

// stampDifferences stamps each row whose value differs from its old one, and reports whether there was one.
// The old ones begin at first. If latest is set, no row has a tick after now.
func (old *oldValues) stampDifferences(ticks []Ticks, is mem.Values, first int, now Tick, latest bool) (found bool) {
	plan, was := old.Kind.Plan, old.Values().From(first)
	if all := uintptr(len(ticks)) * is.Stride; len(ticks) > value.MaxDiffering && mem.BytesAt(is.Ptr, all) == mem.BytesAt(was.Ptr, all) {
		return false
	}
	for done := 0; done < len(ticks); {
		if latest && len(ticks)-done >= 4 {
			word, n := plan.Likely(old.probe, len(ticks)-done)
			n = stampLeading(word, is.At(done).Ptr, was.At(done).Ptr, is.Stride, ticks[done:done+n], now)
			done, found = done+n, found || n > 0
		}
		n := min(len(ticks)-done, value.MaxDiffering)
		if n == 0 {
			break
		}
		for rows := plan.Differing(is.At(done).Ptr, was.At(done).Ptr, n, &old.probe); rows != 0; rows &= rows - 1 {
			t := &ticks[done+bits.TrailingZeros64(rows)]
			t.Changed, found = max(t.Changed, now), true
		}
		done += n
	}
	return found
}

// stampLeading stamps rows, four at a time, for as long as their values all differ in a word, and returns their number.
// It is the quick way through a batch in which the callback has changed the same field of every row.
func stampLeading(w value.Word, is, was unsafe.Pointer, size uintptr, ticks []Ticks, now Tick) (n int) {
	for at, last := w.Offset, len(ticks)-4; n <= last; n, at = n+4, at+4*size {
		if w.Same(is, was, at) || w.Same(is, was, at+size) || w.Same(is, was, at+2*size) || w.Same(is, was, at+3*size) {
			break
		}
		four := (*[4]Ticks)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(ticks)), n*int(unsafe.Sizeof(Ticks{})))) // SAFETY: n <= last.
		four[0].Changed, four[1].Changed, four[2].Changed, four[3].Changed = now, now, now, now
	}
	return n
}
