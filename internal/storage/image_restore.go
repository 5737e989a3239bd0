package storage

import (
	"slices"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// A Restorer puts images back into a store, in two steps of which only the first can fail.
// It keeps its working memory, and never writes to an image.
type Restorer struct {
	columns  []columnFeed // The index is the image's component number.
	targets  []*Table     // The index is the image's table number.
	fills    []tableFill  // The index is the store's table number.
	members  []*Component
	retained []retainedValues
}

// A columnFeed hands out a component's rows in order.
type columnFeed struct {
	*ComponentImage
	target *Component
	own    mem.Vector // These are the values, if the store cannot share the image's.
	next   int
}

// A tableFill is the progress of refilling one table.
type tableFill struct {
	rows  int
	chunk *Chunk
	row   int
}

// retainedValues are the current values of a transient component.
type retainedValues struct {
	component *Component
	ids       []entity.ID
	values    mem.Vector
}

// Prepare makes the copies that the store will own; without copyValues it will own the image's.
// For one of the image's components, target gives the store's, which must have its type and traits.
func (r *Restorer) Prepare(im *Image, copyValues bool, target func(*Component) *Component) error {
	r.columns = mem.Extended(r.columns, len(im.Components))
	for i := range im.Components {
		feed := &r.columns[i]
		feed.own.Truncate(0)
		feed.ComponentImage, feed.next = &im.Components[i], 0
		if feed.Rows == 0 {
			continue
		}
		feed.target = target(feed.Source)
		if kind := feed.target.Kind(); copyValues && !kind.Shallow() {
			if err := feed.own.CopyFrom(kind, &feed.Values); err != nil {
				return err
			}
		}
	}
	return nil
}

// Retain has the next Commit keep what is transient in the values of components, for the entities that have them before and after.
func (r *Restorer) Retain(s *Store) {
	for t := range s.filled {
		for _, c := range t.Components {
			if !c.values.HasTransient() {
				continue
			}
			r.retained = slices.Grow(r.retained, 1)[:len(r.retained)+1]
			kept := &r.retained[len(r.retained)-1]
			kept.component, kept.ids = c, kept.ids[:0]
			kept.values.Reset(c.Kind())
			for chunk := t.first; chunk != nil; chunk = chunk.next {
				kept.ids = append(kept.ids, chunk.ids...)
				kept.values.Append(c.values.rows(chunk), len(chunk.ids))
			}
		}
	}
}

// Commit replaces the store's content by the prepared image's. No watcher is called.
// Only entities that the image holds may have a local component.
func (r *Restorer) Commit(s *Store, im *Image) {
	r.findTables(s, im)
	s.Clock, s.alive = im.Clock, im.Alive
	s.slots, s.free = append(s.slots[:0], im.slots...), append(s.free[:0], im.Free...)

	// Tables shrink first, so that those that grow find their buffers in the pools.
	for _, t := range s.tables {
		s.shrinkTo(t, r.fills[t.number].rows)
	}
	for _, c := range s.sparse {
		if c.set.rows > 0 && !c.Local && !slices.Contains(r.targets, c.set) {
			s.unindexExcept(c, nil)
			s.shrinkTo(c.set, 0)
		}
	}
	members, ids := im.Members, im.IDs
	for i, saved := range im.Tables {
		t, fill := r.targets[i], &tableFill{rows: saved.Rows}
		if t.owner == nil {
			fill = &r.fills[t.number]
		} else {
			s.unindexExcept(t.owner, ids[:saved.Rows])
			s.shrinkTo(t, saved.Rows)
		}
		r.refill(s, t, fill, ids[:saved.Rows], members[:saved.Members])
		members, ids = members[saved.Members:], ids[saved.Rows:]
	}
	s.replaceDisabled(im.Disabled)

	for i := range r.retained {
		r.retained[i].putBack(s)
	}
	r.retained = r.retained[:0]
	for i := range r.columns {
		r.columns[i].ComponentImage = nil
		r.columns[i].own.Truncate(0)
	}
}

func (r *Restorer) findTables(s *Store, im *Image) {
	r.targets = r.targets[:0]
	members := im.Members
	for _, saved := range im.Tables {
		r.members = r.members[:0]
		for _, number := range members[:saved.Members] {
			r.members = append(r.members, r.columns[number].target)
		}
		members = members[saved.Members:]
		if len(r.members) == 1 && r.members[0].set != nil {
			r.targets = append(r.targets, r.members[0].set)
		} else {
			r.targets = append(r.targets, s.Archetype(r.members))
		}
	}
	r.fills = mem.Extended(r.fills[:0], len(s.tables))
	for i, t := range r.targets {
		if t.owner == nil {
			r.fills[t.number].rows += im.Tables[i].Rows
		}
	}
}

func (s *Store) shrinkTo(t *Table, rows int) {
	for t.rows > rows {
		s.truncate(t, min(t.rows-rows, len(t.last.ids)))
	}
}

// unindexExcept clears the index entries of c's chunks, but for those that will hold the same ids again.
func (s *Store) unindexExcept(c *Component, ids []entity.ID) {
	for chunk := c.set.first; chunk != nil; chunk = chunk.next {
		n := min(len(ids), c.set.fullRows)
		if n != len(chunk.ids) || !mem.SameIDs(ids[:n], chunk.ids) {
			for _, id := range chunk.ids {
				*c.entry(id) = 0
			}
		}
		ids = ids[n:]
	}
}

// refill overwrites the next rows of t, which it first grows to its final length.
func (r *Restorer) refill(s *Store, t *Table, fill *tableFill, ids []entity.ID, members []int) {
	for t.rows < fill.rows {
		last := s.makeRoom(t, fill.rows-t.rows)
		t.extend(min(fill.rows-t.rows, cap(last.ids)-len(last.ids)))
	}
	if fill.chunk == nil {
		fill.chunk = t.first
	}
	for len(ids) > 0 {
		chunk := fill.chunk
		at, n := chunk.first+Place(fill.row), copy(chunk.ids[fill.row:], ids)
		s.locate(t, ids[:n], at)
		for _, number := range members {
			r.columns[number].deliver(at, n, s.Clock)
		}
		ids, fill.row = ids[n:], fill.row+n
		if fill.row == len(chunk.ids) {
			fill.chunk, fill.row = chunk.next, 0
		}
	}
}

// locate makes the slots, or a sparse set's index, lead to some consecutive rows of one chunk.
// If the first id already leads there, so do all: the chunk is the one that was captured.
func (s *Store) locate(t *Table, ids []entity.ID, at Place) {
	if c := t.owner; c != nil {
		if c.indexed(ids[0]) != at {
			for i, id := range ids {
				if !c.hasPage(id) {
					s.makePage(c, id)
				}
				*c.entry(id) = at + Place(i)
				s.holding.note(c, id)
			}
		}
	} else if slots := s.slots; slots[ids[0].Index()].place != at {
		for i, id := range ids {
			slots[id.Index()].place = at + Place(i)
		}
	}
}

// deliver copies the next n rows to a place.
func (f *columnFeed) deliver(at Place, n int, now Tick) {
	c := f.target
	switch {
	case f.own.Len() > 0:
		c.values.Fill(c.values.at(at), f.own.Values().From(f.next), n)
	case f.Values.Len() > 0:
		c.values.Fill(c.values.at(at), f.Values.Values().From(f.next), n)
	default:
		c.values.Clear(c.values.at(at), n)
	}
	if c.ticks != nil && at.row() == 0 {
		c.lastChanged[at.chunk()].Store(0)
	}
	if c.ticks != nil && f.Ticks.Len() == 0 || c.flags != nil && f.Flags.Len() == 0 {
		c.initMarks(at, n, now)
	}
	if c.ticks != nil && f.Ticks.Len() > 0 {
		c.ticks.Fill(c.ticks.at(at), f.Ticks.Values().From(f.next), n)
		var latest Tick
		for _, ticks := range unsafe.Slice(c.Ticks(at), n) { // SAFETY: These are the rows just filled.
			latest = max(latest, ticks.Changed)
		}
		c.noteChanged(at, latest)
	}
	if c.flags != nil && f.Flags.Len() > 0 {
		c.flags.Fill(c.flags.at(at), f.Flags.Values().From(f.next), n)
		c.noteDisabled(at)
	}
	f.next += n
}

func (kept *retainedValues) putBack(s *Store) {
	c := kept.component
	for i, id := range kept.ids {
		if at := s.PlaceOf(c, id); at != 0 {
			c.values.KeepTransient(c.Cell(at), kept.values.At(i))
		}
	}
	kept.values.Truncate(0)
}

// ClampLocalTicks must follow a restore that has turned the clock back. It brings the ticks of local values, which stayed, back from the future.
func (s *Store) ClampLocalTicks() {
	for _, c := range s.sparse {
		for chunk := c.set.first; c.Local && c.ticks != nil && chunk != nil; chunk = chunk.next {
			ticks := mem.Slice[Ticks](c.ticks.rows(chunk), len(chunk.ids))
			for i, t := range ticks {
				ticks[i] = Ticks{min(t.Added, s.Clock), min(t.Changed, s.Clock)}
			}
		}
	}
}
