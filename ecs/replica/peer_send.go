package replica

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

const (
	maxPriority = 1000
	// heartbeat is the number of rounds after which an idle peer tells its client the frame.
	heartbeat = 8
)

// An outbox is a peer's sending. A round is one call of Packets.
type outbox struct {
	round uint64
	// next is the sequence number of the next packet.
	next uint64
	// queue has the slots that were due when the round began, in the order of sending, and done counts those dealt with.
	queue []uint32
	done  int
	// credits has the priority that each slot has gathered while it was due. It is empty unless the queue is ranked by that.
	credits   []uint64
	transfers map[uint32]*transfer
	// spoke is the round of the latest packet, and busy is set if that had records.
	spoke  uint64
	busy   bool
	buffer []byte
}

// Packets yields what the client has yet to learn, within any budget. Call it once after each [Server.Update], or less often.
// No packet is longer than size, which is at least 48, and each is good until the next. What a loop that stops early
// has not reached stays due. What is lost is sent again, in its present state, once an acknowledgement shows that.
//
// While nothing changes, there is one packet of about 14 bytes in eight calls.
func (p *Peer) Packets(size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { p.send(size, yield) }
}

//go:noinline
func (p *Peer) send(size int, yield func([]byte) bool) {
	if size < minPacket {
		panic(misuse.Mistake("Packets was given a size of %d bytes: pass at least %d, such as 1200", size, minPacket))
	}
	if p.server == nil {
		return
	}
	p.server.world.CheckOutsideStage("Peer.Packets")
	p.round++
	p.look()
	p.age()
	p.fillQueue()
	left := cmp.Or(p.budget, math.MaxInt)
	size = min(size, left)
	greeting := p.greet || p.manifestSent < len(p.server.manifest.data)
	// Each packet is complete before it is yielded, so the loop may call Receive or Close.
	for p.server != nil && left >= minPacket {
		var packet []byte
		switch room := min(size, left) - checksumSize; {
		case greeting:
			packet = p.hello(room)
			greeting = p.manifestSent < len(p.server.manifest.data)
		case p.greet:
			return // The loop has passed on a request for another hello. That waits, or a client could keep the round from ending.
		default:
			if packet = p.data(room, size-checksumSize); packet == nil {
				return
			}
		}
		p.buffer = seal(packet)
		if left -= len(p.buffer); !yield(p.buffer) {
			return
		}
	}
}

func (p *Peer) fillQueue() {
	stopped := p.done < len(p.queue)
	p.queue, p.done = p.queue[:0], 0
	for n := range p.due.All {
		p.queue = append(p.queue, n)
	}
	// Slots and mirrors are seldom in the cache. In this short loop their misses overlap.
	kept := p.queue[:0]
	for _, n := range p.queue {
		if sl := &p.slots[n]; sl.confirmed == 0 || sl.mirror != nil && sl.mirror.touched > sl.confirmed || sl.transferring {
			kept = append(kept, n)
		} else {
			p.due.Remove(n) // The client has confirmed all that it was due.
		}
	}
	p.queue = kept
	// A loop that stops early acts as a budget does.
	if p.budget == 0 && !stopped {
		p.credits = p.credits[:0]
		return
	}
	p.giveCredit()
	slices.SortFunc(p.queue, func(a, b uint32) int { return cmp.Or(cmp.Compare(p.credits[b], p.credits[a]), cmp.Compare(a, b)) })
}

func (p *Peer) giveCredit() {
	p.credits = mem.Extended(p.credits, len(p.slots))
	most := 1
	for _, n := range p.queue {
		if id := p.ids[n]; id != entity.None {
			priority := 1
			if p.priority != nil && p.server.world.Store.Alive(id) {
				priority = min(max(p.priority(entityOf(id)), 1), maxPriority)
			}
			p.credits[n] += uint64(priority)
			most = max(most, priority)
		}
	}
	for _, n := range p.queue {
		if p.ids[n] == entity.None {
			p.credits[n] += uint64(most)
		}
	}
}

