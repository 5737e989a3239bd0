package ecs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/stream"
)

// contentOf returns what is inside the blocks of a save.
func contentOf(file []byte) (content []byte) {
	for file = file[12:]; len(file) > 0; {
		n := binary.LittleEndian.Uint32(file)
		content, file = append(content, file[4:][:n]...), file[4+n+8:]
	}
	return content
}

// sealed returns a save that passes the integrity check, whatever its content.
func sealed(content []byte) []byte {
	var file bytes.Buffer
	w := stream.NewWriter(&file)
	_, _ = w.Write(content)
	_ = w.Close()
	return file.Bytes()
}

func bytesAllocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestADamagedSaveLeavesTheWorldAsItWas(t *testing.T) {
	source := ecs.NewWorld()
	ecs.SpawnBatch2(source, make([]ecs.Entity, 2), sandPlain{X: 1}, sandTag{})
	file := saveOf(t, source)
	content := contentOf(file)
	withSecondID := func(id uint64) []byte {
		second := binary.LittleEndian.AppendUint64(nil, 1<<32|1)
		expect(t, "how often the id occurs", bytes.Count(content, second), 1)
		return sealed(bytes.Replace(content, second, binary.LittleEndian.AppendUint64(nil, id), 1))
	}
	damaged := [][]byte{withSecondID(1 << 32), withSecondID(1<<32 | math.MaxUint32 - 1), withSecondID(1), withSecondID(1<<63 | 1), sealed(append(content, 0))}
	for n := 1; n < len(file); n++ {
		damaged = append(damaged, file[:n])
	}
	for n := range content {
		damaged = append(damaged, sealed(content[:n]))
	}

	w := ecs.NewWorld()
	must(t, ecs.Register[sandTag](w))
	e := ecs.Spawn1(w, sandPlain{X: 7})
	sum := checksumOf(t, w)
	allocated := bytesAllocatedBy(func() {
		for _, file := range damaged {
			expectFailure(t, w.Load(bytes.NewReader(file)), ecs.ErrCorrupt, "")
		}
	})
	expect(t, "whether all loads together took under 16 MB", allocated < 16<<20, true)
	expect(t, "whether the world holds its one entity", w.Len() == 1 && ecs.Mut[sandPlain](w, e).X == 7, true)
	expect(t, "the checksum", checksumOf(t, w), sum)
}

func TestOtherFilesAreRecognised(t *testing.T) {
	w := ecs.NewWorld()
	newer := saveOf(t, w)
	newer[8]++
	expectFailure(t, w.Load(bytes.NewReader(newer)), ecs.ErrNewerSave, "version 2")
	expectFailure(t, w.Load(strings.NewReader(`{"entities": []}`)), ecs.ErrNotSave, "entities")
	expectFailure(t, w.Load(strings.NewReader("")), ecs.ErrNotSave, "empty")
}

func TestSavesCanFollowEachOtherInAStream(t *testing.T) {
	w := ecs.NewWorld()
	var file bytes.Buffer
	for range 3 {
		must(t, w.Save(&file))
		ecs.SpawnBatch1(w, make([]ecs.Entity, 10_000), sandPlain{})
	}
	for i := range 3 {
		must(t, w.Load(&file))
		expect(t, "the number of entities", w.Len(), i*10_000)
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestSaveReturnsTheWritersError(t *testing.T) {
	w := ecs.NewWorld()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 10_000), sandPlain{})
	for _, room := range []int{0, 100_000, len(saveOf(t, w)) - 1} {
		expectFailure(t, w.Save(&fullDisk{room}), io.ErrClosedPipe, "Save")
	}
}

// saveAs saves v as a component of two entities, a resource and an event, under the name "health".
func saveAs[T any](t *testing.T, v T, options ...ecs.ComponentOption) io.Reader {
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, append(options, ecs.Name("health"))...))
	ecs.Spawn2(w, v, sandPlain{X: 1})
	ecs.Spawn1(w, v)
	ecs.Spawn1(w, sandPlain{X: 2})
	ecs.SetResource(w, v)
	ecs.NewEventReader[T](w)
	ecs.NewEventWriter[T](w).Send(w, v)
	return bytes.NewReader(saveOf(t, w))
}

func worldWith[T any](t *testing.T, options ...ecs.ComponentOption) *ecs.World {
	w := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[T](w, options...), ecs.Register[sandPlain](w)))
	return w
}

func expectLoaded[T comparable](t *testing.T, w *ecs.World, file io.Reader, want T) {
	t.Helper()
	must(t, w.Load(file))
	var got []T
	ecs.NewQuery1(w, ecs.Read[T]()).Each(w, func(_ ecs.Entity, v *T) { got = append(got, *v) })
	if got = append(got, *ecs.MutResource[T](w)); !slices.Equal(got, []T{want, want, want}) {
		t.Fatalf("loaded %v, want three of %v", got, want)
	}
}

