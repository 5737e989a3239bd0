package scheduler_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func explode() { panic("boom") }

func TestAPanicIsContainedWhereverItHappens(t *testing.T) {
	inFrame1 := func(j *job) {
		if j.FrameNumber() == 1 {
			explode()
		}
	}
	for where, change := range map[string]func(*ecs.World, *system){
		"system":    func(*ecs.World, *system) {},
		"exclusive": func(_ *ecs.World, s *system) { s.Exclusive = true },
		"jobs":      func(w *ecs.World, s *system) { s.Split, s.Grain = ecs.NewQuery1(w, ecs.Read[A]()), 10 },
		"condition": func(_ *ecs.World, s *system) { s.If.Test = func(j *job) bool { inFrame1(j); return true } },
		"loop": func(_ *ecs.World, s *system) {
			s.Run = do(func(j *job) { j.Parallel(100, 10, func(piece *job, _, _ int) { inFrame1(piece) }) })
		},
		"exclusive Each": func(w *ecs.World, s *system) {
			q := ecs.NewQuery1(w, ecs.Read[A]())
			s.Exclusive, s.Run = true, do(func(j *job) { q.Each(w, func(ecs.Entity, *A) { inFrame1(j) }) })
		},
	} {
		t.Run(where, func(t *testing.T) {
			defer goleak.VerifyNone(t, newGoroutines()...)
			w := ecs.NewWorld()
			populate(w, 100)
			var ran, later atomic.Int32
			systems := make([]system, 8)
			for i := range systems {
				systems[i] = system{Name: fmt.Sprint("s", i), Run: do(func(j *job) { ran.Add(1); commands.Spawn1(j.Commands(), B{}) })}
			}
			systems[3].Run, systems[4].After = do(inFrame1), names("s3")
			change(w, &systems[3])
			s := parallel(t, w, 4, append(systems, system{Name: "next", Stage: scheduler.PostUpdate, Run: do(func(*job) { later.Add(1) })})...)
			defer s.Close()

			run(t, s, 1)
			err := s.Run(frame)
			wantError(t, err, nil, "boom", `"s3"`, "scheduler_test.explode")
			equalSlices(t, "failed", failedSystems(err), "s3")
			p, _ := errors.AsType[*scheduler.PanicError](err)
			equal(t, "value", p.Value, "boom")
			equal(t, "runs of the others", ran.Load(), 14)
			equal(t, "entities", w.Len(), 114)
			equal(t, "runs of the next stage", later.Load(), 1)

			meet := meeting(4)
			for i := range 4 {
				must(t, s.Add(system{Name: fmt.Sprint("meet", i), Stage: scheduler.PreUpdate, Run: meet}))
			}
			run(t, s, 1)
			equal(t, "runs of the next stage", later.Load(), 2)
		})
	}
}

type total int

func TestAFailedSystemsCommandsEventsAndReductionsAreDropped(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		populate(w, 4)
		q := ecs.NewQuery1(w, ecs.Read[A]())
		out, in, sum := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w), scheduler.NewSum[total](w)
		var got []int
		s := parallel(t, w, workers,
			system{Name: "late", After: names("split"), Run: func(j *job) error { return map[uint64]error{0: errBoom}[j.FrameNumber()] }},
			system{Name: "split", Split: q, Grain: 1, Uses: uses(out, sum), Run: func(j *job) error {
				commands.Spawn1(j.Commands(), B{})
				out.Send(j, j.Index())
				sum.Add(j, 1)
				if j.FrameNumber() == 0 && j.Index() >= 2 {
					return fmt.Errorf("job %d", j.Index())
				}
				return nil
			}},
			system{Name: "read", Uses: uses(in), Run: do(func(j *job) { got = slices.AppendSeq(got, in.Read(j)) })},
		)
		err := s.Run(frame)
		wantError(t, err, errBoom, "job 2")
		equalSlices(t, "failed", failedSystems(err), "split", "late")
		_, reduced := ecs.GetResource[total](w)
		equal(t, "what is left", fmt.Sprint(w.Len(), got, reduced), "4 [] false")

		run(t, s, 1)
		n, _ := ecs.GetResource[total](w)
		equal(t, "the next frame", fmt.Sprint(w.Len(), got, n), "8 [0 1 2 3] 4")
	})
}

// exits reports whether f ends its goroutine.
func exits(f func()) bool {
	returned := false
	var wg sync.WaitGroup
	wg.Go(func() { f(); returned = true })
	wg.Wait()
	return !returned
}

