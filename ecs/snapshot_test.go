package ecs_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/persist"
)

func expectFailure(t testing.TB, err, kind error, words string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.HasPrefix(err.Error(), "weft: ") || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want %v with %q", err, kind, words)
	}
}

func TestRollbacksLeaveNoTrace(t *testing.T) {
	for seed := range uint64(6) {
		batch := []int{5, 60, 2500}[seed%3]
		straight, rolled, loaded, copied := newSandbox(t), newSandbox(t), newSandbox(t), newSandbox(t)
		var snapshot ecs.Snapshot
		for round := range uint64(4) {
			right := seed*100 + round
			must(t, rolled.Snapshot(&snapshot))
			must(t, copied.Restore(&snapshot))
			must(t, loaded.Load(bytes.NewReader(saveOf(t, rolled.World))))
			for wrong := range uint64(2) {
				rolled.play(right+50+wrong*10, 30, batch)
				must(t, rolled.Restore(&snapshot))
			}
			for _, s := range []*sandbox{straight, rolled, loaded, copied} {
				s.play(right, 40, batch)
			}
			expect(t, "the checksum after a rollback", checksumOf(t, rolled.World), checksumOf(t, straight.World))
			if round%2 == 1 {
				expectSameWorlds(t, straight, rolled)
				expectSameWorlds(t, loaded, copied)
				expectSameWorlds(t, straight, loaded)
			}
		}
	}
}

func TestEveryChangeThatDiffFindsChangesTheChecksum(t *testing.T) {
	before, after := newSandbox(t), newSandbox(t)
	differences := 0
	for seed := range uint64(600) {
		after.play(seed, 1, 4)
		d, err := ecs.Diff(before.World, after.World)
		must(t, err)
		if (d == nil) != (checksumOf(t, before.World) == checksumOf(t, after.World)) {
			t.Fatalf("seed %d: the checksums contradict the difference %v", seed, d)
		}
		if before.play(seed, 1, 4); d != nil {
			differences++
		}
	}
	expect(t, "whether most steps made a difference", differences > 300, true)
}

