package inspector

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// newRecordingRig returns a paused rig that records. Between requests, a test may use its world.
func newRecordingRig(t *testing.T, options Options, populate func(w *ecs.World)) *rig {
	options.Control = true
	r := newRig(t, options)
	r.in.paused = true
	populate(r.world)
	r.post("action=record")
	return r
}

// step runs a frame, at the start of which the program makes some change.
func (r *rig) step(change func()) {
	r.in.steps = 1
	r.in.Poll()
	if change != nil {
		change()
	}
	must(r.T, r.scheduler.Run(scheduler.Frame{}))
}

// back returns the parameter that names the frame so many before the present.
func (r *rig) back(frames uint64) string {
	return fmt.Sprint("at=", get[state](r, "state").History.Last-frames)
}

func checksum(t *testing.T, w *ecs.World) uint64 {
	t.Helper()
	sum, err := w.Checksum()
	must(t, err)
	return sum
}

func TestAnEarlierFrameIsShownAsItWas(t *testing.T) {
	var w *ecs.World
	var e ecs.Entity
	r := newRecordingRig(t, Options{Plot: func(_ int, dot dotFunc) {
		p, _ := ecs.Get[place](w, e)
		dot(e, p.X, p.Y, 1, 0)
	}}, func(world *ecs.World) { w, e = world, ecs.Spawn1(world, place{}) })
	r.step(nil)
	paths := []string{"dots?", "entities?search=x:1&", "values?id=" + e.String() + "&"}
	var then [][]byte
	for _, path := range paths {
		then = append(then, r.do(reads(path)).Body.Bytes())
	}
	r.step(func() { w.Spawn() })
	r.step(func() { w.Despawn(e) })
	at := r.back(2)
	for i, path := range paths {
		if got := r.do(reads(path + at)).Body.Bytes(); !bytes.Equal(got, then[i]) {
			t.Errorf("%s gives %q, and gave %q", path, got, then[i])
		}
	}
	if s := get[state](r, "state?"+r.back(1)); s.Frame != 2 || s.Entities != 2 || s.History.Frames != 4 {
		t.Errorf("%+v", s)
	}
	if m := get[memory](r, "memory?"+at); m.Resources[0].Text != "{Frames:1}" {
		t.Errorf("%+v", m.Resources)
	}
	r.post("action=forget")
	wantAnswer(t, r.do(reads("state?"+at)), http.StatusGone, "no recorded frame")
}

func TestWhatAFrameChangedIsNamed(t *testing.T) {
	type (
		stock  struct{ Items [40]int }
		sprite struct{ Handle *int }
		picked struct{}
	)
	var e, other ecs.Entity
	r := newRecordingRig(t, Options{}, func(w *ecs.World) {
		must(t, ecs.Register[sprite](w, ecs.Transient()))
		must(t, ecs.Register[picked](w, ecs.Local()))
		other = w.Spawn()
	})
	w := r.world
	frames := []struct {
		change func()
		want   string
	}{
		{func() { e = ecs.Spawn2(w, place{}, stock{}) }, `"notes":["spawned"]`},
		{nil, `{"name":"X","text":"2","was":"1"},{"name":"Y","text":"0"}`},
		{func() { ecs.Mut[stock](w, e).Items[30] = 7 }, `"change":"Items[30] was 0 and is 7"`},
		{func() { must(t, ecs.Add(w, e, rare{})) }, `"label":"rare","text":"{}","change":"added"`},
		{func() { must(t, ecs.Remove[rare](w, e)) }, `"notes":["lost rare"]`},
		{func() { must(t, ecs.SetParent(w, other, e)) }, `"notes":["gained child 0v1"]`},
		{func() { must(t, w.SetEntityEnabled(e, false)) }, `"notes":["disabled"]`},
		{func() { must(t, ecs.Add(w, e, sprite{new(int)})) }, `"label":"sprite"`},
		{func() { w.Despawn(e) }, `"notes":["despawned"]`},
	}
	changes := func(at string) *json.RawMessage {
		return get[*json.RawMessage](r, fmt.Sprintf("values?fields&changes&id=%v&%s", e, at))
	}
	for _, f := range frames {
		r.step(f.change)
		if got := *changes(""); !bytes.Contains(got, []byte(f.want)) {
			t.Errorf("the present has %s, want %s", got, f.want)
		}
	}
	for i, f := range frames {
		if got := *changes(r.back(uint64(len(frames) - 1 - i))); !bytes.Contains(got, []byte(f.want)) {
			t.Errorf("frame %d has %s, want %s", i+1, got, f.want)
		}
	}
	if got := *changes(r.back(1)); !bytes.Contains(got, []byte(`"note":"not recorded"`)) {
		t.Errorf("a transient value is shown as %s", got)
	}
	e = ecs.Spawn1(w, picked{})
	r.step(nil)
	r.step(nil)
	if got := *changes(""); bytes.Contains(got, []byte("added")) {
		t.Errorf("a local value is shown as %s", got)
	}
}

