package storage

import "github.com/weft-ecs/weft/internal/entity"

const pageBits = 10

// page is a piece of a sparse set's index.
type page [1 << pageBits]Place

// emptyPage stands for every page without entries, so that reading needs no nil check.
var emptyPage page

// indexed returns the place that a sparse component's index has for id's slot.
func (c *Component) indexed(id entity.ID) Place {
	if p := uint(uint32(id) >> pageBits); p < uint(len(c.pages)) {
		return c.pages[p][id&(1<<pageBits-1)]
	}
	return 0
}

// entry returns the index entry of a slot whose page exists.
func (c *Component) entry(id entity.ID) *Place {
	return &c.pages[uint32(id)>>pageBits][id&(1<<pageBits-1)]
}

// hasPage reports whether the page of id's slot exists.
func (c *Component) hasPage(id entity.ID) bool {
	p := uint(uint32(id) >> pageBits)
	return p < uint(len(c.pages)) && c.pages[p] != &emptyPage
}

// makePage makes the page of id's slot.
func (c *Component) makePage(id entity.ID) {
	p := int(id.Index() >> pageBits)
	for len(c.pages) <= p {
		c.pages = append(c.pages, &emptyPage)
	}
	c.pages[p] = new(page)
}

// insertSparse gives a live entity a row in c's set, unless it has one.
func (s *Store) insertSparse(c *Component, id entity.ID) (at Place, added bool) {
	if !c.hasPage(id) {
		c.makePage(id)
	}
	entry := c.entry(id)
	if *entry != 0 {
		return *entry, false
	}
	if !c.set.hasRoom() {
		s.makeRoom(c.set, 1)
	}
	*entry = c.set.push(id)
	return *entry, true
}

// removeSparse takes id's row, which is at a place, from c's set.
func (s *Store) removeSparse(c *Component, id entity.ID, at Place) {
	if c.onRemove != nil {
		c.onRemove(s.idAt(at))
	}
	s.vacate(c.set, at)
	*c.entry(id) = 0
}

func (s *Store) addSparseBatch(c *Component, ids []entity.ID, values Values) {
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
				c.makePage(id)
			}
			entry := c.entry(id)
			if *entry != 0 {
				break
			}
			*entry, room[n] = first+Place(n), id
			n++
		}
		c.set.extend(n)
		s.start(c, first, values.From(i), n)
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
