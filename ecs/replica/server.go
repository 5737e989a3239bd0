package replica

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Server sends one world's state to its peers. It only reads the world, and is no part of its state.
type Server struct {
	public   *ecs.World
	world    *core.World
	codecs   codecs
	manifest manifest

	// version is 1 plus the number of updates. Unlike the world's versions, it is good across any Load or Restore.
	version uint64
	// seen is the world's version at the last update.
	seen ecs.Version

	peers int
	// viewless are the peers without a view that have begun to send. Each watches all mirrors that are populated.
	viewless []*Peer

	// mirrors has, by index, the entities that some peer watches.
	mirrors []*mirror
	// resources are out of date, and watched by nobody, while resourcesStale is set.
	resources      []*mirror
	resourcesStale bool
	// disabled has the entities' flags as of the last update, or as their mirrors have them if that is later.
	disabled    mem.Bitset
	anyDisabled bool
	// broken are the entities whose mirrors lack a value that could not be encoded, and failure is the first cause.
	broken  []entity.ID
	failure error
	// touched are the mirrors that have changed in this update.
	touched []*mirror
	// unsettled are the entities that the viewless peers may have to gain or lose.
	unsettled []entity.ID

	scratch
}

// scratch is a server's working memory.
type scratch struct {
	encoder     *encoder
	part, links []byte
	spare       []*mirror
	transfers   []*transfer
	lister      *lister
	ids         []entity.ID
	found       []*mirror
	// marks has, by index, the entities of the view that is being compared. Otherwise it holds zeros.
	marks  []entity.ID
	edits  edits
	ranges spans
}

// NewServer returns a server of w. Call it first in the set-up, before a level, a query or a Seal.
// It registers the schema's types that w does not know as [ecs.Tracked].
// A component or relation that w knows keeps its options, and must be tracked.
// A type that a save would refuse gives [ecs.ErrOpaque].
func NewServer(w *ecs.World, schema *Schema) (*Server, error) {
	all, err := newCodecs(w, schema, ecs.Tracked())
	if err != nil {
		return nil, err
	}
	s := &Server{public: w, world: core.ScopeOf(w).World(), codecs: all, manifest: all.manifest(), version: 1, resourcesStale: true}
	for _, c := range all[1:] {
		if c.role == roleResource {
			s.resources = append(s.resources, new(mirror))
		} else if !c.entry.Options.Tracked {
			return nil, fmt.Errorf("weft: %v is replicated but not tracked: register it with ecs.Tracked, or call NewServer before its first use", c.entry)
		}
	}
	s.encoder, s.lister = newEncoder(), newLister()
	return s, nil
}

// Update takes in what has changed, and encodes once each new value that some peer sees. Call it once after each frame,
// also while there are no peers: the world logs its removals from one call to the next. It calls [ecs.World.NextVersion].
//
// It returns an error for as long as a value that a peer sees cannot be encoded, or an entity takes over 64 MiB.
// Clients then keep that entity's earlier state, and all else goes on. A marshaler's panic is such an error too.
func (s *Server) Update() error {
	s.world.CheckOutsideStage("Server.Update")
	s.version++
	s.failure = nil
	if s.peers == 0 {
		s.resourcesStale, s.broken = true, nil
	} else {
		s.retryBroken()
		if s.seen == 0 || s.followChanges() != nil {
			s.refreshAll()
		}
		s.followFlags()
		s.refreshResources()
		s.tellWatchers()
		s.settle()
	}
	s.seen = s.public.NextVersion()
	return s.failure
}

func (s *Server) retryBroken() {
	broken := s.broken
	s.broken = nil
	slices.Sort(broken)
	for _, id := range slices.Compact(broken) {
		if m := s.find(id); m != nil && m.broken && s.world.Store.Alive(id) {
			s.refreshEntity(m)
			s.touch(m)
		}
	}
}

// followChanges brings the mirrors up to date, unless the world has forgotten the version of the last update.
func (s *Server) followChanges() error {
	err := ecs.DespawnedSince(s.public, s.seen, func(e ecs.Entity) {
		if m := s.find(idOf(e)); m != nil {
			s.drop(m)
		}
	})
	for i := 0; i < len(s.codecs) && err == nil; i++ {
		err = s.followCodec(s.codecs[i])
	}
	return err
}

