package ecs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type declared = []ecs.Access

func systemOf(name string, uses declared, run func(*scheduler.Job)) scheduler.System {
	return scheduler.System{Name: name, Uses: uses, Run: func(job *scheduler.Job) error { run(job); return nil }}
}

func splitOver(q ecs.Query, grain int, system scheduler.System) scheduler.System {
	system.Split, system.Grain = q, grain
	return system
}

func schedulerOf(t *testing.T, w *ecs.World, workers int, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s := scheduler.New(w, scheduler.Workers(workers))
	t.Cleanup(s.Close)
	must(t, s.Add(systems...))
	return s
}

func runFrames(t *testing.T, s *scheduler.Scheduler, frames int) {
	t.Helper()
	for range frames {
		must(t, s.Run(scheduler.Frame{}))
	}
}

func runAlone(w *ecs.World, uses declared, run func(*scheduler.Job)) error {
	return scheduler.RunOnce(w, systemOf("sloppy", uses, run), scheduler.Frame{})
}

// scopedCall is a call that a system must declare.
type scopedCall struct {
	cure      string
	needs     ecs.Access
	notEnough ecs.Access
	inLoop    string // the words that refuse it in a parallel loop, if any do
	call      func(ecs.Scope)
}

func scopedCalls(w *ecs.World, e ecs.Entity) []scopedCall {
	const onlyRead, noCursor = "may only read", "before the loop"
	readA, writeA := ecs.NewQuery1(w, ecs.Read[numA]()), ecs.NewQuery1(w, ecs.Write[numA]())
	changed, visit := ecs.NewQuery0(w, ecs.Changed[numTracked]()), func(ecs.Entity, *numA) {}
	writer, reader, removals := ecs.NewEventWriter[numA](w), ecs.NewEventReader[numA](w), ecs.NewRemovalReader[numA](w)
	type scope = ecs.Scope
	return []scopedCall{
		{"ecs.Read[ecs_test.numA]()", ecs.Read[numA](), readA, "", func(s scope) { ecs.Get[numA](s, e) }},
		{"ecs.Read[ecs_test.numA]()", ecs.Write[numA](), ecs.ReadResource[numA](), "", func(s scope) { ecs.NewLookup[numA](s).Get(e) }},
		{"ecs.Read[ecs_test.numUnknown]()", ecs.Read[numUnknown](), readA, "", func(s scope) { ecs.Get[numUnknown](s, e) }},
		{"ecs.Write[ecs_test.numA]()", ecs.Write[numA](), writeA, onlyRead, func(s scope) { ecs.Mut[numA](s, e) }},
		{"ecs.Write[ecs_test.numA]()", ecs.Write[numA](), ecs.Read[numA](), onlyRead, func(s scope) { ecs.Mut[numA](s, e) }},
		{"ecs.With[ecs_test.numA]()", readA, ecs.With[numB](), "", func(s scope) { ecs.Has[numA](s, e) }},
		{"ecs.With[ecs.ChildOf]()", ecs.With[ecs.ChildOf](), ecs.IncludeDisabled(), "", func(s scope) { ecs.Has[ecs.ChildOf](s, e) }},
		{"ecs.Read[ecs_test.numToggled]()", ecs.Read[numToggled](), ecs.With[numToggled](), "", func(s scope) { ecs.Enabled[numToggled](s, e) }},
		{"ecs.Write[ecs_test.numToggled]()", ecs.Write[numToggled](), ecs.NewQuery1(w, ecs.Write[numToggled](), ecs.Without[numA]()), onlyRead,
			func(s scope) { _ = ecs.SetEnabled[numToggled](s, e, true) }},
		{"ecs.Write[ecs_test.numToggled]()", ecs.NewQuery1(w, ecs.Write[numToggled]()), ecs.NewQuery1(w, ecs.Read[numToggled]()), onlyRead,
			func(s scope) { _ = ecs.SetEnabled[numToggled](s, e, true) }},
		{"ecs.With[ecs_test.linkLoose]()", ecs.With[linkLoose](), readA, "", func(s scope) { lengthOf(ecs.Targets[linkLoose](s, e)) }},
		{"ecs.With[ecs_test.linkLoose]()", ecs.Read[linkLoose](), readA, "", func(s scope) { lengthOf(ecs.Sources[linkLoose](s, e)) }},
		{"ecs.Read[ecs_test.linkLoose]()", ecs.Read[linkLoose](), ecs.With[linkLoose](), "", func(s scope) { ecs.GetRelation[linkLoose](s, e, e) }},
		{"ecs.Write[ecs_test.linkLoose]()", ecs.Write[linkLoose](), ecs.Read[linkLoose](), onlyRead, func(s scope) { ecs.MutRelation[linkLoose](s, e, e) }},
		{"ecs.Read[ecs.Shared[int]]()", ecs.Read[ecs.Shared[int]](), readA, "", func(s scope) { lengthOf(ecs.Holders(s, 1)) }},
		{"ecs.Read[ecs.Shared[int]]()", ecs.Read[ecs.Shared[int]](), readA, "", func(s scope) { ecs.Groups[int](s)(func(int, []ecs.Entity) bool { return true }) }},
		{"ecs.Read[ecs_test.numTracked]()", ecs.Read[numTracked](), changed, "", func(s scope) { _ = ecs.ChangesSince[numTracked](s, 0, func(ecs.Entity, ecs.Change) {}) }},
		{"ecs.ReadResource[ecs_test.numA]()", ecs.ReadResource[numA](), ecs.Write[numA](), "", func(s scope) { ecs.GetResource[numA](s) }},
		{"ecs.WriteResource[ecs_test.numA]()", ecs.WriteResource[numA](), ecs.ReadResource[numA](), onlyRead, func(s scope) { ecs.MutResource[numA](s) }},
		{"ecs.WriteResource[ecs_test.numA]()", ecs.WriteResource[numA](), ecs.Write[numA](), onlyRead, func(s scope) { ecs.SetResource(s, numA{}) }},
		{"ecs.WriteResource[ecs_test.numA]()", ecs.WriteResource[numA](), writer, onlyRead, func(s scope) { ecs.RemoveResource[numA](s) }},
		{"add the writer", writer, reader, onlyRead, func(s scope) { writer.Send(s, numA{}) }},
		{"add the reader", reader, writer, noCursor, func(s scope) { lengthOf(reader.Read(s)) }},
		{"add the reader", reader, removals, "", func(s scope) { reader.Missed(s) }},
		{"add the reader", removals, ecs.Read[numA](), noCursor, func(s scope) { lengthOf(removals.Read(s)) }},
		{"add that query", readA, writeA, "", func(s scope) { readA.Each(s, visit) }},
		{"add that query", readA, ecs.Read[numA](), "", func(s scope) { readA.EachOf(s, ecs.Children(s, e), visit) }},
		{"add that query", readA, writeA, "", func(s scope) { readA.EachSorted(s, func(_, _ *numA) int { return 0 }, visit) }},
		{"add that query", writeA, ecs.Write[numA](), onlyRead, func(s scope) { _, _, _ = writeA.Single(s) }},
		{"add that query", changed, readA, noCursor, func(s scope) { matchesOf(s, changed) }},
		{"add that query", changed, readA, "", func(s scope) { changed.Count(s) }},
	}
}

