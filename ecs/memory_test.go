package ecs_test

import (
	"errors"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	heapHolder struct {
		Slice   []int
		Pointer *[4]int
		Text    string
	}
	sparseHeapHolder heapHolder
	heapLink         heapHolder
)

func onHeap(n int) heapHolder {
	return heapHolder{[]int{n, n + 1, n + 2}, &[4]int{n}, "text " + strconv.Itoa(n)}
}

func expectIntact(t *testing.T, v heapHolder, n int) {
	t.Helper()
	if want := onHeap(n); !slices.Equal(v.Slice, want.Slice) || *v.Pointer != *want.Pointer || v.Text != want.Text {
		t.Fatalf("the value is %v, want %v", v, want)
	}
}

var heapJunk []heapHolder

// reuseFreedMemory overwrites what the collector frees.
func reuseFreedMemory() {
	for range 3 {
		runtime.GC()
		for range 20_000 {
			heapJunk = append(heapJunk, onHeap(-1))
		}
		heapJunk = nil
	}
}

func TestTheWorldAloneKeepsWhatValuesPointTo(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[sparseHeapHolder](w, ecs.Sparse()))
	var list commands.List
	a, b := w.Spawn(), w.Spawn()
	must(t, errors.Join(ecs.Add(w, a, onHeap(1)), ecs.Add(w, a, sparseHeapHolder(onHeap(1))), ecs.Relate(w, a, b, heapLink(onHeap(1)))))
	ecs.SpawnBatch2(w, make([]ecs.Entity, 10), onHeap(1), sparseHeapHolder(onHeap(1)))
	commands.Spawn2(&list, onHeap(1), sparseHeapHolder(onHeap(1)))
	commands.Add(&list, b, onHeap(1))
	commands.Add(&list, b, sparseHeapHolder(onHeap(1)))
	reuseFreedMemory()
	must(t, list.Apply(w))
	reuseFreedMemory()

	q := ecs.NewQuery2(w, ecs.Read[heapHolder](), ecs.Read[sparseHeapHolder]())
	expect(t, "Count", q.Count(w), 13)
	q.Each(w, func(_ ecs.Entity, table *heapHolder, sparse *sparseHeapHolder) {
		expectIntact(t, *table, 1)
		expectIntact(t, heapHolder(*sparse), 1)
	})
	link, _ := ecs.GetRelation[heapLink](w, a, b)
	expectIntact(t, heapHolder(link), 1)
}

func TestRowsWithPointersMoveWhileTheCollectorRuns(t *testing.T) {
	w, es := ecs.NewWorld(), make([]ecs.Entity, 1100)
	for i := range es {
		es[i] = ecs.Spawn1(w, onHeap(i))
	}
	var done atomic.Bool
	var collector sync.WaitGroup
	collector.Go(func() {
		for !done.Load() {
			runtime.GC()
			runtime.Gosched()
		}
	})
	for range 100 {
		must(t, ecs.AddBatch(w, es, numB{}))
		for _, e := range es[:300] {
			must(t, ecs.Remove[numB](w, e))
		}
		must(t, ecs.RemoveBatch[numB](w, es))
		runtime.Gosched()
	}
	done.Store(true)
	collector.Wait()
	for i, e := range es {
		expectIntact(t, *ecs.Mut[heapHolder](w, e), i)
	}
}

func TestWhatIsRemovedIsCollected(t *testing.T) {
	var list commands.List
	each := func(do func(*ecs.World, ecs.Entity) error) func(*ecs.World, []ecs.Entity) error {
		return func(w *ecs.World, es []ecs.Entity) (err error) {
			for _, e := range es {
				err = errors.Join(err, do(w, e))
			}
			return err
		}
	}
	ways := map[string]func(*ecs.World, []ecs.Entity) error{
		"Remove":       each(ecs.Remove[heapHolder]),
		"Add":          each(func(w *ecs.World, e ecs.Entity) error { return ecs.Add(w, e, heapHolder{}) }),
		"Despawn":      each(func(w *ecs.World, e ecs.Entity) error { w.Despawn(e); return nil }),
		"RemoveBatch":  ecs.RemoveBatch[heapHolder],
		"DespawnBatch": func(w *ecs.World, es []ecs.Entity) error { w.DespawnBatch(es); return nil },
		"RemoveBatch backwards": func(w *ecs.World, es []ecs.Entity) error {
			slices.Reverse(es)
			return ecs.RemoveBatch[heapHolder](w, es)
		},
		"RemoveBatch after moves": func(w *ecs.World, es []ecs.Entity) error {
			return errors.Join(ecs.AddBatch(w, es[1:], numB{}), ecs.AddBatch(w, es, numC{}), ecs.RemoveBatch[heapHolder](w, es))
		},
	}
	for name, remove := range ways {
		for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse()}, {ecs.Tracked()}} {
			w := ecs.NewWorld()
			must(t, ecs.Register[heapHolder](w, options...))
			var pointers []weak.Pointer[[4]int]
			watched := func() heapHolder {
				v := onHeap(0)
				pointers = append(pointers, weak.Make(v.Pointer))
				return v
			}
			for range chunkRows + 10 {
				commands.Spawn1(&list, watched())
			}
			must(t, list.Apply(w))
			ecs.SpawnBatch1(w, make([]ecs.Entity, 3), watched())
			must(t, ecs.AddBatch(w, []ecs.Entity{w.Spawn()}, watched()))
			var es []ecs.Entity
			ecs.NewQuery1(w, ecs.Write[heapHolder]()).Each(w, func(e ecs.Entity, _ *heapHolder) { es = append(es, e) })
			must(t, remove(w, es))
			runtime.GC()
			if i := slices.IndexFunc(pointers, func(p weak.Pointer[[4]int]) bool { return p.Value() != nil }); i >= 0 {
				t.Errorf("%s with %d options: value %d is still held", name, len(options), i)
			}
			runtime.KeepAlive(w)
		}
	}
	runtime.KeepAlive(&list)
}

