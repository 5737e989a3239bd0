package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestSystemsWithoutAConflictOverlap(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 2)
	meet := meeting(6)
	split := ecs.NewQuery1(w, ecs.Read[A]())
	s := open(t, w, scheduler.Workers(6))
	must(t, s.Add(
		system{Name: "split", Split: split, Grain: 1, Run: meet},
		system{Name: "reader", Uses: uses(split), Run: meet},
		system{Name: "pinned", Pinned: true, Uses: uses(ecs.Read[A]()), Run: meet},
		system{Name: "with", Uses: uses(ecs.NewQuery1(w, ecs.Write[B](), ecs.With[C]())), Run: meet},
		system{Name: "without", Uses: uses(ecs.NewQuery1(w, ecs.Write[B](), ecs.Without[C]())), Run: meet},
	))
	run(t, s, 1)
}

func TestConflictingSystemsNeverOverlapAndKeepTheirOrder(t *testing.T) {
	w := ecs.NewWorld()
	var writes, readers atomic.Int32
	var systems []system
	for i := range int32(24) {
		sys := system{Name: fmt.Sprint(i), Uses: uses(ecs.Read[A]()), Run: do(func(*job) {
			readers.Add(1)
			runtime.Gosched()
			equal(t, "writes before a reader", writes.Load()%6, (i/4+1)%6)
			readers.Add(-1)
		})}
		if i%4 == 0 {
			sys.Uses, sys.Run = uses(ecs.Write[A]()), do(func(*job) {
				runtime.Gosched()
				equal(t, "readers beside a writer", readers.Load(), 0)
				equal(t, "writes before a writer", (writes.Add(1)-1)%6, i/4)
			})
		}
		systems = append(systems, sys)
	}
	run(t, parallel(t, w, 4, systems...), 200)
}

func TestCanonicalOrderIsThatOfAddButForAfterAndBefore(t *testing.T) {
	var log journal
	s := parallel(t, ecs.NewWorld(), 1,
		with(log.system("draw", scheduler.Update), func(s *system) { s.After = names("physics") }),
		with(log.system("move", scheduler.Update), func(s *system) { s.Groups = names("physics") }),
		with(log.system("solve", scheduler.Update), func(s *system) { s.Groups, s.After = names("physics"), names("physics") }),
		with(log.system("push", scheduler.Update), func(s *system) { s.Groups = names("physics", "physics") }),
		with(log.system("input", scheduler.Update), func(s *system) { s.Before = names("move", "late") }),
		log.system("late", scheduler.PostUpdate),
	)
	run(t, s, 1)
	equal(t, "order", log.take(), "push input move solve draw late")
}

func TestAnOrderThatCannotHoldRunsNothing(t *testing.T) {
	var log journal
	precede := func(name string, stage scheduler.Stage, other string) system {
		return with(log.system(name, stage), func(s *system) { s.Before = names(other) })
	}
	for name, c := range map[string]struct {
		systems []system
		want    error
		words   []string
	}{
		"across stages": {[]system{log.system("s2", scheduler.PreUpdate), precede("s1", scheduler.Update, "s2")}, scheduler.ErrOrder, names(`"s1"`, `"s2"`, "PreUpdate")},
		"outside":       {[]system{log.system("s2", "Draw"), precede("s1", scheduler.Update, "s2")}, scheduler.ErrOrder, names(`"s1"`, `"s2"`, "Draw")},
		"unknown":       {[]system{precede("s1", scheduler.Update, "ghost")}, scheduler.ErrUnknown, names(`"s1"`, `"ghost"`)},
		"itself":        {[]system{precede("s1", scheduler.Update, "s1")}, scheduler.ErrOrder, names(`"s1" before "s1"`)},
		"cycle": {
			[]system{precede("a", scheduler.Update, "b"), precede("b", scheduler.Update, "c"), precede("c", scheduler.Update, "a"), log.system("d", scheduler.Update)},
			scheduler.ErrOrder, names(`"a" before "b" before "c" before "a"`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, ecs.NewWorld())
			must(t, s.AddStage("Draw", scheduler.OutsideFrame()))
			must(t, s.Add(append(c.systems, log.system("first", scheduler.Startup))...))
			for range 2 {
				err := s.Run(frame)
				wantError(t, err, c.want, c.words...)
				equal(t, "naming the bystander", strings.Contains(err.Error(), `"d"`), false)
			}
			_, err := s.Graph()
			wantError(t, err, c.want)
			equal(t, "systems run", log.take(), "")
			equal(t, "frames", s.FrameNumber(), 0)
		})
	}
}

func TestAMissingSystemCanBeAddedAfterRunHasComplained(t *testing.T) {
	var log journal
	s := parallel(t, ecs.NewWorld(), 1, with(log.system("b", scheduler.Update), func(s *system) { s.After = names("a") }))
	wantError(t, s.Run(frame), scheduler.ErrUnknown)
	must(t, s.Add(log.system("a", scheduler.Update)))
	run(t, s, 1)
	equal(t, "order", log.take(), "a b")
}

