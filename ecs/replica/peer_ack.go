package replica

import "slices"

const (
	// patience is the number of rounds without news from the client after which packets count as lost.
	patience = 16
	// A flight is remembered for keptRounds, so that a late acknowledgement counts. It stays for longer while
	// nothing after it has arrived, and the flights and their records are fewer than keptEntries plus keptPerSlot for each slot.
	keptRounds  = 32
	keptEntries = 4096
	keptPerSlot = 8
)

// A session is one unbroken run of packets, from one peer to one client that began with nothing.
type session struct {
	id uint32
	// client is the token of the client that follows the session, or zero until it has answered.
	client uint32
	// invited is the token of a client that follows no session or another one. If greet is set, a hello is due.
	invited      uint32
	greet        bool
	manifestSent int

	// flights are in the order of sending. The first judged of them have been confirmed or taken for lost.
	flights []flight
	judged  int
	// carried has the slots of all flights' records, one flight after the other.
	carried []uint32
	// newest is the latest packet known to have arrived, and heard the round in which that was learned.
	newest, heard uint64
}

// A flight is a packet with records that has been sent.
type flight struct {
	number, version, round uint64
	// transfer is the id of the one of which it carries a piece, or zero.
	transfer  uint64
	piece     span
	slot      uint32
	records   int
	confirmed bool
}

// Receive takes what [Client.Ack] has returned. One that is stale or repeated is no error.
// The errors are [ErrCorrupt], and [ErrSchema] once the client has found the difference.
//
// A client that lies can spoil only its own world, and can make the peer send no more than the whole view in each round.
func (p *Peer) Receive(ack []byte) error {
	s := p.server
	if s == nil {
		return nil
	}
	k, id, in := unseal(ack)
	schema, token, difference := in.Word(), in.Word(), in.sized(varying)
	s.ranges = in.ranges(s.ranges[:0])
	if k != kindAck || token == 0 || len(difference) > maxDifference {
		in.Fail("it is no acknowledgement")
	}
	switch {
	case in.Err != nil:
		return in.Err
	case schema != s.manifest.hash && len(difference) > 0:
		return schemaError(string(difference))
	case schema != s.manifest.hash:
		if p.greet = true; p.manifestSent == len(s.manifest.data) {
			p.manifestSent = 0
		}
	case id != p.id:
		p.invite(token, id != 0)
	case len(s.ranges) > 0 && s.ranges[len(s.ranges)-1].end > p.next:
		return corrupt("it confirms a packet that was never sent")
	case p.client != 0 && p.client != token:
		p.restart(token)
	default:
		p.client = token
		p.confirm(s.ranges)
	}
	return nil
}

// ranges appends the rest of an acknowledgement to an empty set.
func (in *reader) ranges(all spans) spans {
	for end := uint64(0); in.More(); {
		start := end + 1 + in.Number(maxCount)
		if end = start + 1 + in.Number(maxCount); end > maxCount || len(all) == maxRanges {
			in.Fail("its ranges are too many or too high")
		}
		all = append(all, span{start, end})
	}
	return all
}

// invite has the next hello name a client, which is how that knows a live session from a late packet of a dead one.
// A client that is taken with another session has ignored all packets so far.
func (p *Peer) invite(token uint32, taken bool) {
	if taken && p.client == 0 && token != p.invited {
		p.judge(p.next, p.round)
	}
	p.invited, p.greet = token, true
}

// restart begins a new session, for a client that lacks what its predecessor has confirmed.
func (p *Peer) restart(token uint32) {
	p.session = session{id: nonce(), invited: token, greet: true, manifestSent: p.manifestSent, heard: p.round}
	for n := range p.slots {
		p.renew(uint32(n))
	}
}

// confirm notes that some packets have arrived, and takes the others before them for lost.
func (p *Peer) confirm(arrived spans) {
	if len(arrived) == 0 {
		return
	}
	newest, carried := arrived[len(arrived)-1].end-1, p.carried
	for i := 0; i < len(p.flights) && p.flights[i].number <= newest; i++ {
		f := &p.flights[i]
		for arrived[0].end <= f.number {
			arrived = arrived[1:]
		}
		if !f.confirmed && arrived[0].start <= f.number {
			f.confirmed = true
			p.noteArrived(f, carried[:f.records])
		}
		carried = carried[f.records:]
	}
	if newest > p.newest {
		p.newest, p.heard = newest, p.round
		p.judge(newest, p.round)
	}
}

func (p *Peer) noteArrived(f *flight, slots []uint32) {
	for _, n := range slots {
		if sl := &p.slots[n]; sl.since <= f.number {
			sl.confirmed = max(sl.confirmed, f.version)
		}
	}
	if t := p.transferOf(f); t != nil {
		if t.confirmed = t.confirmed.with(f.piece); t.confirmed.covers(span{0, uint64(len(t.record))}) {
			sl := &p.slots[f.slot]
			sl.confirmed = max(sl.confirmed, t.version)
			p.endTransfer(f.slot)
			p.due.Add(f.slot) // It may have changed meanwhile.
		}
	}
}

// transferOf returns the transfer of which a flight carries a piece, or nil if there is none or that has ended.
func (p *Peer) transferOf(f *flight) *transfer {
	if f.transfer != 0 {
		if t := p.transfers[f.slot]; t != nil && t.id == f.transfer {
			return t
		}
	}
	return nil
}

// judge takes for lost the flights up to a number and a round that are not confirmed.
func (p *Peer) judge(number, round uint64) {
	carried := p.carried
	for i := 0; i < len(p.flights) && p.flights[i].number <= number && p.flights[i].round <= round; i++ {
		f := &p.flights[i]
		if i == p.judged {
			if p.judged++; !f.confirmed {
				p.noteLost(f, carried[:f.records])
			}
		}
		carried = carried[f.records:]
	}
}

func (p *Peer) noteLost(f *flight, slots []uint32) {
	for _, n := range slots {
		p.due.Add(n)
	}
	if t := p.transferOf(f); t != nil {
		t.waiting = append(t.waiting, f.piece)
		p.due.Add(f.slot)
	}
}

// age gives up on the flights of a silent client, and forgets those that no longer matter.
func (p *Peer) age() {
	if p.round-p.heard > patience {
		p.judge(p.next, p.round-patience)
	}
	excess := len(p.flights) + len(p.carried) - keptEntries - keptPerSlot*len(p.slots)
	flights, records := 0, 0
	for ; flights < len(p.flights); flights++ {
		f := &p.flights[flights]
		if !f.confirmed && (p.round-f.round <= keptRounds || f.number > p.newest && excess <= flights+records) {
			break
		}
		if !f.confirmed && flights >= p.judged {
			p.noteLost(f, p.carried[records:][:f.records])
		}
		records += f.records
	}
	p.flights, p.carried = slices.Delete(p.flights, 0, flights), slices.Delete(p.carried, 0, records)
	p.judged = max(p.judged-flights, 0)
}
