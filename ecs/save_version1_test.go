package ecs_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/scheduler"
)

var writeSample = flag.String("write-sample", "", "write a save that uses every feature to this `file`")

type (
	sampleAt   struct{ X, Y float32 }
	sampleTag  struct{}
	sampleFuse uint16
	sampleOwes struct{ Coins int }
	samplePing struct{ Frame uint64 }
	sampleView struct{ Window *int }
	sampleSoup struct {
		Flag    bool
		numbers struct {
			a int8
			b uint
			c complex128
		}
		Text       string
		Grid       [2][2]int16
		none, zero []int
		Nested     []sampleSoup
		Stock      map[string]int64
		Friend     ecs.Entity
		Born       time.Time
		Home       netip.Addr
	}
)

func sampleEntity(index uint32) ecs.Entity { return ecs.EntityFromBits(uint64(entity.New(index, 1))) }

func soup() sampleSoup {
	s := sampleSoup{
		Flag: true, Text: "żółw", Grid: [2][2]int16{{1, -2}, {3, -4}}, none: nil, zero: []int{}, Nested: []sampleSoup{{Text: "inner"}},
		Stock: map[string]int64{"ore": 1 << 40, "wood": -1}, Friend: sampleEntity(1),
		Born: time.Date(2026, 2, 3, 4, 5, 6, 7, time.FixedZone("east", 3600)), Home: netip.MustParseAddr("2001:db8::1"),
	}
	s.numbers.a, s.numbers.b, s.numbers.c = -8, 9, 1+2i
	return s
}

// sampleGame is the program behind the sample save. Its systems note what they see in log.
type sampleGame struct {
	*ecs.World
	*scheduler.Scheduler
	log []string
}

func newSampleGame(t *testing.T, options ...scheduler.Option) *sampleGame {
	w := ecs.NewWorld()
	must(t, errors.Join(
		ecs.Register[sampleAt](w, ecs.Name("at"), ecs.Tracked()), ecs.Register[sampleTag](w, ecs.Name("tag")),
		ecs.Register[sampleFuse](w, ecs.Name("fuse"), ecs.Sparse(), ecs.Toggled()), ecs.Register[sampleOwes](w, ecs.Name("owes"), ecs.Relation()),
		ecs.Register[samplePing](w, ecs.Name("ping")), ecs.Register[sampleView](w, ecs.Name("view"), ecs.Transient()),
		ecs.Register[sampleSoup](w, ecs.Name("soup")), ecs.Register[ecs.Shared[string]](w, ecs.Name("material")),
	))
	g := &sampleGame{World: w, Scheduler: scheduler.New(w, append(options, scheduler.Name("game"), scheduler.Workers(1), scheduler.FixedStep(10*time.Millisecond))...)}
	t.Cleanup(g.Close)
	moved := ecs.NewQuery1(w, ecs.Read[sampleAt](), ecs.Changed[sampleAt]())
	send, pings, lost := ecs.NewEventWriter[samplePing](w), ecs.NewEventReader[samplePing](w), ecs.NewRemovalReader[sampleAt](w)
	note := func(what ...any) error {
		g.log = append(g.log, fmt.Sprintf("%v", what))
		return nil
	}
	must(t, g.Add(
		scheduler.System{Name: "start", Stage: scheduler.Startup, Run: func(*scheduler.Job) error { return note("start") }},
		scheduler.System{Name: "step", Stage: scheduler.Fixed, Run: func(job *scheduler.Job) error { return note("step", job.StepNumber()) }},
		scheduler.System{Name: "watch", Uses: []ecs.Access{moved, pings, lost}, Run: func(job *scheduler.Job) error {
			var changed []ecs.Entity
			moved.Each(job, func(e ecs.Entity, _ *sampleAt) { changed = append(changed, e) })
			return note("frame", job.FrameNumber(), changed, slices.Collect(pings.Read(job)), slices.Collect(lost.Read(job)))
		}},
		scheduler.System{Name: "ping", Uses: []ecs.Access{send}, Run: func(job *scheduler.Job) error {
			send.Send(job, samplePing{job.FrameNumber()})
			return nil
		}},
	))
	return g
}