func TestEachScopedCallNeedsItsDeclarationAndALiveJob(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn4(w, numA{}, numToggled{}, numTracked{}, ecs.Share(1))
	must(t, ecs.Relate(w, e, e, linkLoose{}))
	for i, c := range scopedCalls(w, e) {
		t.Run(fmt.Sprint(i, " ", c.cure), func(t *testing.T) {
			var ended *scheduler.Job
			direct := func(job *scheduler.Job) { c.call(job); ended = job }
			inLoop := func(job *scheduler.Job) { job.Parallel(4, 1, func(piece *scheduler.Job, _, _ int) { c.call(piece) }) }
			for _, run := range []func(*scheduler.Job){direct, inLoop} {
				if err := runAlone(w, declared{c.notEnough}, run); c.inLoop == "" {
					expectMessage(t, err, `"sloppy"`, c.cure, "Uses")
				} else {
					expectMessage(t, err, `"sloppy"`)
				}
			}
			expectMessage(t, runAlone(w, declared{c.notEnough}, direct), c.cure, "Uses")
			expectMessage(t, runAlone(w, declared{c.needs}, func(*scheduler.Job) { c.call(w) }), "pass the system's job")
			must(t, runAlone(w, declared{c.needs}, direct))
			expectMessage(t, panicOf(func() { c.call(ended) }), `"sloppy"`, "after it had ended")

			exclusive := systemOf("sloppy", nil, direct)
			exclusive.Exclusive = true
			must(t, scheduler.RunOnce(w, exclusive, scheduler.Frame{}))
			exclusive.Run = systemOf("", nil, inLoop).Run
			for _, err := range []error{runAlone(w, declared{c.needs}, inLoop), scheduler.RunOnce(w, exclusive, scheduler.Frame{})} {
				if c.inLoop == "" {
					must(t, err)
				} else {
					expectMessage(t, err, "parallel loop", c.inLoop)
				}
			}
		})
	}
}

