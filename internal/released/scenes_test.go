// Other architectures may fuse a product and a sum, which changes floating-point results.

//go:build (amd64 && !amd64.v3) || 386 || wasm

package released

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// Each line has the name of a run, and the world's checksum at its start and at each checkpoint.
//
//go:embed testdata/scenes.txt
var sceneRecord string

type sceneRun struct {
	scene                     string
	entities, frames, workers int // The frames are those between two checkpoints.
	long                      bool
}

var sceneRuns = []sceneRun{
	{scene: "particles", entities: 1500, frames: 40, workers: 1},
	{scene: "particles", entities: 50000, frames: 60, workers: 4, long: true},
	{scene: "boids", entities: 300, frames: 40, workers: 1},
	{scene: "boids", entities: 9000, frames: 15, workers: 2, long: true},
	{scene: "battle", entities: 300, frames: 60, workers: 2},
	{scene: "battle", entities: 6000, frames: 40, workers: 3, long: true},
	{scene: "nbody", entities: 5, frames: 50, workers: 2},
}

func (r sceneRun) name() string { return fmt.Sprintf("%s-%d", r.scene, r.entities) }

func (r sceneRun) checksums(t *testing.T) []string {
	scene, found := scenes.Find(r.scene)
	if !found {
		t.Fatalf("there is no scene %q", r.scene)
	}
	sim := must(scene.New(scenes.Config{Entities: r.entities, Seed: 7, Options: []scheduler.Option{scheduler.Workers(r.workers)}}))
	defer sim.Close()
	sums := []string{fmt.Sprintf("%016x", must(sim.World.Checksum()))}
	for range checkpoints {
		for range r.frames {
			check(sim.Step())
		}
		sums = append(sums, fmt.Sprintf("%016x", must(sim.World.Checksum())))
	}
	return sums
}

func TestScenes(t *testing.T) {
	record := parseRecord(sceneRecord)
	for _, r := range sceneRuns {
		if r.long && (testing.Short() || raceDetector) {
			continue
		}
		t.Run(r.name(), func(t *testing.T) {
			if got, want := r.checksums(t), record[r.name()]; !slices.Equal(got, want) {
				t.Errorf("the checksums at the start and after every %d frames differ from the first release's:\n got %v\nwant %v", r.frames, got, want)
			}
		})
	}
}