func TestGoexitEndsTheStageAndThenTheCaller(t *testing.T) {
	armed := false
	exit := func() {
		if armed {
			runtime.Goexit()
		}
	}
	for where, change := range map[string]func(*ecs.World, *system){
		"system":    func(*ecs.World, *system) {},
		"exclusive": func(_ *ecs.World, s *system) { s.Exclusive = true },
		"jobs":      func(w *ecs.World, s *system) { s.Split, s.Grain = ecs.NewQuery1(w, ecs.Read[A]()), 1 },
		"condition": func(_ *ecs.World, s *system) { s.If.Test = func(*job) bool { exit(); return true } },
		"loop": func(_ *ecs.World, s *system) {
			s.Run = do(func(j *job) { j.Parallel(5, 1, func(*job, int, int) { exit() }) })
		},
		"hook": func(w *ecs.World, s *system) {
			e := ecs.Spawn1(w, A{})
			ecs.OnAdd(w, func(ecs.Entity, *C) { exit() })
			s.Run = do(func(j *job) { commands.Add(j.Commands(), e, C{}) })
		},
		"reducer": func(w *ecs.World, s *system) {
			r := scheduler.NewReducer(w, func(a, _ total) total { exit(); return a })
			s.Split, s.Grain, s.Uses, s.Run = ecs.NewQuery1(w, ecs.Read[A]()), 1, uses(r), do(func(j *job) { r.Add(j, 1) })
		},
	} {
		t.Run(where, func(t *testing.T) {
			eachWorkerCount(t, func(t *testing.T, workers int) {
				w := ecs.NewWorld()
				populate(w, 5)
				var log journal
				quitter := system{Name: "quit", Run: do(func(*job) { exit() })}
				change(w, &quitter)
				spawn := do(func(j *job) { commands.Spawn1(j.Commands(), B{}) })
				s := parallel(t, w, workers, system{Name: "a", Run: spawn}, quitter,
					system{Name: "b", After: names("quit"), Run: spawn}, log.system("next", scheduler.PostUpdate))
				before := w.Len()
				armed = true
				equal(t, "Run ends its caller", exits(func() { _ = s.Run(frame) }), true)
				equal(t, "spawned", w.Len()-before, 2)
				armed = false
				run(t, s, 1)
				equal(t, "later stages", log.take(), "next")
			})
		})
	}
}

func TestGoexitInAConditionLeavesNothingForTheNextFrame(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 1)
	write, read := ecs.NewQuery1(w, ecs.Write[A]()), ecs.NewQuery1(w, ecs.Read[A]())
	out, in := scheduler.NewMailWriter[int](w), scheduler.NewMailReader[int](w)
	var log journal
	var got []int
	s := parallel(t, w, 1, system{Name: "count", Uses: uses(write, out), Run: do(func(j *job) {
		write.Each(j, func(_ ecs.Entity, a *A) { a.N++; out.Send(j, 0, a.N) })
	})}, member(&log, "member", scheduler.Update, "g"))
	must(t, s.SetCondition("g", scheduler.Condition{Uses: uses(read, in), Test: func(j *job) bool {
		got = append(got, in.For(j, 0)...)
		if j.FrameNumber() == 1 {
			runtime.Goexit()
		}
		return true
	}}))
	run(t, s, 1)
	equal(t, "Run ends its caller", exits(func() { _ = s.Run(frame) }), true)
	run(t, s, 1)
	equalSlices(t, "the mail", got, 1, 2, 3)
	equal(t, "the runs", log.take(), "member member")
}

func TestAPanicInAHookIsBlamedOnTheSystemWhoseCommandFiredIt(t *testing.T) {
	w := ecs.NewWorld()
	cancel := ecs.OnAdd(w, func(ecs.Entity, *A) { panic(errBoom) })
	s := parallel(t, w, 2,
		system{Name: "trigger", Run: do(func(j *job) { commands.Spawn1(j.Commands(), A{}) })},
		system{Name: "other", Run: do(func(j *job) { commands.Spawn1(j.Commands(), B{}) })},
	)
	err := s.Run(frame)
	wantError(t, err, errBoom)
	equalSlices(t, "failed", failedSystems(err), "trigger")
	cancel()
	run(t, s, 1)
	equal(t, "the other's spawns", ecs.NewQuery1(w, ecs.Read[B]()).Count(w), 2)
}

func TestCommandsOnTheDeadAreSkippedAndReported(t *testing.T) {
	w := ecs.NewWorld()
	e, f := ecs.Spawn1(w, B{}), ecs.Spawn1(w, B{})
	s := parallel(t, w, 2,
		system{Name: "1", Run: do(func(j *job) { j.Commands().Despawn(e) })},
		system{Name: "2", After: names("1"), Run: do(func(j *job) {
			commands.Add(j.Commands(), e, A{1})
			j.Commands().Despawn(e)
			commands.Add(j.Commands(), f, A{2})
		})},
	)
	run(t, s, 1)
	a, _ := ecs.Get[A](w, f)
	equal(t, "the world", fmt.Sprint(w.Alive(e), a.N, w.Len()), "false 2 1")
	equal(t, "skipped", len(s.Skipped()), 2)
	for _, skip := range s.Skipped() {
		equal(t, "a skip", skip.System == "2" && skip.Entity == e && skip.Command != "", true)
	}
	must(t, s.RunStage(scheduler.PreUpdate, frame))
	equal(t, "skipped in the next run", len(s.Skipped()), 0)
}

