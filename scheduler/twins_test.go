package scheduler_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// The tests here run random schedules whose systems fold all that their cursors show them into a resource.
// A world that was rolled back or loaded must go on as one that never was, whatever else its process has done.

type (
	ping    struct{ N int64 }
	heat    struct{ N int64 }
	tallies [8]int64
)

// A season is a state that changes at random.
type season uint8

var twinStages = []scheduler.Stage{scheduler.Update, scheduler.Fixed, scheduler.Update, scheduler.OnEnter(season(0)), scheduler.OnExit(season(1))}

const twinConditions = 6

// An observer describes a random system that reads events, removals and changes.
type observer struct {
	exclusive, declares, takes bool
	every, from                int // It reads in each so many frames, from one on.
	reader, removals, query    int // These choose among those that all observers share.
	failsEvery                 int // It panics after its work in each so many frames, unless this is 0.
	condition, group, stage    int // These choose among the twin's conditions, groups and stages.
}

func drawObservers(random *rand.Rand) []observer {
	all := make([]observer, 1+random.IntN(len(tallies{})))
	for i := range all {
		o := observer{
			exclusive: random.IntN(3) > 0, takes: random.IntN(4) == 0, every: 1 + random.IntN(5), from: random.IntN(12),
			reader: random.IntN(3), removals: random.IntN(2), query: random.IntN(3),
		}
		if random.IntN(2) == 0 {
			o.condition, o.group, o.stage = random.IntN(twinConditions), random.IntN(3), random.IntN(len(twinStages))
		}
		o.declares = !o.exclusive || random.IntN(4) == 0
		if random.IntN(4) == 0 {
			o.failsEvery = 2 + random.IntN(5)
		}
		all[i] = o
	}
	return all
}

// A twin is one process's copy of a game.
type twin struct {
	w        *ecs.World
	s        *scheduler.Scheduler
	menu     *scheduler.Scheduler // This is nil in the undisturbed twin.
	readers  [3]*ecs.EventReader[ping]
	removals [2]*ecs.EventReader[ecs.Entity]
	queries  [3]*ecs.Query1[heat]
	systems  []system

	conditions [twinConditions]scheduler.Condition
}

// newTwin sets a game up. With a source of random numbers it makes its tools in another order, among some that only it has.
func newTwin(t *testing.T, observers []observer, random *rand.Rand) *twin {
	w := ecs.NewWorld()
	must(t, ecs.Register[heat](w, ecs.Tracked()))
	tw := &twin{w: w}
	steps := []func(){
		func() { tw.readers[0] = ecs.NewEventReader[ping](w) },
		func() { tw.readers[1] = ecs.NewEventReader[ping](w) },
		func() { tw.readers[2] = ecs.NewEventReader[ping](w).Named("third") },
		func() { tw.removals[0] = ecs.NewRemovalReader[heat](w) },
		func() { tw.removals[1] = ecs.NewRemovalReader[heat](w) },
		func() { tw.queries[0] = ecs.NewQuery1(w, ecs.Read[heat](), ecs.Changed[heat]()) },
		func() { tw.queries[1] = ecs.NewQuery1(w, ecs.Read[heat](), ecs.Changed[heat]()) },
		func() { tw.queries[2] = ecs.NewQuery1(w, ecs.Read[heat](), ecs.Added[heat]()) },
	}
	workers := 1
	if random != nil {
		steps = append(steps,
			func() { tw.addMenu(t) },
			func() { ecs.NewEventReader[ping](w).Close() },
			func() { ecs.NewRemovalReader[heat](w).Close() },
			func() { ecs.NewQuery1(w, ecs.Read[heat](), ecs.Changed[heat]()) })
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		workers += random.IntN(3)
	}
	for _, step := range steps {
		step()
	}
	ecs.SetResource(w, tallies{})
	pinged, lost, changed := scheduler.HasEvents(tw.readers[0]), scheduler.HasEvents(tw.removals[0]), scheduler.HasMatches(tw.queries[0])
	tw.conditions = [...]scheduler.Condition{
		{}, lost, changed, scheduler.And(pinged, scheduler.InState(season(1))),
		scheduler.Or(scheduler.Not(changed), scheduler.InState(season(2))), scheduler.And(lost, scheduler.Not(scheduler.InState(season(0))), changed),
	}
	tw.systems = append(tw.systems, tw.actor(), system{Name: "idle", Groups: names("group 1", "group 2"), Run: nothing})
	for i, o := range observers {
		tw.systems = append(tw.systems, tw.observer(i, o))
	}
	tw.open(t, workers)
	return tw
}

