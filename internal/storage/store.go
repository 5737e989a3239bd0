package storage

import (
	"math"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// MaxEntities is the number of entity slots that a store can have.
const MaxEntities = math.MaxInt32

// slot is the state of one entity index. A free slot has no place and the generation
// of its next entity; a retired one has neither.
type slot struct {
	generation uint32
	place      Place
}

// Store holds the entities and components of one world.
type Store struct {
	slots []slot
	free  []uint32 // free has the indexes of the free slots, of which the last is used next.
	alive int

	chunks      []*Chunk // chunks is indexed by a chunk's number.
	spareChunks []*Chunk
	idPool      mem.Pool

	tables  []*Table // tables has the archetypes, in no order that may show.
	byKey   map[string]*Table
	layout  layoutLog
	dropped uint64

	components []*Component
	sparse     []*Component
	holding    holding
	watched    []*Component // watched has the table components with an onRemove.
	disabled   disabledSet
	reserve    reserve
	fills      fills
	batch      batchMove

	// Clock is the tick that structural changes record.
	Clock Tick
	// Parallel, if set, is offered large copies.
	Parallel Parallel
	// OnDespawn, if set, is called just before entities die.
	OnDespawn func(ids []entity.ID)
}

// Init prepares a zero Store.
func (s *Store) Init() {
	s.chunks = make([]*Chunk, 1)
	s.idPool.Kind = *mem.KindOf[entity.ID]()
	s.byKey = map[string]*Table{}
	s.layout.count, s.Clock, s.disabled.epoch = 1, 1, 1
}

// Len returns the number of live entities.
func (s *Store) Len() int { return s.alive }

// archetypePlace returns id's place in its archetype, or 0 if it is dead.
func (s *Store) archetypePlace(id entity.ID) Place {
	if index := uint(uint32(id)); index < uint(len(s.slots)) && s.slots[index].generation == uint32(id>>32) {
		return s.slots[index].place
	}
	return 0
}

// Alive reports whether id is a live entity.
func (s *Store) Alive(id entity.ID) bool { return s.archetypePlace(id) != 0 }

// AlivePrefix returns the number of live entities that ids begins with.
func (s *Store) AlivePrefix(ids []entity.ID) int {
	for i := 0; i < len(ids); i++ {
		at := s.archetypePlace(ids[i])
		if at == 0 {
			return i
		}
		if at.row() == 0 && len(ids)-i > smallRows {
			i += commonPrefix(s.chunks[at.chunk()].ids, ids[i:]) - 1 // Rows are alive, and compare faster than slots.
		}
	}
	return len(ids)
}

// ArchetypeOf returns an entity's archetype, or nil if it is dead.
func (s *Store) ArchetypeOf(id entity.ID) *Table {
	if at := s.archetypePlace(id); at != 0 {
		return s.chunks[at.chunk()].table
	}
	return nil
}

// ComponentsOf appends the components of a live entity: those of its archetype by name, and then the others in no order that may show.
func (s *Store) ComponentsOf(out []*Component, id entity.ID) []*Component {
	out = append(out, s.ArchetypeOf(id).Components...)
	for c := range s.SetsNear(id) {
		if c.indexed(id) != 0 {
			out = append(out, c)
		}
	}
	return out
}

// Spawn makes an entity in an archetype. The caller must set its values.
func (s *Store) Spawn(t *Table) (entity.ID, Place) {
	var index uint32
	if n := len(s.free) - 1; n >= 0 {
		index, s.free = s.free[n], s.free[:n]
	} else {
		index = s.addSlots(1)
	}
	if !t.hasRoom() {
		s.makeRoom(t, 1)
	}
	slot := &s.slots[index]
	id := entity.New(index, slot.generation)
	at := t.push(id)
	slot.place = at
	s.alive++
	for _, c := range t.withMarks {
		c.initMarks(at, 1, s.Clock)
	}
	return id, at
}

// SpawnRows makes entities in one chunk of an archetype, for as much of out as fits there.
// It returns their first place and their number. The caller must set their values.
func (s *Store) SpawnRows(t *Table, out []entity.ID) (Place, int) {
	if fresh := len(out) - len(s.free); fresh > 0 {
		s.roomForSlots(fresh) // This is for the whole batch, so that the slots grow once.
	}
	chunk := s.makeRoom(t, len(out))
	first := chunk.end()
	ids := chunk.ids[len(chunk.ids):cap(chunk.ids)]
	ids = ids[:min(len(ids), len(out))]

	reused := min(len(ids), len(s.free))
	free, slots := s.free[len(s.free)-reused:], s.slots
	for i := range free {
		index := free[len(free)-1-i]
		slots[index].place = first + Place(i)
		ids[i] = entity.New(index, slots[index].generation)
	}
	s.free = s.free[:len(s.free)-reused]
	for i, index := reused, s.addSlots(len(ids)-reused); i < len(ids); i, index = i+1, index+1 {
		s.slots[index].place = first + Place(i)
		ids[i] = entity.New(index, 1)
	}

	copy(out, ids)
	t.extend(len(ids))
	s.alive += len(ids)
	for _, c := range t.withMarks {
		c.initMarks(first, len(ids), s.Clock)
	}
	return first, len(ids)
}

func (s *Store) roomForSlots(more int) {
	if more > MaxEntities-len(s.slots) {
		panic(misuse.Mistake("the world is full: it can hold 2,147,483,647 entities; despawn some, or divide them among worlds"))
	}
	s.slots = mem.RoomFor(s.slots, len(s.slots)+more)
}

// addSlots appends n slots and returns the index of the first.
func (s *Store) addSlots(n int) uint32 {
	s.roomForSlots(n)
	first := len(s.slots)
	s.slots = s.slots[:first+n]
	for i := first; i < len(s.slots); i++ {
		s.slots[i] = slot{generation: 1}
	}
	return uint32(first)
}

// freeSlot ends a live entity whose rows are gone, and appends its slot to a list of free ones.
// A slot whose generations have run out is never used again, so that no stale id comes back to life.
func freeSlot(slots []slot, free *[]uint32, id entity.ID) {
	next := slot{}
	if id.Generation() < entity.MaxGeneration {
		next.generation = id.Generation() + 1
		*free = append(*free, id.Index())
	}
	slots[id.Index()] = next
}

// Despawn removes an entity and reports whether it was alive.
func (s *Store) Despawn(id entity.ID) bool {
	at := s.archetypePlace(id)
	if at == 0 {
		return false
	}
	if s.watched != nil || s.OnDespawn != nil || s.disabled.count != 0 {
		s.notifyDespawn(at, s.idAt(at))
	}
	if mask := s.holding.mask(id); mask != 0 {
		s.leaveSets(id, mask)
	}
	s.removeRow(s.chunks[at.chunk()].table, at)
	freeSlot(s.slots, &s.free, id)
	s.alive--
	return true
}

// notifyDespawn tells the watchers that some entities of at's chunk are about to die.
func (s *Store) notifyDespawn(at Place, ids []entity.ID) {
	for _, c := range s.watched {
		if c.values.base(at) != nil {
			c.onRemove(ids)
		}
	}
	if s.OnDespawn != nil {
		s.OnDespawn(ids)
	}
	chunk := s.chunks[at.chunk()]
	for i := 0; i < len(ids) && chunk.disabledEpoch == s.disabled.epoch; i++ {
		s.enable(ids[i])
	}
}

// DespawnPrefix despawns ids up to the first that is dead by then, and returns their number.
func (s *Store) DespawnPrefix(ids []entity.ID) (done int) {
	for done < len(ids) {
		at := s.archetypePlace(ids[done])
		if at == 0 {
			break
		}
		if chunk := s.wholeChunk(at, ids[done:]); chunk != nil {
			done += len(chunk.ids)
			s.despawnChunk(chunk)
		} else {
			s.Despawn(ids[done])
			done++
		}
	}
	return done
}

func (s *Store) despawnChunk(chunk *Chunk) {
	s.notifyDespawn(chunk.first, chunk.ids)
	mask := uint32(1<<unnotedSets - 1)
	for i := 0; i < len(chunk.ids) && len(s.sparse) > unnotedSets; i++ {
		if one := s.holding.mask(chunk.ids[i]); one != 0 {
			mask |= one
			s.holding.forget(chunk.ids[i])
		}
	}
	for c := range s.setsIn(mask) {
		s.removeSparseBatch(c, chunk.ids)
	}
	slots, free := s.slots, s.free
	for _, id := range chunk.ids {
		freeSlot(slots, &free, id)
	}
	s.free = free
	s.alive -= len(chunk.ids)
	s.dropChunk(chunk)
}

// SetNextGeneration lets tests age a free slot.
func (s *Store) SetNextGeneration(index, generation uint32) { s.slots[index].generation = generation }
