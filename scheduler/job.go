package scheduler

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mail"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

type handle = core.Handle

// A Job is one call of a system's function. It is the [ecs.Scope] through which the
// system reaches what it has declared. It belongs to the goroutine that it was given
// to, and only until that call returns.
type Job struct {
	handle
	// Frame is the frame that is being run.
	Frame Frame

	// What every call touches comes first, to share a cache line.
	scope     *core.Scope
	run       func(*Job) error
	space     *workspace // space is nil between calls.
	disabled  bool       // disabled says that its system is plain and disabled.
	role      role
	recording bool // recording says that list belongs to this run.
	passed    bool // passed is the condition's answer.
	sys       *system
	index     int
	count     int // count is the number of pieces.
	err       error
	list      *commands.List
	loop      *loop // loop serves a working job's parallel loops, or is the one that a piece is part of.
	outboxes  []mail.AnyOutbox
	views     []mail.AnyView
	times     jobTimes

	afterFrame []func() error
}

// A role says what kind of function a job was made for.
type role uint8

const (
	working  role = iota // System.Run
	deciding             // Condition.Test
	looping              // The job is a piece of Job.Parallel.
)

// A workspace is a worker's memory, which the jobs that it runs use in turn.
type workspace struct {
	core   core.Scratch
	worker int
	calls  uint64 // calls numbers the job that is using it.
	arenas []any  // There is an *arena[T] for each type that Scratch has been asked for.
	random *generator

	// A piece of a parallel loop may run in the middle of a job, so it has its own.
	piece      *Job
	pieceSpace *workspace
}

func newJob(sys *system, scope *core.Scope, index int) *Job {
	return &Job{handle: core.NewHandle(scope), scope: scope, run: sys.System.Run, sys: sys, index: index}
}

func (s *Scheduler) workspace(worker int) *workspace {
	if s.spaces[worker] == nil {
		s.spaces[worker] = &workspace{worker: worker}
	}
	return s.spaces[worker]
}

// call runs the job's function, and notes how it failed, if it does.
func (j *Job) call(worker int) {
	returned := false
	defer func() {
		if !returned {
			j.fail(interruption(recover()))
		}
		j.close()
	}()
	s := j.sys.sched
	j.open(s.now.Frame, s.workspace(worker))
	if err := j.run(j); err != nil {
		j.fail(err)
	}
	returned = true
}

// callJobs is call for the jobs from *next on, under one deferred call, and advances *next before each. It stops before one
// that is disabled, and after one that panics or calls runtime.Goexit.
func (s *Scheduler) callJobs(worker int, jobs []*Job, next *int) {
	returned := false
	defer func() {
		if !returned {
			job := jobs[*next-1]
			job.fail(interruption(recover()))
			job.close()
		}
	}()
	frame, space := s.now.Frame, s.workspace(worker)
	for _, job := range jobs[*next:] {
		if job.disabled {
			break
		}
		*next++
		job.open(frame, space)
		if err := job.run(job); err != nil {
			job.fail(err)
		}
		job.close()
	}
	returned = true
}

func (j *Job) open(frame Frame, space *workspace) {
	j.Frame, j.space = frame, space
	space.calls++
	j.scope.Open(&space.core)
}

func (j *Job) close() {
	j.scope.Close()
	j.space = nil
}

func (j *Job) fail(err error) {
	j.err = err
	j.sys.raise(&j.sys.failed)
}

// mustRun panics unless the job's function is running.
func (j *Job) mustRun(what string) {
	if j == nil || j.space == nil {
		panic(j.mistake(what))
	}
}

// mustWork panics unless the job's function is running and is the system's own.
func (j *Job) mustWork(what string) {
	if j == nil || j.space == nil || j.role != working {
		panic(j.mistake(what))
	}
}

func (j *Job) mistake(what string) error {
	switch {
	case j == nil || j.sys == nil:
		return misuse.Mistake("%s needs a job: pass the one that the system's Run was given", what)
	case j.space == nil:
		return misuse.Mistake("%s on a job of system %q that is not running: use only the job that the function in hand was given, and do not keep it", what, j.sys.Name)
	case j.role == deciding:
		return misuse.Mistake("%s in the condition of system %q, which may only read: do that in Run", what, j.sys.Name)
	}
	return misuse.Mistake("%s in a parallel loop of system %q, which may only read: collect results in a slice and do that after the loop", what, j.sys.Name)
}

// Commands returns the job's command list. The scheduler applies it when the stage has
// ended, in canonical order, unless the system fails.
func (j *Job) Commands() *commands.List {
	if !j.recording || j.space == nil {
		j.startRecording()
	}
	return j.list
}

func (j *Job) startRecording() {
	j.mustWork("Commands")
	if j.list == nil {
		j.list = new(commands.List)
	}
	if j.sys.plain {
		j.sys.prepare() // This gives the run placeholders of its own.
	}
	structure.BufferOf(j.list).Own(j.sys.grant.RunTag(), j.index)
	j.recording = true
	j.sys.raise(&j.sys.recording)
}

// Index returns the job's number in its system's run, from 0 to Count()-1.
// In a parallel loop it is the number of the piece.
func (j *Job) Index() int { return j.index }

// Count returns the number of jobs in the system's run: 1 unless it is split.
// In a parallel loop it is the number of pieces.
func (j *Job) Count() int {
	if j.role == working {
		return j.sys.count
	}
	return max(j.count, 1)
}

// FrameNumber returns the number of the frame, from 0. Under RunStage it is that of the next.
func (j *Job) FrameNumber() uint64 { return j.sys.sched.now.frame }

// StepNumber returns the number of the fixed step, from 0. Outside a step it is that of the next.
func (j *Job) StepNumber() uint64 { return j.sys.sched.now.step }

// Alpha returns how far time has run past the last fixed step, as a fraction of a step,
// from 0 up to 1. After the fixed steps, draw at previous + Alpha*(current-previous).
func (j *Job) Alpha() float64 { return j.sys.sched.Alpha() }