func (tw *twin) open(t *testing.T, workers int) {
	tw.s = open(t, tw.w, scheduler.Name("game"), scheduler.Workers(workers), scheduler.FixedStep(frame.Delta*2/3))
	must(t, scheduler.AddState(tw.s, season(0)))
	must(t, tw.s.Add(tw.systems...))
	must(t, tw.s.SetCondition("group 1", tw.conditions[1]))
	must(t, tw.s.SetCondition("group 2", tw.conditions[5]))
}

// addMenu adds what only this process has: a local scheduler that reads events slowly, and marks entities that have hooks.
func (tw *twin) addMenu(t *testing.T) {
	must(t, ecs.Register[highlight](tw.w, ecs.Local()))
	ecs.OnRemove(tw.w, func(ecs.Entity, *highlight) { ecs.SetResource(tw.w, highlight{}) })
	changed, pings := ecs.NewQuery0(tw.w, ecs.Changed[heat]()), ecs.NewEventReader[ping](tw.w)
	tw.menu = open(t, tw.w, scheduler.Local(), scheduler.Workers(1))
	must(t, tw.menu.Add(system{Name: "mark", Every: 4, Uses: uses(changed, pings), Run: do(func(j *job) {
		for range pings.Read(j) {
			changed.Each(j, func(e ecs.Entity) { commands.Add(j.Commands(), e, highlight{}) })
		}
	})}))
}

// actor returns the system that gives the observers something to see.
func (tw *twin) actor() system {
	all, pings := ecs.NewQuery1(tw.w, ecs.Write[heat]()), ecs.NewEventWriter[ping](tw.w)
	return system{Name: "act", Stage: scheduler.PreUpdate, Uses: uses(all, pings), Run: do(func(j *job) {
		now := int64(j.FrameNumber())
		pings.Send(j, ping{now})
		random := j.Rand(ecs.Entity{})
		commands.Spawn2(j.Commands(), heat{now}, scheduler.DespawnOnExit[season]{State: season(random.IntN(6))})
		if random.IntN(3) == 0 {
			scheduler.SetState(j, season(random.IntN(3)))
		}
		all.Each(j, func(e ecs.Entity, h *heat) {
			switch j.Rand(e).IntN(6) {
			case 0:
				j.Commands().Despawn(e)
			case 1:
				h.N++
			}
		})
	})}
}

func (tw *twin) observer(index int, o observer) system {
	reader, removals, query := tw.readers[o.reader], tw.removals[o.removals], tw.queries[o.query]
	sys := system{Name: fmt.Sprint("observer ", index), Exclusive: o.exclusive, Run: do(func(j *job) {
		now := int(j.FrameNumber())
		if now < o.from || now%o.every != 0 {
			return
		}
		tally := &ecs.MutResource[tallies](j)[index]
		fold := func(n int64) { *tally = *tally*31 + n + 1 }
		fold(int64(reader.Missed(j)))
		events := reader.Read(j)
		if o.takes {
			events = reader.Take(j)
		}
		for p := range events {
			fold(p.N)
		}
		for e := range removals.Read(j) {
			fold(int64(e.Bits()))
		}
		query.Each(j, func(_ ecs.Entity, h *heat) { fold(h.N) })
		if o.failsEvery > 0 && now%o.failsEvery == 0 {
			panic(errBoom)
		}
	})}
	sys.If, sys.Groups, sys.Stage = tw.conditions[o.condition], names(fmt.Sprint("group ", o.group)), twinStages[o.stage]
	if o.declares {
		sys.Uses = uses(reader, removals, query, ecs.WriteResource[tallies]())
	}
	return sys
}

// play runs frames, in which observers may fail.
func (tw *twin) play(frames int) {
	for range frames {
		_ = tw.s.Run(frame)
		if tw.menu != nil {
			_ = tw.menu.Run(frame)
		}
	}
}

func (tw *twin) checksum(t *testing.T) uint64 {
	sum, err := tw.w.Checksum()
	must(t, err)
	return sum
}

func TestTwinsAgreeAfterRollbacksLoadsAndRestarts(t *testing.T) {
	const frames = 30
	seeds := 100
	if testing.Short() {
		seeds = 15
	}
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		observers := drawObservers(random)
		straight := newTwin(t, observers, nil)
		want := make([]uint64, frames)
		for i := range want {
			want[i] = straight.checksum(t)
			straight.play(1)
		}
		straight.s.Close()

		tw := newTwin(t, observers, random)
		var story []string
		for now := range frames {
			disturbance := twinDisturbances[random.IntN(len(twinDisturbances))]
			story = append(story, disturbance.name)
			tw = disturbance.do(t, tw, observers, random)
			if tw.checksum(t) != want[now] {
				t.Fatalf("seed %d differs before frame %d, after %q, with the observers %+v", seed, now, story, observers)
			}
			tw.play(1)
		}
		tw.s.Close()
	}
}

