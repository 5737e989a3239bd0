package replica

import (
	"iter"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Peer is a server's end of the connection to one client. Its memory follows the largest view that it has had,
// whatever the client acknowledges. When to give up on a silent client is the program's choice.
type Peer struct {
	server   *Server // This is nil after Close.
	view     iter.Seq[ecs.Entity]
	owned    iter.Seq[ecs.Entity]
	priority func(ecs.Entity) int
	budget   int

	// slots are the resources and then the entities, under the numbers by which packets name them.
	slots []slot
	// ids has the entity of each slot, or None.
	ids  []entity.ID
	free []uint32
	// due has the slots about which the client may have something to learn.
	due mem.Bitset
	sight
	session
	outbox
}

// A slot is a place for one entity on the client. A free one is used again at once, since a record that fills a slot
// also removes what it held. So a client that confirms no departure costs nothing for them.
// A frame's time goes into fetching slots, so they are small, and the fields that sending reads come first.
type slot struct {
	mirror *mirror // This is nil if the slot is empty.
	// confirmed is a version whose state the client is known to have, or a later one. Zero means that it may have anything.
	confirmed uint64
	// position is that among the mirror's watchers.
	position uint32
	owned    bool
	// transferring is set while a record is being sent in pieces. No other is sent meanwhile.
	transferring bool
	// since is the first packet whose acknowledgement counts.
	since uint64
}

// Connect adds a client, which needs nothing but the peer's packets to catch up.
//
// The view is asked at each [Peer.Packets], and yields the entities that the client is to have, in any order.
// Dead ones and repeats do not count. An entity that it no longer yields is despawned on the client.
// A nil view stands for all entities that have a replicated component.
func (s *Server) Connect(view iter.Seq[ecs.Entity]) *Peer {
	s.peers++
	return &Peer{server: s, view: view, session: session{id: nonce(), greet: true}, outbox: outbox{next: 1}}
}

// SetOwned says whose [OwnerOnly] types the client gets. Like the view, owned is asked at each [Peer.Packets].
// It adds nothing to the view. A client loses those types of an entity that it no longer owns. The default, nil, is no entity.
func (p *Peer) SetOwned(owned iter.Seq[ecs.Entity]) { p.owned = owned }

// SetBudget limits the bytes that one call of [Peer.Packets] yields. The default, 0, is no limit; the least is 48.
// What does not fit waits, and is sent in the state that it then has.
func (p *Peer) SetBudget(bytes int) {
	if bytes != 0 && bytes < minPacket {
		panic(misuse.Mistake("SetBudget was given %d bytes: pass at least %d, or 0 for no limit", bytes, minPacket))
	}
	p.budget = bytes
}

// SetPriority says how a budget is spent. At each [Peer.Packets], each entity that is due gains its priority,
// and those that have gathered most go first and start again from nothing. So one of priority 4 is sent about
// four times as often as one of 1, and none starves. Resources and departures gain as much as the most urgent entity.
//
// A priority below 1 counts as 1, and one above 1,000 as 1,000. The default, nil, gives all the same.
func (p *Peer) SetPriority(priority func(ecs.Entity) int) { p.priority = priority }

// Close frees the peer, which then sends nothing and ignores what it receives. The client keeps its world,
// and another peer can take it over.
func (p *Peer) Close() {
	s := p.server
	if s == nil {
		return
	}
	for n := range p.slots {
		if p.slots[n].mirror != nil {
			p.leave(uint32(n))
		}
	}
	s.peers--
	if i := slices.Index(s.viewless, p); i >= 0 {
		if s.viewless = slices.Delete(s.viewless, i, i+1); len(s.viewless) == 0 {
			s.unshare()
		}
	}
	*p = Peer{}
}

// enter gives a mirror a slot.
func (p *Peer) enter(m *mirror) {
	n := uint32(len(p.slots))
	if last := len(p.free) - 1; last >= 0 {
		n, p.free = p.free[last], p.free[:last]
	} else {
		p.slots, p.ids = append(p.slots, slot{}), append(p.ids, entity.None)
	}
	sl := &p.slots[n]
	sl.mirror, sl.position, sl.owned, p.ids[n] = m, uint32(len(m.watchers)), p.owns[m.id], m.id
	m.watchers = append(m.watchers, watcher{p, n})
	p.renew(n)
}

// leave empties a slot.
func (p *Peer) leave(n uint32) {
	sl := &p.slots[n]
	m := sl.mirror
	last := len(m.watchers) - 1
	moved := m.watchers[last]
	m.watchers[sl.position], moved.peer.slots[moved.slot].position = moved, sl.position
	m.watchers[last] = watcher{}
	m.watchers = m.watchers[:last]
	p.server.release(m)
	sl.mirror, p.ids[n], p.free = nil, entity.None, append(p.free, n)
	p.renew(n)
}

// renew forgets what the client has in a slot, so that it is sent in full.
func (p *Peer) renew(n uint32) {
	sl := &p.slots[n]
	sl.confirmed, sl.since = 0, p.next
	p.endTransfer(n)
	p.due.Add(n)
}
