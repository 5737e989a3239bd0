package rollback

// A peer whose ticks come sooner or faster than another's would do all the rolling back, and then stall in bursts.
// So it skips single ticks. Each packet shows how far its receiver leads its sender, with the latency added,
// and carries the same figure for the other direction. Half their difference is the true lead.

const (
	// leadSmoothing is about how many packets the estimate of a lead is an average of.
	leadSmoothing = 16
	// toleratedLead is in frames. The order of two peers' calls within a tick alone makes half a frame.
	toleratedLead = 1.25
	// skipSpacing is the number of frames between two skips at a lead of one. A greater lead shortens it in proportion.
	skipSpacing = 12
	// maxLead bounds what a packet may claim.
	maxLead = trackLength
)

// A clock compares this player's frame with another's. Nothing that peers share depends on it.
type clock struct {
	// seen is the lead that the peer's latest packet showed, if there has been one.
	seen    int64
	hasSeen bool
	lead    float64
}

// note takes the peer's latest packet, which arrives when this player has run so many frames.
func (c *clock) note(frames uint64, p *packet) {
	c.seen, c.hasSeen = min(max(int64(frames)-int64(p.frames), -maxLead), maxLead), true
	if p.hasSeen {
		c.lead += (float64(c.seen-p.seen)/2 - c.lead) / leadSmoothing
	}
}

// A pace spreads a player's skips out.
type pace struct{ sinceSkip int }

// skips decides whether to let a tick pass on which a frame could run.
func (p *pace) skips(others []*peer) bool {
	var greatest, total float64
	for _, other := range others {
		greatest, total = max(greatest, other.clock.lead), total+other.clock.lead
	}
	// Routes that are slower one way can make each player seem ahead of the next. Not all can be ahead in total.
	if greatest <= toleratedLead || total <= 0 || float64(p.sinceSkip)*greatest < skipSpacing {
		p.sinceSkip = min(p.sinceSkip+1, skipSpacing)
		return false
	}
	p.sinceSkip = 0
	for _, other := range others {
		other.clock.lead--
	}
	return true
}
