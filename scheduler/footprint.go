package scheduler

import "github.com/weft-ecs/weft/internal/mem"

// cover adds what each frame uses of the scheduler and its systems, for a host of so many worlds that each leaves the cache between its frames.
func (s *Scheduler) cover(f *mem.Footprint) {
	if s.enter("Run") != nil {
		return
	}
	defer s.leave()
	mem.Cover(f, s)
	mem.Cover(f, s.frames)
	mem.Cover(f, s.steps)
	mem.Cover(f, s.remainder)
	s.exec.Cover(f)
	mem.CoverSlice(f, s.spaces)
	if space := s.spaces[0]; space != nil {
		mem.Cover(f, &space.calls)
		space.core.Cover(f)
	}
	mem.CoverSlice(f, s.stages)
	for _, st := range s.stages {
		mem.Cover(f, &st.cadence)
		mem.Cover(f, &st.order)
		switch st.cadence {
		case EachFrame, EachStep:
			st.cover(f)
		case AtStartup:
			st.coverPending(f)
		}
	}
}

// coverPending adds what [stage.pending] reads.
func (st *stage) coverPending(f *mem.Footprint) {
	mem.CoverSlice(f, st.added)
	for _, sys := range st.added {
		mem.Cover(f, &sys.disabled)
		mem.Cover(f, &sys.started)
		mem.Cover(f, sys.started)
	}
}

func (st *stage) cover(f *mem.Footprint) {
	if len(st.order) == 0 {
		return
	}
	mem.Cover(f, &st.gates)
	mem.Cover(f, &st.asked)
	mem.CoverSlice(f, st.plans)
	for _, plan := range st.plans {
		plan.Cover(f)
	}
	for _, sys := range st.order {
		mem.Cover(f, sys)
		mem.Cover(f, sys.mail)
		mem.CoverSlice(f, sys.jobs)
		for _, job := range sys.jobs {
			mem.Cover(f, job)
		}
		sys.grant.Cover(f)
	}
}