func TestLinksResourcesEventsAndDroppedCommandsAreCollected(t *testing.T) {
	w := ecs.NewWorld()
	var list commands.List
	e, writer, reader := w.Spawn(), ecs.NewEventWriter[heapHolder](w), ecs.NewEventReader[heapHolder](w)
	for name, useAndDrop := range map[string]func(heapHolder){
		"a link": func(v heapHolder) {
			must(t, errors.Join(ecs.Relate(w, e, e, heapLink(v)), ecs.Unrelate[heapLink](w, e, e)))
		},
		"a resource":        func(v heapHolder) { ecs.SetResource(w, v); ecs.RemoveResource[heapHolder](w) },
		"an event":          func(v heapHolder) { writer.Send(w, v); lengthOf(reader.Read(w)) },
		"a reset command":   func(v heapHolder) { commands.Add(&list, e, v); list.Reset() },
		"a skipped command": func(v heapHolder) { commands.Add(&list, ecs.Entity{}, v); must(t, list.Apply(w)) },
	} {
		v := onHeap(0)
		pointer := weak.Make(v.Pointer)
		useAndDrop(v)
		runtime.GC()
		expect(t, "the collection of "+name, pointer.Value() == nil, true)
	}
	runtime.KeepAlive(w)
}

func TestShrinkGivesBackWhatAPeakTook(t *testing.T) {
	const peak, left = 200_000, 100
	es := make([]ecs.Entity, peak)
	before := liveHeap()
	w := testWorld(t)
	q := ecs.NewQuery2(w, ecs.Write[numTracked](), ecs.Read[numSparse]())
	ecs.Reserve[numB](w, peak)
	ecs.SpawnBatch4(w, es, numA{1}, numTracked{2}, numSparse{3}, [8]int{})
	for _, e := range es[1:] {
		must(t, errors.Join(ecs.SetParent(w, e, es[0]), ecs.Relate(w, e, es[0], linkLoose{})))
	}
	q.EachSorted(w, func(_, _ *numTracked) int { return 0 }, func(ecs.Entity, *numTracked, *numSparse) {})
	w.DespawnBatch(es[left:])
	checksum := checksumOf(t, w)
	w.Shrink()

	const limit = 12*peak + 400_000
	if held, reported := liveHeap()-before, w.Memory().Bytes; held > limit || reported > limit {
		t.Errorf("the world holds %d bytes and reports %d, want at most %d", held, reported, limit)
	}
	expect(t, "the checksum", checksumOf(t, w), checksum)
	expect(t, "the number of archetypes", len(w.Memory().Archetypes), 1)
	expect(t, "Count", q.Count(w), left)
	expect(t, "a dead entity's life", w.Alive(es[peak-1]), false)
}

// sixteen is a component of 16 bytes, of which each kind of entity has ten.
type sixteen[Kind, Number any] [2]float64

func spawnKind[K any](t *testing.T, w *ecs.World, es []ecs.Entity, step int) {
	for some := range slices.Chunk(es, step) {
		a, b, c, d := sixteen[K, mark0]{}, sixteen[K, mark1]{}, sixteen[K, mark2]{}, sixteen[K, mark3]{}
		e, f, g, h := sixteen[K, mark4]{}, sixteen[K, mark5]{}, sixteen[K, mark6]{}, sixteen[K, mark7]{}
		if step == 1 {
			spawned := ecs.Spawn8(w, a, b, c, d, e, f, g, h)
			if err := errors.Join(ecs.Add(w, spawned, sixteen[K, mark8]{}), ecs.Add(w, spawned, sixteen[K, mark9]{})); err != nil {
				t.Fatal(err)
			}
			continue
		}
		ecs.SpawnBatch8(w, some, a, b, c, d, e, f, g, h)
		must(t, errors.Join(ecs.AddBatch(w, some, sixteen[K, mark8]{}), ecs.AddBatch(w, some, sixteen[K, mark9]{})))
	}
}

func TestAMillionEntitiesOfTenKindsFitIn190MB(t *testing.T) {
	skipIfHeavy(t)
	es := make([]ecs.Entity, 100_000)
	for _, step := range []int{len(es), 1000, 1} {
		before, w := liveHeap(), ecs.NewWorld()
		for _, spawn := range []func(*testing.T, *ecs.World, []ecs.Entity, int){
			spawnKind[mark0], spawnKind[mark1], spawnKind[mark2], spawnKind[mark3], spawnKind[mark4],
			spawnKind[mark5], spawnKind[mark6], spawnKind[mark7], spawnKind[mark8], spawnKind[mark9],
		} {
			spawn(t, w, es, step)
		}
		held, memory := liveHeap()-before, w.Memory()
		t.Logf("%d at a time: %d bytes, of which Memory reports %d", step, held, memory.Bytes)
		expectList(t, "the numbers of entities and types", []int{w.Len(), len(memory.Components)}, 1_000_000, 100)
		if held > 190e6 || int64(memory.Bytes) > held || int64(memory.Bytes) < held*98/100 {
			t.Errorf("%d at a time: the world holds %d bytes and reports %d, want both near and under 190 MB", step, held, memory.Bytes)
		}
	}
}
