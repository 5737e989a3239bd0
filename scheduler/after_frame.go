package scheduler

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/internal/misuse"
)

// AfterFrame has fn called when the frame is over, for what a system cannot do: saving or loading the world,
// adding or switching systems, closing the scheduler. Nothing is called if the system fails.
//
// Run or RunStage calls fn just before it returns, on its own goroutine, when the world and the scheduler are idle again.
// The functions run in canonical order, also if another system has cut the frame short. An error or a panic
// in one does not stop the rest, and becomes a [*SystemError] of the system that asked.
// A frame that is run again after a rollback asks again.
func (j *Job) AfterFrame(fn func() error) {
	j.mustWork("AfterFrame")
	if fn == nil {
		panic(misuse.Mistake("system %q gives AfterFrame a nil function: pass the function to call", j.sys.Name))
	}
	j.afterFrame = append(j.afterFrame, fn)
	j.sys.stage.asked.Store(true)
}

// A request is a function that a system has given to AfterFrame.
type request struct {
	system string
	fn     func() error
}

// collectRequests takes the requests of a stage that has ended, and keeps those of the systems that have not failed.
func (s *Scheduler) collectRequests(st *stage) {
	st.asked.Store(false)
	for _, sys := range st.order {
		for _, job := range sys.jobs {
			if !sys.justFailed() {
				for _, fn := range job.afterFrame {
					s.addRequest(request{sys.Name, fn})
				}
			}
			clear(job.afterFrame)
			job.afterFrame = job.afterFrame[:0]
		}
	}
}

func (s *Scheduler) addRequest(r request) {
	if s.requests == nil {
		s.requests = s.spareRequests.Swap(nil)
	}
	if s.requests == nil {
		s.requests = new([]request)
	}
	*s.requests = append(*s.requests, r)
}

// leaveFrame is leave for Run and RunStage. It then calls what the frame's systems have asked for, and adds their errors to *result.
func (s *Scheduler) leaveFrame(result *error) {
	requests := s.requests
	if requests == nil {
		s.leave()
		return
	}
	// The scheduler is anyone's after leave, and a request may well run a frame.
	errs := slices.Clone(s.outcome.errs)
	s.requests = nil
	s.leave()
	for _, r := range *requests {
		if err := r.call(); err != nil {
			errs = append(errs, &SystemError{System: r.system, Err: err})
		}
	}
	clear(*requests)
	*requests = (*requests)[:0]
	s.spareRequests.Store(requests)
	*result = errors.Join(errs...)
}

func (r request) call() (err error) {
	contain(func() { err = r.fn() }, func(interrupted error) { err = interrupted })
	return err
}
