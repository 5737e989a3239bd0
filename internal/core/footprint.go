package core

import "github.com/weft-ecs/weft/internal/mem"

// Cover adds what each frame uses of the schedule and its world, and then has the scheduler add its own.
func (s *Schedule) Cover(f *mem.Footprint) {
	w := s.world
	mem.Cover(f, s)
	mem.Cover(f, w)
	mem.CoverSlice(f, w.Channels())
	mem.CoverSlice(f, w.outlets)
	for _, o := range w.outlets {
		mem.Cover(f, o)
		mem.Cover(f, o.Channel)
		mem.CoverSlice(f, o.senders[:cap(o.senders)])
	}
	s.CoverScheduler(f)
}

// Cover adds what each run uses of the grant.
func (g *Grant) Cover(f *mem.Footprint) {
	mem.Cover(f, g)
	mem.Cover(f, g.runs)
	mem.CoverSlice(f, g.sends)
	mem.CoverSlice(f, g.cursors)
	for _, c := range g.cursors {
		mem.Cover(f, c.at)
		if r := c.reader; r != nil {
			mem.Cover(f, &r.channel)
		}
	}
	mem.CoverSlice(f, g.queries)
	for _, use := range g.queries {
		mem.Cover(f, &use.query.selector)
		use.query.selector.Cover(f)
	}
	mem.CoverSlice(f, g.scopes)
	for _, s := range g.scopes {
		mem.Cover(f, s)
		mem.CoverSlice(f, s.moves)
		mem.CoverSlice(f, s.outboxes)
	}
}

// Cover adds what a reading on the world uses of the reader.
func (r *Reader) Cover(f *mem.Footprint) {
	mem.Cover(f, r)
	mem.Cover(f, r.cursor)
}

// Cover adds what a job uses of the scratch.
func (s *Scratch) Cover(f *mem.Footprint) { s.walks.Cover(f) }