func TestLifeAndHierarchyNeedNoDeclaration(t *testing.T) {
	w := testWorld(t)
	chain := chainOf(t, w, 4, true)
	version := w.NextVersion()
	w.Despawn(chain[3])
	must(t, runAlone(w, nil, func(job *scheduler.Job) {
		var despawns []ecs.Entity
		must(t, ecs.DespawnedSince(job, version, func(e ecs.Entity) { despawns = append(despawns, e) }))
		expectList(t, "the despawned", despawns, chain[3])
		expectList(t, "the children", slices.Collect(ecs.Children(job, chain[0])), chain[1])
		expectList(t, "the descendants", slices.Collect(ecs.Descendants(job, chain[0])), chain[1:3]...)
		expect(t, "the parent", ecs.Parent(job, chain[1]), chain[0])
		expect(t, "being alive and enabled", w.Alive(chain[0]) && w.Len() == 3 && ecs.EntityEnabled(job, chain[0]), true)
	}))
}

func TestWhatAJobMadeEndsWithIt(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn1(w, numTracked{})
	var uses []func()
	must(t, runAlone(w, declared{ecs.Read[numTracked]()}, func(job *scheduler.Job) {
		lookup, children := ecs.NewLookup[numTracked](job), ecs.Children(job, e)
		uses = append(uses, func() { lookup.Get(e) }, func() { lengthOf(children) }, func() { ecs.Parent(job, e) },
			func() { _ = ecs.ChangesSince[numTracked](job, 0, func(ecs.Entity, ecs.Change) {}) })
	}))
	for _, use := range uses {
		expectMessage(t, panicOf(use), `"sloppy"`, "after it had ended")
	}
	onWorld := ecs.NewLookup[numTracked](w)
	expectMessage(t, runAlone(w, declared{ecs.Read[numTracked]()}, func(*scheduler.Job) { onWorld.Get(e) }), "pass the system's job")
}

func TestASystemCannotChangeStructureOrSetUp(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn1(w, numA{})
	cancel, calls := ecs.OnAdd(w, func(ecs.Entity, *numC) {}), structuralCalls(t, w, e)
	before := checksumOf(t, w)
	for name, call := range calls {
		expectMessage(t, runAlone(w, nil, func(*scheduler.Job) { call() }), name, "job.Commands()")
	}
	for _, call := range []func(){
		func() { _ = ecs.Register[numB](w) }, func() { ecs.NewQuery0(w) }, func() { ecs.OnAdd(w, func(ecs.Entity, *numA) {}) }, cancel,
		func() { ecs.NewEventWriter[numA](w) }, func() { ecs.NewEventReader[numA](w) }, func() { ecs.NewRemovalReader[numA](w) },
		func() { _, _ = ecs.NewPrefab(w, e) }, func() { w.NextVersion() }, func() { w.KeepVersions(1) },
		func() { w.Components(e) }, func() { w.Resources() }, func() { w.Memory() },
	} {
		expectMessage(t, runAlone(w, nil, func(*scheduler.Job) { call() }), "while systems run", "exclusive")
	}
	for _, call := range []func(*commands.List){(*commands.List).Reset, func(list *commands.List) { _ = list.Apply(w) }} {
		expectMessage(t, runAlone(w, nil, func(job *scheduler.Job) { call(job.Commands()) }), "leave it to the scheduler")
	}
	expect(t, "the checksum", checksumOf(t, w), before)
}