// twinDisturbances are what happens between two frames, and must change nothing. Each returns the twin that carries on.
var twinDisturbances = []struct {
	name string
	do   func(t *testing.T, tw *twin, observers []observer, random *rand.Rand) *twin
}{
	{"nothing", func(_ *testing.T, tw *twin, _ []observer, _ *rand.Rand) *twin { return tw }},
	{"rollback", func(t *testing.T, tw *twin, _ []observer, random *rand.Rand) *twin {
		var before ecs.Snapshot
		must(t, tw.w.Snapshot(&before))
		tw.play(random.IntN(15))
		must(t, tw.w.Restore(&before))
		return tw
	}},
	{"load in a new process", func(t *testing.T, tw *twin, observers []observer, random *rand.Rand) *twin {
		var file bytes.Buffer
		must(t, tw.w.Save(&file))
		tw.s.Close()
		next := newTwin(t, observers, random)
		next.play(random.IntN(2) * random.IntN(15))
		must(t, next.w.Load(&file))
		return next
	}},
	{"restore in another world", func(t *testing.T, tw *twin, observers []observer, random *rand.Rand) *twin {
		var state ecs.Snapshot
		must(t, tw.w.Snapshot(&state))
		tw.s.Close()
		next := newTwin(t, observers, random)
		must(t, next.w.Restore(&state))
		return next
	}},
	{"remove and add", func(t *testing.T, tw *twin, _ []observer, _ *rand.Rand) *twin {
		// Those of an unfinished transition would run again.
		systems := slices.DeleteFunc(slices.Clone(tw.systems), func(sys system) bool { return slices.Contains(twinStages[3:], sys.Stage) })
		for _, sys := range systems {
			must(t, tw.s.Remove(sys.Name))
		}
		tw.w.Shrink()
		must(t, tw.s.Add(systems...))
		return tw
	}},
	{"close and open", func(t *testing.T, tw *twin, _ []observer, _ *rand.Rand) *twin {
		closed := make(chan struct{})
		go func() {
			defer close(closed)
			tw.s.Close()
		}()
		<-closed
		tw.open(t, 2)
		return tw
	}},
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Players come and go with systems and readers of their own, while the world takes versions and rolls back.
func TestASoakKeepsTheHeapAndTheSaveFlat(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1))
	tw := newTwin(t, []observer{
		{exclusive: true, every: 1}, {declares: true, every: 2, reader: 1, removals: 1, failsEvery: 6}, {exclusive: true, every: 3, reader: 2},
	}, nil)
	var guest *ecs.EventReader[ping]
	must(t, tw.s.Add(system{Name: "serve", Exclusive: true, Run: do(func(j *job) {
		for range guest.Read(j) {
		}
	})}))
	var ring [8]ecs.Snapshot
	now := 0
	soak := func(frames int) (heap int64, saved int) {
		for range frames {
			name := fmt.Sprint("player ", now)
			guest = ecs.NewEventReader[ping](tw.w).Named(name)
			own := ecs.NewEventReader[ping](tw.w)
			must(t, tw.s.Add(system{Name: name, Exclusive: now%2 == 0, Uses: uses(own), Run: nothing}))
			first := now
			if now > len(ring) && now%3 == 0 {
				first -= random.IntN(len(ring)-1) + 1
				must(t, tw.w.Restore(&ring[first%len(ring)]))
			}
			for again := first; again <= now; again++ {
				must(t, tw.w.Snapshot(&ring[again%len(ring)]))
				tw.play(1)
			}
			tw.w.NextVersion()
			must(t, tw.s.Remove(name))
			guest.Close()
			own.Close()
			now++
		}
		var file bytes.Buffer
		must(t, tw.w.Save(&file))
		return heapInUse(), file.Len()
	}
	frames := 6000
	if testing.Short() {
		frames = 1500
	}
	heapBefore, savedBefore := soak(1000)
	heapAfter, savedAfter := soak(frames)
	if grown := heapAfter - heapBefore; grown > int64(frames)*32+64<<10 {
		t.Errorf("the heap grew by %d bytes in %d frames", grown, frames)
	}
	if savedAfter > 2*savedBefore {
		t.Errorf("the save grew from %d to %d bytes", savedBefore, savedAfter)
	}
}