func TestDiffNamesThePlace(t *testing.T) {
	e := func(index uint64) ecs.Entity { return ecs.EntityFromBits(1<<32 | index) }
	build := func() *sandbox {
		s := newSandbox(t)
		ecs.SpawnBatch2(s.World, make([]ecs.Entity, 3), sandPlain{1, 2}, sandPadded{})
		must(t, ecs.Relate(s.World, e(0), e(1), sandLink{[]int{5}}))
		must(t, ecs.Relate(s.World, e(0), e(2), sandLink{}))
		ecs.SetResource(s.World, sandScore{})
		return s
	}
	for want, change := range map[string]func(w *ecs.World){
		"entity 1v1 sandPlain.Y: 2 != 7":              func(w *ecs.World) { ecs.Mut[sandPlain](w, e(1)).Y = 7 },
		"entity 3v1: dead != alive":                   func(w *ecs.World) { w.Spawn() },
		"entity 2v1: enabled != disabled":             func(w *ecs.World) { _ = w.SetEntityEnabled(e(2), false) },
		"entity 1v1 sandTag: absent != present":       func(w *ecs.World) { _ = ecs.Add(w, e(1), sandTag{}) },
		"entity 1v1 sandPadded: present != absent":    func(w *ecs.World) { _ = ecs.Remove[sandPadded](w, e(1)) },
		"entity 0v1 sandPadded: enabled != disabled":  func(w *ecs.World) { _ = ecs.SetEnabled[sandPadded](w, e(0), false) },
		"entity 0v1 ecs.ChildOf: absent != present":   func(w *ecs.World) { _ = ecs.SetParent(w, e(0), e(1)) },
		"entity 0v1 sandLink[1v1].Weights[0]: 5 != 6": func(w *ecs.World) { ecs.MutRelation[sandLink](w, e(0), e(1)).Weights[0]++ },
		"entity 0v1 sandLink[2v1]: present != absent": func(w *ecs.World) { _ = ecs.Unrelate[sandLink](w, e(0), e(2)) },
		"sandScore: present != absent":                func(w *ecs.World) { ecs.RemoveResource[sandScore](w) },
		"sandScore.History: nil != length 1":          func(w *ecs.World) { ecs.SetResource(w, sandScore{[]int{1}}) },
		"the ids of future spawns[0]: 3v1 != 3v2":     func(w *ecs.World) { w.Despawn(w.Spawn()) },
		"entity 0v1: in row 0 != in row 2":            func(w *ecs.World) { _, _ = ecs.Add(w, e(0), sandTag{}), ecs.Remove[sandTag](w, e(0)) },
		"entity 0v1 sandLink[1v1]: linked in one order != link": func(w *ecs.World) {
			_, _ = ecs.Unrelate[sandLink](w, e(0), e(1)), ecs.Relate(w, e(0), e(1), sandLink{[]int{5}})
		},
		"events/sandSignal: 0 != ": func(w *ecs.World) { ecs.NewEventWriter[sandSignal](w).Send(w, sandSignal{}) },
	} {
		a, b := build(), build()
		change(b.World)
		d, err := ecs.Diff(a.World, b.World)
		if got := strings.ReplaceAll(fmt.Sprint(d), "github.com/weft-ecs/weft/ecs_test.", ""); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestChecksumIgnoresWhatIsUnusedOrOnlyRead(t *testing.T) {
	used, fresh := newSandbox(t), ecs.NewWorld()
	used.ReserveEntities(5000)
	used.NextVersion()
	ecs.Mut[sandPlain](used.World, ecs.Spawn1(used.World, sandPlain{})).X = 1
	used.writer.Send(used.World, sandSignal{})
	used.observe()
	ecs.Spawn1(fresh, sandPlain{X: 1})
	ecs.NewEventWriter[sandSignal](fresh).Send(fresh, sandSignal{})
	expect(t, "the checksum", checksumOf(t, used.World), checksumOf(t, fresh))
}

func TestTagsSurviveARestore(t *testing.T) {
	type t1 struct{}
	type t2 struct{}
	w, es := ecs.NewWorld(), make([]ecs.Entity, 10_000)
	ecs.SpawnBatch1(w, es, t1{})
	must(t, ecs.AddBatch(w, es[:5000], t2{}))
	must(t, ecs.RemoveBatch[t1](w, es[:1000]))
	counts := func() [3]int {
		return [3]int{ecs.NewQuery1(w, ecs.Read[t1]()).Count(w), ecs.NewQuery1(w, ecs.Read[t2]()).Count(w), ecs.NewQuery2(w, ecs.Read[t1](), ecs.Read[t2]()).Count(w)}
	}
	expect(t, "the counts", counts(), [3]int{9000, 5000, 4000})
	var s ecs.Snapshot
	must(t, w.Snapshot(&s))
	w.DespawnBatch(es[500:])
	must(t, w.Restore(&s))
	expect(t, "the counts after the restore", counts(), [3]int{9000, 5000, 4000})
}

func TestARingOfSnapshotsAllocatesNothing(t *testing.T) {
	type follows struct{}
	s, es := newSandbox(t), make([]ecs.Entity, 3000)
	w := s.World
	ecs.SpawnBatch2(w, es, sandPlain{}, sandPadded{})
	must(t, errors.Join(ecs.AddBatch(w, es[:1500], sandSparse{}), ecs.SetParent(w, es[1], es[0]), ecs.Relate(w, es[1], es[2], follows{})))
	ecs.SetResource(w, sandPlain{})
	s.writer.Send(w, sandSignal{"kept"})
	var ring [3]ecs.Snapshot
	cycle := func() {
		for i := range ring {
			must(t, w.Snapshot(&ring[i]))
			w.DespawnBatch(es[i*700:][:700])
			must(t, ecs.AddBatch(w, es[(i+1)*700:], sandTag{}))
			checksumOf(t, w)
		}
		must(t, w.Restore(&ring[0]))
	}
	cycle()
	cycle()
	expect(t, "the number of allocations", testing.AllocsPerRun(5, cycle), 0)
}

func TestRestoringFiresNoHooksAndQueriesSeeAllAsChanged(t *testing.T) {
	s := newSandbox(t)
	w := s.World
	first := ecs.Spawn1(w, sandPlain{})
	changed := ecs.NewQuery1(w, ecs.Read[sandPlain](), ecs.Changed[sandPlain]())
	var snapshot ecs.Snapshot
	must(t, w.Snapshot(&snapshot))
	file := saveOf(t, w)
	for _, goBack := range []func() error{func() error { return w.Restore(&snapshot) }, func() error { return w.Load(bytes.NewReader(file)) }} {
		later := ecs.Spawn1(w, sandPlain{})
		w.Despawn(first)
		changed.Each(w, func(ecs.Entity, *sandPlain) {})
		hook := func(ecs.Entity, *sandPlain) { t.Error("a hook fired") }
		cancelAdd, cancelRemove := ecs.OnAdd(w, hook), ecs.OnRemove(w, hook)
		must(t, goBack())
		cancelAdd()
		cancelRemove()
		expect(t, "which are alive", [2]bool{w.Alive(first), w.Alive(later)}, [2]bool{true, false})
		expect(t, "the number changed", changed.Count(w), 1)
		expect(t, "the number of removals", len(slices.Collect(s.removals.Read(w))), 0)
	}
}

func TestSeveralNewWorldsRestoreOneSnapshotAtOnce(t *testing.T) {
	s := newSandbox(t)
	s.play(1, 300, 20)
	var snapshot ecs.Snapshot
	must(t, s.Snapshot(&snapshot))
	want := checksumOf(t, s.World)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			w := ecs.NewWorld()
			err := w.Restore(&snapshot)
			if sum, _ := w.Checksum(); err != nil || sum != want || ecs.NewQuery0(w, ecs.With[sandPlain]()).Count(w) == 0 {
				t.Errorf("checksum %x, want %x; error %v", sum, want, err)
			}
		})
	}
	s.play(2, 50, 20)
	group.Wait()

	other := ecs.NewWorld()
	e := ecs.Spawn1(other, sandPlain{})
	expectFailure(t, other.Restore(&snapshot), ecs.ErrMismatch, "sandPlain")
	expect(t, "whether the entity is alive", other.Alive(e) && other.Len() == 1, true)
}

