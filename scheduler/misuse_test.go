package scheduler_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestAddRefusesABadSystemAndAddsNone(t *testing.T) {
	w := ecs.NewWorld()
	writeA := ecs.NewQuery1(w, ecs.Write[A]())
	owned, free := scheduler.NewInbox[int](1), scheduler.NewInbox[int](1)
	always := func(*job) bool { return true }
	var log journal
	s := parallel(t, w, 1, system{Name: "old", Groups: names("group"), Uses: uses(owned, owned), Run: nothing})
	for _, c := range []struct {
		change func(*system)
		want   error
		word   string
	}{
		{func(s *system) { s.Name = "" }, scheduler.ErrInvalid, "Name"},
		{func(s *system) { s.Run = nil }, scheduler.ErrInvalid, "set Run"},
		{func(s *system) { s.Grain = -1 }, scheduler.ErrInvalid, "Grain"},
		{func(s *system) { s.Every = -1 }, scheduler.ErrInvalid, "Every"},
		{func(s *system) { s.Groups = names("") }, scheduler.ErrInvalid, "Groups"},
		{func(s *system) { s.Exclusive, s.Split = true, writeA }, scheduler.ErrInvalid, "exclusive"},
		{func(s *system) { s.If.Uses = uses(ecs.Read[A]()) }, scheduler.ErrInvalid, "If.Test"},
		{func(s *system) { s.If = scheduler.Condition{Uses: uses(writeA), Test: always} }, scheduler.ErrInvalid, "If.Uses"},
		{func(s *system) { s.If = scheduler.Condition{Uses: uses(free), Test: always} }, scheduler.ErrInvalid, "If.Uses"},
		{func(s *system) { s.If = scheduler.Condition{Uses: uses(nil), Test: always} }, scheduler.ErrInvalid, "nil"},
		{func(s *system) { s.Uses = uses(owned) }, scheduler.ErrInvalid, `"old"`},
		{func(s *system) { s.Uses, s.Split = uses(scheduler.NewInbox[int](1)), writeA }, scheduler.ErrInvalid, "inbox"},
		{func(s *system) { s.Name = "old" }, scheduler.ErrDuplicate, `"old"`},
		{func(s *system) { s.Name = "good" }, scheduler.ErrDuplicate, `"good"`},
		{func(s *system) { s.Name = "group" }, scheduler.ErrDuplicate, `"group"`},
		{func(s *system) { s.Groups = names("old") }, scheduler.ErrDuplicate, `"old"`},
		{func(s *system) { s.Uses = uses(nil) }, scheduler.ErrInvalid, "nil"},
		{func(s *system) { s.Uses = uses((*scheduler.Reducer[int])(nil)) }, scheduler.ErrInvalid, "nil"},
		{func(s *system) { s.Uses = uses(new(scheduler.Inbox[int])) }, scheduler.ErrInvalid, `"bad"`},
		{func(s *system) { s.Split = (*ecs.Query1[A])(nil) }, scheduler.ErrInvalid, "nil"},
		{func(s *system) { s.Split = ecs.NewQuery1(ecs.NewWorld(), ecs.Read[A]()) }, scheduler.ErrInvalid, "another world"},
		{func(s *system) { s.Uses = uses(scheduler.NewSum[total](ecs.NewWorld())) }, scheduler.ErrInvalid, "another world"},
		{func(s *system) { s.Split, s.Uses = writeA, uses(ecs.Read[A]()) }, scheduler.ErrInvalid, ".A"},
		{func(s *system) { s.Split, s.Uses = writeA, uses(ecs.WriteResource[total]()) }, scheduler.ErrInvalid, "total"},
	} {
		good := with(log.system("good", scheduler.Update), func(s *system) { s.Uses, s.Groups = uses(free), names("group") })
		wantError(t, s.Add(good, with(log.system("bad", scheduler.Update), c.change)), c.want, c.word)
		run(t, s, 1)
		equal(t, "systems added", log.take(), "")
	}
}

