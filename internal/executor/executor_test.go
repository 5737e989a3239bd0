package executor

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, newGoroutines()...) }

// newGoroutines leaves out those that exist, such as the default pool of ants, and the event loop of js/wasm.
func newGoroutines() []goleak.Option {
	return []goleak.Option{goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("runtime.handleEvent")}
}

// A probe counts its calls in plain variables, so that the race detector checks the executor's ordering.
type probe struct {
	jobs         int
	ran          []int
	begins, ends int
	onBegin      func(worker int)
	onRun        func(worker, job int)
	onEnd        func()
}

func (p *probe) Begin(worker int) int {
	p.begins++
	p.ran = append(p.ran[:0], make([]int, p.jobs)...)
	if p.onBegin != nil {
		p.onBegin(worker)
	}
	return p.jobs
}

func (p *probe) Run(worker, job int) {
	p.ran[job]++
	if p.onRun != nil {
		p.onRun(worker, job)
	}
}

func (p *probe) End(int) {
	p.ends++
	if p.onEnd != nil {
		p.onEnd()
	}
}

func (p *probe) ranEachOnce() bool {
	return !slices.ContainsFunc(p.ran, func(n int) bool { return n != 1 })
}

func independent(probes ...*probe) *Plan {
	var steps []Step
	for _, p := range probes {
		steps = append(steps, Step{Task: p})
	}
	return NewPlan(steps, nil)
}

func eachConfig(t *testing.T, test func(t *testing.T, e *Executor)) {
	full := NewPool(0)
	small := NewPool(1)
	defer small.Close()
	for name, c := range map[string]Config{
		"alone": {Workers: 1}, "two": {Workers: 2}, "eager": {Workers: 2, Eager: true},
		"64": {Workers: 64, Eager: true}, "256": {Workers: 256, Eager: true},
		"shuffled":   {Workers: 4, Shuffle: true, Seed: 3},
		"no helpers": {Workers: 4, Eager: true, Pool: full}, "small pool": {Workers: 4, Eager: true, Pool: small},
	} {
		t.Run(name, func(t *testing.T) {
			e := New(c)
			defer e.Close()
			test(t, e)
		})
	}
}

// onOwnGoroutine runs f where a Goexit does no harm.
func onOwnGoroutine(f func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Wait()
}

func TestRandomPlansRunEveryJobOnceAndInOrder(t *testing.T) {
	eachConfig(t, func(t *testing.T, e *Executor) {
		for seed := range uint64(10) {
			r := rand.New(rand.NewPCG(seed, 0))
			probes := make([]*probe, r.IntN(90))
			steps := make([]Step, len(probes))
			for i := range probes {
				probes[i] = randomProbe(t, e, r, probes[:i], &steps[i])
			}
			plan := NewPlan(steps, nil)
			for run := 1; run <= 8; run++ {
				for _, p := range probes {
					p.jobs = []int{0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 9, 9, 9, 70, 260}[r.IntN(15)]
				}
				onOwnGoroutine(func() { e.Run(plan) })
				for i, p := range probes {
					if p.begins != run || p.ends != run || !p.ranEachOnce() {
						t.Fatalf("seed %d, run %d, task %d: %+v", seed, run, i, p)
					}
				}
			}
		}
	})
}

func randomProbe(t *testing.T, e *Executor, r *rand.Rand, earlier []*probe, step *Step) *probe {
	p := new(probe)
	step.Task, step.Pinned = p, r.IntN(8) == 0
	for i := range earlier {
		if r.IntN(len(earlier)) < 1 {
			step.After = append(step.After, i)
		}
	}
	quirk := r.IntN(30)
	p.onBegin = func(int) {
		for _, i := range step.After {
			if earlier[i].ends != p.begins {
				t.Errorf("a task began before task %d had ended", i)
			}
		}
		if quirk == 0 {
			p.ran = nil
			runtime.Goexit()
		}
	}
	p.onRun = func(worker, job int) {
		if step.Pinned && worker != 0 {
			t.Errorf("a pinned task ran on worker %d", worker)
		}
		switch quirk {
		case 1:
			runtime.Goexit()
		case 2, 3:
			inner := &probe{ran: make([]int, job%9+2)}
			if quirk == 3 {
				inner.onRun = func(int, int) { runtime.Goexit() }
			}
			defer func() {
				if !inner.ranEachOnce() {
					t.Errorf("a loop ran its pieces %v times", inner.ran)
				}
			}()
			e.Loop(worker, len(inner.ran), inner, new(Cost))
		case 4, 5, 6:
			runtime.Gosched()
		}
	}
	if quirk == 7 {
		p.onEnd = runtime.Goexit
	}
	return p
}

