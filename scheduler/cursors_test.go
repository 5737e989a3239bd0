package scheduler_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/scheduler"
)

func count[T any](reader *ecs.EventReader[T], j *job) int { return len(slices.Collect(reader.Read(j))) }

func TestRemovalsReachReadersBeforeAndAfterTheRemover(t *testing.T) {
	w := ecs.NewWorld()
	es := populate(w, 100)
	removals := ecs.NewRemovalReader[A](w)
	var early, late []int
	s := parallel(t, w, 2,
		system{Name: "early", Stage: scheduler.PreUpdate, Uses: uses(removals), Run: do(func(j *job) { early = append(early, count(removals, j)) })},
		system{Name: "remove", Run: do(func(j *job) { commands.Remove[A](j.Commands(), es[min(j.FrameNumber(), 2)]) })},
		system{Name: "late", Stage: scheduler.PostUpdate, Uses: uses(removals), Run: do(func(j *job) { late = append(late, count(removals, j)) })},
	)
	run(t, s, 4)
	equalSlices(t, "early", early, 0, 1, 1, 1)
	equalSlices(t, "late", late, 1, 1, 1, 0)
	equal(t, "holders", ecs.NewQuery1(w, ecs.Read[A]()).Count(w), 97)
}

func TestReadersAtAnyRateGetEachEventOnce(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 3)
	out, in := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
	var got [6][]int
	var inLoop atomic.Int32
	reader := func(i int, change func(*system)) system {
		return with(system{Name: fmt.Sprint(i), Uses: uses(in), Run: do(func(j *job) {
			got[i+j.Index()] = slices.AppendSeq(got[i+j.Index()], in.Read(j))
		})}, change)
	}
	s := open(t, w, scheduler.Workers(4), scheduler.Checked(), scheduler.FixedStep(frame.Delta/3))
	must(t, s.Add(
		system{Name: "send", Stage: scheduler.PreUpdate, Uses: uses(out), Run: do(func(j *job) { out.Send(j, int(j.FrameNumber())+1) })},
		reader(0, func(s *system) { s.Stage = scheduler.PreUpdate }),
		reader(1, func(s *system) { s.If.Test = func(j *job) bool { return j.FrameNumber()%4 == 3 } }),
		reader(2, func(s *system) { s.Stage = scheduler.Fixed }),
		reader(3, func(s *system) { s.Split, s.Grain = ecs.NewQuery1(w, ecs.Read[A]()), 1 }),
		system{Name: "loop", Uses: uses(in), Run: do(func(j *job) {
			events := slices.Collect(in.Read(j))
			j.Parallel(len(events), 1, func(_ *job, i, _ int) { inLoop.Add(int32(events[i])) })
		})},
	))
	run(t, s, 12)
	for i, events := range got {
		equalSlices(t, fmt.Sprint("reader ", i), events, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	}
	equal(t, "the sum in a parallel loop", inLoop.Load(), 78)
}

func TestEventsWaitOnlyForReadersAndOnlyUpToTheLimit(t *testing.T) {
	const frames, perFrame = 10_000, 100
	for _, reader := range []string{"none", "removed", "gated"} {
		w := ecs.NewWorld()
		must(t, ecs.Register[total](w, ecs.EventLimit(1000)))
		out := ecs.NewEventWriter[total](w)
		s := parallel(t, w, 1, system{Name: "send", Uses: uses(out), Run: do(func(j *job) {
			for i := range perFrame {
				out.Send(j, total(int(j.FrameNumber())*perFrame+i))
			}
		})})
		var got []total
		missed := 0
		if reader != "none" {
			in := ecs.NewEventReader[total](w)
			last := scheduler.Condition{Test: func(j *job) bool { return j.FrameNumber() == frames-1 }}
			must(t, s.Add(system{Name: "read", Uses: uses(in), If: last, Run: do(func(j *job) {
				missed, got = in.Missed(j), slices.Collect(in.Read(j))
			})}))
		}
		if reader == "removed" {
			must(t, s.Remove("read"))
		}
		if reader == "gated" {
			run(t, s, frames)
			equal(t, "what the reader got", fmt.Sprint(len(got), got[0], missed), "1000 999000 999000")
			continue
		}
		for range 50 {
			run(t, s, 1)
			equal(t, "few events are held", structure.TypeFor[total](&core.ScopeOf(w).World().World).Events.Len() <= 2*perFrame, true)
		}
	}
}