func TestAMistakeInASystemFailsItWithTheCure(t *testing.T) {
	w := ecs.NewWorld()
	e := populate(w, 3)[1]
	readA, writeA := ecs.NewQuery1(w, ecs.Read[A]()), ecs.NewQuery1(w, ecs.Write[A]())
	declared, undeclared, inbox := scheduler.NewSum[total](w), scheduler.NewSum[int](w), scheduler.NewInbox[int](1)
	var kept *job
	must(t, scheduler.RunOnce(w, system{Name: "earlier", Run: do(func(j *job) { j.Commands(); kept = j })}, frame))
	inLoop := func(f func(outer, piece *job)) func(*job) {
		return func(j *job) { j.Parallel(1, 1, func(piece *job, _, _ int) { f(j, piece) }) }
	}
	for _, c := range []struct {
		mistake func(*job)
		words   []string
	}{
		{func(j *job) { writeA.Count(j) }, names("Uses")},
		{func(j *job) { ecs.Get[A](j, e) }, names("Read", ".A")},
		{func(j *job) { ecs.MutResource[total](j) }, names("total")},
		{func(*job) { readA.Count(w) }, names("job")},
		{func(*job) { ecs.Spawn1(w, A{}) }, names("ommands")},
		{func(*job) { scheduler.New(w) }, names("scheduler.New")},
		{func(j *job) {
			readA.Each(j, func(_ ecs.Entity, a *A) { a.N += a.N % 2 })
		}, names(".A", e.String())},
		{func(j *job) { undeclared.Add(j, 1) }, names("reducer", "Uses")},
		{func(j *job) { inbox.Drain(j) }, names("inbox", "Uses")},
		{func(j *job) { scheduler.Scratch[int](j, -1) }, names("Scratch", "-1")},
		{func(*job) { scheduler.Scratch[int](nil, 1) }, names("needs a job")},
		{func(j *job) { j.Parallel(-1, 0, func(*job, int, int) {}) }, names("Parallel", "-1")},
		{func(j *job) { j.Parallel(1, 0, nil) }, names("Parallel", "nil")},
		{func(*job) { kept.Commands() }, names("earlier", "not running")},
		{func(*job) { kept.Rand(e) }, names("earlier", "not running")},
		{func(*job) { readA.Count(kept) }, names("earlier")},
		{inLoop(func(_, piece *job) { piece.Commands() }), names("parallel loop")},
		{inLoop(func(_, piece *job) { declared.Add(piece, 1) }), names("parallel loop")},
		{inLoop(func(_, piece *job) { ecs.Mut[B](piece, e) }), names(".B")},
		{inLoop(func(outer, _ *job) { outer.Commands() }), names("not running")},
	} {
		err := scheduler.RunOnce(w, system{Name: "sloppy", Uses: uses(readA, declared, ecs.Write[B]()), Run: do(c.mistake)}, frame)
		wantError(t, err, nil, append(c.words, `"sloppy"`, "panic: weft: ", "misuse_test.go:")...)
	}
	commanding := scheduler.Condition{Test: func(j *job) bool { return j.Commands() != nil }}
	wantError(t, scheduler.RunOnce(w, system{Name: "sloppy", If: commanding, Run: nothing}, frame), nil, "condition")
	equal(t, "entities", w.Len(), 3)
}

func TestBadArgumentsPanicWithTheCure(t *testing.T) {
	for word, f := range map[string]func(){
		"NewWorld":   func() { scheduler.New(nil) },
		"-1 workers": func() { scheduler.Workers(-1) },
		"4096":       func() { scheduler.NewPool(1 << 20) },
		"NewPool":    func() { scheduler.Share(nil) },
		"positive":   func() { scheduler.FixedStep(0) },
		"1 or more":  func() { scheduler.MaxSteps(0) },
		"inbox":      func() { scheduler.NewInbox[int](-1) },
		"nil":        func() { scheduler.NewReducer[int](ecs.NewWorld(), nil) },
		"reducer":    func() { scheduler.NewSum[int](nil) },
		"cores":      func() { new(scheduler.Graph).ProjectedSpeedup(0) },
	} {
		wantPanic(t, f, word)
	}
}

func TestBadArgumentsAreErrorsWhereThereIsAResult(t *testing.T) {
	s := open(t, ecs.NewWorld(), scheduler.Option{})
	ctx := context.Background()
	for word, err := range map[string]error{
		"Delta":    s.Run(scheduler.Frame{Delta: -1}),
		"Timeline": s.SetProfiling(scheduler.Profiling{Timeline: -1}),
		"New":      new(scheduler.Scheduler).Run(frame),
		"NewPool":  new(scheduler.Pool).Run(0, stepping()),
		"Interval": scheduler.Ticker{}.Run(ctx, s.Run),
		"CatchUp":  scheduler.Ticker{Interval: time.Second, CatchUp: -1}.Run(ctx, s.Run),
		"function": scheduler.Ticker{Interval: time.Second}.Run(ctx, nil),
	} {
		wantError(t, err, scheduler.ErrInvalid, word)
	}
	equal(t, "frames", s.FrameNumber(), 0)
}

// everyMethod calls each method that belongs between frames, and returns the errors by name.
func everyMethod(s *scheduler.Scheduler) map[string]error {
	_, graphErr := s.Graph()
	_, timelineErr := s.Timeline()
	return map[string]error{
		"Run": s.Run(frame), "RunStage": s.RunStage(scheduler.Update, frame),
		"Add": s.Add(), "AddStage": s.AddStage("x", scheduler.OutsideFrame()),
		"Remove": s.Remove("x"), "SetEnabled": s.SetEnabled("x", true),
		"SetProfiling": s.SetProfiling(scheduler.Profiling{}), "Graph": graphErr, "Timeline": timelineErr,
	}
}

