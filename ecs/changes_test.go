package ecs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// rewriteCounts reports whether a Write term that replaces one value by another changes it.
func rewriteCounts[T any](t *testing.T, from, to T) bool {
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, ecs.Tracked()))
	ecs.Spawn1(w, from)
	changed := ecs.NewQuery0(w, ecs.Changed[T]())
	matchesOf(w, changed)
	ecs.NewQuery1(w, ecs.Write[T]()).Each(w, func(_ ecs.Entity, v *T) { *v = to })
	return changed.Count(w) == 1
}

func TestWhatCountsAsAChange(t *testing.T) {
	for what, c := range map[string]struct{ got, want bool }{
		"the same number":   {rewriteCounts(t, 1, 1), false},
		"another number":    {rewriteCounts(t, 1, 2), true},
		"the same 16 bytes": {rewriteCounts(t, [2]int64{1, 2}, [2]int64{1, 2}), false},
		"other 16 bytes":    {rewriteCounts(t, [2]int64{1, 2}, [2]int64{1, 3}), true},
		"the same NaN":      {rewriteCounts(t, math.NaN(), math.NaN()), false},
		"the other zero":    {rewriteCounts(t, 0, math.Copysign(0, -1)), true},
		"an equal string":   {rewriteCounts(t, "aaa", strings.Repeat("a", 3)), false},
		"another string":    {rewriteCounts(t, "aaa", "aab"), true},
		"a tag":             {rewriteCounts(t, mark0{}, mark0{}), false},
		"any slice":         {rewriteCounts[[]int](t, nil, nil), true},
		"any map":           {rewriteCounts[map[int]int](t, nil, nil), true},
		"any pointer":       {rewriteCounts(t, struct{ P *int }{}, struct{ P *int }{}), true},
	} {
		if c.got != c.want {
			t.Errorf("writing %s counts as a change: %v, want %v", what, c.got, c.want)
		}
	}
}

func TestWritesAroundANestedLookAtChangesAreNotLost(t *testing.T) {
	for _, filters := range [][]ecs.Filter{nil, {ecs.Changed[numTracked]()}} {
		w := testWorld(t)
		e := ecs.Spawn1(w, numTracked{})
		writer, changed := ecs.NewQuery1(w, ecs.Write[numTracked](), filters...), ecs.NewQuery0(w, ecs.Changed[numTracked]())
		var version ecs.Version
		writer.Each(w, func(_ ecs.Entity, v *numTracked) {
			matchesOf(w, changed)
			version = w.NextVersion()
			v.N++
		})
		expectList(t, "the changed entities", matchesOf(w, changed), e)
		found := 0
		must(t, ecs.ChangesSince[numTracked](w, version, func(ecs.Entity, ecs.Change) { found++ }))
		expect(t, "the number of changes since the version", found, 1)
	}
}

func TestWritesBeforeAPanicCountAsChanges(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, 3)
	changed := ecs.NewQuery0(w, ecs.Changed[numTracked]())
	matchesOf(w, changed)
	panicOf(func() {
		ecs.NewQuery1(w, ecs.Write[numTracked]()).Each(w, func(_ ecs.Entity, v *numTracked) { v.N++; panic("boom") })
	})
	w.Recover()
	expectList(t, "the changed entities", matchesOf(w, changed), es[0])
}

func TestARefusedVisitLeavesItsChangesUnseen(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn1(w, numTracked{})
	changed := ecs.NewQuery1(w, ecs.Read[numTracked](), ecs.Changed[numTracked]())
	visit := func(ecs.Entity, *numTracked) {}
	expectMessage(t, panicOf(func() { changed.EachOf(w, nil, visit) }), "EachOf", "no entities")
	expect(t, "the changes after EachOf", changed.Count(w), 1)
	expectMessage(t, panicOf(func() { changed.EachSorted(w, nil, visit) }), "EachSorted", "nil function")
	expect(t, "the changes after EachSorted", changed.Count(w), 1)

	var refusal any
	var counts []int
	runFrames(t, schedulerOf(t, w, 1, splitOver(changed, 10, systemOf("watch", nil, func(job *scheduler.Job) {
		counts = append(counts, changed.Count(job))
		refusal = panicOf(func() { changed.EachOf(job, slices.Values([]ecs.Entity{e}), visit) })
	}))), 2)
	expectMessage(t, refusal, "EachOf", "Split")
	expectList(t, "the changes in each frame", counts, 1, 1)
}

func TestRemovalsWaitForEachReader(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numA](w, 100)
	early, late := ecs.NewRemovalReader[numA](w), ecs.NewRemovalReader[numA](w)
	var earlySaw, lateSaw []int
	for frame := range 4 {
		earlySaw = append(earlySaw, lengthOf(early.Read(w)))
		if frame < 3 {
			must(t, ecs.Remove[numA](w, es[frame]))
		}
		lateSaw = append(lateSaw, lengthOf(late.Read(w)))
	}
	expectList(t, "the early reader's counts", earlySaw, 0, 1, 1, 1)
	expectList(t, "the late reader's counts", lateSaw, 1, 1, 1, 0)
}