func TestWhichDeclarationsConflict(t *testing.T) {
	w := testWorld(t)
	must(t, ecs.Register[numUnknown](w, ecs.Toggled()))
	writeA := func(filters ...ecs.Filter) ecs.Access { return ecs.NewQuery1(w, ecs.Write[numA](), filters...) }
	withB, withoutB, withC, withoutC := ecs.With[numB](), ecs.Without[numB](), ecs.With[numC](), ecs.Without[numC]()
	on, off := ecs.With[numToggled](), ecs.Without[numToggled]()
	writer, reader := ecs.NewEventWriter[numA](w), ecs.NewEventReader[numA](w)
	for _, c := range []struct {
		name          string
		first, second declared
		conflict      bool
	}{
		{"two readers", declared{ecs.Read[numA]()}, declared{ecs.NewQuery1(w, ecs.Read[numA]())}, false},
		{"a reader and a writer", declared{ecs.Read[numA]()}, declared{writeA()}, true},
		{"two writers", declared{writeA(withB)}, declared{writeA(withC)}, true},
		{"With and Without", declared{writeA(withB)}, declared{writeA(withoutB)}, false},
		{"Without twice", declared{writeA(withoutB)}, declared{writeA(withoutB)}, true},
		{"With and Without of different types", declared{writeA(withB)}, declared{writeA(withoutC)}, true},
		{"a term and Without", declared{ecs.NewQuery2(w, ecs.Write[numA](), ecs.Read[numB]())}, declared{writeA(withoutB)}, false},
		{"an optional term and Without", declared{ecs.NewQuery2(w, ecs.Write[numA](), ecs.Optional(ecs.Read[numB]()))}, declared{writeA(withoutB)}, true},
		{"a bare term beside a filtered query", declared{writeA(withB), ecs.Read[numA]()}, declared{writeA(withoutB)}, true},
		{"sparse filters", declared{writeA(ecs.With[numSparse]())}, declared{writeA(ecs.Without[numSparse]())}, false},
		{"relation filters", declared{writeA(ecs.With[linkLoose]())}, declared{writeA(ecs.Without[linkLoose]())}, false},
		{"AnyOf, all ruled out", declared{writeA(ecs.AnyOf(withB, withC))}, declared{writeA(withoutB, withoutC)}, false},
		{"AnyOf, one ruled out", declared{writeA(ecs.AnyOf(withB, withC))}, declared{writeA(withoutB)}, true},
		{"AnyOf on both sides", declared{writeA(ecs.AnyOf(withB, withC))}, declared{writeA(ecs.AnyOf(withoutB, withoutC))}, true},
		{"a filter and a writer of its values", declared{ecs.NewQuery0(w, withB)}, declared{ecs.Write[numB]()}, false},
		{"a filter and a writer of its flags", declared{ecs.NewQuery0(w, off)}, declared{ecs.Write[numToggled]()}, true},
		{"a filter in AnyOf and a writer of its flags", declared{ecs.NewQuery0(w, ecs.AnyOf(withB, on))}, declared{ecs.Write[numToggled]()}, true},
		{"flags that stay", declared{writeA(on)}, declared{writeA(off)}, false},
		{"enabled and disabled", declared{writeA(on)}, declared{writeA(ecs.WithDisabled[numToggled]())}, false},
		{"disabled and not enabled", declared{writeA(off)}, declared{writeA(ecs.WithDisabled[numToggled]())}, true},
		{"flags that one of them can flip", declared{ecs.NewQuery2(w, ecs.Write[numA](), ecs.Write[numToggled]())}, declared{writeA(off)}, true},
		{"Changed and a writer", declared{ecs.NewQuery0(w, ecs.Changed[numTracked]())}, declared{ecs.Write[numTracked]()}, true},
		{"Added and a writer", declared{ecs.NewQuery0(w, ecs.Added[numTracked]())}, declared{ecs.Write[numTracked]()}, true},
		{"Added and Changed", declared{writeA(ecs.Added[numTracked]())}, declared{writeA(ecs.Changed[numTracked]())}, true},
		{"a link's value", declared{ecs.Read[linkLoose]()}, declared{ecs.Write[linkLoose]()}, true},
		{"a link's presence", declared{ecs.With[linkLoose]()}, declared{ecs.Write[linkLoose]()}, false},
		{"a resource", declared{ecs.ReadResource[numA]()}, declared{ecs.WriteResource[numA]()}, true},
		{"two readers of a resource", declared{ecs.ReadResource[numA]()}, declared{ecs.ReadResource[numA]()}, false},
		{"one type in three roles", declared{ecs.WriteResource[numA](), writer}, declared{writeA()}, false},
		{"two senders", declared{writer}, declared{ecs.NewEventWriter[numA](w)}, false},
		{"two event readers", declared{reader}, declared{reader}, false},
		{"a sender and a reader", declared{writer}, declared{reader}, true},
		{"removals and a writer", declared{ecs.NewRemovalReader[numA](w)}, declared{writeA(), writer}, false},
	} {
		for _, pair := range [][2]declared{{c.first, c.second}, {c.second, c.first}} {
			idle := func(*scheduler.Job) {}
			s := schedulerOf(t, w, 1, systemOf("first", pair[0], idle), systemOf("second", pair[1], idle))
			graph, err := s.Graph()
			must(t, err)
			if s.Close(); len(graph.Stages[0].Edges) > 0 != c.conflict {
				t.Errorf("%s: the edges are %v, want a conflict: %v", c.name, graph.Stages[0].Edges, c.conflict)
			}
		}
	}
}

