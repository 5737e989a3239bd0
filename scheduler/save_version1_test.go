package scheduler_test

import (
	"os"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// A tallyGame has cursors of all kinds. testdata/cursors1.weft is its state after 15 frames and a read
// on the world, as the first release saved it. That file stands for what users have stored, and never changes.
type tallyGame struct {
	w       *ecs.World
	s       *scheduler.Scheduler
	onWorld *ecs.EventReader[A]
}

func newTallyGame(t *testing.T) tallyGame {
	w := ecs.NewWorld()
	must(t, ecs.Register[B](w, ecs.Tracked()))
	out, shared, onWorld := ecs.NewEventWriter[A](w), ecs.NewEventReader[A](w), ecs.NewEventReader[A](w)
	unused, added := ecs.NewQuery0(w, ecs.Added[B]()), ecs.NewQuery0(w, ecs.Added[B]())
	ecs.SetResource(w, C{})
	s := open(t, w, scheduler.Workers(1))
	must(t, s.Add(
		system{Name: "send", Exclusive: true, Run: do(func(j *job) {
			out.Send(j, A{int(j.FrameNumber())})
			ecs.Spawn1(w, B{})
		})},
		system{Name: "keep up", Uses: uses(shared, unused), Run: do(func(j *job) { _ = slices.Collect(shared.Read(j)) })},
		system{Name: "tally", Exclusive: true, Every: 10, Run: do(func(j *job) {
			ecs.MutResource[C](j).N += len(slices.Collect(shared.Read(j)))
			added.Each(j, func(ecs.Entity) { ecs.MutResource[C](j).N += 1000 })
		})},
	))
	return tallyGame{w, s, onWorld}
}

func TestTheCursorsInASaveOfTheFirstReleaseCarryOn(t *testing.T) {
	file, err := os.Open("testdata/cursors1.weft")
	must(t, err)
	defer file.Close()
	g := newTallyGame(t)
	must(t, g.w.Load(file))
	run(t, g.s, 6)
	tally, _ := ecs.GetResource[C](g.w)
	equal(t, "the entities, in thousands, and the events that were tallied", tally.N, 21_021)
	equal(t, "the events that wait on the world", len(slices.Collect(g.onWorld.Read(g.w))), 6)
}