func TestARefusedCommandIsReportedAndTheFrameGoesOn(t *testing.T) {
	w := ecs.NewWorld()
	x, y := ecs.Spawn1(w, A{}), ecs.Spawn1(w, A{})
	var log journal
	s := parallel(t, w, 2,
		system{Name: "1", Run: do(func(j *job) { commands.SetParent(j.Commands(), x, y) })},
		system{Name: "2", Run: do(func(j *job) { commands.SetParent(j.Commands(), y, x); commands.Spawn1(j.Commands(), A{}) })},
		log.system("next", scheduler.PostUpdate),
	)
	err := s.Run(frame)
	wantError(t, err, ecs.ErrCycle)
	equalSlices(t, "blamed", failedSystems(err), "2")
	equal(t, "parents", [2]ecs.Entity{ecs.Parent(w, x), ecs.Parent(w, y)}, [2]ecs.Entity{y, {}})
	equal(t, "the rest", fmt.Sprint(w.Len(), log), "3 [next]")
}

type link struct{ To ecs.Entity }

func TestAJobsPlaceholderIsGoodOnlyInItsOwnList(t *testing.T) {
	w := ecs.NewWorld()
	var p ecs.Entity
	s := parallel(t, w, 2, system{Name: "family", Stage: scheduler.Startup, Run: do(func(j *job) {
		p = commands.Spawn1(j.Commands(), A{})
		commands.SetParent(j.Commands(), commands.Spawn1(j.Commands(), link{p}), p)
		equal(t, "alive before the apply", w.Alive(p), false)
	})})
	run(t, s, 1)
	links := ecs.NewQuery1(w, ecs.Read[link]())
	equal(t, "children", links.Count(w), 1)
	links.Each(w, func(c ecs.Entity, l *link) {
		equal(t, "the field is the live parent", w.Alive(l.To) && l.To == ecs.Parent(w, c), true)
	})
	must(t, s.Add(system{Name: "stale", Run: do(func(j *job) { commands.Add(j.Commands(), p, B{}) })}))
	wantError(t, s.Run(frame), nil, "stale", "placeholder")
	equal(t, "entities reached", ecs.NewQuery1(w, ecs.Read[B]()).Count(w), 0)
}

// Systems that have proved cheap take a path of their own, which a fake clock makes certain.
func TestCheapSystemsFailAndAreSkippedLikeAnyOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := ecs.NewWorld()
		var log journal
		var trouble func() error
		placeholders := map[ecs.Entity]bool{}
		s := open(t, w, scheduler.Workers(1))
		must(t, s.Add(log.system("a", scheduler.Update), system{Name: "b", Run: func(j *job) error {
			placeholders[commands.Spawn1(j.Commands(), A{})] = true
			return trouble()
		}}, log.system("c", scheduler.Update)))
		for round := range 100 {
			trouble = func() error { return errBoom }
			wantError(t, s.Run(frame), errBoom, `"b"`)
			trouble = func() error { explode(); return nil }
			wantError(t, s.Run(frame), nil, `"b"`, "scheduler_test.explode")
			trouble = func() error { runtime.Goexit(); return nil }
			equal(t, "Run ends its caller", exits(func() { _ = s.Run(frame) }), true)
			must(t, s.SetEnabled("b", false))
			run(t, s, 1)
			must(t, s.SetEnabled("b", true))
			trouble = func() error { return nil }
			run(t, s, 1)
			equal(t, "the others", log.take(), "a c a c a c a c a c")
			equal(t, "entities and placeholders", [2]int{w.Len(), len(placeholders)}, [2]int{round + 1, 4 * (round + 1)})
		}
	})
}

func TestASystemMayRecoverAPanicFromItsOwnEach(t *testing.T) {
	w := ecs.NewWorld()
	e := populate(w, 3)[0]
	q := ecs.NewQuery1(w, ecs.Read[A]())
	run(t, parallel(t, w, 2, system{Name: "careful", Uses: uses(q), Run: do(func(j *job) {
		wantPanic(t, func() { q.Each(j, func(ecs.Entity, *A) { w.Despawn(e) }) }, "Commands")
		w.Recover()
		wantPanic(t, func() { w.Despawn(e) }, "Commands")
		equal(t, "matches", q.Count(j), 3)
	})}), 1)
	equal(t, "despawned afterwards", w.Despawn(e), true)
}

// An unmarshallable value panics when it is marshalled, as the hash of an event does.
type unmarshallable struct{ p *int }

func (*unmarshallable) MarshalBinary() ([]byte, error) { panic("boom") }
func (*unmarshallable) UnmarshalBinary([]byte) error   { return nil }

func TestAnEventWhoseMarshalerPanicsIsStillDelivered(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		writer, reader := ecs.NewEventWriter[unmarshallable](w), ecs.NewEventReader[unmarshallable](w)
		run(t, parallel(t, w, workers,
			system{Name: "send", Uses: uses(writer), Run: do(func(j *job) { writer.Send(j, unmarshallable{new(int)}) })},
			system{Name: "read", Uses: uses(reader), Run: do(func(j *job) { equal(t, "events", count(reader, j), 1) })},
		), 3)
	})
}