type pointing struct {
	List   []int
	Target *int
}

func TestPointersNeedAChoice(t *testing.T) {
	for role, use := range map[string]func(w *ecs.World){
		"component": func(w *ecs.World) { ecs.Spawn1(w, pointing{}) },
		"resource":  func(w *ecs.World) { ecs.SetResource(w, pointing{}) },
		"link":      func(w *ecs.World) { _ = ecs.Relate(w, w.Spawn(), w.Spawn(), pointing{}) },
		"shared":    func(w *ecs.World) { ecs.Spawn1(w, ecs.Share(struct{ Target *int }{})) },
	} {
		t.Run(role, func(t *testing.T) {
			w := ecs.NewWorld()
			var s ecs.Snapshot
			must(t, w.Snapshot(&s))
			use(w)
			var file bytes.Buffer
			_, sumErr := w.Checksum()
			_, diffErr := ecs.Diff(w, w)
			for _, err := range []error{w.Snapshot(&s), w.Save(&file), sumErr, diffErr} {
				expectFailure(t, err, ecs.ErrOpaque, ".Target is a pointer")
			}
			expect(t, "the bytes written", file.Len(), 0)
			expectFailure(t, w.Restore(&s), ecs.ErrEmptySnapshot, "")
		})
	}
}

func TestEachChoiceForPointers(t *testing.T) {
	clone := ecs.CloneWith(func(p pointing) pointing { return pointing{slices.Clone(p.List), new(*p.Target)} })
	for want, option := range map[[2]int]ecs.ComponentOption{{1, 1}: clone, {1, 2}: ecs.Aliased(), {2, 2}: ecs.Transient()} {
		w := ecs.NewWorld()
		must(t, ecs.Register[pointing](w, option, ecs.Name("p")))
		e := ecs.Spawn1(w, pointing{[]int{1}, new(1)})
		ecs.SetResource(w, pointing{[]int{1}, new(1)})
		var s ecs.Snapshot
		must(t, w.Snapshot(&s))
		for range 2 {
			for _, p := range []*pointing{ecs.Mut[pointing](w, e), ecs.MutResource[pointing](w)} {
				p.List[0], *p.Target = 2, 2
			}
			must(t, w.Restore(&s))
			for _, p := range []*pointing{ecs.Mut[pointing](w, e), ecs.MutResource[pointing](w)} {
				expect(t, "the list's and the target's value", [2]int{p.List[0], *p.Target}, want)
			}
		}
		expect(t, "whether it can be saved", w.Save(io.Discard) == nil, want == [2]int{2, 2})
	}
	expectFailure(t, ecs.Register[sandTag](ecs.NewWorld(), clone), nil, "clones a ecs_test.pointing")
	expectFailure(t, ecs.Register[pointing](ecs.NewWorld(), clone, ecs.Transient()), nil, "keep one")
	expectFailure(t, ecs.Register[pointing](ecs.NewWorld(), ecs.CloneWith[pointing](nil)), nil, "nil function")
}

