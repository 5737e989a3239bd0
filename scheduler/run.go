package scheduler

import (
	"fmt"
	"runtime"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/executor"
)

// A Frame is the input of one [Scheduler.Run].
type Frame struct {
	// Delta is the time to simulate. Inside the fixed step, a job's is the [FixedStep].
	Delta time.Duration
}

// A moment is what the running stage's jobs know of time.
type moment struct {
	Frame
	frame, step uint64
	inStep      bool
	serial      uint64 // serial counts the runs of stages.
}

// tick returns the number of the step inside the fixed step, and of the frame elsewhere.
func (m *moment) tick() uint64 {
	if m.inStep {
		return m.step
	}
	return m.frame
}

// Run runs one frame: each stage in turn, followed by its systems' commands.
//
// If the schedule has an unknown name or an impossible order, Run says so and runs nothing.
// If a system returns an error or panics, its stage still runs to its end, and the later
// ones are skipped. The result joins a [*SystemError] for each system that failed or had
// a command refused, in canonical order. The scheduler stays usable either way.
// If a system calls runtime.Goexit, as t.Fatal does, so does Run, once the stage has ended.
func (s *Scheduler) Run(frame Frame) (err error) {
	if err := s.enter("Run"); err != nil {
		return err
	}
	defer s.leaveFrame(&err)
	if err := s.beginFrame(frame); err != nil {
		return err
	}
	defer s.endFrame()
	*s.frames++
	for i := 0; i < len(s.stages) && !s.outcome.halted; i++ {
		switch st := s.stages[i]; st.cadence {
		case EachFrame:
			s.runStage(st)
		case AtStartup:
			s.runStage(st)
			if s.stages[i+1].cadence != AtStartup {
				s.changeStates()
			}
		case EachStep:
			s.changeStates()
			first := i
			for s.stages[i+1].cadence == EachStep {
				i++
			}
			s.runSteps(s.stages[first : i+1])
		}
	}
	return s.outcome.err()
}

// RunStage runs one stage alone, once, and applies its commands. It counts no frame and no
// fixed step, so a stage that only reads, and sends no events, leaves the world's checksum as it was.
// Each call draws the random numbers of the next frame, unless the scheduler has [DistinctRand].
// Failures are as for [Scheduler.Run].
func (s *Scheduler) RunStage(name Stage, frame Frame) (err error) {
	if err := s.enter("RunStage"); err != nil {
		return err
	}
	defer s.leaveFrame(&err)
	st, err := s.stage(name)
	if err != nil {
		return err
	}
	if st.cadence == OnTransition {
		return fmt.Errorf("%w stage: %q runs only in a transition; call SetState and Run", ErrInvalid, name)
	}
	if err := s.beginFrame(frame); err != nil {
		return err
	}
	defer s.endFrame()
	if d := s.distinction; d != nil {
		d.beginStageRun()
		defer d.endStageRun()
	}
	s.runStage(st)
	return s.outcome.err()
}

// RunOnce runs one system on w, in [Checked] mode, and applies its commands. It is for
// unit tests: it ignores the system's stage and ordering, and runs it as in frame 0.
// A further call with the same system sees the changes and events since this one.
func RunOnce(w *ecs.World, system System, frame Frame) error {
	s := New(w, Checked())
	defer s.Close()
	s.once = true
	s.frames, s.steps, s.remainder = new(uint64), new(uint64), new(uint64)
	system.Stage, system.After, system.Before = Update, nil, nil
	if err := s.Add(system); err != nil {
		return err
	}
	return s.RunStage(Update, frame)
}

func (s *Scheduler) beginFrame(frame Frame) error {
	if frame.Delta < 0 {
		return fmt.Errorf("%w frame: Delta is %v, and time cannot run backwards; use World.Restore for that", ErrInvalid, frame.Delta)
	}
	if err := s.build(); err != nil {
		return err
	}
	s.profiler.startFrame()
	if err := s.schedule.BeginFrame(s.checked); err != nil {
		return classified{ErrBusy, err}
	}
	s.now.Frame, s.now.frame, s.now.step = frame, *s.frames, *s.steps
	s.outcome.reset()
	return nil
}

func (s *Scheduler) endFrame() {
	s.now.inStep = false
	s.dropMail(EachFrame)
	s.schedule.EndFrame()
	if s.profiler != nil {
		s.profiler.endFrame()
	}
}

// runSteps runs the stages once for each fixed step that is due.
func (s *Scheduler) runSteps(stages []*stage) {
	frame, step := s.now.Frame, uint64(s.step)
	*s.remainder += uint64(frame.Delta)
	s.now.Delta, s.now.inStep = s.step, true
	for n := 0; *s.remainder >= step; n++ {
		if n == s.maxSteps || s.outcome.halted {
			*s.remainder %= step
			break
		}
		*s.remainder -= step
		*s.steps++
		for _, st := range stages {
			if !s.outcome.halted {
				s.runStage(st)
			}
		}
		s.dropMail(EachStep)
		s.changeStates()
		s.now.step = *s.steps
	}
	s.now.Frame, s.now.inStep = frame, false
}

func (s *Scheduler) runStage(st *stage) {
	if len(st.order) == 0 || st.cadence == AtStartup && !st.pending() {
		return
	}
	s.now.serial++
	watch := s.profiler.startStage(st)
	plans := st.plans
	executor.SurviveGoexit(func() {
		for len(plans) > 0 {
			next := plans[0]
			plans = plans[1:]
			s.runPlan(next)
		}
		if st.needsApply.Load() {
			watch.startApply()
			s.applyCommands(st)
		}
		for _, g := range st.gates {
			g.finish()
		}
		if st.asked.Load() {
			s.collectRequests(st)
		}
	})
	watch.stop()
	if s.outcome.exiting {
		runtime.Goexit()
	}
}

// runPlan runs systems on the frozen world. An exclusive one thaws it early.
func (s *Scheduler) runPlan(plan *executor.Plan) {
	s.schedule.BeginStage()
	defer s.schedule.EndStage()
	start := s.profiler.now()
	s.exec.Run(plan)
	s.profiler.endPlan(start)
}

func (st *stage) pending() bool {
	for _, sys := range st.added {
		if sys.pending() {
			return true
		}
	}
	return false
}