// followCodec works in short loops, in which the cache misses for many mirrors overlap.
func (s *Server) followCodec(c *codec) (err error) {
	s.ids, s.found = s.ids[:0], s.found[:0]
	note := func(e ecs.Entity, _ ecs.Change) { s.ids = append(s.ids, idOf(e)) }
	switch {
	case c.role == roleComponent, c.role == roleRelation:
		err = c.public.ChangesSince(s.public, s.seen, note)
	case c.role == roleHead && s.world.Hierarchy != nil:
		err = ecs.ChangesSince[ecs.ChildOf](s.public, s.seen, note)
	}
	for _, id := range s.ids {
		if m := s.find(id); m != nil {
			s.found = append(s.found, m)
		} else if len(s.viewless) > 0 && c.role == roleComponent && c.public.Has(s.public, entityOf(id)) {
			s.load(id)
		}
	}
	for _, m := range s.found {
		s.refresh(m, c)
	}
	clear(s.found)
	return err
}

// refreshAll compares each mirror with the world, so that peers are still sent only what differs.
func (s *Server) refreshAll() {
	for _, m := range s.mirrors {
		switch {
		case m == nil:
		case s.world.Store.Alive(m.id):
			s.refreshEntity(m)
		default:
			s.drop(m)
		}
	}
	if len(s.viewless) > 0 {
		s.loadPopulated()
	}
}

// loadPopulated gives each entity that has a replicated component a mirror. The caller must settle.
func (s *Server) loadPopulated() {
	for _, c := range s.codecs.only(roleComponent) {
		// Version 0 is always known.
		_ = c.public.ChangesSince(s.public, 0, func(e ecs.Entity, _ ecs.Change) {
			if m := s.load(idOf(e)); m != nil {
				s.noteUnsettled(m)
			}
		})
	}
}

// followFlags finds the entities that were enabled or disabled, which no version tells if they have no tracked component.
func (s *Server) followFlags() {
	now, count := s.world.Store.DisabledSlots()
	if count == 0 && !s.anyDisabled {
		return
	}
	s.disabled = mem.Extended(s.disabled, len(now))
	for i, before := range s.disabled {
		var word uint64
		if i < len(now) {
			word = now[i]
		}
		for flipped := before ^ word; flipped != 0; flipped &= flipped - 1 {
			if index := i*64 + bits.TrailingZeros64(flipped); index < len(s.mirrors) && s.mirrors[index] != nil {
				s.refresh(s.mirrors[index], s.codecs[0])
			}
		}
		s.disabled[i] = word
	}
	s.anyDisabled = count > 0
}

func (s *Server) refreshResources() {
	for i, m := range s.resources {
		if m.broken {
			m.broken = false
			s.touch(m)
		}
		s.refresh(m, s.codecs[len(s.codecs)-len(s.resources)+i])
	}
	s.resourcesStale = false
}

// noteUnsettled has settle look at a mirror, if the viewless peers are wrong about it.
func (s *Server) noteUnsettled(m *mirror) {
	if len(s.viewless) > 0 && m.shared != m.populated() {
		s.unsettled = append(s.unsettled, m.id)
	}
}

// settle has the viewless peers gain and lose entities. It comes last, so that an entity which swaps its only component stays.
func (s *Server) settle() {
	for _, id := range s.unsettled {
		m := s.find(id)
		if m == nil || m.shared == m.populated() {
			continue
		}
		if m.shared = !m.shared; m.shared {
			for _, p := range s.viewless {
				p.enter(m)
			}
			continue
		}
		for i := len(m.watchers) - 1; i >= 0; i-- {
			if w := m.watchers[i]; w.peer.view == nil {
				w.peer.leave(w.slot)
			}
		}
	}
	s.unsettled = s.unsettled[:0]
}

// unshare is for when the last viewless peer has gone.
func (s *Server) unshare() {
	for _, m := range s.mirrors {
		if m != nil {
			m.shared = false
		}
	}
}
