package storage

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// layoutLog counts the changes that can outdate a selector's cache, and knows the archetypes of the latest.
type layoutLog struct {
	count  uint64
	latest [32]uint32
}

// note must be called when a table appears, when it gets another first chunk or none, and when that chunk gets other buffers.
func (l *layoutLog) note(t *Table) {
	if t.owner == nil {
		l.latest[l.count%uint64(len(l.latest))] = uint32(t.number)
		l.count++
	}
}

// touches reports whether a change since an earlier count may concern one of some archetypes.
func (l *layoutLog) touches(numbers mem.Bitset, since uint64) bool {
	if l.count-since > uint64(len(l.latest)) {
		return true
	}
	for i := since; i < l.count; i++ {
		if numbers.Has(l.latest[i%uint64(len(l.latest))]) {
			return true
		}
	}
	return false
}

// address is a pointer that the collector does not see, so that a cache keeps no freed buffer alive.
// SAFETY: It is followed only during a walk, when the frozen store holds the buffer that it points into.
type address uintptr

func (a *address) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(a)) }

// matchCache is what a selector knows of the store's archetypes.
type matchCache struct {
	layout atomic.Uint64 // layout is the store's count of changes when the other fields were last right.
	live   []*Chunk      // live has the first chunk of each matched archetype that has rows.

	// A selector with byChunks set knows more about each chunk in live.
	ids    []address // ids has where its ids start.
	starts []address // starts has where its values start, term after term.
	absent []uint8   // absent has a bit for each optional term that it lacks.

	mu      sync.Mutex
	dropped uint64
	scanned int        // scanned counts the store's tables that have been considered.
	matched []*Table   // matched has the archetypes that can hold matches, in visiting order.
	numbers mem.Bitset // numbers has the numbers of the matched archetypes.
}

// refresh brings the cache up to date. The first walk after a change does the work.
func (sel *Selector) refresh() {
	m, s := &sel.matches, sel.store
	m.mu.Lock()
	defer m.mu.Unlock()
	since := m.layout.Load()
	if since == s.layout.count {
		return
	}
	outdated := since == 0
	if m.dropped != s.dropped {
		m.dropped, m.scanned, m.matched, m.numbers, outdated = s.dropped, 0, nil, nil, true
		m.live, m.ids, m.starts, m.absent = nil, nil, nil, nil
	}
	if m.scanned < len(s.tables) {
		sel.match(s.tables[m.scanned:])
		m.scanned = len(s.tables)
	}
	if outdated || s.layout.touches(m.numbers, since) {
		sel.findChunks()
	}
	m.layout.Store(s.layout.count)
}

func (sel *Selector) match(fresh []*Table) {
	const fewEnoughToInsert = 16
	m, all := &sel.matches, Condition{Test: AllOf, Parts: sel.conditions}
	for _, t := range fresh {
		if !all.mayHoldIn(t) {
			continue
		}
		i := len(m.matched)
		if len(fresh) <= fewEnoughToInsert {
			i, _ = slices.BinarySearchFunc(m.matched, t, compareTables)
		}
		m.matched = slices.Insert(m.matched, i, t)
		m.numbers.Add(uint32(t.number))
	}
	if len(fresh) > fewEnoughToInsert {
		slices.SortFunc(m.matched, compareTables)
	}
	// There is room for every archetype, so that one that fills again allocates nothing.
	n := len(m.matched)
	m.live = mem.RoomFor(m.live, n)
	if sel.byChunks {
		m.ids, m.starts, m.absent = mem.Extended(m.ids, n), mem.Extended(m.starts, n*len(sel.terms)), mem.Extended(m.absent, n)
	}
}

// findChunks lists the first chunks of the matched archetypes, and their addresses.
func (sel *Selector) findChunks() {
	m := &sel.matches
	live := m.live[:0]
	for _, t := range m.matched {
		if t.first != nil {
			live = append(live, t.first)
		}
	}
	m.live = live
	if !sel.byChunks {
		return
	}
	for i, chunk := range live {
		m.ids[i] = addressOfIDs(chunk.ids)
		m.absent[i] = findStarts(m.starts[i*len(sel.terms):], sel.terms, chunk.first)
	}
}

// findStarts sets the address of each term's value at a place, and returns a bit for each term that is absent there.
func findStarts(starts []address, terms []Term, at Place) (absent uint8) {
	for i := range terms {
		starts[i] = terms[i].Component.values.address(at)
		if starts[i] == 0 {
			absent |= 1 << (i & 7)
		}
	}
	return absent
}

// address returns where the value at a place is, or 0 if its chunk lacks this column.
func (c *column) address(at Place) address {
	base := c.base(at)
	if base == nil {
		return 0
	}
	return address(uintptr(base) + uintptr(at.row())*c.Size)
}

func addressOfIDs(ids []entity.ID) address { return address(unsafe.Pointer(unsafe.SliceData(ids))) } // SAFETY: See address.