func TestAClosedSchedulerRefusesEverything(t *testing.T) {
	s := scheduler.New(ecs.NewWorld())
	s.Close()
	s.Close()
	for method, err := range everyMethod(s) {
		wantError(t, err, scheduler.ErrClosed, method, "scheduler.New")
	}
}

func TestCallsDuringAFrameAreRefused(t *testing.T) {
	w := ecs.NewWorld()
	s, other := open(t, w), parallel(t, w, 1, system{Name: "x", Run: nothing})
	var inside, beside map[string]error
	var onSameWorld []error
	must(t, s.Add(system{Name: "meddle", Run: do(func(*job) {
		inside = everyMethod(s)
		var wg sync.WaitGroup
		wg.Go(func() { beside = everyMethod(s) })
		wg.Wait()
		onSameWorld = []error{other.Run(frame), other.Add(system{Name: "y", Run: nothing}), other.Remove("x")}
	})}))
	run(t, s, 1)
	for method := range inside {
		wantError(t, inside[method], scheduler.ErrBusy, method, "between frames")
		wantError(t, beside[method], scheduler.ErrBusy, method, "between frames")
	}
	for _, err := range onSameWorld {
		wantError(t, err, scheduler.ErrBusy)
	}
	run(t, other, 1)
}

func TestCloseDuringAFrameTakesEffectAtItsEnd(t *testing.T) {
	defer goleak.VerifyNone(t, newGoroutines()...)
	var log journal
	s := scheduler.New(ecs.NewWorld(), scheduler.Workers(4))
	quit := do(func(*job) { s.Close() })
	must(t, s.Add(system{Name: "a", Run: quit}, system{Name: "b", Run: quit}, log.system("last", scheduler.PostUpdate)))
	run(t, s, 1)
	equal(t, "the rest of the frame", log.take(), "last")
	wantError(t, s.Run(frame), scheduler.ErrClosed)
}

func TestAddNamesTheSystemWithABadDeclaration(t *testing.T) {
	s := open(t, ecs.NewWorld())
	for _, bad := range uses(ecs.Read[*A](), ecs.Changed[A](), ecs.ReadResource[*A]()) {
		wantError(t, s.Add(system{Name: "odd", Uses: uses(ecs.Read[B](), bad), Run: nothing}), scheduler.ErrInvalid, `"odd"`, "Uses[1]")
	}
}

func TestAPieceCannotUseItsJobOrTheWorld(t *testing.T) {
	for _, exclusive := range []bool{false, true} {
		w := ecs.NewWorld()
		e := populate(w, 10)[0]
		q := ecs.NewQuery1(w, ecs.Read[A]())
		run(t, parallel(t, w, 4, system{Name: "loop", Exclusive: exclusive, Uses: uses(q, ecs.Write[A]()), Run: do(func(j *job) {
			q.Each(j, func(ecs.Entity, *A) {
				j.Parallel(8, 1, func(piece *job, _, _ int) {
					wantPanic(t, func() { q.Each(j, func(ecs.Entity, *A) {}) }, `"loop"`, "piece")
					wantPanic(t, func() { ecs.Mut[A](j, e) }, `"loop"`, "piece")
					wantPanic(t, func() { q.Count(w) }, "used as a scope")
					wantPanic(t, func() { w.Spawn() }, "frozen")
					equal(t, "matches in a piece", q.Count(piece), 10)
				})
			})
			wantPanic(t, func() { j.Parallel(2, 1, func(*job, int, int) { panic("weft: boom") }) })
			if ecs.Mut[A](j, e).N++; exclusive {
				w.Spawn()
			}
		})}), 1)
	}
}

func TestAFailedAddLeavesEventsWaiting(t *testing.T) {
	w := ecs.NewWorld()
	writer, reader := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
	s := scheduler.New(w, scheduler.Workers(1))
	defer s.Close()
	var got []int
	listen := scheduler.System{Name: "listen", Uses: []ecs.Access{reader}, Run: func(job *scheduler.Job) error {
		got = slices.AppendSeq(got, reader.Read(job))
		return nil
	}}
	if s.Add(listen, listen) == nil {
		t.Fatal("a duplicate name was accepted")
	}
	writer.Send(w, 7)
	if s.Add(listen) != nil || s.Run(scheduler.Frame{}) != nil || !slices.Equal(got, []int{7}) {
		t.Errorf("the system read %v, want [7]", got)
	}
}

func TestASplitSystemIsToldWhyItCannotGetWhatItWrites(t *testing.T) {
	w := ecs.NewWorld()
	e := ecs.Spawn1(w, bulky[int8]{})
	q := ecs.NewQuery1(w, ecs.Write[bulky[int8]]())
	err := scheduler.RunOnce(w, scheduler.System{Name: "peek", Split: q, Run: func(job *scheduler.Job) error {
		ecs.Get[bulky[int8]](job, e)
		return nil
	}}, scheduler.Frame{})
	wantError(t, err, nil, `"peek"`, "its other jobs are writing", "drop Split")
}
