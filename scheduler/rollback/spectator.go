package rollback

// A spectator runs only frames that are final, so it never rolls back, and no player waits for it.
// It gets the rows of verified frames. One that is merely confirmed could still differ for the others, if they drop the host.

// A spectator is what a player knows of one.
type spectator struct {
	rows feed
	out  []byte
}

// watching is what a spectator knows of its hosts.
type watching struct {
	// host is the player that last sent a new row, and oldest is the first row that the one last heard has.
	host   int
	oldest uint64
	desync *DesyncError
	out    map[int][]byte // This has the last packet for each address.
}

func (s *Session[Input]) spectatorAt(address int) *spectator {
	if s.spectators[address] == nil {
		s.spectators[address] = new(spectator)
	}
	return s.spectators[address]
}

func (s *Session[Input]) packetForSpectator(address int) []byte {
	to, status := s.spectatorAt(address), packet{oldest: s.rows.first}
	to.out = status.appendStatus(to.out[:0], s.header(s.config.Local, address))
	// Rows are of no use to one that lacks an earlier one which is gone.
	if to.rows.acked >= s.rows.first {
		to.out, _ = to.rows.appendRun(to.out, rowTrack, &s.rows, s.verified(), true)
	}
	to.out = seal(to.out)
	return to.out
}

// receiveFromSpectator believes the latest packet to arrive. A stale one only has rows sent twice, and a spectator can start again.
func (s *Session[Input]) receiveFromSpectator(address int, in *packet) {
	if !s.spectating() {
		s.spectatorAt(address).rows.acked = in.acks[rowTrack]
	}
}

func (s *Session[Input]) packetOfSpectator(to int) []byte {
	if s.watching.out == nil {
		s.watching.out = map[int][]byte{}
	}
	var status packet
	status.acks[rowTrack] = s.rows.end
	out := seal(status.appendStatus(s.watching.out[to][:0], s.header(Spectator, to)))
	s.watching.out[to] = out
	return out
}

func (s *Session[Input]) receiveFromHost(host int, in *packet) error {
	for _, e := range in.entries {
		if e.track != rowTrack {
			return refused("it has what only players get")
		}
		if s.rows.wants(e.number) {
			if err := s.checkConfirmed(e.data); err != nil {
				return refused("frame %d: %w", e.number, err)
			}
		}
	}
	for _, e := range in.entries {
		if s.rows.wants(e.number) {
			s.rows.put(e.number, e.data)
			s.watching.host = host
		}
	}
	s.watching.oldest = in.oldest
	return nil
}

// watch is a spectator's step.
func (s *Session[Input]) watch(advance bool) (ran bool, err error) {
	if !advance {
		return false, nil
	}
	if s.confirmed == s.rows.end {
		s.stats.Stalls++
		return false, nil
	}
	confirmed := s.rows.at(s.confirmed)
	row, there := cutChecksum(confirmed)
	here, err := s.runWithEffects(row)
	if err != nil {
		return false, err
	}
	s.confirmed, s.checksum = s.frames, here
	s.recorder.add(confirmed)
	s.rows.forget(s.confirmed)
	if here != there {
		s.watching.desync = &DesyncError{Player: s.watching.host, Frames: s.frames, Here: here, There: there}
	}
	return true, nil
}
