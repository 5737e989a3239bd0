package history

import (
	"slices"
	"sort"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Entry is something that happened to an entity.
type Entry struct {
	ID   entity.ID
	Tick storage.Tick
}

// Log is entries in the order of their ticks. Replays after a rollback repeat entities in it,
// and a later entry of an entity says all that an earlier one does.
type Log struct {
	entries  []Entry
	distinct int // This many entries were left when repeats were last dropped.
}

// Add appends an entry, whose tick must not be before the last one's.
func (l *Log) Add(id entity.ID, tick storage.Tick) { l.entries = append(l.entries, Entry{id, tick}) }

// After returns the entries that are later than a tick.
func (l *Log) After(tick storage.Tick) []Entry {
	return l.entries[sort.Search(len(l.entries), func(i int) bool { return l.entries[i].Tick > tick }):]
}

// forgetUpTo moves the later entries down only when that halves the log, which keeps the cost for each entry constant.
func (l *Log) forgetUpTo(tick storage.Tick) {
	if kept := l.After(tick); len(kept) <= len(l.entries)/2 {
		l.entries = append(l.entries[:0], kept...)
		l.distinct = min(l.distinct, len(l.entries))
	}
}

// dropRepeats does its work only when the log has doubled, which keeps the cost for each entry constant.
func (l *Log) dropRepeats(d *Deduper) {
	const tooFewToMatter = 1024
	if len(l.entries) > 2*l.distinct+tooFewToMatter {
		l.entries = append(l.entries[:0], d.LastOfEach(l.entries)...)
		l.distinct = len(l.entries)
	}
}

// A Deduper is the memory for dropping repeated entities. The zero value is ready.
type Deduper struct {
	ids  []entity.ID
	seen mem.Bitset
	kept []Entry
}

// LastOfEach returns the last entry of each entity, in order. The result is good until the next call.
func (d *Deduper) LastOfEach(entries []Entry) []Entry {
	d.ids, d.seen, d.kept = d.ids[:0], d.seen[:0], d.kept[:0]
	for _, e := range entries {
		d.ids = append(d.ids, e.ID)
	}
	slices.Sort(d.ids)
	for _, e := range slices.Backward(entries) {
		if i, _ := slices.BinarySearch(d.ids, e.ID); !d.seen.Has(uint32(i)) {
			d.seen.Add(uint32(i))
			d.kept = append(d.kept, e)
		}
	}
	slices.Reverse(d.kept)
	return d.kept
}
