package scheduler_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// asking returns a system that asks for each of the functions.
func asking(name string, stage scheduler.Stage, fns ...func() error) system {
	return system{Name: name, Stage: stage, Run: do(func(j *job) {
		for _, fn := range fns {
			j.AfterFrame(fn)
		}
	})}
}

func (log *journal) note(text string) func() error {
	return func() error {
		*log = append(*log, text)
		return nil
	}
}

func TestRequestsRunInCanonicalOrder(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		var log journal
		w := ecs.NewWorld()
		populate(w, 3)
		s := open(t, w, scheduler.Workers(workers), scheduler.Checked(), scheduler.FixedStep(frame.Delta/2))
		must(t, s.Add(
			log.system("last", scheduler.PostUpdate),
			with(asking("two", "", log.note("a"), log.note("b")), func(sys *system) { sys.After = names("split") }),
			system{Name: "split", Split: ecs.NewQuery0(w, ecs.With[A]()), Grain: 1, Run: do(func(j *job) { j.AfterFrame(log.note(fmt.Sprint(j.Index()))) })},
			asking("step", scheduler.Fixed, log.note("step"))))
		for range 3 {
			run(t, s, 1)
			equal(t, "the order", log.take(), "last step step 0 1 2 a b")
		}
	})
}

func TestARequestFindsTheWorldAndTheSchedulerIdle(t *testing.T) {
	var log journal
	w := ecs.NewWorld()
	s := open(t, w, scheduler.Workers(2))
	must(t, s.Add(asking("nested", scheduler.PostUpdate, log.note("nested")), asking("ask", "",
		func() error { return w.Save(io.Discard) },
		func() error { return s.SetEnabled("ask", false) },
		func() error { return s.Run(frame) },
		func() error { s.Close(); return nil },
		log.note("closed"))))
	run(t, s, 1)
	equal(t, "the requests", log.take(), "nested closed nested")
	wantError(t, s.Run(frame), scheduler.ErrClosed)

	must(t, scheduler.RunOnce(w, asking("once", "", log.note("once")), frame))
	equal(t, "the request of RunOnce", log.take(), "once")
}

func TestFailuresAndRequests(t *testing.T) {
	var log journal
	s := open(t, ecs.NewWorld(), scheduler.Workers(1))
	must(t, s.Add(
		asking("errs", scheduler.PreUpdate, func() error { return io.EOF }),
		asking("panics", scheduler.PreUpdate, func() error { panic("bang") }, log.note("kept")),
		system{Name: "fails", Run: func(j *job) error {
			j.AfterFrame(log.note(fmt.Sprint("of frame ", j.FrameNumber())))
			return map[uint64]error{0: errBoom}[j.FrameNumber()]
		}}))
	err := s.Run(frame)
	equalSlices(t, "the failures", failedSystems(err), "fails", "errs", "panics")
	wantError(t, err, io.EOF, "bang")
	if _, ok := errors.AsType[*scheduler.PanicError](err); !ok {
		t.Errorf("%v holds no PanicError", err)
	}
	equal(t, "the requests", log.take(), "kept")
	equalSlices(t, "the next frame's failures", failedSystems(s.Run(frame)), "errs", "panics")
	equal(t, "the next frame's requests", log.take(), "kept of frame 1")
}

func TestWrongRequestsAreRefused(t *testing.T) {
	done := func() error { return nil }
	for words, sys := range map[string]system{
		"nil function":                  asking("", "", nil),
		"AfterFrame in the condition":   {If: scheduler.Condition{Test: func(j *job) bool { j.AfterFrame(done); return true }}, Run: nothing},
		"AfterFrame in a parallel loop": {Run: do(func(j *job) { j.Parallel(1, 1, func(piece *job, _, _ int) { piece.AfterFrame(done) }) })},
	} {
		sys.Name = "wrong"
		wantError(t, scheduler.RunOnce(ecs.NewWorld(), sys, frame), nil, `"wrong"`, words)
	}
}
