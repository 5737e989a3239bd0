package scenes

import "testing"

func TestSteadyFramesAllocateNothing(t *testing.T) {
	forEachScene(t, func(t *testing.T, s Scene, entities, frames int) {
		sim := run(t, start(t, s, entities, 1), frames)
		if allocs := testing.AllocsPerRun(frames/2, func() { run(t, sim, 1) }); allocs != 0 {
			t.Errorf("%v allocations a frame", allocs)
		}
	})
}
