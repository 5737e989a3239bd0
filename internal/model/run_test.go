package model

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/replay"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

var stepsPerRun = flag.Int("model.steps", 200, "the number of steps in each of the -rapid.checks runs")

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed afterwards.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestWorldsAgreeWithTheModel(t *testing.T) {
	total := 0
	rapid.Check(t, func(t *rapid.T) {
		// Rapid favours small numbers, so one would often give the same set-up.
		setup := rapid.SliceOfN(rapid.Uint64(), 3, 3).Draw(t, "setup")
		r := newRun(t, setup[0]^setup[1]<<21^setup[2]<<42)
		// Each step has a seed of its own, and a seed of zero skips it, so a failure shrinks to the steps that matter.
		seeds := rapid.SliceOfN(rapid.Uint64(), r.steps, r.steps)
		for i, seed := range rapid.Map(seeds, func(s []uint64) unprinted { return s }).Draw(t, "steps") {
			if seed != 0 {
				r.step(rand.New(rand.NewPCG(seed, uint64(i)^r.seed)))
				total++
			}
		}
		r.checkAll()
	})
	t.Logf("%d steps", total)
}

type unprinted []uint64

func (u unprinted) GoString() string { return fmt.Sprintf("%d seeds", len(u)) }

// run is the model and two real worlds, which all get the same steps.
type run struct {
	t        *rapid.T
	rand     *rand.Rand
	model    *oracle
	subjects [2]*subject
	queries  []*query
	versions versions
	saves    [2]*save
	parcels  []*parcel
	hooks    int

	// What sets this run apart. Fast paths need features to be unused, so each run leaves some out.
	seed         uint64
	steps, crowd int
	muted        map[op]bool
	favourites   []*shape
	watched      []*kind
	stray        ecs.Entity // a placeholder of a list that is never applied

	notes []func() string
	about ecs.Entity
}

