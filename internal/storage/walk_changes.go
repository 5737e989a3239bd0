package storage

import (
	"hash/maphash"
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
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
	sums       [MaxTerms][]uint64
}

// Watch has a walk that has just begun mark the tracked values that it changes with a tick.
func (w *Walk) Watch(now Tick) {
	if w.sel.tracksWrites {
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
			for j, span := range w.Spans {
				if run := w.Values(i, j); run.Ptr != nil {
					old.Append(run, int(span.Hi-span.Lo))
				}
			}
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

func (w *Walk) checkUnwritten(term, end int) {
	kind, sums := w.terms[term].Component.Kind(), w.sums[term]
	w.eachValue(term, end, func(row int, p unsafe.Pointer) {
		if fingerprint(kind, p) != sums[0] {
			panic(misuse.Mistake("system %q wrote %v of entity %v through a Read term: use ecs.Write[%[2]v]() in the query",
				w.system, kind.Type, w.ids[row]))
		}
		sums = sums[1:]
	})
}

// markWrites marks the rows before end whose value of a term differs from the remembered one.
// Values that cannot be compared all count as changed.
func (w *Walk) markWrites(term, end int) {
	c, old := w.terms[term].Component, w.oldValues(term)
	seen := 0
	for j, span := range w.Spans {
		run, n := w.Values(term, j), min(int(span.Hi), end)-int(span.Lo)
		if run.Ptr == nil || n <= 0 {
			continue
		}
		at := w.sel.store.PlaceOf(c, w.ids[span.Lo])
		var was mem.Values
		if old.Len() > 0 {
			was = old.Values().From(seen)
		}
		if markDifferences(c.Kind(), unsafe.Slice(c.Ticks(at), n), run, was, w.now) { // SAFETY: The span's rows are in one chunk.
			c.noteChanged(at, w.now)
		}
		seen += n
	}
	old.Truncate(0)
}

// markDifferences stamps each row whose value is not what it was, and reports whether there was one.
func markDifferences(k *mem.Kind, ticks []Ticks, is, was mem.Values, now Tick) (found bool) {
	plan := k.Plan
	dense, compares := plan.Dense(), plan.Comparable()
	if all := uintptr(len(ticks)) * k.Size; k.Size == 0 || dense && mem.BytesAt(is.Ptr, all) == mem.BytesAt(was.Ptr, all) {
		return false
	}
	for i := range ticks {
		a, b := is.At(i).Ptr, was.At(i).Ptr
		switch {
		case dense && k.Size == 16:
			if *(*[16]byte)(a) == *(*[16]byte)(b) { // SAFETY: The values have that size.
				continue
			}
		case compares && plan.Equal(a, b):
			continue
		}
		ticks[i].Changed, found = max(ticks[i].Changed, now), true
	}
	return found
}
