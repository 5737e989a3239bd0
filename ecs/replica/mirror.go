package replica

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
)

// A mirror is the encoded state of one entity or resource, which all peers that watch it share.
type mirror struct {
	// parts are in the order of their numbers. A removed one stays, for the peers that have yet to learn of that.
	parts []part
	// encoded has the tag and the data of each part, as a packet has them.
	encoded []byte
	id      entity.ID // This is None for a resource.
	// touched is the version at which it last changed, or was tried again, while somebody watched it.
	touched uint64
	// broken is set while a part is out of date because it could not be encoded. Nothing is sent then.
	broken bool
	// shared is set while the viewless peers watch it.
	shared   bool
	watchers []watcher
	// components counts the parts that are components and not removed.
	components int
	// The first two slices begin in here, so that a small entity is one piece of memory.
	fewParts [4]part
	fewBytes [88]byte
}

// A part is an entity's head, one of its components, its links of one relation, or a resource.
type part struct {
	// changed is the server's version at which it last did.
	changed uint64
	// end is where its bytes end, and those of the next begin.
	end                uint32
	number             uint16
	removed, ownerOnly bool
}

type watcher struct {
	peer *Peer
	slot uint32
}

// populated reports whether the entity belongs to the view of a peer that has none of its own.
func (m *mirror) populated() bool { return m.components > 0 || m.broken }

// find returns an entity's mirror, or nil.
func (s *Server) find(id entity.ID) *mirror {
	if i := id.Index(); uint(i) < uint(len(s.mirrors)) && s.mirrors[i] != nil && s.mirrors[i].id == id {
		return s.mirrors[i]
	}
	return nil
}

// load returns the mirror of a living entity, which it makes if need be. Somebody must then watch that.
// It returns nil if the index is still taken by an entity whose death the next update will find.
func (s *Server) load(id entity.ID) *mirror {
	s.mirrors = mem.Extended(s.mirrors, int(id.Index())+1)
	if s.mirrors[id.Index()] != nil {
		return s.find(id)
	}
	var m *mirror
	if last := len(s.spare) - 1; last >= 0 {
		m, s.spare = s.spare[last], s.spare[:last]
	} else {
		m = new(mirror)
		m.parts, m.encoded = m.fewParts[:0], m.fewBytes[:0]
	}
	*m = mirror{id: id, parts: m.parts[:0], encoded: m.encoded[:0], watchers: m.watchers}
	s.mirrors[id.Index()] = m
	s.refreshEntity(m)
	return m
}

// drop takes a dead entity from all its watchers.
func (s *Server) drop(m *mirror) {
	for len(m.watchers) > 0 {
		w := m.watchers[len(m.watchers)-1]
		w.peer.recheck = true // Its view may go on listing the entity, which a rollback can bring back.
		w.peer.leave(w.slot)
	}
	s.release(m)
}

// release forgets an entity's mirror if nobody watches it.
func (s *Server) release(m *mirror) {
	if len(m.watchers) > 0 || s.find(m.id) != m {
		return
	}
	s.mirrors[m.id.Index()] = nil
	if cap(m.encoded) <= maxSpare {
		s.spare = append(s.spare, m)
	}
}

// maxSpare is the size of the largest mirror whose memory is kept for the next.
const maxSpare = 4 << 10

// touch has tellWatchers make a mirror due.
func (s *Server) touch(m *mirror) {
	if m.touched != s.version && len(m.watchers) > 0 {
		m.touched, s.touched = s.version, append(s.touched, m)
	}
}

func (s *Server) tellWatchers() {
	for _, m := range s.touched {
		for _, w := range m.watchers {
			w.peer.due.Add(w.slot)
		}
	}
	clear(s.touched)
	s.touched = s.touched[:0]
}

func (s *Server) refreshEntity(m *mirror) {
	m.broken = false
	for _, c := range s.codecs[:len(s.codecs)-len(s.resources)] {
		s.refresh(m, c)
	}
}