func newRun(t *rapid.T, seed uint64) *run {
	r := &run{t: t, seed: seed, rand: rand.New(rand.NewPCG(seed, 0)), model: newOracle(), steps: *stepsPerRun, crowd: crowd}
	r.versions = versions{keep: 256, kept: map[ecs.Version]version{}}
	r.stray = new(commands.List).Spawn()
	r.muted = map[op]bool{}
	for _, feature := range []op{"hooks", "panics", "versions", "removals", opSetParent, opRelate, opSetEntityEnabled, opSetEnabled} {
		r.muted[feature] = r.oneIn(2)
	}
	for range 1 + r.rand.IntN(3) {
		r.favourites = append(r.favourites, pick(r, shapes))
	}
	if r.oneIn(16) { // enough entities to fill chunks of small rows
		r.steps, r.crowd = 1+r.steps/8, 3000
	}
	for _, k := range kinds {
		if !r.muted["removals"] && r.oneIn(2) {
			r.watched = append(r.watched, k)
		}
	}
	order := slices.Clone(kinds[:])
	for i := range r.subjects {
		var err error
		if r.subjects[i], err = newSubject(order, r.watched); err != nil {
			t.Fatal(err)
		}
		r.rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	twin := core.ScopeOf(r.subjects[1].w).World()
	twin.Store.Parallel, twin.Replays.Mode = backwards{}, structure.ReplayAlways
	r.subjects[1].queue = &structure.Queue{Runner: backwards{}}
	return r
}

// backwards stands for the workers that a scheduler lends to large copies and replays, which may take them in any order.
type backwards struct{}

func (backwards) RunParallel(pieces int, body storage.Body) {
	for piece := pieces - 1; piece >= 0; piece-- {
		body.Run(0, piece)
	}
}

func (b backwards) RunLoop(_ replay.Loop, pieces int, body storage.Body) { b.RunParallel(pieces, body) }

// note remembers a step for the message of a failure.
func (r *run) note(format string, args ...any) {
	r.notes = append(r.notes, func() string { return fmt.Sprintf(format, args...) })
}

func (r *run) fail(format string, args ...any) {
	var story strings.Builder
	for _, note := range r.notes[max(0, len(r.notes)-25):] {
		fmt.Fprintf(&story, "\n%.400s", note())
	}
	if r.about != none {
		format = "entity " + r.about.String() + ": " + format
	}
	r.t.Fatalf("%s\nafter:%s", fmt.Sprintf(format, args...), &story)
}

var actions = []struct {
	weight int
	do     func(*run)
}{
	{26, (*run).callOne}, {12, (*run).callBatch}, {12, (*run).applyList}, {20, (*run).visitQuery}, {3, (*run).visitTypeQuery},
	{3, (*run).changeHooks}, {1, (*run).makePrefab}, {2, (*run).packParcel}, {2, (*run).unpackParcel}, {4, (*run).resize},
	{3, (*run).nextVersion}, {3, (*run).askForChanges}, {2, (*run).readRemovals}, {2, (*run).sendAndRead},
	{3, (*run).inspect}, {1, (*run).checkShared}, {1, (*run).checkMemory}, {4, (*run).checkAll},
	{1, (*run).takeSnapshot}, {1, (*run).rollBack}, {1, (*run).compareTwins},
}

func (r *run) step(source *rand.Rand) {
	const fuel = 12
	m := r.model
	r.rand, m.fuel, m.log = source, fuel, m.log[:0]
	for _, s := range r.subjects {
		s.fuel, s.log = fuel, s.log[:0]
	}
	total := 0
	for _, action := range actions {
		total += action.weight
	}
	choice := r.rand.IntN(total)
	for _, action := range actions {
		if choice -= action.weight; choice < 0 {
			action.do(r)
			break
		}
	}
	for _, s := range r.subjects {
		sameList(r, "the log of hooks", s.log, m.log)
		same(r, "Len", s.w.Len(), len(m.live))
		v, ok := ecs.GetResource[resource](s.w)
		if same(r, "having the resource", ok, m.resource != nil); ok {
			same(r, "the resource", val(v), *m.resource)
		}
	}
}

func (r *run) callOne() {
	c := r.drawCall(callable)
	r.note("%v", c)
	var want outcome
	r.everywhere(func() { want = r.model.call(c) }, func(s *subject) { same(r, "the outcome", s.call(c), want) })
}

func (r *run) callBatch() {
	g := r.drawGroup(r.drawCall(batchable))
	r.note("batch %v on %d: %v", g.command, len(g.subjects), g.subjects)
	var wantSpawned []ecs.Entity
	var wantDespawned int
	var wantFaults faults
	r.everywhere(func() { wantSpawned, wantDespawned, wantFaults = r.model.batch(g) }, func(s *subject) {
		spawned, despawned, f := s.batch(g)
		sameList(r, "the spawned", spawned, wantSpawned)
		same(r, "the number despawned", despawned, wantDespawned)
		same(r, "the faults", f, wantFaults)
	})
}

func (r *run) applyList() {
	script := r.drawScript()
	for _, s := range r.subjects {
		s.recordScript(script)
	}
	if r.oneIn(20) {
		for _, s := range r.subjects {
			s.list.Reset()
		}
		script = nil
	}
	r.note("apply %v", script)
	var wantSkipped []skip
	var wantFaults faults
	r.everywhere(func() { wantSkipped, wantFaults = r.model.apply(script) }, func(s *subject) {
		skipped, f := s.apply()
		sameList(r, "the skipped commands", skipped, wantSkipped)
		same(r, "the faults", f, wantFaults)
	})
	for _, s := range r.subjects {
		same(r, "the list's length", s.list.Len(), 0)
	}
}

func (r *run) changeHooks() {
	m := r.model
	if r.muted["hooks"] {
		return
	}
	if i := r.rand.IntN(6); i < len(m.hooks) {
		r.note("cancel hook %d", m.hooks[i].number)
		for _, s := range r.subjects {
			s.cancels[m.hooks[i]]()
		}
		m.hooks = slices.Delete(m.hooks, i, i+1)
		return
	}
	r.hooks++
	h := &hookSpec{number: r.hooks, kind: r.drawComponent(), onAdd: r.oneIn(2), panics: !r.muted["panics"] && r.oneIn(2)}
	if r.oneIn(4) {
		h.kind = pick(r, relations)
	}
	for range r.rand.IntN(4) {
		h.calls = append(h.calls, r.drawCall(callable))
	}
	r.note("hook %d on %v, for adds: %v, calls %v", h.number, h.kind, h.onAdd, h.calls)
	m.hooks = append(m.hooks, h)
	for _, s := range r.subjects {
		s.cancels[h] = h.kind.hook(s.w, h.onAdd, func(e, target ecs.Entity, v val) { s.fire(h, e, target, v) })
	}
}

func (r *run) makePrefab() {
	e := r.drawEntity()
	r.note("NewPrefab(%v)", e)
	want := r.model.missing(e)
	if want == 0 {
		r.model.prefabs = append(r.model.prefabs, r.model.capture(e))
	}
	for _, s := range r.subjects {
		p, err := ecs.NewPrefab(s.w, e)
		if same(r, "the faults", faultsOf(err), want); err == nil {
			s.prefabs = append(s.prefabs, p)
		}
	}
}

// resize changes the capacity of the twin, which must never show.
func (r *run) resize() {
	w, k, n := r.subjects[1].w, pick(r, kinds[:kChildOf.index]), r.rand.IntN(crowd)
	switch r.rand.IntN(3) {
	case 0:
		r.note("Shrink")
		w.Shrink()
	case 1:
		r.note("ReserveEntities(%d)", 20*n)
		w.ReserveEntities(20 * n)
	default:
		r.note("Reserve[%v](%d)", k, n)
		k.reserve(w, n)
	}
}
