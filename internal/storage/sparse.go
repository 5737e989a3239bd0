package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

const pageBits = 10

// page is a piece of a sparse set's index.
type page [1 << pageBits]Place

// emptyPage stands for every page without entries, so that reading needs no nil check.
var emptyPage page

// index gives the place of each slot's row in a sparse set.
type index []*page

func (pages index) find(id entity.ID) Place {
	if p := uint(uint32(id) >> pageBits); p < uint(len(pages)) {
		return pages[p][id&(1<<pageBits-1)]
	}
	return 0
}

// indexed returns the place that a sparse component's index has for id's slot.
func (c *Component) indexed(id entity.ID) Place { return c.pages.find(id) }

// entry returns the index entry of a slot whose page exists.
func (c *Component) entry(id entity.ID) *Place {
	// SAFETY: The page exists, and the mask keeps the entry within it.
	p := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.pages)), int(uint32(id)>>pageBits)*wordBytes))
	return (*Place)(unsafe.Add(p, uintptr(id&(1<<pageBits-1))*unsafe.Sizeof(Place(0))))
}

// hasPage reports whether the page of id's slot exists.
func (c *Component) hasPage(id entity.ID) bool {
	p := uint(uint32(id) >> pageBits)
	return p < uint(len(c.pages)) && c.pages[p] != &emptyPage
}

// makePage makes c's page of id's slot.
func (s *Store) makePage(c *Component, id entity.ID) {
	s.putPage(c, uint(id.Index()>>pageBits), new(page))
}

func (s *Store) putPage(c *Component, number uint, p *page) {
	for uint(len(c.pages)) <= number {
		c.pages = append(c.pages, &emptyPage)
	}
	c.pages[number] = p
	s.holding.addPage(c, number)
}

// QuickInsert is Insert for the usual case in a bare sparse set of T: a live entity that lacks it, and room for it.
// Otherwise it returns false and changes nothing. It is inlined as a closure that is called once, and knows T's size.
func QuickInsert[T any](s *Store, c *Component, id entity.ID) (value *T, ok bool) {
	func() {
		if !c.bare || !s.Current(id) || s.slots[uint32(id)].place == 0 || !c.hasPage(id) {
			return
		}
		set, entry := c.set, c.entry(id)
		last := set.last
		if *entry != 0 || last == nil || len(last.ids) >= cap(last.ids) {
			return
		}
		at, n := last.end(), len(last.ids)
		value, ok = valueAt[T](c, at), true
		*last.id(n), *entry = id, at
		last.ids = last.ids[:n+1]
		set.rows++
		s.holding.note(c, id)
	}()
	return
}

// QuickRemove is Remove for the usual case in a bare sparse set of T: an entity that has it, and a last chunk that stays.
// Otherwise it returns false and changes nothing.
func QuickRemove[T any](s *Store, c *Component, id entity.ID) (ok bool) {
	func() {
		if !c.bare || !s.Current(id) || uint(uint32(id)>>pageBits) >= uint(len(c.pages)) {
			return
		}
		set, entry := c.set, c.entry(id)
		at, last := *entry, set.last
		if at == 0 || len(last.ids) <= 1 {
			return
		}
		n := len(last.ids) - 1
		filler := last.ids[n]
		last.ids = last.ids[:n]
		set.rows--
		hole, tail, holeID := valueAt[T](c, at), valueAt[T](c, last.first+Place(n)), s.chunks[at.chunk()].id(at.row())
		*c.entry(filler), *holeID, *hole = at, filler, *tail
		var zero T
		*entry, *tail, ok = 0, zero, true // This comes second, because id may be the filler.
	}()
	return
}

// valueAt returns the value of c, whose type is T, at a place that has one.
func valueAt[T any](c *Component, at Place) *T {
	var zero T
	return (*T)(at.split().in(&c.values, unsafe.Sizeof(zero))) // SAFETY: The column holds values of T.
}

// insertSparse returns the place of a live entity's row in c's set, which it adds if there is none.
// It is inlined into Insert as a closure that is called once.
func (s *Store) insertSparse(c *Component, id entity.ID) (at Place, added bool) {
	func() {
		if !c.hasPage(id) {
			s.makePage(c, id)
		}
		entry := c.entry(id)
		at = *entry
		if at == 0 {
			if !c.set.hasRoom() {
				s.makeRoom(c.set, 1)
			}
			at, added = c.set.push(id), true
			*entry = at
			s.holding.note(c, id)
		}
	}()
	return
}

// removeSparse takes id's row, which is at a place, from c's set.
func (s *Store) removeSparse(c *Component, id entity.ID, at Place) {
	if c.onRemove != nil {
		c.onRemove(s.idAt(at))
	}
	s.removeRow(c.set, at)
	*c.entry(id) = 0
}

func (s *Store) addSparseBatch(c *Component, ids []entity.ID, values mem.Values) {
	for i := 0; i < len(ids); {
		if at := c.indexed(ids[i]); at != 0 {
			s.replace(c, at, values.At(i))
			i++
			continue
		}
		chunk := s.makeRoom(c.set, len(ids)-i)
		first, room := chunk.end(), chunk.ids[len(chunk.ids):cap(chunk.ids)]
		n := 0
		for _, id := range ids[i:min(len(ids), i+len(room))] {
			if !c.hasPage(id) {
				s.makePage(c, id)
			}
			entry := c.entry(id)
			if *entry != 0 {
				break
			}
			*entry, room[n] = first+Place(n), id
			s.holding.note(c, id)
			n++
		}
		c.set.extend(n)
		s.initRows(c, first, values.From(i), n)
		i += n
	}
}

func (s *Store) removeSparseBatch(c *Component, ids []entity.ID) {
	for len(ids) > 0 && c.set.rows > 0 {
		n := 1
		if at := c.indexed(ids[0]); at != 0 {
			if chunk := s.wholeChunk(at, ids); chunk != nil {
				n = len(chunk.ids)
				if c.onRemove != nil {
					c.onRemove(chunk.ids)
				}
				for _, id := range chunk.ids {
					*c.entry(id) = 0
				}
				s.dropChunk(chunk)
			} else {
				s.removeSparse(c, ids[0], at)
			}
		}
		ids = ids[n:]
	}
}
