package ecs_test

import (
	"sync/atomic"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// followers returns a world in which each of n entities with a numB follows one leader, whose numA is 7.
func followers(t *testing.T, n int) (w *ecs.World, leader ecs.Entity, followers, leaders *ecs.Query1[numA]) {
	t.Helper()
	w = testWorld(t)
	ecs.SpawnBatch2(w, make([]ecs.Entity, n), numA{}, numB{})
	return w, ecs.Spawn1(w, numA{7}),
		ecs.NewQuery1(w, ecs.Write[numA](), ecs.With[numB]()), ecs.NewQuery1(w, ecs.Read[numA](), ecs.Without[numB]())
}

func TestASplitSystemGetsThroughADisjointQuery(t *testing.T) {
	w, leader, led, leaders := followers(t, 100)
	runFrames(t, schedulerOf(t, w, 4, splitOver(led, 10, systemOf("follow", declared{leaders}, func(job *scheduler.Job) {
		dawdle()
		led.Each(job, func(e ecs.Entity, own *numA) {
			if _, ok := leaders.Get(job, e); !ok {
				ahead, _ := leaders.Get(job, leader)
				own.N += ahead.N
			}
		})
	}))), 2)
	led.Each(w, func(_ ecs.Entity, own *numA) { expect(t, "a follower's value", own.N, 14) })
}

func TestPiecesOfALoopGet(t *testing.T) {
	w, leader, _, leaders := followers(t, 1)
	tracked := ecs.Spawn1(w, numTracked{1})
	changed := ecs.NewQuery1(w, ecs.Read[numTracked](), ecs.Changed[numTracked]())
	var sum atomic.Int64
	runFrames(t, schedulerOf(t, w, 4, systemOf("loop", declared{leaders, changed}, func(job *scheduler.Job) {
		job.Parallel(10, 1, func(piece *scheduler.Job, _, _ int) {
			dawdle()
			a, _ := leaders.Get(piece, leader)
			b, _ := changed.Get(piece, tracked)
			sum.Add(int64(a.N + b.N))
		})
	})), 2)
	expect(t, "the sum", sum.Load(), 2*10*(7+1))
}

func TestGetInASystemMarksItsWriteTerms(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, 3)
	writes, reads := ecs.NewQuery1(w, ecs.Write[numTracked]()), ecs.NewQuery1(w, ecs.Read[numTracked]())
	changed := ecs.NewQuery0(w, ecs.Changed[numTracked]())
	var saw []ecs.Entity
	runFrames(t, schedulerOf(t, w, 1,
		systemOf("touch", declared{writes, reads}, func(job *scheduler.Job) {
			writes.Get(job, es[1])
			reads.Get(job, es[2])
		}),
		systemOf("watch", declared{changed}, func(job *scheduler.Job) { saw = matchesOf(job, changed) }),
	), 2)
	expectList(t, "the changed entities", saw, es[1])
}

func TestGetIsRefusedWhereItCouldRace(t *testing.T) {
	w, leader, led, leaders := followers(t, 1)
	foreign := ecs.NewQuery1(ecs.NewWorld(), ecs.Read[numA]())
	inLoop := func(job *scheduler.Job) {
		job.Parallel(1, 1, func(piece *scheduler.Job, _, _ int) { led.Get(piece, leader) })
	}
	for message, system := range map[string]scheduler.System{
		"calls Get on its Split query": splitOver(led, 0, systemOf("s", nil, func(job *scheduler.Job) { led.Get(job, leader) })),
		"call Get on a second query":   splitOver(led, 0, systemOf("s", nil, func(job *scheduler.Job) { ecs.Get[numA](job, leader) })),
		"without declaring it":         systemOf("s", declared{led}, func(job *scheduler.Job) { leaders.Get(job, leader) }),
		"while systems run":            systemOf("s", declared{led}, func(*scheduler.Job) { led.Get(w, leader) }),
		"another world":                systemOf("s", declared{led}, func(job *scheduler.Job) { foreign.Get(job, leader) }),
		"inside a parallel loop":       systemOf("s", declared{led}, inLoop),
	} {
		t.Run(message, func(t *testing.T) { expectMessage(t, schedulerOf(t, w, 1, system).Run(scheduler.Frame{}), message) })
	}
	expectMessage(t, panicOf(func() { foreign.Get(w, leader) }), "another world")
}

func TestCheckedModeFindsAWriteThroughAReadTermOfGet(t *testing.T) {
	for _, wrong := range []bool{false, true} {
		w, leader, _, leaders := followers(t, 1)
		all, writing := ecs.NewQuery1(w, ecs.Write[numA]()), leaders
		if !wrong {
			writing = all
		}
		s := scheduler.New(w, scheduler.Checked())
		t.Cleanup(s.Close)
		must(t, s.Add(systemOf("s", declared{leaders, all}, func(job *scheduler.Job) {
			a, _ := writing.Get(job, leader)
			a.N++
		})))
		if err := s.Run(scheduler.Frame{}); wrong {
			expectMessage(t, err, `"s"`, "ecs.Write[ecs_test.numA]")
		} else {
			must(t, err)
		}
	}
}

func TestGetAllocatesNothing(t *testing.T) {
	w, leader, _, leaders := followers(t, 1)
	optional := ecs.NewQuery2(w, ecs.Write[numA](), ecs.Optional(ecs.Read[numSparse]()))
	expect(t, "the allocations", testing.AllocsPerRun(10, func() {
		leaders.Get(w, leader)
		optional.Get(w, leader)
	}), 0)
}