type (
	healthV1 struct{ Points, Armour int32 }
	healthV2 struct {
		Shield *int
		Points int32
	}
	healthV3 struct{ Points float64 }
)

func TestASaveOutlivesChangesToItsTypes(t *testing.T) {
	named := ecs.Name("health")
	expectLoaded(t, worldWith[healthV2](t, named, ecs.Aliased()), saveAs(t, healthV1{5, 6}), healthV2{Points: 5})
	expectLoaded(t, worldWith[healthV1](t, named), saveAs(t, healthV1{5, 6}, ecs.Tracked()), healthV1{5, 6})

	w := worldWith[healthV1](t, named, ecs.Tracked(), ecs.Toggled())
	expectLoaded(t, w, saveAs(t, healthV1{5, 6}), healthV1{5, 6})
	expect(t, "the number added", ecs.NewQuery0(w, ecs.Added[healthV1]()).Count(w), 2)

	w = worldWith[healthV1](t, named, ecs.Transient())
	must(t, w.Load(saveAs(t, healthV1{5, 6})))
	expect(t, "a value that is now transient", *ecs.Mut[healthV1](w, ecs.EntityFromBits(1<<32)), healthV1{})
}

func TestWhatNoLongerFitsIsNamed(t *testing.T) {
	named := ecs.Name("health")
	for words, w := range map[string]*ecs.World{
		"healthV3.Points was saved as int32 and is now float64": worldWith[healthV3](t, named),
		`"health", which this world does not know`:              worldWith[healthV1](t),
		"saved with Sparse false":                               worldWith[healthV1](t, named, ecs.Sparse()),
		"is now a relation":                                     worldWith[healthV1](t, named, ecs.Relation()),
	} {
		expectFailure(t, w.Load(saveAs(t, healthV1{})), ecs.ErrMismatch, words)
		expect(t, "the number of entities", w.Len(), 0)
	}
	expectFailure(t, worldWith[healthV1](t, named).Load(saveAs(t, healthV1{}, ecs.Toggled())), ecs.ErrMismatch, "ecs.Toggled()")
}

func TestMigrations(t *testing.T) {
	fromV1 := func(old healthV1) (healthV3, error) {
		if old.Points < 0 {
			return healthV3{}, errors.ErrUnsupported
		}
		return healthV3{float64(old.Points + old.Armour)}, nil
	}
	w := worldWith[healthV3](t, ecs.Name("health"))
	ecs.Migrate(w, "", func(old struct{ Life float64 }) (healthV3, error) { return healthV3{old.Life}, nil })
	ecs.Migrate(w, "", fromV1)
	expectLoaded(t, w, saveAs(t, healthV3{1}), healthV3{1})
	expectLoaded(t, w, saveAs(t, struct{ Life float64 }{2}), healthV3{2})
	expectLoaded(t, w, saveAs(t, healthV1{1, 2}), healthV3{3})
	sum := checksumOf(t, w)
	expectFailure(t, w.Load(saveAs(t, healthV1{Points: -1})), errors.ErrUnsupported, `migrating "health"`)
	expect(t, "the checksum", checksumOf(t, w), sum)

	renamed := worldWith[healthV3](t)
	ecs.Migrate(renamed, "health", func(old healthV3) (healthV3, error) { return healthV3{old.Points * 100}, nil })
	expectLoaded(t, renamed, saveAs(t, healthV3{0.5}), healthV3{50})
	expectLoaded(t, renamed, bytes.NewReader(saveOf(t, renamed)), healthV3{50})
}

func TestDiscardedTypesLeaveTheirEntities(t *testing.T) {
	for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse(), ecs.Tracked(), ecs.Toggled()}} {
		w := worldWith[sandTag](t)
		ecs.DiscardOnLoad(w, "health")
		must(t, w.Load(saveAs(t, sandBag{items: []string{"a"}}, options...)))
		var sum int32
		ecs.NewQuery1(w, ecs.Read[sandPlain]()).Each(w, func(e ecs.Entity, _ *sandPlain) { sum += ecs.Mut[sandPlain](w, e).X })
		expect(t, "the number of entities, and their sum", [2]int{w.Len(), int(sum)}, [2]int{3, 3})
	}
}

func TestRelationsCanBeMigratedAndDiscarded(t *testing.T) {
	old := worldWith[healthV1](t, ecs.Name("owes"), ecs.Relation())
	a, b := old.Spawn(), old.Spawn()
	must(t, ecs.Relate(old, a, b, healthV1{Points: 4}))
	file := saveOf(t, old)

	w := worldWith[healthV3](t, ecs.Relation())
	ecs.Migrate(w, "owes", func(old healthV1) (healthV3, error) { return healthV3{float64(old.Points)}, nil })
	must(t, w.Load(bytes.NewReader(file)))
	expect(t, "the link", *ecs.MutRelation[healthV3](w, a, b), healthV3{4})

	w = worldWith[healthV1](t, ecs.Name("owes"))
	expectFailure(t, w.Load(bytes.NewReader(file)), ecs.ErrMismatch, "ecs.Relation()")
	ecs.DiscardOnLoad(w, "owes")
	must(t, w.Load(bytes.NewReader(file)))
	expect(t, "the number of entities", w.Len(), 2)
}

