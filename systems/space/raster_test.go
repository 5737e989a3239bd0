package space_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/space"
)

// blend adds to each cell those beside it.
//
//go:noinline
func blend() scheduler.System {
	return space.UpdateRaster(func(_ *scheduler.Job, part space.Part[uint32]) {
		for at, v := range part.All() {
			for side := range part.Before.Lattice().Beside(at) {
				*v += part.Before.At(side)
			}
		}
	})
}

func TestRasterUpdatesMatchBruteForce(t *testing.T) {
	for seed := range 25 {
		random, w := seeded(seed), ecs.NewWorld()
		l := randomLattice(random)
		raster, cells, want := space.NewRaster[uint32](l), slices.Collect(l.All()), make([]uint32, l.Len())
		sides := make([][]int, len(cells))
		for i, c := range cells {
			want[i] = random.Uint32()
			raster.Set(c, want[i])
			for j, other := range cells {
				if g := gaps(l, c, other); g[0]+g[1]+g[2] == 1 {
					sides[i] = append(sides[i], j)
				}
			}
		}
		ecs.SetResource(w, raster)
		s := scheduler.New(w, scheduler.Workers(3), scheduler.Checked())
		check(s.Add(blend()))
		for frame := range 3 {
			check(s.Run(scheduler.Frame{}))
			before := slices.Clone(want)
			for i := range want {
				for _, j := range sides[i] {
					want[i] += before[j]
				}
			}
			if got := ecs.MutResource[space.Raster[uint32]](w).Values(); !slices.Equal(got, want) {
				t.Fatalf("%+v, frame %d: got %v, want %v", l, frame, got, want)
			}
		}
		s.Close()
	}
}

func TestARasterWrapsWhereItsLatticeDoes(t *testing.T) {
	raster := space.NewRaster[int](space.Lattice{Width: 3, Height: 2, Wrap: space.WrapX})
	raster.Set(space.Cell{X: -1, Y: 1}, 5)
	if raster.At(space.Cell{X: 5, Y: 1}) != 5 || !slices.Equal(raster.Values(), []int{0, 0, 0, 0, 0, 5}) {
		t.Errorf("the values are %v", raster.Values())
	}
	wantPanic(t, "beyond the edge", func() { raster.At(space.Cell{Y: 2}) })
	wantPanic(t, "make it with space.NewRaster", func() { new(space.Raster[int]).At(space.Cell{}) })
	wantPanic(t, "nil function", func() { space.UpdateRaster[int](nil) })
}

func TestAFailedUpdateChangesNoCell(t *testing.T) {
	w := ecs.NewWorld()
	overstep := space.UpdateRaster(func(_ *scheduler.Job, part space.Part[int]) {
		for at, v := range part.All() {
			*v = 1 + part.Before.At(space.Cell{X: at.X, Y: at.Y + 1})
		}
	})
	if err := scheduler.RunOnce(w, overstep, scheduler.Frame{}); err == nil || !strings.Contains(err.Error(), "ecs.SetResource") {
		t.Errorf("without a raster: %v", err)
	}
	ecs.SetResource(w, space.NewRaster[int](space.Lattice{Width: 30, Height: 30}))
	err := scheduler.RunOnce(w, overstep, scheduler.Frame{})
	if err == nil || !strings.Contains(err.Error(), "beyond the edge") || slices.Max(ecs.MutResource[space.Raster[int]](w).Values()) != 0 {
		t.Errorf("cells have changed, or the error is wrong: %v", err)
	}
}

func TestWorldsShareAnUpdate(t *testing.T) {
	// The two updates wait for each other, so that they are sure to overlap.
	var arrived, running sync.WaitGroup
	arrived.Add(2)
	double := space.UpdateRaster(func(_ *scheduler.Job, part space.Part[int]) {
		arrived.Done()
		arrived.Wait()
		for _, v := range part.All() {
			*v *= 2
		}
	})
	for _, start := range []int{1, 10} {
		w, raster := ecs.NewWorld(), space.NewRaster[int](space.Lattice{Width: 1, Height: 1})
		raster.Set(space.Cell{}, start)
		ecs.SetResource(w, raster)
		running.Go(func() {
			if got := built[space.Raster[int]](w, double).At(space.Cell{}); got != 2*start {
				t.Errorf("twice %d is %d", start, got)
			}
		})
	}
	running.Wait()
}

func TestARasterThatIsPutBackChangesAtOnce(t *testing.T) {
	w, update, start := ecs.NewWorld(), blend(), space.NewRaster[uint32](space.Lattice{Width: 4, Height: 1})
	start.Set(space.Cell{}, 1)
	for attempt := range 2 {
		ecs.SetResource(w, start)
		if got := built[space.Raster[uint32]](w, update).Values(); !slices.Equal(got, []uint32{1, 1, 0, 0}) {
			t.Errorf("attempt %d gives %v", attempt, got)
		}
	}
}

func TestARasterFromALevelMustFitItsLattice(t *testing.T) {
	for _, values := range []string{"[1]", "[1, 2, 3]"} {
		w := ecs.NewWorld()
		ecs.SetResource(w, space.Raster[uint32]{})
		_, err := ecsjson.Spawn(w, strings.NewReader(`{"resources": {"Raster[uint32]": {"lattice": {"Width": 2, "Height": 1}, "values": `+values+`}}}`))
		check(err)
		if err := scheduler.RunOnce(w, blend(), scheduler.Frame{}); err == nil || !strings.Contains(err.Error(), "one for each cell") {
			t.Errorf("the values %s give the error %v", values, err)
		}
	}
}
