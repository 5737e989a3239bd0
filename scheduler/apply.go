package scheduler

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/replay"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// An outcome is what has gone wrong in a frame.
type outcome struct {
	errs    []error
	skipped []commands.Skip
	halted  bool // halted says that the remaining stages do not run.
	exiting bool // exiting says that a system has called runtime.Goexit.
}

func (o *outcome) reset() {
	o.errs, o.skipped, o.halted, o.exiting = nil, o.skipped[:0], false, false
}

func (o *outcome) err() error {
	if o.errs == nil {
		return nil
	}
	return errors.Join(o.errs...)
}

func (o *outcome) report(sys *system, err error) {
	o.errs = append(o.errs, &SystemError{System: sys.Name, Err: err})
}

// fail reports the first of a system's errors, and halts the frame.
func (o *outcome) fail(sys *system, errs ...error) {
	o.report(sys, errs[0])
	sys.failedIn = sys.sched.now.serial
	o.halted, o.exiting = true, o.exiting || slices.Contains(errs, errGoexit)
}

// applyCommands takes a stage's systems in canonical order, and reports the failure or applies
// the commands of each. If a hook calls runtime.Goexit, the next call does the rest.
func (s *Scheduler) applyCommands(st *stage) {
	if len(s.spaces) > 1 {
		s.world.Store.Parallel = &s.applier
		defer func() { s.world.Store.Parallel = nil }()
	}
	if s.checked {
		st.judgeSuspicions()
	}
	queue := s.queueCommands(st)
	if count := queue.Commands(); count >= structure.MinReplay {
		inOrder, timed := st.choice.Next()
		queue.InOrder = inOrder
		if timed {
			start := executor.Now()
			defer func() { st.choice.Record(inOrder, executor.Now()-start, count, len(s.spaces)) }()
		}
	}
	for _, sys := range s.applier.systems {
		failed := sys.failed.Load()
		if failed {
			s.outcome.fail(sys, sys.takeErrors()...)
			sys.failed.Store(false)
		}
		if !sys.recording.Load() {
			continue
		}
		for _, job := range sys.jobs[:sys.count] {
			if !job.recording {
				continue
			}
			job.recording = false
			if failed && !sys.grant.KeepsCommands() {
				structure.BufferOf(job.list).Discard()
			} else {
				s.apply(sys, job.list, queue)
			}
		}
		sys.recording.Store(false)
	}
	st.needsApply.Store(false)
}

// queueCommands finds the systems that have failed or recorded, and queues the lists that are to be applied.
func (s *Scheduler) queueCommands(st *stage) *structure.Queue {
	a, queue := &s.applier, &st.queue
	queue.Reset()
	queue.Runner, a.systems = a, a.systems[:0]
	for _, sys := range st.order {
		failed, recording := sys.failed.Load(), sys.recording.Load()
		if failed || recording {
			a.systems = append(a.systems, sys)
		}
		if !recording || failed && !sys.grant.KeepsCommands() {
			continue
		}
		for _, job := range sys.jobs[:sys.count] {
			if job.recording {
				queue.Add(structure.BufferOf(job.list))
			}
		}
	}
	return queue
}

// An applier lends the workers to the loops that applying commands has.
type applier struct {
	sched   *Scheduler
	systems []*system // These systems of the stage have failed or recorded.
	copying executor.Cost
	loops   [replay.Loops]executor.Cost
}

// RunParallel runs a large copy, for the store.
func (a *applier) RunParallel(pieces int, body storage.Body) {
	a.sched.runOwnLoop(nil, 0, pieces, body, &a.copying)
}

// RunLoop runs a loop of a replay.
func (a *applier) RunLoop(loop replay.Loop, pieces int, body storage.Body) {
	a.sched.runOwnLoop(nil, 0, pieces, body, &a.loops[loop])
}

// takeErrors returns the errors of the system's run, in job order, and forgets them.
func (sys *system) takeErrors() (errs []error) {
	take := func(err *error) {
		if *err != nil {
			errs, *err = append(errs, *err), nil
		}
	}
	if sys.ifJob != nil {
		take(&sys.ifJob.err)
	}
	for _, job := range sys.jobs[:sys.count] {
		take(&job.err)
	}
	take(&sys.err)
	return errs
}

func (s *Scheduler) apply(sys *system, list *commands.List, queue *structure.Queue) {
	buffer := structure.BufferOf(list)
	contain(func() {
		if err := queue.ApplyNext(&s.world.World); err != nil {
			s.outcome.report(sys, err)
		}
		for _, skip := range list.Skipped() {
			skip.System = sys.Name
			s.outcome.skipped = append(s.outcome.skipped, skip)
		}
	}, func(inHook error) {
		s.world.Recover()
		buffer.Discard()
		s.outcome.fail(sys, inHook)
	})
}

// Skipped returns the commands that the last Run or RunStage skipped, in canonical order.
// The slice is valid until the next.
func (s *Scheduler) Skipped() []commands.Skip { return s.outcome.skipped }