// refresh makes one part of a mirror what the world has now.
func (s *Server) refresh(m *mirror, c *codec) {
	data, now, err := s.read(m.id, c)
	if err == nil {
		err = s.store(m, c, data, now)
	}
	if err != nil {
		s.fail(m, c, err)
	}
	if c.role != roleResource {
		s.noteUnsettled(m)
	}
}

func (s *Server) fail(m *mirror, c *codec, cause error) {
	what := fmt.Sprintf("the resource %v", c.entry)
	if c.role != roleResource {
		what = fmt.Sprintf("entity %v", m.id)
		if !m.broken {
			s.broken = append(s.broken, m.id)
		}
	}
	if m.broken = true; s.failure == nil {
		s.failure = fmt.Errorf("weft: cannot replicate %s: %w", what, cause)
	}
}

var errTooLarge = fmt.Errorf("it takes over %d MiB: spread it over several entities", maxEntity>>20)

func (s *Server) store(m *mirror, c *codec, data []byte, now state) error {
	i, start := 0, uint32(0)
	for ; i < len(m.parts) && m.parts[i].number < c.number; i++ {
		start = m.parts[i].end
	}
	removed := now == stateRemoved
	if i == len(m.parts) || m.parts[i].number != c.number {
		if removed && c.role != roleResource {
			return nil
		}
		m.parts = slices.Insert(m.parts, i, part{end: start, number: c.number, removed: true, ownerOnly: c.ownerOnly})
	}
	p := &m.parts[i]
	if s.part = appendTag(s.part[:0], c, now); !removed {
		s.part = appendData(s.part, data, c.partSize())
	}
	switch old := m.encoded[start:p.end]; {
	case bytes.Equal(old, s.part):
		return nil
	case len(old) == len(s.part):
		copy(old, s.part)
	case len(m.encoded)-len(old)+len(s.part) > maxEntity:
		s.part = nil
		return errTooLarge
	default:
		m.encoded = slices.Replace(m.encoded, int(start), int(p.end), s.part...)
		for j := i; j < len(m.parts); j++ {
			m.parts[j].end += uint32(len(s.part) - len(old))
		}
	}
	if c.role == roleComponent && p.removed && !removed {
		m.components++
	} else if c.role == roleComponent && !p.removed && removed {
		m.components--
	}
	p.removed, p.changed = removed, s.version
	s.touch(m)
	return nil
}

// read returns the data of a part as the world has it, which is good until the next call.
func (s *Server) read(id entity.ID, c *codec) (data []byte, now state, err error) {
	switch t := c.entry; c.role {
	case roleHead:
		s.links = appendID(s.links[:0], s.world.Hierarchy.Parent(id))
		return s.links, s.readFlag(id), nil
	case roleRelation:
		return s.readLinks(id, c)
	case roleResource:
		if t.Resource.Len() > 0 {
			data, err = s.encoder.encode(c, t.Resource.At(0))
			return data, stateEnabled, err
		}
	case roleComponent:
		if t.Component == nil {
			break
		}
		if at := s.world.Store.PlaceOf(t.Component, id); at != 0 {
			if !t.Component.Enabled(at) {
				now = stateDisabled
			}
			data, err = s.encoder.encode(c, t.Component.Cell(at))
			return data, now, err
		}
	}
	return nil, stateRemoved, nil
}

// readFlag returns the state of an entity's head, and notes it for followFlags.
func (s *Server) readFlag(id entity.ID) state {
	if s.world.Store.Disabled(id) {
		s.disabled.Add(id.Index())
		s.anyDisabled = true
		return stateDisabled
	}
	if s.disabled.Has(id.Index()) {
		s.disabled.Remove(id.Index())
	}
	return stateEnabled
}

func (s *Server) readLinks(id entity.ID, c *codec) (data []byte, now state, err error) {
	relation := c.entry.Links
	s.links, now = s.links[:0], stateRemoved
	for n := relation.First(links.Outgoing, id); n != 0 && err == nil; n = relation.Next(links.Outgoing, n) {
		data, err = s.encoder.encode(c, relation.Value(n))
		s.links, now = appendData(appendID(s.links, relation.Link(n).Target()), data, c.size), stateEnabled
	}
	return s.links, now, err
}