func TestTransientValuesAreNoState(t *testing.T) {
	type wire struct{ Conn *int }
	w := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[pointing](w, ecs.Transient()), ecs.Register[wire](w, ecs.Transient(), ecs.Relation())))
	kept, gone := ecs.Spawn1(w, pointing{Target: new(1)}), ecs.Spawn1(w, pointing{Target: new(2)})
	must(t, errors.Join(ecs.Relate(w, kept, kept, wire{new(3)}), ecs.Relate(w, kept, gone, wire{new(4)})))
	reader := ecs.NewEventReader[pointing](w)
	ecs.NewEventWriter[pointing](w).Send(w, pointing{})
	var s ecs.Snapshot
	must(t, w.Snapshot(&s))
	file, sum := saveOf(t, w), checksumOf(t, w)
	present := func() (is [5]bool) {
		for i, e := range []ecs.Entity{kept, gone} {
			link, _ := ecs.GetRelation[wire](w, kept, e)
			is[i], is[2+i] = ecs.Mut[pointing](w, e).Target != nil, link.Conn != nil
		}
		_, is[4] = ecs.GetResource[pointing](w)
		expect(t, "the events missed", reader.Missed(w), 1)
		expect(t, "the checksum", checksumOf(t, w), sum)
		return is
	}

	ecs.Mut[pointing](w, kept).List = []int{9}
	ecs.SetResource(w, pointing{})
	ecs.NewEventWriter[pointing](w).Send(w, pointing{})
	expect(t, "the checksum after transient changes", checksumOf(t, w), sum)
	w.Despawn(gone)
	must(t, w.Restore(&s))
	expect(t, "what has a value after Restore", present(), [5]bool{true, false, true, false, true})
	must(t, w.Load(bytes.NewReader(file)))
	expect(t, "what has a value after Load", present(), [5]bool{4: true})
}

func TestAValueThatContainsItselfIsAnError(t *testing.T) {
	type nest []nest
	w, loop := ecs.NewWorld(), make(nest, 1)
	loop[0] = loop
	ecs.Spawn1(w, loop)
	_, sumErr := w.Checksum()
	_, diffErr := ecs.Diff(w, w)
	for _, err := range []error{w.Snapshot(new(ecs.Snapshot)), w.Save(io.Discard), sumErr, diffErr} {
		expectFailure(t, err, ecs.ErrOpaque, "contains itself")
	}
}

