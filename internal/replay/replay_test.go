package replay_test

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"

	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/scheduler"
)

var programs = flag.Uint64("programs", 60, "the number of random programs")

func TestReplaysLeaveWhatApplyingInOrderLeaves(t *testing.T) {
	seeds := *programs
	if testing.Short() {
		seeds /= 4
	}
	var forced, chosen structure.Replays
	for seed := range seeds {
		inOrder := newProgram(seed, structure.ReplayNever, scheduler.Workers(1))
		others := []*program{
			newProgram(seed, structure.ReplayAlways, scheduler.Shuffle(seed)),
			newProgram(seed, structure.ReplayAlways, scheduler.Workers(4), scheduler.Checked()),
			newProgram(seed, structure.ReplayIfFaster, scheduler.Workers(2)),
		}
		for frame := range 10 {
			want := inOrder.runFrame()
			for i, p := range others {
				if difference := firstDifference(p.runFrame(), want); difference != "" {
					t.Fatalf("seed %d, frame %d, world %d: %s", seed, frame, i, difference)
				}
			}
		}
		if inOrder.inner.Replays.Commands != 0 {
			t.Fatal("the world to compare with has replayed commands")
		}
		forced.Commands += others[0].inner.Replays.Commands
		forced.Resumed += others[0].inner.Replays.Resumed
		chosen.Commands += others[2].inner.Replays.Commands
		for _, p := range append(others, inOrder) {
			p.scheduler.Close()
		}
	}
	t.Logf("replayed %d commands, %d of them after a barrier, and %d by choice", forced.Commands, forced.Resumed, chosen.Commands)
	if least := 100 * int(seeds); forced.Resumed < least || forced.Commands-forced.Resumed < least || chosen.Commands < least {
		t.Errorf("want at least %d of each kind", least)
	}
}

func firstDifference(got, want []note) string {
	for i, w := range want {
		if g := got[i]; g.subject != w.subject {
			return fmt.Sprintf("got\n%.2000s\nwant\n%.2000s", g.subject, w.subject)
		} else if !slices.Equal(g.words, w.words) {
			return fmt.Sprintf("%s differ: got\n%.2000s\nwant\n%.2000s", w.subject, fmt.Sprintf("%x", g.words), fmt.Sprintf("%x", w.words))
		}
	}
	return ""
}

// inBothWays runs a system on a world for some frames, in order and by replay, and compares the ids and the order of rows.
func inBothWays(t *testing.T, frames int, setUp func(w *ecs.World) func(list *commands.List)) {
	t.Helper()
	var orders [2][]ecs.Entity
	for i, mode := range []structure.ReplayMode{structure.ReplayNever, structure.ReplayAlways} {
		w := ecs.NewWorld()
		replays := &core.ScopeOf(w).World().Replays
		replays.Mode = mode
		s := schedulerFor(t, w, setUp(w))
		for range frames {
			must(s.Run(scheduler.Frame{}))
		}
		ecs.NewQuery0(w).Chunks(w, func(es []ecs.Entity) { orders[i] = append(orders[i], es...) })
		if replayed := replays.Commands > 0; replayed != (mode == structure.ReplayAlways) {
			t.Fatalf("mode %d has replayed %d commands", mode, replays.Commands)
		}
	}
	if !slices.Equal(orders[0], orders[1]) {
		t.Error("a replay leaves other ids, or another order of rows")
	}
}

func schedulerFor(t *testing.T, w *ecs.World, record func(list *commands.List)) *scheduler.Scheduler {
	s := scheduler.New(w, scheduler.Workers(2))
	t.Cleanup(s.Close)
	must(s.Add(scheduler.System{Name: "record", Run: func(job *scheduler.Job) error {
		record(job.Commands())
		return nil
	}}))
	return s
}

// Adds whose values hold entities go in batches of a chunk's size, which start anew after a dead target.
// So a chunk is handed over only if such a batch starts with it, wherever a replay halts.
func TestABarrierKeepsTheEndsOfBatches(t *testing.T) {
	for _, before := range []int{500, 1024} {
		for _, deadAt := range []int{-1, 100, before - 1} {
			inBothWays(t, 1, func(w *ecs.World) func(*commands.List) {
				others, rows := make([]ecs.Entity, before), make([]ecs.Entity, 4000)
				ecs.SpawnBatch1(w, others, plain{})
				ecs.SpawnBatch1(w, rows, base{})
				slices.Reverse(others)
				if deadAt >= 0 {
					w.Despawn(others[deadAt])
				}
				return func(list *commands.List) { commands.AddBatch(list, append(others, rows[:2048]...), rider{}) }
			})
		}
	}
}