func TestFiltersKeepWritersOfOneComponentApart(t *testing.T) {
	w := ecs.NewWorld()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 100), A{})
	ecs.SpawnBatch2(w, make([]ecs.Entity, 100), A{}, B{})
	writer := func(name string, q *ecs.Query1[A]) system {
		return system{Name: name, Uses: uses(q), Run: do(func(j *job) { q.Each(j, func(_ ecs.Entity, a *A) { a.N++ }) })}
	}
	all := ecs.NewQuery1(w, ecs.Read[A]())
	s := parallel(t, w, 4,
		writer("s1", ecs.NewQuery1(w, ecs.Write[A](), ecs.With[B]())),
		writer("s2", ecs.NewQuery1(w, ecs.Write[A](), ecs.Without[B]())),
		system{Name: "s3", Uses: uses(all), Run: do(func(j *job) { equal(t, "sum", sumOfA(all, j), 200*int(j.FrameNumber()+1)) })},
	)
	equalSlices(t, "edges", edges(t, s), "s1>s3", "s2>s3")
	run(t, s, 1000)
	all.Each(w, func(_ ecs.Entity, a *A) { equal(t, "A", a.N, 1000) })
}

func sumOfA(q *ecs.Query1[A], scope ecs.Scope) (sum int) {
	q.Each(scope, func(_ ecs.Entity, a *A) { sum += a.N })
	return sum
}

func edges(t *testing.T, s *scheduler.Scheduler) (all []string) {
	g, err := s.Graph()
	must(t, err)
	for _, stage := range g.Stages {
		for _, edge := range stage.Edges {
			all = append(all, edge.From+">"+edge.To)
		}
	}
	return all
}

func TestReadersShareAndNestOneQuery(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery1(w, ecs.Read[A]())
	ecs.SpawnBatch1(w, make([]ecs.Entity, 100), A{1})
	var systems []system
	for i := range 8 {
		systems = append(systems, system{Name: fmt.Sprint(i), Uses: uses(q), Run: do(func(j *job) {
			equal(t, "sum", sumOfA(q, j), 100)
			if j.FrameNumber() == 0 {
				pairs := 0
				q.Each(j, func(ecs.Entity, *A) { pairs += sumOfA(q, j) })
				equal(t, "pairs", pairs, 10_000)
			}
		})})
	}
	run(t, parallel(t, w, 8, systems...), 1000)
}

func TestASystemsQuerySeesArchetypesComeAndGo(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[S](w, ecs.Sparse()))
	q := ecs.NewQuery1(w, ecs.Read[A](), ecs.Without[S]())
	var seen []int
	s := parallel(t, w, 2,
		system{Name: "change", Uses: uses(q), Run: do(func(j *job) {
			for range []int{3, 2, 0, 1}[j.FrameNumber()] {
				if e := commands.Spawn1(j.Commands(), A{1}); j.FrameNumber() > 0 {
					commands.Add(j.Commands(), e, C{})
				}
			}
			if j.FrameNumber() == 2 {
				q.Each(j, func(e ecs.Entity, _ *A) { j.Commands().Despawn(e) })
			}
		})},
		system{Name: "count", Stage: scheduler.PostUpdate, Uses: uses(q), Run: do(func(j *job) { seen = append(seen, sumOfA(q, j)) })},
	)
	run(t, s, 4)
	equalSlices(t, "counts", seen, 3, 5, 0, 1)
}

func TestCommandsApplyInCanonicalOrderWhoeverEndsFirst(t *testing.T) {
	var reference []ecs.Entity
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		e := ecs.Spawn1(w, C{})
		r := rand.New(rand.NewPCG(1, 2))
		s := parallel(t, w, workers,
			system{Name: "1", Run: do(func(j *job) {
				if r.IntN(20) == 0 {
					time.Sleep(50 * time.Microsecond)
				}
				commands.Add(j.Commands(), e, A{})
				commands.Spawn1(j.Commands(), B{1})
			})},
			system{Name: "2", Run: do(func(j *job) {
				commands.Remove[A](j.Commands(), e)
				commands.Spawn1(j.Commands(), B{2})
			})},
		)
		for range 1000 {
			run(t, s, 1)
			equal(t, "e has A", ecs.Has[A](w, e), false)
		}
		var first []ecs.Entity
		ecs.NewQuery1(w, ecs.Read[B]()).Each(w, func(e ecs.Entity, b *B) {
			if b.N == 1 {
				first = append(first, e)
			}
		})
		if reference == nil {
			reference = first
		}
		equal(t, "the same ids", len(first) == 1000 && slices.Equal(first, reference), true)
	})
}

func TestASplitSystemVisitsEachRowOnceInJobsOfAtMostGrain(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		q := ecs.NewQuery1(w, ecs.Write[A]())
		var jobs, count atomic.Int32
		s := parallel(t, w, workers, system{Name: "split", Split: q, Grain: 300, Run: do(func(j *job) {
			rows := 0
			q.Each(j, func(_ ecs.Entity, a *A) { a.N++; rows++ })
			equal(t, "a job is within its bounds", rows > 0 && rows <= 300 && j.Index() < j.Count(), true)
			jobs.Add(1)
			count.Store(int32(j.Count()))
		})})
		run(t, s, 1)
		equal(t, "jobs without rows", jobs.Load(), 0)
		es := populate(w, 5000)
		must(t, ecs.AddBatch(w, es[:700], B{}))
		run(t, s, 1)
		equal(t, "jobs", jobs.Load(), count.Load())
		for i, e := range es {
			a, _ := ecs.Get[A](w, e)
			equal(t, "A", a.N, i+1)
		}
	})
}