func TestTimeStandsStillInsideAQuery(t *testing.T) {
	s := newSandbox(t)
	s.Spawn()
	var snapshot ecs.Snapshot
	must(t, s.Snapshot(&snapshot))
	file := saveOf(t, s.World)
	s.all.Each(s.World, func(ecs.Entity) {
		for _, err := range []error{s.Snapshot(&snapshot), s.Restore(&snapshot), s.Save(io.Discard), s.Load(bytes.NewReader(file))} {
			expectFailure(t, err, nil, "only between frames")
		}
	})
	must(t, s.Restore(&snapshot))
}

func TestARollbackDoesNotShowInTheRunsOfChunks(t *testing.T) {
	for _, rows := range []int{2, 3, 9, 100, chunkRows + 2} {
		w := testWorld(t)
		es := spawnNumbered[numA](w, rows)
		must(t, ecs.AddBatch(w, es, numSparse{}))
		must(t, w.SetEntityEnabled(ecs.Spawn1(w, numB{}), false))
		for _, on := range []bool{false, true} {
			must(t, w.SetEntityEnabled(es[rows-1], on))
		}
		runs := func() (lengths []int) {
			note := func(run []ecs.Entity) { lengths = append(lengths, len(run)) }
			ecs.NewQuery0(w, ecs.With[numA]()).Chunks(w, note)
			ecs.NewQuery1(w, ecs.Read[numSparse]()).Chunks(w, func(run []ecs.Entity, _ []numSparse) { note(run) })
			return lengths
		}
		before := runs()
		var snapshot ecs.Snapshot
		must(t, errors.Join(w.Snapshot(&snapshot), w.Restore(&snapshot)))
		expectList(t, "the lengths of the runs", runs(), before...)
	}
}

func TestSnapshotsReuseTheMemoryOfAResourcesSlices(t *testing.T) {
	type lists struct {
		Name       string
		Odd        []byte
		None, Zero []int16
		Wide       []int64
	}
	fresh := func() lists { return lists{"a", []byte{1, 2, 3}, nil, []int16{}, []int64{4, 5}} }
	w, given := ecs.NewWorld(), fresh()
	ecs.SetResource(w, given)
	var first, second ecs.Snapshot
	expect(t, "the allocations of a snapshot", testing.AllocsPerRun(3, func() { must(t, w.Snapshot(&first)) }), 0)
	given.Wide[1] = 6
	must(t, w.Snapshot(&second))

	// What a restore has given stays the program's, as does what the program has set.
	must(t, w.Restore(&first))
	kept, _ := ecs.GetResource[lists](w)
	for range 3 {
		must(t, w.Restore(&second))
		must(t, w.Snapshot(&first))
	}
	if !reflect.DeepEqual(kept, fresh()) || given.Wide[1] != 6 || !reflect.DeepEqual(*ecs.MutResource[lists](w), given) {
		t.Errorf("kept %v, given %v, now %v", kept, given, *ecs.MutResource[lists](w))
	}
}

func TestARestoreThatFailsLeavesLentSlicesAlone(t *testing.T) {
	type (
		early []int
		late  struct{ P *int }
	)
	w, fails := ecs.NewWorld(), false
	must(t, ecs.Register[early](w))
	must(t, ecs.Register[late](w, ecs.CloneWith(func(v late) late {
		if fails {
			panic("no copy")
		}
		return v
	})))
	ecs.SetResource(w, late{})
	var snapshots [2]ecs.Snapshot
	for i := range snapshots {
		ecs.SetResource(w, early{i})
		persist.SnapshotOf(&snapshots[i]).Lends = true
		must(t, w.Snapshot(&snapshots[i]))
	}
	for range 3 {
		fails = false
		must(t, w.Restore(&snapshots[0]))
		fails = true
		for range 2 {
			func() {
				defer func() { expect(t, "the panic", recover(), any("no copy")) }()
				must(t, w.Restore(&snapshots[1]))
			}()
			expect(t, "the resource", (*ecs.MutResource[early](w))[0], 0)
		}
	}
}
