package rollback

// A peer is what a player knows of another.
type peer struct {
	player int

	// feeds are by track. Their acknowledgements of inputs also say how many of each player's the peer has.
	feeds [checksumTrack + 1]feed
	// turn is the track that goes first in the next packet.
	turn int
	out  []byte
	// sent and heard are the serial numbers of the latest packets.
	sent, heard uint64
	clock       clock

	// checksums are the peer's own. Those before matched are the same here, and desync is set if the next is not.
	checksums track
	matched   uint64
	desync    *DesyncError

	// dropped are those whom the peer is known to have dropped.
	dropped         playerSet
	hasDroppedLocal bool
	// leftAt is the first frame without the player, once all the others agree on it.
	leftAt uint64
}

func (s *Session[Input]) packetForPlayer(p *peer) []byte {
	p.sent++
	status := packet{serial: p.sent, frames: s.frames, seen: p.clock.seen, hasSeen: p.clock.hasSeen, dropped: s.dropped}
	for player := range s.inputs {
		status.acks[player] = s.inputs[player].end
	}
	status.acks[checksumTrack] = p.checksums.end
	p.out = status.appendStatus(p.out[:0], s.header(s.config.Local, p.player))
	if !s.dropped.has(p.player) {
		s.appendRuns(p)
	}
	p.out = seal(p.out)
	return p.out
}

// appendRuns fills a packet. If a track does not fit, the others go first in the next, so that none starves.
func (s *Session[Input]) appendRuns(p *peer) {
	empty := len(p.out)
	for i := range p.feeds {
		id := (p.turn + i) % len(p.feeds)
		var t *track
		switch {
		case id == checksumTrack:
			t = &s.checksums
		case id == s.config.Local || s.dropped.has(id):
			t = &s.inputs[id]
		default:
			continue
		}
		before := len(p.out)
		out, whole := p.feeds[id].appendRun(p.out, id, t, t.end, before == empty)
		p.out = out
		if whole {
			continue
		}
		p.turn = id
		if len(out) > before {
			p.turn++
		}
		return
	}
}

func (s *Session[Input]) receiveFromPlayer(p *peer, in *packet) error {
	if s.dropped.has(p.player) {
		return nil
	}
	if err := s.checkFromPlayer(p, in); err != nil {
		return err
	}
	if in.dropped.has(s.config.Local) {
		p.hasDroppedLocal = true
		return nil
	}

	for _, e := range in.entries {
		if t := s.trackFor(p, e.track); t != nil {
			t.put(e.number, e.data)
		}
	}
	for id := range p.feeds {
		p.feeds[id].acked = max(p.feeds[id].acked, in.acks[id])
	}
	if in.serial > p.heard {
		p.heard = in.serial
		p.clock.note(s.frames, in)
	}
	p.dropped |= in.dropped
	s.drop(in.dropped)
	s.compareChecksums(p)
	return nil
}

// trackFor returns the track that takes a peer's entries, or nil if that is closed.
func (s *Session[Input]) trackFor(p *peer, id int) *track {
	switch {
	case id == checksumTrack:
		return &p.checksums
	case id == s.config.Local || s.peers[id].leftAt != never:
		return nil
	}
	return &s.inputs[id]
}

// checkFromPlayer refuses what no player of this match would send.
func (s *Session[Input]) checkFromPlayer(p *peer, in *packet) error {
	if in.acks[s.config.Local] > s.inputs[s.config.Local].end || in.acks[checksumTrack] > s.checksums.end {
		return refused("it acknowledges frames that were never sent, and so belongs to another match")
	}
	if in.dropped.has(p.player) {
		return refused("its sender has dropped itself")
	}
	for _, e := range in.entries {
		switch {
		case e.track == checksumTrack:
			if len(e.data) != checksumSize {
				return refused("it has a checksum of %d bytes", len(e.data))
			}
		case e.track != p.player && !in.dropped.has(e.track):
			return refused("it has inputs that are not its sender's to give")
		case len(e.data) > maxInput:
			return refused("it has an input of %d bytes", len(e.data))
		case s.inputs[e.track].wants(e.number):
			if _, err := s.decode(e.data); err != nil {
				return refused("player %d's input for frame %d: %w", e.track, e.number, err)
			}
		}
	}
	return nil
}
