package scenes

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
)

// trials are sizes with several jobs per system, and lengths in which everything in a scene happens.
var trials = map[string]struct{ entities, frames int }{
	"particles": {4500, 40}, "boids": {4500, 8}, "battle": {560, 160}, "nbody": {5, 100},
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T, s Scene, entities int, seed uint64, options ...scheduler.Option) *Sim {
	sim := must(s.New(Config{entities, seed, options}))
	t.Cleanup(sim.Close)
	return sim
}

func run(t *testing.T, sim *Sim, frames int) *Sim {
	t.Helper()
	for range frames {
		if err := sim.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return sim
}

func forEachScene(t *testing.T, test func(t *testing.T, s Scene, entities, frames int)) {
	for _, s := range All() {
		t.Run(s.Name, func(t *testing.T) { test(t, s, trials[s.Name].entities, trials[s.Name].frames) })
	}
}

func wantSame(t *testing.T, what string, got, want *Sim) {
	t.Helper()
	if must(got.World.Checksum()) != must(want.World.Checksum()) {
		t.Errorf("%s: the checksums differ: %v", what, must(ecs.Diff(got.World, want.World)))
	}
	if !maps.Equal(got.Results(), want.Results()) {
		t.Errorf("%s: got %v, want %v", what, got.Results(), want.Results())
	}
}

func TestWorkersAndScheduleDoNotShow(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		serial := run(t, start(t, s, entities, 1, scheduler.Workers(1)), frames)
		for name, options := range map[string][]scheduler.Option{
			"2 workers":          {scheduler.Workers(2)},
			"8 workers, checked": {scheduler.Workers(8), scheduler.Checked()},
			"shuffled":           {scheduler.Shuffle(7)},
		} {
			wantSame(t, name, run(t, start(t, s, entities, 1, options...), frames), serial)
		}
	})
}

func TestSeedChangesTheRandomScenes(t *testing.T) {
	for _, s := range []Scene{particles, boids, battle} {
		a, b := run(t, start(t, s, 100, 1), 20), run(t, start(t, s, 100, 2), 20)
		if maps.Equal(dots(a, 1000), dots(b, 1000)) {
			t.Errorf("%s looks the same with two seeds", s.Name)
		}
	}
}

// reloaded saves a simulation, closes it, and loads it again.
func reloaded(t *testing.T, sim *Sim) *Sim {
	var save bytes.Buffer
	if err := sim.World.Save(&save); err != nil {
		t.Fatal(err)
	}
	sim.Close()
	sim = must(Load(bytes.NewReader(save.Bytes()), scheduler.Workers(3)))
	t.Cleanup(sim.Close)
	return sim
}

func TestBattleEndsTheSameWhenLoadedAgainAndAgain(t *testing.T) {
	whole, resumed := run(t, start(t, battle, 40, 5), 600), start(t, battle, 40, 5)
	for range 40 {
		resumed = reloaded(t, run(t, resumed, 15))
	}
	if wantSame(t, "resumed", resumed, whole); whole.Results()["blue"] != 0 {
		t.Errorf("the battle is not over: %v", whole.Results())
	}
}

func TestSavingAndLoadingDoNotShow(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		whole, resumed := start(t, s, entities, 3), start(t, s, entities, 3)
		for range 5 {
			resumed = reloaded(t, resumed)
			wantSame(t, "loaded", resumed, whole)
			wantSame(t, "resumed", run(t, resumed, frames/4), run(t, whole, frames/4))
		}
		if resumed.Scene.Name != s.Name || resumed.Entities != entities || resumed.Seed != 3 {
			t.Errorf("loaded %s with %d entities and seed %d", resumed.Scene.Name, resumed.Entities, resumed.Seed)
		}
	})
}

func TestRollingBackDoesNotShow(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		sim := run(t, start(t, s, entities, 3), frames/2)
		var snapshot ecs.Snapshot
		if err := sim.World.Snapshot(&snapshot); err != nil {
			t.Fatal(err)
		}
		want := must(run(t, sim, frames/2).World.Checksum())
		if err := sim.World.Restore(&snapshot); err != nil {
			t.Fatal(err)
		}
		if must(run(t, sim, frames/2).World.Checksum()) != want {
			t.Error("the same frames gave another checksum")
		}
	})
}

func TestLoadRefusesWhatIsNoScene(t *testing.T) {
	var empty, scene bytes.Buffer
	if err := errors.Join(ecs.NewWorld().Save(&empty), start(t, battle, 40, 0).World.Save(&scene)); err != nil {
		t.Fatal(err)
	}
	for want, file := range map[error][]byte{
		ecs.ErrNotSave: []byte("some text, and no save"), ecs.ErrMismatch: empty.Bytes(), ecs.ErrCorrupt: scene.Bytes()[:scene.Len()-9],
	} {
		if _, err := Load(bytes.NewReader(file)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestSizesAreChecked(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, _, _ int) {
		for _, n := range []int{-1, s.MaxEntities + 1} {
			if _, err := s.New(Config{Entities: n}); !errors.Is(err, ErrEntities) || !strings.Contains(err.Error(), s.Name) {
				t.Errorf("%d entities: got %v", n, err)
			}
		}
		if got := start(t, s, 0, 0).World.Len(); got != s.Entities {
			t.Errorf("the default is %d entities, want %d", got, s.Entities)
		}
		for name, result := range run(t, start(t, s, s.MinEntities, 0), 900).Results() {
			if math.IsNaN(result) {
				t.Errorf("%s is NaN at the least size", name)
			}
		}
	})
}

func TestFindKnowsScenesByName(t *testing.T) {
	s, found := Find("boids")
	if _, other := Find("birds"); !found || s.Name != "boids" || other {
		t.Errorf("got %q, %v, %v", s.Name, found, other)
	}
}

func dots(sim *Sim, limit int) map[ecs.Entity]systems.Vec2 {
	all := map[ecs.Entity]systems.Vec2{}
	sim.Plot(limit, func(e ecs.Entity, x, y, _ float64, _ uint32) { all[e] = systems.Vec2{X: x, Y: y} })
	return all
}

func TestPlotStaysWithinItsLimitAndBounds(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		sim := run(t, start(t, s, entities, 1), frames)
		for _, limit := range []int{-1, 0, 1, 3, 100} {
			if got := len(dots(sim, limit)); got > max(limit, 0) {
				t.Errorf("%d dots with a limit of %d", got, limit)
			}
		}
		minX, minY, maxX, maxY := sim.Bounds()
		inside := 0
		for _, at := range dots(sim, math.MaxInt) {
			if minX <= at.X && at.X <= maxX && minY <= at.Y && at.Y <= maxY {
				inside++
			}
		}
		if inside < sim.World.Len()/2 {
			t.Errorf("%d of %d entities are in view", inside, sim.World.Len())
		}
	})
}