func TestMistakesAroundSavesGiveTheCure(t *testing.T) {
	same := func(v healthV1) (healthV1, error) { return v, nil }
	for words, mistake := range map[string]func(w *ecs.World){
		"nil writer":          func(w *ecs.World) { _ = w.Save(nil) },
		"nil reader":          func(w *ecs.World) { _ = w.Load(nil) },
		"nil snapshot":        func(w *ecs.World) { _ = w.Restore(nil) },
		"ecs.NewWorld":        func(*ecs.World) { _, _ = new(ecs.World).Checksum() },
		"nil function":        func(w *ecs.World) { ecs.Migrate[healthV1, healthV3](w, "", nil) },
		"Shield is a pointer": func(w *ecs.World) { ecs.Migrate(w, "", func(healthV2) (v healthV3, _ error) { return v, nil }) },
		"pass the name":       func(w *ecs.World) { ecs.DiscardOnLoad(w, "") },
		"migrations to both": func(w *ecs.World) {
			ecs.Migrate(w, "health", same)
			ecs.Migrate(w, "health", func(healthV1) (v healthV3, _ error) { return v, nil })
			_ = w.Load(saveAs(t, healthV1{}))
		},
	} {
		t.Run(words, func(t *testing.T) {
			defer func() {
				err, _ := recover().(error)
				expectFailure(t, err, nil, words)
			}()
			mistake(worldWith[sandTag](t))
		})
	}
}

// loadAnything checks that content is either refused without a trace, or gives a world that works.
func loadAnything(t *testing.T, content []byte) (accepted bool) {
	s := newSandbox(t)
	ecs.Spawn1(s.World, sandPlain{X: 7})
	sum := checksumOf(t, s.World)
	if err := s.Load(bytes.NewReader(sealed(content))); err != nil {
		if !errors.Is(err, ecs.ErrCorrupt) && !errors.Is(err, ecs.ErrMismatch) {
			t.Fatalf("an error of no known kind: %v", err)
		}
		expect(t, "the checksum", checksumOf(t, s.World), sum)
		return false
	}
	again := newSandbox(t)
	must(t, again.Load(bytes.NewReader(saveOf(t, s.World))))
	expectSameWorlds(t, s, again)
	s.DespawnBatch(s.entities())
	expect(t, "the number of entities left", s.Len(), 0)
	must(t, again.Load(bytes.NewReader(saveOf(t, s.World))))
	return true
}

func smallContent(t testing.TB) []byte {
	s, es := newSandbox(t), make([]ecs.Entity, 6)
	w := s.World
	ecs.SpawnBatch1(w, es, sandPlain{X: 1})
	must(t, errors.Join(
		ecs.SetParent(w, es[1], es[0]), ecs.SetParent(w, es[2], es[0]), ecs.SetParent(w, es[3], es[2]),
		ecs.Relate(w, es[0], es[1], sandLink{[]int{1}}), ecs.Relate(w, es[0], es[2], sandLink{}), ecs.Relate(w, es[2], es[1], sandLink{}),
		ecs.AddBatch(w, es[3:], sandSparse{2}), ecs.AddBatch(w, es[:2], ecs.Share("stone")), ecs.Add(w, es[2], sandTag{}),
		ecs.Add(w, es[3], sandPadded{true, 3}), ecs.Add(w, es[4], sandBag{[]string{"a"}, map[string]int{"b": 4}}), w.SetEntityEnabled(es[4], false),
	))
	w.Despawn(es[5])
	ecs.SetResource(w, sandScore{[]int{5}})
	s.writer.Send(w, sandSignal{"six"})
	return contentOf(saveOf(t, w))
}

func TestNoSingleChangeToASaveBreaksTheWorld(t *testing.T) {
	content := smallContent(t)
	expect(t, "whether the sound save loads", loadAnything(t, content), true)
	for i := range content {
		changed := bytes.Clone(content)
		changed[i] ^= 1 + byte(i%3)
		loadAnything(t, changed)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(contentOf(saveOf(f, ecs.NewWorld())))
	f.Add(smallContent(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		if n := bytesAllocatedBy(func() { loadAnything(t, content) }); n > 32<<20+10_000*uint64(len(content)) {
			t.Errorf("%d bytes of content took %d bytes of memory", len(content), n)
		}
	})
}