func TestEachSystemAndConditionSeesEachChangeOnce(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		must(t, ecs.Register[A](w, ecs.Tracked()))
		es := populate(w, 40)
		changed := ecs.NewQuery1(w, ecs.Read[A](), ecs.Changed[A]())
		var seen [6][6]atomic.Int32
		note := func(i int, j *job) { changed.Each(j, func(ecs.Entity, *A) { seen[i][j.FrameNumber()].Add(1) }) }
		watcher := func(i int, change func(*system)) system {
			return with(system{Name: fmt.Sprint(i), Uses: uses(changed), Run: do(func(j *job) { note(i, j) })}, change)
		}
		watching := scheduler.Condition{Uses: uses(changed), Test: func(j *job) bool { note(5, j); return j.FrameNumber() == 1 }}
		s := parallel(t, w, workers,
			watcher(0, func(*system) {}),
			system{Name: "write", Uses: uses(ecs.Write[A]()), Run: do(func(j *job) { ecs.Mut[A](j, es[j.FrameNumber()]).N++ })},
			watcher(1, func(s *system) { s.Split, s.Grain = changed, 7 }),
			watcher(2, func(s *system) { s.Every = 3 }),
			watcher(3, func(s *system) { s.Exclusive = true }),
			watcher(4, func(s *system) {
				s.Run = func(j *job) error { note(4, j); return map[uint64]error{3: errBoom}[j.FrameNumber()] }
			}),
			system{Name: "alone", Exclusive: true, If: watching, Run: do(func(*job) { ecs.Mut[A](w, es[39]).N++ })},
		)
		for number := range 6 {
			equal(t, "a failure", s.Run(frame) != nil, number == 3)
		}
		for i, want := range [][]int32{
			{40, 1, 2, 1, 1, 1}, {40, 1, 2, 1, 1, 1}, {40, 0, 0, 4, 0, 0}, {40, 1, 2, 1, 1, 1}, {40, 1, 2, 1, 2, 1}, {40, 1, 2, 1, 1, 1},
		} {
			var got []int32
			for f := range seen[i] {
				got = append(got, seen[i][f].Load())
			}
			equalSlices(t, fmt.Sprint("watcher ", i), got, want...)
		}
	})
}

// game returns a world whose frames depend on all that a scheduler keeps in it.
func game(t *testing.T, workers int, seed uint64) (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	must(t, ecs.Register[A](w, ecs.Tracked()))
	all, changed := ecs.NewQuery1(w, ecs.Write[A]()), ecs.NewQuery1(w, ecs.Read[A](), ecs.Changed[A]())
	out, in, list := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w), scheduler.NewAppend[listing](w)
	s := open(t, w, scheduler.Workers(workers), scheduler.Checked(), scheduler.Seed(seed), scheduler.FixedStep(7*time.Millisecond))
	must(t, s.AddStage("Draw", scheduler.OutsideFrame()))
	must(t, s.Add(
		system{Name: "start", Stage: scheduler.Startup, Exclusive: true, Run: do(func(*job) { populate(w, 50) })},
		system{Name: "step", Stage: scheduler.Fixed, Split: all, Grain: 8, Uses: uses(out), Run: do(func(j *job) {
			all.Each(j, func(e ecs.Entity, a *A) {
				switch n := j.Rand(e).IntN(30); n {
				case 0:
					j.Commands().Despawn(e)
					commands.Spawn1(j.Commands(), A{int(j.StepNumber())})
				case 1, 2:
					a.N += int(j.FrameNumber()) + 1
					out.Send(j, a.N)
				}
			})
		})},
		system{Name: "slow", Every: 4, Uses: uses(in, changed, list), Run: do(func(j *job) {
			changed.Each(j, func(_ ecs.Entity, a *A) { list.Add(j, a.N) })
			list.Add(j, count(in, j)+int(1000*j.Alpha()))
		})},
		system{Name: "draw", Stage: "Draw", Uses: uses(changed, in), Run: do(func(j *job) { sumOfA(changed, j); count(in, j) })},
	))
	return w, s
}

func checksums(t *testing.T, w *ecs.World, s *scheduler.Scheduler, frames, draws int) (sums []uint64) {
	for range frames {
		run(t, s, 1)
		for range draws {
			must(t, s.RunStage("Draw", frame))
		}
		sum, err := w.Checksum()
		must(t, err)
		sums = append(sums, sum)
	}
	return sums
}

func TestRollbackLoadingAndDrawingLeaveTheFutureTheSame(t *testing.T) {
	w, s := game(t, 1, 42)
	var atStart, midway ecs.Snapshot
	var file bytes.Buffer
	must(t, w.Snapshot(&atStart))
	past := checksums(t, w, s, 6, 0)
	must(t, w.Snapshot(&midway))
	must(t, w.Save(&file))
	future := checksums(t, w, s, 10, 0)

	must(t, w.Restore(&midway))
	equal(t, "the frame number", s.FrameNumber(), 6)
	equalSlices(t, "after a rollback", checksums(t, w, s, 10, 0), future...)
	must(t, w.Restore(&atStart))
	equalSlices(t, "from before startup", checksums(t, w, s, 6, 0), past...)

	w, s = game(t, 8, 1)
	must(t, w.Load(&file))
	equalSlices(t, "after loading", checksums(t, w, s, 10, 0), future...)

	w, s = game(t, 2, 42)
	equalSlices(t, "with drawing", checksums(t, w, s, 16, 2), slices.Concat(past, future)...)
}