func TestAReplayRetiresASlotThatHasRunOutOfGenerations(t *testing.T) {
	inBothWays(t, 3, func(w *ecs.World) func(*commands.List) {
		w.Despawn(w.Spawn())
		core.ScopeOf(w).World().Store.SetNextGeneration(0, entity.MaxGeneration-3)
		last := ecs.Spawn1(w, base{})
		return func(list *commands.List) {
			list.Despawn(last)
			for range 4 {
				list.Despawn(commands.Spawn1(list, base{}))
			}
			commands.Spawn1(list, base{})
		}
	})
}

// swapping returns a world and a system that in each frame replaces a fifth of its entities, and moves others back and forth.
func swapping(t *testing.T, box func() boxed) (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	core.ScopeOf(w).World().Replays.Mode = structure.ReplayAlways
	must(ecs.Register[tracked](w, ecs.Tracked()))
	for range 5000 {
		ecs.Spawn2(w, box(), tracked{})
	}
	must(w.SetEntityEnabled(ecs.Spawn2(w, boxed{}, tracked{}), false))
	all, lost := ecs.NewQuery0(w, ecs.With[boxed]()), ecs.NewRemovalReader[tag](w)
	s := scheduler.New(w, scheduler.Workers(1))
	t.Cleanup(s.Close)
	must(s.Add(scheduler.System{Name: "swap", Uses: []ecs.Access{all, lost}, Run: func(job *scheduler.Job) error {
		for e := range lost.Read(job) {
			commands.Add(job.Commands(), e, tracked{})
		}
		list, row := job.Commands(), 0
		all.Each(job, func(e ecs.Entity) {
			row++
			switch row % 5 {
			case 0:
				list.Despawn(e)
				commands.Spawn2(list, box(), tracked{})
			case 1:
				commands.Add(list, e, tag{})
			default:
				commands.Remove[tag](list, e)
			}
		})
		return nil
	}}))
	return w, s
}

func TestAReplayKeepsNoValueAlive(t *testing.T) {
	var made []weak.Pointer[[8]int32]
	w, s := swapping(t, func() boxed {
		value := new([8]int32)
		made = append(made, weak.Make(value))
		return boxed{&value[0]}
	})
	for range 6 {
		must(s.Run(scheduler.Frame{}))
	}
	runtime.GC()
	if alive := slices.DeleteFunc(made, func(p weak.Pointer[[8]int32]) bool { return p.Value() == nil }); len(alive) != w.Len()-1 {
		t.Errorf("%d values are alive, and %d entities have one", len(alive), w.Len()-1)
	}
}

func TestASteadyReplayAllocatesNothingAndShrinkFreesItsMemory(t *testing.T) {
	w, s := swapping(t, func() boxed { return boxed{} })
	frames := func() {
		for range 20 {
			must(s.Run(scheduler.Frame{}))
		}
	}
	frames()
	if allocations := testing.AllocsPerRun(5, frames); allocations != 0 {
		t.Errorf("20 frames allocate %v times", allocations)
	}
	before := heapBytes()
	w.Shrink()
	const stepBytes = 16
	if freed := before - heapBytes(); freed < 4*stepBytes*w.Len() {
		t.Errorf("Shrink has freed only %d bytes", freed)
	}
	frames()
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// A hook fires for one command in fifty, or only for the first.
func TestManyBarriersEndReplayingAndOneDoesNot(t *testing.T) {
	const n = 20_000
	for _, period := range []int{50, n} {
		w, es := ecs.NewWorld(), make([]ecs.Entity, n)
		ecs.SpawnBatch1(w, es, base{})
		ecs.OnAdd(w, func(ecs.Entity, *hooked) {})
		slices.Reverse(es)
		must(schedulerFor(t, w, func(list *commands.List) {
			for i, e := range es {
				if i%period == 0 {
					commands.Add(list, e, hooked{})
				}
				list.Despawn(e)
				commands.Spawn1(list, base{})
			}
		}).Run(scheduler.Frame{}))
		replayed := core.ScopeOf(w).World().Replays.Resumed
		if period == n && replayed < 2*n*9/10 || period < n && replayed > n/10 {
			t.Errorf("with a barrier every %d entities, %d of %d commands were replayed", period, replayed, 2*n)
		}
	}
}
