package scheduler

import (
	"bytes"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/executor"
)

type (
	row     struct{ N int }
	spawned struct{ N int }
	total   int
)

// sleeper is the body of a loop whose pieces each take a millisecond.
type sleeper struct{}

func (sleeper) Run(int, int) { time.Sleep(time.Millisecond) }

func sleeping(ms time.Duration) func(*Job) error {
	return func(*Job) error {
		time.Sleep(ms * time.Millisecond)
		return nil
	}
}

// measure runs two frames of a world of eight rows on a fake clock, where only sleeping takes time.
func measure(t *testing.T, systems func(w *ecs.World, s *Scheduler) []System) (g *Graph, timeline *Timeline) {
	synctest.Test(t, func(t *testing.T) {
		check := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		w := ecs.NewWorld()
		ecs.SpawnBatch1(w, make([]ecs.Entity, 8), row{})
		s := New(w, Workers(1))
		defer s.Close()
		check(s.Add(systems(w, s)...))
		check(s.SetProfiling(Profiling{Times: true, Timeline: 1}))
		for range 2 {
			time.Sleep(time.Second) // the time between frames is not work
			check(s.Run(Frame{}))
		}
		var err error
		g, err = s.Graph()
		check(err)
		timeline, err = s.Timeline()
		check(err)
	})
	return g, timeline
}

// wide returns a system of eight jobs that each take a millisecond.
func wide(w *ecs.World) System {
	return System{Name: "wide", Split: ecs.NewQuery1(w, ecs.Read[row]()), Grain: 1, Run: sleeping(1)}
}

// ownLoops has one of the scheduler's own loops in a system's End and two in applying commands.
func ownLoops(w *ecs.World, s *Scheduler) []System {
	sum := NewReducer(w, func(a, b total) total {
		s.runOwnLoop(s.systems["spawn"], 0, 4, sleeper{}, new(executor.Cost))
		return a + b
	})
	ecs.OnAdd(w, func(ecs.Entity, *spawned) {
		time.Sleep(2 * time.Millisecond)
		s.runOwnLoop(nil, 0, 16, sleeper{}, new(executor.Cost))
		s.runOwnLoop(nil, 0, 1, sleeper{}, new(executor.Cost))
	})
	return []System{{Name: "spawn", Split: ecs.NewQuery1(w, ecs.Read[row]()), Grain: 4, Uses: []ecs.Access{sum}, Run: func(job *Job) error {
		sum.Add(job, 1)
		if job.Index() == 0 {
			commands.Spawn1(job.Commands(), spawned{})
		}
		return nil
	}}}
}

func TestTheSerialShareAndTheProjectionCountAllThatIsSerial(t *testing.T) {
	for name, c := range map[string]struct {
		all, serial, on64 float64 // in milliseconds a frame
		systems           func(w *ecs.World, s *Scheduler) []System
	}{
		"a split system": {8, 0, 1, func(w *ecs.World, _ *Scheduler) []System { return []System{wide(w)} }},
		"a split system with one job": {1, 1, 1, func(w *ecs.World, _ *Scheduler) []System {
			sys := wide(w)
			sys.Grain = 8
			return []System{sys}
		}},
		"systems side by side": {10, 7, 7, func(*ecs.World, *Scheduler) []System {
			return []System{{Name: "a", Run: sleeping(3)}, {Name: "b", Run: sleeping(3)}, {Name: "c", After: []string{"a"}, Run: sleeping(4)}}
		}},
		"a condition": {10, 2, 3, func(w *ecs.World, _ *Scheduler) []System {
			sys := wide(w)
			sys.If.Test = func(job *Job) bool { return sleeping(2)(job) == nil }
			return []System{sys}
		}},
		"a reducer": {15, 7, 8, func(w *ecs.World, _ *Scheduler) []System {
			sum := NewReducer(w, func(a, b total) total {
				time.Sleep(time.Millisecond)
				return a + b
			})
			sys := wide(w)
			sys.Uses, sys.Run = []ecs.Access{sum}, func(job *Job) error {
				sum.Add(job, 1)
				return sleeping(1)(job)
			}
			return []System{sys}
		}},
		"a job's loops, one after another": {10, 2, 4, func(*ecs.World, *Scheduler) []System {
			return []System{{Name: "loops", Run: func(job *Job) error {
				for _, pieces := range []int{4, 1, 4, 1} {
					job.Parallel(pieces, 1, func(*Job, int, int) { time.Sleep(time.Millisecond) })
				}
				return nil
			}}}
		}},
		"the scheduler's own loops": {23, 3, 5, ownLoops},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := measure(t, c.systems)
			if got, want := g.SerialShare(), c.serial/c.all; got != want {
				t.Errorf("the serial share is %v, want %v", got, want)
			}
			if got, want := g.ProjectedSpeedup(64), c.all/c.on64; got != want {
				t.Errorf("the projection is %v, want %v", got, want)
			}
		})
	}
}

func TestTimeOutsideSystemsAndStagesIsSerial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ms = time.Millisecond
		s := &Scheduler{}
		p, st := &profiler{moment: &s.now}, &stage{}
		time.Sleep(time.Second)
		p.startFrame()
		time.Sleep(1 * ms)
		watch := p.startStage(st)
		time.Sleep(2 * ms)
		start := p.now()
		time.Sleep(4 * ms)
		p.endPlan(start)
		watch.stop()
		time.Sleep(8 * ms)
		p.endFrame()
		g := Graph{outsideStages: p.outsideStages, Stages: []StageInfo{st.describe()}}
		if got := g.makespan(64); got != 15*ms || g.SerialShare() != 1 {
			t.Errorf("the frame takes %v on 64 cores, with a serial share of %v", got, g.SerialShare())
		}
	})
}

func TestTheTimelineShowsTheSchedulersOwnLoops(t *testing.T) {
	_, timeline := measure(t, ownLoops)
	pieces := map[string]time.Duration{}
	for _, span := range timeline.Spans {
		if span.Kind == PieceSpan {
			pieces[span.System] += span.Duration
		}
	}
	if want := map[string]time.Duration{"spawn": 4 * time.Millisecond, "": 17 * time.Millisecond}; !maps.Equal(pieces, want) {
		t.Errorf("the pieces take %v, want %v", pieces, want)
	}
	var file bytes.Buffer
	err := timeline.WriteChromeTrace(&file)
	if got := bytes.Count(file.Bytes(), []byte(`"name":"apply commands","cat":"piece"`)); err != nil || got != 17 {
		t.Errorf("the trace names %d pieces of applying commands (error %v)", got, err)
	}
}