func TestAnExclusiveSystemHasCursorsWithoutDeclaringThem(t *testing.T) {
	var log journal
	failing := false
	setUp := func() (*ecs.World, *scheduler.Scheduler) {
		w := ecs.NewWorld()
		must(t, ecs.Register[A](w, ecs.Tracked()))
		changed := ecs.NewQuery0(w, ecs.Changed[A]())
		writer, reader, other := ecs.NewEventWriter[B](w), ecs.NewEventReader[B](w), ecs.NewEventReader[B](w)
		watch := system{Exclusive: true, Run: func(j *job) error {
			changes, events := 0, 0
			changed.Each(j, func(ecs.Entity) { changes++ })
			for range reader.Read(j) {
				events += 1 + other.Missed(j) // a second cursor comes while the first is in use
			}
			if log = append(log, fmt.Sprint(changes, "/", events)); failing {
				writer.Send(j, B{})
				return errBoom
			}
			return nil
		}}
		return w, parallel(t, w, 2,
			system{Name: "act", Exclusive: true, Run: do(func(j *job) {
				ecs.Spawn1(w, A{})
				writer.Send(j, B{})
				writer.Send(j, B{})
			})},
			with(watch, func(sys *system) { sys.Name = "first" }),
			with(watch, func(sys *system) { sys.Name = "second" }))
	}
	w, s := setUp()
	run(t, s, 2)
	equal(t, "what both saw in two frames", log.take(), "1/2 1/2 1/2 1/2")
	failing = true
	wantError(t, s.Run(frame), errBoom)
	failing, log = false, nil

	var snapshot ecs.Snapshot
	must(t, w.Snapshot(&snapshot))
	fresh, freshScheduler := setUp()
	for world, s := range map[*ecs.World]*scheduler.Scheduler{w: s, fresh: freshScheduler} {
		must(t, world.Restore(&snapshot))
		run(t, s, 2)
		equal(t, "what both saw after failing and a restore", log.take(), "2/4 2/4 1/2 1/2")
	}
}

func TestEventsWaitFromOneRunOnceToTheNext(t *testing.T) {
	w := ecs.NewWorld()
	writer, reader := ecs.NewEventWriter[A](w), ecs.NewEventReader[A](w)
	var got []A
	collect := system{Name: "collect", Uses: uses(reader), Run: do(func(j *job) { got = slices.AppendSeq(got, reader.Read(j)) })}
	for i := range 3 {
		writer.Send(w, A{i})
		must(t, scheduler.RunOnce(w, collect, frame))
	}
	equalSlices(t, "the events", got, A{0}, A{1}, A{2})
}

func TestForgedCountersInASaveBreakNoFrame(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[A](w, ecs.Tracked()))
	populate(w, 10)
	changed := ecs.NewQuery1(w, ecs.Write[A](), ecs.Changed[A]())
	writer, reader := ecs.NewEventWriter[B](w), ecs.NewEventReader[B](w)
	steps := 0
	s := parallel(t, w, 2,
		system{Name: "start", Stage: scheduler.Startup, Run: nothing},
		system{Name: "send", Split: changed, Grain: 3, Every: 2, Uses: uses(writer), Run: do(func(j *job) {
			changed.Each(j, func(e ecs.Entity, _ *A) { writer.Send(j, B{j.Rand(e).Int()}) })
		})},
		system{Name: "read", Stage: scheduler.Fixed, Uses: uses(reader), Run: do(func(j *job) {
			steps++
			for range reader.Read(j) {
				commands.SetParent(j.Commands(), commands.Spawn1(j.Commands(), A{}), j.Commands().Spawn())
			}
			equal(t, "Alpha and Missed in range", j.Alpha() >= 0 && j.Alpha() < 1 && reader.Missed(j) >= 0, true)
		})})
	run(t, s, 3)
	for _, forged := range []uint64{1, 1<<63 - 1, 1 << 63, math.MaxUint64 - 1, math.MaxUint64} {
		counters := &core.ScopeOf(w).World().Counters
		for _, counter := range slices.Collect(counters.Sorted()) {
			*counters.Claim(counter.Name, counter.Checksummed) = forged
		}
		var file bytes.Buffer
		must(t, w.Save(&file))
		must(t, w.Load(&file))
		steps = 0
		run(t, s, 3)
		equal(t, "steps within their cap", steps <= 3*8, true)
	}
}