func (p *Peer) hello(room int) []byte {
	m := &p.server.manifest
	b := appendHeader(p.buffer[:0], kindHello, p.id)
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, m.hash), p.invited)
	b, sent := appendPiece(b, m.data, span{uint64(p.manifestSent), uint64(len(m.data))}, room)
	p.greet, p.manifestSent = false, int(sent.end)
	return b
}

// data returns the next packet of records, or nil if the round is over. No packet has more room than most.
func (p *Peer) data(room, most int) []byte {
	b := p.buffer[:0]
	if p.client == 0 {
		b = binary.LittleEndian.AppendUint32(appendHeader(b, kindOpening, p.id), p.server.manifest.hash)
	} else {
		b = appendHeader(b, kindData, p.id)
	}
	b = binary.AppendUvarint(binary.AppendUvarint(b, p.next), p.server.version)
	sent := flight{number: p.next, version: p.server.version, round: p.round}
	header := len(b)
	b = p.appendRecords(b, room, most, &sent)
	if len(b) > header {
		p.flights = append(p.flights, sent)
	} else if p.spoke == p.round || !p.needsHeartbeat() {
		return nil
	}
	p.next++
	p.spoke, p.busy = p.round, len(b) > header
	return b
}

// needsHeartbeat reports whether a round without records needs a packet. Its acknowledgement shows
// which earlier ones were lost, and its frame shows the client that all has come to rest.
func (p *Peer) needsHeartbeat() bool {
	return p.busy || p.client == 0 || p.judged < len(p.flights) || p.round-p.spoke >= heartbeat
}

// appendRecords appends from the queue for as long as there is room, and notes that in sent.
func (p *Peer) appendRecords(b []byte, room, most int, sent *flight) []byte {
	header, previous := len(b), int64(0)
	for ; p.done < len(p.queue); p.done++ {
		n := p.queue[p.done]
		sl, steps := &p.slots[n], int64(n)-previous
		if !sl.transferring {
			longer, fits := sl.appendRecord(b, steps, room)
			if !fits {
				if p.server.part, fits = sl.appendRecord(p.server.part[:0], int64(n), most-header); fits {
					break // It can wait for an empty packet.
				}
				p.beginTransfer(n)
			} else if len(longer) > len(b) {
				b, previous, p.carried = longer, int64(n), append(p.carried, n)
				if sent.records++; sl.mirror != nil && sl.mirror.broken {
					sl.since = sent.number + 1 // This record has none of its state.
				}
			}
		}
		if sl.transferring && p.transfers[n].pending() {
			if sent.transfer != 0 || room-len(b) <= maxPieceHeader {
				break
			}
			b, previous, sent.slot = p.transfers[n].appendPiece(appendOp(b, opPiece, steps), room, sent), int64(n), n
			if p.transfers[n].pending() {
				if p.done == 0 {
					p.spendCredit(n) // It must not keep the first turn until it is complete.
				}
				break
			}
		}
		p.spendCredit(n)
		p.due.Remove(n)
	}
	return b
}

func (p *Peer) spendCredit(n uint32) {
	if len(p.credits) > 0 {
		p.credits[n] = 0
	}
}

// appendRecord appends all that the client has not confirmed, which may be nothing. It returns false if that exceeds room.
func (sl *slot) appendRecord(b []byte, steps int64, room int) (_ []byte, fits bool) {
	m, start := sl.mirror, len(b)
	switch {
	case sl.confirmed == 0 && (m == nil || m.broken && m.id != entity.None): // The client may still have the slot's last entity.
		b = appendOp(b, opLeave, steps)
		return b, len(b) <= room
	case m == nil || m.broken:
		return b, true
	}
	entering := sl.confirmed == 0 && m.id != entity.None
	if entering {
		b = appendID(appendOp(b, opEnter, steps), m.id)
	} else {
		b = appendOp(b, opChange, steps)
	}
	last, from := -1, uint32(0)
	for _, part := range m.parts {
		encoded := m.encoded[from:part.end]
		if from = part.end; part.changed <= sl.confirmed || part.ownerOnly && !sl.owned || part.removed && entering {
			continue
		}
		if last = len(b); len(encoded) > room-last {
			return b, false
		}
		b = append(b, encoded...)
	}
	if last < 0 {
		return b[:start], true
	}
	b[last] |= lastPart
	return b, true
}