// replica is a client's copy of a server's world.
type replica struct {
	w       *ecs.World
	local   map[ecs.Entity]ecs.Entity
	version ecs.Version
}

func (c *replica) entity(remote ecs.Entity) ecs.Entity {
	if _, known := c.local[remote]; !known && !remote.IsZero() {
		c.local[remote] = c.w.Spawn()
	}
	return c.local[remote]
}

func copyChanges[T any](t *testing.T, server *ecs.World, c *replica) {
	must(t, ecs.ChangesSince[T](server, c.version, func(e ecs.Entity, change ecs.Change) {
		if v, _ := ecs.Get[T](server, e); change == ecs.WasRemoved {
			must(t, ecs.Remove[T](c.w, c.entity(e)))
		} else {
			must(t, ecs.Add(c.w, c.entity(e), v))
		}
	}))
}

func (c *replica) catchUp(t *testing.T, server *ecs.World, now ecs.Version) {
	copyChanges[numTracked](t, server, c)
	copyChanges[numSparseBoth](t, server, c)
	must(t, ecs.DespawnedSince(server, c.version, func(e ecs.Entity) {
		c.w.Despawn(c.local[e])
		delete(c.local, e)
	}))
	c.version = now

	expect(t, "the client's Len", c.w.Len(), server.Len())
	for _, e := range matchesOf(server, ecs.NewQuery0(server)) {
		expect(t, "a table value", valueOf[numTracked](c.w, c.local[e]), valueOf[numTracked](server, e))
		expect(t, "a sparse value", valueOf[numSparseBoth](c.w, c.local[e]), valueOf[numSparseBoth](server, e))
	}
}

func TestClientsAtAnyDistanceRebuildTheSameWorld(t *testing.T) {
	server, random := testWorld(t), rand.New(rand.NewPCG(1, 2))
	server.KeepVersions(100)
	es := spawnNumbered[numTracked](server, 200)
	drift := ecs.NewQuery1(server, ecs.Write[numTracked]())
	clients := map[int]*replica{}
	for _, lag := range []int{1, 10, 100} {
		clients[lag] = &replica{w: testWorld(t), local: map[ecs.Entity]ecs.Entity{}}
	}
	for frame := range 401 {
		for range 10 {
			switch i := random.IntN(len(es)); random.IntN(4) {
			case 0:
				server.Despawn(es[i])
				es[i] = ecs.Spawn1(server, numTracked{frame})
			case 1:
				must(t, ecs.Remove[numSparseBoth](server, es[i]))
			default:
				must(t, ecs.Add(server, es[i], numSparseBoth{frame}))
			}
		}
		drift.Each(server, func(_ ecs.Entity, v *numTracked) { v.N += random.IntN(200) / 199 })
		now := server.NextVersion()
		for lag, c := range clients {
			if frame%lag == 0 {
				c.catchUp(t, server, now)
			}
		}
	}
	err := ecs.ChangesSince[numTracked](server, 300, func(ecs.Entity, ecs.Change) { t.Error("a refused question was answered") })
	expectError(t, err, ecs.ErrVersion, "KeepVersions", "version 0")
	err = ecs.DespawnedSince(server, 402, func(ecs.Entity) { t.Error("a refused question was answered") })
	expectError(t, err, ecs.ErrVersion)
}

func TestChangesComeAsRemovalsThenAdditionsThenChanges(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, 2)
	version := w.NextVersion()
	ecs.Mut[numTracked](w, es[0])
	ecs.Spawn1(w, numTracked{})
	w.Despawn(es[1])
	var got []string
	must(t, ecs.ChangesSince[numTracked](w, version, func(_ ecs.Entity, change ecs.Change) { got = append(got, change.String()) }))
	expectList(t, "the changes", got, "removed", "added", "changed")
}

// A client may have applied a later delta than it has confirmed.
func TestAComponentThatCameAndWentIsReportedRemovedOnce(t *testing.T) {
	w := testWorld(t)
	e := w.Spawn()
	confirmed := w.NextVersion()
	for range 2 {
		must(t, ecs.Add(w, e, numTracked{}))
		w.NextVersion()
		must(t, ecs.Remove[numTracked](w, e))
	}
	removals, despawns := 0, 0
	ask := func() {
		must(t, ecs.ChangesSince[numTracked](w, confirmed, func(_ ecs.Entity, change ecs.Change) {
			if change == ecs.WasRemoved {
				removals++
			}
		}))
		must(t, ecs.DespawnedSince(w, confirmed, func(ecs.Entity) { despawns++ }))
	}
	ask()
	expect(t, "the removals and despawns", [2]int{removals, despawns}, [2]int{1, 0})
	expect(t, "the allocations of asking", testing.AllocsPerRun(10, ask), 0)
}
