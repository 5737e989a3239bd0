package replica

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
)

// holdings are what a client has been sent.
type holdings struct {
	// places is a map, so that a slot's number, which a packet chooses, takes no memory.
	places   map[uint32]*place
	byServer map[entity.ID]*holding
	byLocal  map[ecs.Entity]*holding
	// departed is the latest moment of the state of any entity that has left.
	departed moment
}

// A place is the client's side of a slot.
type place struct {
	// latest is the number of the moment of its newest record.
	latest   uint64
	holding  *holding  // This is nil if the slot is empty.
	assembly *assembly // This is nil unless a record is arriving in pieces.
}

// A holding is an entity or a resource as it was last sent.
type holding struct {
	id     entity.ID // This is None for a resource.
	local  ecs.Entity
	slot   uint32
	moment moment
	parts  []*heldPart
	// parent is the server's id. orphaned is set while the holding is among the client's orphans.
	parent   entity.ID
	orphaned bool
	gone     bool
}

// A heldPart keeps its bytes, so that it can be translated again when the entities in it come and go.
type heldPart struct {
	receivedPart
	holding *holding
	// refers lists the server's entities that it names.
	refers []entity.ID
	stale  bool
}

// tooLate reports whether the packet might bring back an entity that has left, in an older state than it had.
// Such a packet counts as lost, which spares the client from remembering who has left.
func (c *Client) tooLate() bool {
	if c.packet.number >= c.departed.number {
		return false
	}
	return slices.ContainsFunc(c.records, func(r record) bool {
		at := c.places[r.slot]
		return r.op == opEnter && r.moment.version < c.departed.version && c.byServer[r.id] == nil && (at == nil || at.latest < r.moment.number)
	})
}

// file puts the packet's records into their slots, and spawns and despawns. It leaves the values to show.
func (c *Client) file() {
	for i := range c.records {
		r := &c.records[i]
		at := c.places[r.slot]
		if at == nil {
			at = new(place)
			c.places[r.slot] = at
		}
		switch newest := at.assembly == nil || at.assembly.id <= r.moment.number; {
		case r.moment.number <= at.latest:
		case r.op != opPiece:
			c.fileRecord(at, r)
			// The pieces stay until now, because only the last is sent again if a hook panics.
			if newest {
				at.assembly = nil
			}
		case newest:
			at.assembly = at.assembly.assembling(r.moment.number, r.piece)
			at.assembly.add(r.piece)
		}
	}
}

func (c *Client) fileRecord(at *place, r *record) {
	switch {
	case r.op == opEnter:
		c.admit(at, r)
	case r.op == opLeave:
		c.vacate(at)
	case at.holding == nil && uint64(r.slot) < uint64(len(c.resources)):
		at.holding = &holding{slot: r.slot}
	}
	at.latest = r.moment.number
	h := at.holding
	if h == nil {
		return
	}
	h.moment = r.moment
	if h.id != entity.None && !c.public.Alive(h.local) {
		c.spawn(h)
	}
	parts := c.parts[r.parts.start:r.parts.end]
	for _, p := range parts {
		c.keep(h, p)
	}
	if r.op == opEnter {
		for _, held := range h.parts {
			if held.codec.role != roleHead && !slices.ContainsFunc(parts, func(p receivedPart) bool { return p.codec == held.codec }) {
				c.keep(h, receivedPart{codec: held.codec, state: stateRemoved})
			}
		}
	}
}

// admit puts a record's entity into its slot, unless the client has it from a later record in another.
func (c *Client) admit(at *place, r *record) {
	h := c.byServer[r.id]
	if h != nil && h == at.holding {
		return
	}
	c.vacate(at)
	switch {
	case h == nil:
		h = &holding{id: r.id}
		c.byServer[r.id] = h
	case h.moment.number > r.moment.number:
		return
	default:
		c.places[h.slot].holding = nil
	}
	h.slot, at.holding = r.slot, h
}

func (c *Client) keep(h *holding, p receivedPart) {
	i := slices.IndexFunc(h.parts, func(held *heldPart) bool { return held.codec == p.codec })
	if i < 0 {
		i, h.parts = len(h.parts), append(h.parts, &heldPart{holding: h})
	}
	held := h.parts[i]
	held.codec, held.state, held.data = p.codec, p.state, append(held.data[:0], p.data...)
	c.markStale(held)
}

func (c *Client) spawn(h *holding) {
	delete(c.byLocal, h.local)
	h.local = c.public.Spawn()
	c.byLocal[h.local] = h
	for _, p := range h.parts {
		c.markStale(p)
	}
	c.markReferrers(h.id)
}

// vacate removes what a slot holds from the world. The slot is emptied last, so that hooks can still ask for the entity's
// name on the server, and so that the record is tried again if one panics.
func (c *Client) vacate(at *place) {
	h := at.holding
	if h == nil {
		return
	}
	if h.id == entity.None {
		c.resources[h.slot].public.RemoveResource(c.public)
	} else {
		c.markReferrers(h.id)
		c.despawnAlone(h.local)
		delete(c.byLocal, h.local)
		delete(c.byServer, h.id)
		c.departed = moment{max(c.departed.number, h.moment.number), max(c.departed.version, h.moment.version)}
	}
	at.holding, h.gone = nil, true
	for _, p := range h.parts {
		c.setRefers(p, nil)
	}
}

func (c *Client) dropAll() {
	for _, slot := range slices.Sorted(maps.Keys(c.places)) {
		c.vacate(c.places[slot])
	}
	c.show()
	clear(c.places)
	c.departed = moment{}
}