func TestLookingBackLeavesTheProgramsResultsAlone(t *testing.T) {
	type (
		heat   struct{ Degrees int }
		picked struct{ N int }
	)
	play := func(look bool) (log []string) {
		es := make([]ecs.Entity, 8)
		r := newRecordingRig(t, Options{}, func(w *ecs.World) {
			must(t, ecs.Register[heat](w, ecs.Tracked()))
			must(t, ecs.Register[picked](w, ecs.Local()))
			ecs.SpawnBatch2(w, es, place{}, heat{})
			ecs.OnRestore(w, func() { t.Error("the program's world was restored") })
		})
		if !look {
			r.post("action=forget")
		}
		w := r.world
		removed, changed := ecs.NewRemovalReader[heat](w), ecs.NewQuery0(w, ecs.Changed[heat]())
		var own ecs.Snapshot
		first := w.NextVersion()
		for i := range 4 {
			r.step(func() {
				ecs.Mut[heat](w, es[i]).Degrees++
				must(t, ecs.Add(w, es[i], picked{i}))
				w.Despawn(es[7-i])
			})
			for back := uint64(0); look && back <= uint64(i); back++ {
				get[any](r, fmt.Sprintf("values?changes&id=%v&%s", es[i], r.back(back)))
				get[any](r, "entities?search=heat&"+r.back(back))
			}
			must(t, w.Snapshot(&own))
			log = append(log, fmt.Sprint(checksum(t, w), w.NextVersion(), w.Components(es[0]), slices.Collect(removed.Read(w))))
			changed.Each(w, func(e ecs.Entity) { log = append(log, e.String()) })
			must(t, ecs.ChangesSince[heat](w, first, func(e ecs.Entity, c ecs.Change) { log = append(log, fmt.Sprint(e, c)) }))
		}
		return log
	}
	if looked, alone := play(true), play(false); !slices.Equal(looked, alone) {
		t.Errorf("after looking back:\n%q\nwithout:\n%q", looked, alone)
	}
}

func TestRewindingRestoresTheWorldAndForgetsTheFramesAfter(t *testing.T) {
	restores := 0
	r := newRecordingRig(t, Options{}, func(w *ecs.World) {
		ecs.Spawn1(w, place{})
		ecs.OnRestore(w, func() { restores++ })
	})
	var sums []uint64
	for range 4 {
		r.step(nil)
		sums = append(sums, checksum(t, r.world))
	}
	abandoned := r.back(1)
	r.post("action=rewind&" + r.back(2))
	if s := get[state](r, "state"); s.Frame != 2 || s.History.Frames != 3 || restores != 1 || checksum(t, r.world) != sums[1] {
		t.Errorf("%d restores, %+v", restores, s)
	}
	if r.step(nil); checksum(t, r.world) != sums[2] {
		t.Error("the frame after has another result")
	}
	wantAnswer(t, r.do(posts("action=rewind&"+abandoned)), http.StatusGone, "no recorded frame")
}

func TestRecordingKeepsToItsBudget(t *testing.T) {
	type bag struct{ Items []int64 }
	const budget = 8_000_000
	heap := func() int {
		runtime.GC()
		runtime.GC() // What earlier tests left in pools takes two collections to go.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	var e ecs.Entity
	r := newRecordingRig(t, Options{HistoryBytes: budget}, func(w *ecs.World) {
		ecs.SpawnBatch1(w, make([]ecs.Entity, 5000), place{})
		e = ecs.Spawn1(w, bag{make([]int64, 40_000)})
	})
	before := heap()
	for range 50 {
		r.step(nil)
	}
	get[any](r, fmt.Sprintf("values?changes&id=%v&%s", e, r.back(1)))
	if h, used := get[state](r, "state").History, heap()-before; h.Bytes > budget || used > budget || used < budget*3/4 {
		t.Errorf("%+v takes %d bytes", h, used)
	}
	r.step(func() { ecs.Mut[bag](r.world, e).Items = make([]int64, budget/8) })
	if h := get[state](r, "state").History; h.Recording || h.Bytes != 0 || !strings.Contains(h.Problem, "budget of 8 MB") {
		t.Errorf("a world that has outgrown the budget: %+v", h)
	}
}

func TestASteadyRecordedFrameAllocatesNothing(t *testing.T) {
	r := newRecordingRig(t, Options{}, func(w *ecs.World) { ecs.Spawn1(w, place{}) })
	r.in.paused = false
	for range 2 * maxFrames {
		r.tick()
	}
	if n := testing.AllocsPerRun(100, r.tick); n != 0 || len(r.in.history.frames) != maxFrames {
		t.Errorf("%v allocations a frame, and %d frames", n, len(r.in.history.frames))
	}
}

func TestAWorldThatCannotBeRecordedIsToldWhy(t *testing.T) {
	type wired struct{ Socket *int }
	opaque, large := newRig(t, Options{Control: true}), newRig(t, Options{Control: true, HistoryBytes: 10_000})
	ecs.Spawn1(opaque.world, wired{})
	ecs.SpawnBatch1(large.world, make([]ecs.Entity, 1000), place{})
	for r, want := range map[*rig]string{opaque: "Socket", large: "raise HistoryBytes"} {
		wantAnswer(t, r.do(posts("action=record")), http.StatusConflict, want)
		if s := get[state](r, "state"); s.History.Recording || s.Paused {
			t.Errorf("%+v", s)
		}
	}
}