// meeting returns a function that blocks until n goroutines have called it.
func meeting(t *testing.T, n int32) func(int, int) {
	var arrived atomic.Int32
	all := make(chan struct{})
	return func(int, int) {
		if arrived.Add(1) == n {
			close(all)
		}
		select {
		case <-all:
		case <-time.After(10 * time.Second):
			t.Error("jobs that could overlap did not")
		}
	}
}

func TestNewWorkReachesEveryWorker(t *testing.T) {
	for _, n := range []int{4, 64, 256} {
		e := New(Config{Workers: n})
		for range 1000 / n {
			meet := meeting(t, int32(n))
			e.Run(independent(&probe{jobs: 1, onRun: meet}, &probe{jobs: n - 2, onRun: meet}, &probe{jobs: 1, onRun: meet}))
			e.Loop(0, n, &probe{ran: make([]int, n), onRun: meeting(t, int32(n))}, new(Cost))
			meet = meeting(t, int32(n))
			singles := make([]*probe, n)
			for i := range singles {
				singles[i] = &probe{jobs: 1, onRun: meet}
			}
			e.Run(independent(singles...))
		}
		e.Close()
	}
}

func TestATaskStartsWhenItsOwnPredecessorsEnd(t *testing.T) {
	e := New(Config{Workers: 2})
	defer e.Close()
	meet := meeting(t, 2)
	e.Run(NewPlan([]Step{
		{Task: &probe{jobs: 1, onRun: meet}},
		{Task: &probe{jobs: 1}},
		{Task: &probe{jobs: 1, onRun: meet}, After: []int{1}},
	}, nil))
}

func TestASleepingCallerWakesForAPinnedTask(t *testing.T) {
	e := New(Config{Workers: 2})
	defer e.Close()
	meet, pinned := meeting(t, 2), &probe{jobs: 3}
	// Whichever task the helper takes ends only when the caller sleeps.
	outlastCaller := func(worker, job int) {
		meet(worker, job)
		for worker != 0 && !e.caller.parked.Load() {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Duration(worker) * 5 * time.Millisecond)
	}
	defer time.AfterFunc(10*time.Second, func() {
		t.Error("nobody has woken the caller")
		e.caller.unpark()
	}).Stop()
	e.Run(NewPlan([]Step{
		{Task: &probe{jobs: 1, onRun: outlastCaller}},
		{Task: &probe{jobs: 1, onRun: outlastCaller}},
		{Task: pinned, After: []int{0, 1}, Pinned: true},
	}, nil))
	if pinned.ends != 1 {
		t.Error("the pinned task did not run")
	}
}

func TestCheapWorkStaysOnTheCallerUntilItGrows(t *testing.T) {
	e := New(Config{Workers: 2})
	defer e.Close()
	first, split := &probe{jobs: 1}, &probe{jobs: 2}
	plan := independent(first, split)
	for runs := 0; runs == 0 || plan.shared; runs++ {
		e.Run(plan)
		if runs > 100_000 {
			t.Fatal("three empty jobs are still being shared")
		}
	}
	plan.nodes[1].cost = Cost{perJob: time.Microsecond, known: true}
	split.jobs = 1000
	e.Run(plan)
	if !plan.shared || !split.ranEachOnce() {
		t.Error("a task that grew a lot was not shared in the same run")
	}
}