func playSample(t *testing.T) []byte {
	g, es := newSampleGame(t, scheduler.Seed(42)), make([]ecs.Entity, 8)
	w := g.World
	ecs.SpawnBatch1(w, es, sampleAt{1, 2})
	must(t, errors.Join(
		ecs.Add(w, es[0], soup()), ecs.Add(w, es[1], sampleTag{}), ecs.Add(w, es[1], sampleView{new(1)}),
		ecs.AddBatch(w, es[2:4], sampleFuse(30)), ecs.SetEnabled[sampleFuse](w, es[3], false), ecs.AddBatch(w, es[2:5], ecs.Share("stone")),
		ecs.SetParent(w, es[2], es[0]), ecs.SetParent(w, es[1], es[0]), ecs.SetParent(w, es[3], es[1]),
		ecs.Relate(w, es[0], es[4], sampleOwes{5}), ecs.Relate(w, es[0], es[3], sampleOwes{6}), w.SetEntityEnabled(es[4], false),
	))
	ecs.SetResource(w, soup())
	w.Despawn(es[7])
	core.ScopeOf(w).World().Store.SetNextGeneration(7, entity.MaxGeneration)
	w.Despawn(w.Spawn())
	for range 2 {
		must(t, g.Run(scheduler.Frame{Delta: 14 * time.Millisecond}))
	}
	ecs.Mut[sampleAt](w, es[2]).X = 9
	w.DespawnBatch(es[5:7])
	return saveOf(t, w)
}

// The file must never be rewritten: it stands for the saves that users already have.
func TestAVersion1SaveOpensWhole(t *testing.T) {
	fresh := playSample(t)
	if *writeSample != "" {
		must(t, os.WriteFile(*writeSample, fresh, 0o644))
	}
	kept, err := os.ReadFile("testdata/version1.weft")
	must(t, err)
	for _, file := range [][]byte{kept, fresh} {
		g := newSampleGame(t)
		must(t, g.Load(bytes.NewReader(file)))
		checkSample(t, g)
	}
}

func checkSample(t *testing.T, g *sampleGame) {
	w, e := g.World, sampleEntity
	expect(t, "the checksum, on every platform,", checksumOf(t, w), 0x82b1c03e49c2408a)
	component, _ := ecs.Get[sampleSoup](w, e(0))
	resource, _ := ecs.GetResource[sampleSoup](w)
	if !reflect.DeepEqual(component, soup()) || !reflect.DeepEqual(resource, soup()) {
		t.Errorf("got %+v and %+v, want %+v", component, resource, soup())
	}
	at, _ := ecs.Get[sampleAt](w, e(2))
	fuse, _ := ecs.Get[sampleFuse](w, e(3))
	view, viewed := ecs.Get[sampleView](w, e(1))
	material, _ := ecs.Get[ecs.Shared[string]](w, e(4))
	owes, _ := ecs.GetRelation[sampleOwes](w, e(0), e(3))
	for want, got := range map[string][]any{
		"[5 {9 2} true {<nil>} true true]": {w.Len(), at, ecs.Has[sampleTag](w, e(1)), view, viewed, material == ecs.Share("stone")},
		"[30 true false false]":            {fuse, ecs.Enabled[sampleFuse](w, e(2)), ecs.Enabled[sampleFuse](w, e(3)), ecs.EntityEnabled(w, e(4))},
		"[[2v1 1v1 3v1] [4v1 3v1] {6}]":    {slices.Collect(ecs.Descendants(w, e(0))), slices.Collect(ecs.Targets[sampleOwes](w, e(0))), owes},
		"[6v2 5v2 8v1 42]":                 {w.Spawn(), w.Spawn(), w.Spawn(), *core.ScopeOf(w).World().Counters.Claim("seed", true)},
	} {
		expect(t, "a part of the world", fmt.Sprint(got), want)
	}
	must(t, g.Run(scheduler.Frame{Delta: 2 * time.Millisecond}))
	expect(t, "the next frame", fmt.Sprint(g.log), "[[step 2] [frame 2 [2v1] [{1}] [5v1 6v1]]]")
}

func TestRestoreRewindsTheScheduler(t *testing.T) {
	g := newSampleGame(t)
	e := ecs.Spawn1(g.World, sampleAt{})
	ecs.Spawn1(g.World, sampleAt{})
	var ring [4]ecs.Snapshot
	frame := func(n int) string {
		g.log = nil
		ecs.Mut[sampleAt](g.World, e).X++
		must(t, g.Run(scheduler.Frame{Delta: time.Duration(7+n) * time.Millisecond}))
		return fmt.Sprint(g.log, checksumOf(t, g.World))
	}
	var first []string
	for n := range ring {
		must(t, g.Snapshot(&ring[n]))
		first = append(first, frame(n))
	}
	for _, from := range []int{2, 0, 3, 1} {
		must(t, g.Restore(&ring[from]))
		for n := from; n < len(ring); n++ {
			expect(t, "a frame that is run again", frame(n), first[n])
		}
	}
}

func TestASystemCannotTurnTimeBack(t *testing.T) {
	w := ecs.NewWorld()
	must(t, scheduler.RunOnce(w, scheduler.System{Name: "meddle", Run: func(*scheduler.Job) error {
		_, sumErr := w.Checksum()
		_, diffErr := ecs.Diff(w, w)
		for _, err := range []error{w.Snapshot(new(ecs.Snapshot)), w.Save(new(bytes.Buffer)), sumErr, diffErr} {
			expectFailure(t, err, nil, "between frames")
		}
		return nil
	}}, scheduler.Frame{}))
}