func TestASplitSystemIsRefusedIfItsJobsCouldMeet(t *testing.T) {
	w := testWorld(t)
	own := ecs.NewQuery2(w, ecs.Write[numTracked](), ecs.Write[numToggled](), ecs.With[numB]())
	add := func(other ecs.Access) error {
		s := schedulerOf(t, w, 1)
		return s.Add(splitOver(own, 0, systemOf("split", declared{other}, func(*scheduler.Job) {})))
	}
	for words, other := range map[string]ecs.Access{
		"numTracked|other jobs":     ecs.Read[numTracked](),
		"numTracked|keep the":       ecs.NewQuery0(w, ecs.Changed[numTracked]()),
		"numToggled|other jobs":     ecs.NewQuery0(w, ecs.Without[numToggled]()),
		"numA|outside its Split":    ecs.NewQuery1(w, ecs.Write[numA]()),
		"linkLoose|use mail":        ecs.Write[linkLoose](),
		"numA|events or a reducer":  ecs.WriteResource[numA](),
		"writer of|another world":   ecs.NewEventWriter[numA](ecs.NewWorld()),
		"reader of|another world":   ecs.NewEventReader[numA](ecs.NewWorld()),
		"Uses[0]|zero value":        ecs.Term[numA]{},
		"Uses[0]|make the query or": ecs.Filter{},
		"numA|ecs.Tracked()":        ecs.Changed[numA](),
	} {
		expectMessage(t, add(other), strings.Split(words, "|")...)
	}
	must(t, errors.Join(add(own), add(ecs.Read[numA]()), add(ecs.With[numTracked]()), add(ecs.NewEventWriter[numTracked](w)),
		add(ecs.NewQuery1(w, ecs.Read[numTracked](), ecs.Without[numB]()))))

	e := ecs.Spawn3(w, numTracked{}, numToggled{}, numB{})
	for cure, mistake := range map[string]func(*scheduler.Job){
		"Split query or job.Commands()": func(job *scheduler.Job) { ecs.Mut[numTracked](job, e) },
		"rows of other jobs": func(job *scheduler.Job) {
			own.EachOf(job, ecs.Children(job, e), func(ecs.Entity, *numTracked, *numToggled) {})
		},
	} {
		expectMessage(t, scheduler.RunOnce(w, splitOver(own, 0, systemOf("split", nil, mistake)), scheduler.Frame{}), `"split"`, cure)
	}
}

func TestTheCheckedModeFindsWritesThroughReadTerms(t *testing.T) {
	w := testWorld(t)
	ecs.Spawn2(w, numSparse{}, onHeap(1))
	e := ecs.Spawn2(w, numSparse{}, onHeap(2))
	q := ecs.NewQuery2(w, ecs.Read[numSparse](), ecs.Read[heapHolder]())
	writing := func(write func(*numSparse, *heapHolder)) func(*scheduler.Job) {
		return func(job *scheduler.Job) {
			q.Each(job, func(visited ecs.Entity, n *numSparse, h *heapHolder) {
				if visited == e {
					write(n, h)
				}
			})
		}
	}
	for name, write := range map[string]func(*numSparse, *heapHolder){
		"ecs.Write[ecs_test.numSparse]":  func(n *numSparse, _ *heapHolder) { n.N++ },
		"ecs.Write[ecs_test.heapHolder]": func(_ *numSparse, h *heapHolder) { h.Slice[1]++ },
	} {
		expectMessage(t, runAlone(w, declared{q}, writing(write)), `"sloppy"`, e.String(), name)
	}
	must(t, runAlone(w, declared{q, ecs.Write[numSparse]()}, func(job *scheduler.Job) {
		writing(func(*numSparse, *heapHolder) { ecs.Mut[numSparse](job, e).N++ })(job)
	}))
}