func TestATrialSettlesOnTheFasterWayAndFollowsAChange(t *testing.T) {
	var tr trial
	for _, sharingWins := range []bool{false, true, false} {
		const runs = 30_000
		right := 0
		for range runs {
			share, timed := tr.next()
			elapsed := 50 * time.Microsecond
			if share == sharingWins {
				right++
				elapsed = 40 * time.Microsecond
			}
			if timed {
				tr.add(elapsed)
			}
		}
		if right < runs*9/10 {
			t.Errorf("with sharing winning %t, only %d of %d runs went the faster way", sharingWins, right, runs)
		}
	}
}

func TestShufflesRepeatAndMirror(t *testing.T) {
	order := func(seed uint64) (ran []string) {
		var probes []*probe
		for i := range 5 {
			probes = append(probes, &probe{jobs: 3, onRun: func(_, job int) { ran = append(ran, fmt.Sprint(i, job)) }})
		}
		New(Config{Workers: 1, Shuffle: true, Seed: seed}).Run(independent(probes...))
		return ran
	}
	mirror := order(5)
	slices.Reverse(mirror)
	if got := order(4); !slices.Equal(got, order(4)) || !slices.Equal(got, mirror) || slices.Equal(got, order(6)) {
		t.Errorf("seed 4 gives %v, seed 5 backwards %v, seed 6 %v", got, mirror, order(6))
	}
}

func TestClosingAPoolInUseLeavesTheWorkToTheCaller(t *testing.T) {
	pool := NewPool(3)
	e := New(Config{Workers: 4, Pool: pool, Eager: true})
	defer e.Close()
	task := &probe{jobs: 8}
	plan := independent(task)
	var closing sync.WaitGroup
	for run := range 200 {
		if run == 50 {
			closing.Go(pool.Close)
		}
		e.Run(plan)
		if !task.ranEachOnce() {
			t.Fatalf("run %d: %v", run, task.ran)
		}
	}
	closing.Wait()
}

// counter is a serial runner that only counts the tasks that it is given.
type counter int

func (c *counter) RunSerial(next *int, end int) { *c, *next = *c+counter(end-*next), end }

func TestATaskGoesToTheSerialRunnerOnlyWhileItIsCheap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var taken counter
		task := &probe{jobs: 1}
		e, plan := New(Config{Workers: 1}), NewPlan([]Step{{Task: task, Plain: true}}, &taken)
		runs := func(n int) counter {
			taken = 0
			for range n {
				e.Run(plan)
			}
			return taken
		}
		if got := runs(100); got < 90 || int(got)+task.ends != 100 {
			t.Errorf("of 100 cheap runs, %d went to the serial runner and %d did not", got, task.ends)
		}
		task.onRun = func(int, int) { time.Sleep(time.Millisecond) }
		runs(maxUntimed)
		if runs(100) > 0 {
			t.Error("a task that has become slow still goes to the serial runner")
		}
	})
}

func TestClosingAnExecutorWaitsForLateHelpers(t *testing.T) {
	pool := NewPool(64)
	defer pool.Close()
	for i := range 300 {
		e := New(Config{Workers: 64, Pool: pool, Eager: true})
		e.Run(independent(&probe{jobs: 1 + i}, &probe{jobs: 2, onRun: func(int, int) { runtime.Gosched() }}))
		e.Close()
		for slot := 1; slot < 64; slot++ {
			if e.freeSlots.take(0, 0) != slot {
				t.Fatalf("helper %d has outlived Close", slot)
			}
		}
	}
}

func TestWhatRunsWriteInNeighbouringNodesSharesNoCacheLine(t *testing.T) {
	if bits.UintSize < 64 {
		t.Skip("nodes are laid out for 64-bit machines")
	}
	const line = uintptr(len(cacheLinePad{}))
	typ := reflect.TypeFor[node]()
	firstReadOnly, _ := typ.FieldByName("task")
	if typ.Size()%line != 0 || typ.Size()-firstReadOnly.Offset < line {
		t.Errorf("a node has %d bytes, of which a run writes %d", typ.Size(), firstReadOnly.Offset)
	}
}