func TestPlotKeepsItsSample(t *testing.T) {
	sim := start(t, boids, 4000, 1)
	before := dots(sim, 500)
	after := dots(run(t, sim, 3), 500)
	if len(before) < 350 || !maps.EqualFunc(before, after, func(_, _ systems.Vec2) bool { return true }) {
		t.Errorf("a sample of %d became another of %d", len(before), len(after))
	}
}

func TestFountainReplacesThousandsOfSparksEachFrame(t *testing.T) {
	sim := run(t, start(t, particles, 0, 1), 20)
	before := dots(sim, math.MaxInt)
	run(t, sim, 1)
	maps.DeleteFunc(before, func(e ecs.Entity, _ systems.Vec2) bool { return sim.World.Alive(e) })
	if len(before) < 2000 || sim.World.Len() != 100_000 {
		t.Errorf("%d died, and %d are left", len(before), sim.World.Len())
	}
}

func TestBoidsComeToAgreeWithTheirNeighbors(t *testing.T) {
	sim := start(t, boids, 1000, 1)
	before := run(t, sim, 1).Results()["alignment"]
	after := run(t, sim, 180).Results()["alignment"]
	if math.Abs(before) > 0.1 || after < 0.9 {
		t.Errorf("alignment went from %.3f to %.3f, want from 0 to nearly 1", before, after)
	}
}

func TestStrongerArmyWins(t *testing.T) {
	for winner, sizes := range map[string][2]int{"red": {30, 20}, "blue": {20, 30}} {
		for seed := range uint64(3) {
			sim := must(battle.empty([]scheduler.Option{scheduler.Seed(seed)}))
			t.Cleanup(sim.Close)
			if err := deploy(sim.World, rand.New(rand.NewPCG(seed, 0)), sizes); err != nil {
				t.Fatal(err)
			}
			if left := run(t, sim, 900).Results(); left[winner] == 0 || left["red"]+left["blue"] != left[winner] {
				t.Errorf("armies of %v with seed %d: survivors %v", sizes, seed, left)
			}
		}
	}
}

func TestStunnedTanksStandStillAndRecover(t *testing.T) {
	sim := start(t, battle, 200, 1)
	tanks := ecs.NewQuery1(sim.World, ecs.Read[systems.Position2](), ecs.With[tank](), ecs.IncludeDisabled())
	stunnedAt, recoveries := map[ecs.Entity]systems.Position2{}, 0
	for range 600 {
		tanks.Each(run(t, sim, 1).World, func(e ecs.Entity, p *systems.Position2) {
			at, was := stunnedAt[e]
			if was && at != *p {
				t.Fatalf("stunned tank %v moved", e)
			}
			if !ecs.EntityEnabled(sim.World, e) {
				stunnedAt[e] = *p
			} else if delete(stunnedAt, e); was {
				recoveries++
			}
		})
	}
	if recoveries == 0 {
		t.Error("no tank was stunned and recovered")
	}
}

func TestFallenCommanderHasASuccessor(t *testing.T) {
	sim := run(t, start(t, battle, 40, 1), 1)
	commanders := ecs.NewQuery0(sim.World, ecs.With[systems.Script[commander]]())
	var fallen ecs.Entity
	commanders.Each(sim.World, func(e ecs.Entity) { fallen = e })
	ecs.Mut[tank](sim.World, fallen).Health = 0
	if sim.World.Despawn(fallen); commanders.Count(sim.World) != 2 {
		t.Errorf("%d commanders, want 2", commanders.Count(sim.World))
	}
}

func TestNBodyHasThePublishedEnergies(t *testing.T) {
	sim := start(t, nbody, 0, 0)
	for _, want := range []float64{-0.169075164, -0.169087605} {
		if got := sim.Results()["energy"]; math.Abs(got-want) > 0.5e-9 {
			t.Errorf("frame %d: energy %.10f, want %.9f", sim.Scheduler.FrameNumber(), got, want)
		}
		run(t, sim, 1000)
	}
}

func TestScenesKeepNoStateOutsideTheWorld(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		setup := func(w *ecs.World, sched *scheduler.Scheduler) error {
			p := must(s.install(w))
			return errors.Join(sched.Add(p.systems...), p.populate(min(entities, 60), rand.New(rand.NewPCG(1, 0))))
		}
		config := schedtest.Config{Setup: setup, Frames: min(frames, 60), Delta: s.Delta, Shuffles: 1, Workers: []int{}, Rollbacks: true}
		if err := schedtest.Check(config); err != nil {
			t.Error(err)
		}
	})
}
