package space_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

// A trail depends on all that an entity has found, and on the order.
type trail uint32

type (
	swarm = space.Points[trail, systems.Position3]
	town  = space.Cells[trail]
)

// everything returns a set-up in which n entities search and change every kind of space.
//
//go:noinline
func everything(n int) func(*ecs.World, *scheduler.Scheduler) error {
	return func(w *ecs.World, s *scheduler.Scheduler) error {
		box := space.Box[systems.Position3]{Size: systems.Position3{X: float64(n) / 7, Y: 3.3, Z: 4.1}, Wrap: space.WrapX | space.WrapZ}
		l := space.Lattice{Width: n / 2, Height: 3, Wrap: space.WrapX}
		random, raster := s.Stream("start").For(), space.NewRaster[uint32](l)
		for i, at := range l.Sample(n, random) {
			ecs.Spawn4(w, at, box.Random(random), systems.Velocity3{X: -1.7, Y: 0.1, Z: 9.3}, trail(i))
			raster.Set(at, uint32(i))
		}
		ecs.SetResource(w, raster)
		all := ecs.NewQuery3(w, ecs.Write[space.Cell](), ecs.Write[systems.Position3](), ecs.Write[trail]())
		writes := []ecs.Access{all, ecs.WriteResource[swarm](), ecs.WriteResource[town]()}
		reads := []ecs.Access{ecs.ReadResource[swarm](), ecs.ReadResource[town](), ecs.ReadResource[space.Raster[uint32]]()}
		move := func(job *scheduler.Job) error {
			points, cells := ecs.MutResource[swarm](job), ecs.MutResource[town](job)
			all.Each(job, func(e ecs.Entity, at *space.Cell, p *systems.Position3, _ *trail) {
				if random := job.Rand(e); random.IntN(3) == 0 {
					points.Move(e, p, box.Random(random))
					cells.MoveToEmpty(e, at, random)
					cells.Move(e, at, l.RandomAround(*at, random))
				}
			})
			return nil
		}
		look := func(job *scheduler.Job) error {
			points, _ := ecs.GetResource[swarm](job)
			cells, _ := ecs.GetResource[town](job)
			raster, _ := ecs.GetResource[space.Raster[uint32]](job)
			all.Each(job, func(_ ecs.Entity, at *space.Cell, p *systems.Position3, t *trail) {
				for other, offset := range points.Within(*p, 0.9) {
					*t = *t*31 + other.Value + trail(int32(offset.X*1e9))
				}
				for other := range cells.Around(*at, 1) {
					*t = *t*31 + other.Value + trail(raster.At(other.Position))
				}
			})
			return nil
		}
		return s.Add(space.Confine(w, box), systems.Move3(w), space.BuildPoints[trail](w, box, 0.9), space.BuildCells[trail](w, l, 1), blend(),
			scheduler.System{Name: "move", Uses: writes, Run: move}, scheduler.System{Name: "look", Split: all, Uses: reads, Run: look})
	}
}

func start(t *testing.T, n int, options ...scheduler.Option) (w *ecs.World, frame func()) {
	w = ecs.NewWorld()
	s := scheduler.New(w, options...)
	t.Cleanup(s.Close)
	check(everything(n)(w, s))
	return w, func() { check(s.Run(scheduler.Frame{Delta: time.Second / 10})) }
}

func TestSpacesGiveOneResultAcrossWorkersRollbacksAndLoads(t *testing.T) {
	if err := schedtest.Check(schedtest.Config{Setup: everything(4500), Frames: 2, Shuffles: 1, Workers: []int{4}, Rollbacks: true}); err != nil {
		t.Error(err)
	}
}

func wantChecksum(t *testing.T, w *ecs.World, want uint64) {
	t.Helper()
	if got, err := w.Checksum(); got != want || err != nil {
		t.Errorf("the checksum is %#x, %v, want %#x", got, err, want)
	}
}

// The save is of 12 entities after two frames. Neither it nor the checksum may ever change.
func TestResultsAndSavesAreThoseOfEveryPlatformAndRelease(t *testing.T) {
	const afterFiveFrames = 0x6ebdeca84f867e45
	w, frame := start(t, 12)
	for range 5 {
		frame()
	}
	wantChecksum(t, w, afterFiveFrames)

	save, err := os.ReadFile("testdata/spaces1.weft")
	check(err)
	w, frame = start(t, 12, scheduler.AutoGrain())
	check(w.Load(bytes.NewReader(save)))
	for range 3 {
		frame()
	}
	wantChecksum(t, w, afterFiveFrames)
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	_, frame := start(t, 1000, scheduler.Workers(1))
	for range 5 {
		frame()
	}
	if n := testing.AllocsPerRun(10, frame); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestTransientIndexesAreRebuiltAfterARollbackOrALoad(t *testing.T) {
	setup := func(w *ecs.World, s *scheduler.Scheduler) error {
		return errors.Join(ecs.Register[swarm](w, ecs.Transient()), ecs.Register[town](w, ecs.Transient()), everything(60)(w, s))
	}
	if err := schedtest.Check(schedtest.Config{Setup: setup, Frames: 5, Shuffles: 1, Rollbacks: true}); err != nil {
		t.Error(err)
	}
}

func TestCheckedModeFindsAChangeToACopy(t *testing.T) {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Checked())
	defer s.Close()
	e := ecs.Spawn2(w, space.Cell{}, trail(0))
	check(s.Add(space.BuildCells[trail](w, space.Lattice{Width: 2, Height: 2}, 1),
		scheduler.System{Name: "sly", Uses: []ecs.Access{ecs.ReadResource[town]()}, Run: func(job *scheduler.Job) error {
			cells, _ := ecs.GetResource[town](job)
			cells.Remove(e, space.Cell{})
			return nil
		}}))
	if err := s.Run(scheduler.Frame{}); err == nil || !strings.Contains(err.Error(), "WriteResource") {
		t.Errorf("got %v", err)
	}
}
