package ecs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func parcelOf(t testing.TB, w *ecs.World, roots ...ecs.Entity) []byte {
	t.Helper()
	parcel, err := ecs.Pack(w, nil, roots...)
	must(t, err)
	return parcel
}

func unpacked(t testing.TB, w *ecs.World, parcel []byte) []ecs.Entity {
	t.Helper()
	roots, err := ecs.Unpack(w, parcel)
	must(t, err)
	return roots
}

// worldNaming returns a world that knows T under a name.
func worldNaming[T any](t testing.TB, name string, options ...ecs.ComponentOption) *ecs.World {
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, append(options, ecs.Name(name))...))
	return w
}

// parcelHolding returns a parcel of one entity, which has a value under a name.
func parcelHolding[T any](t testing.TB, name string, v T) []byte {
	w := worldNaming[T](t, name)
	return parcelOf(t, w, ecs.Spawn1(w, v))
}

func TestUnpackGivesACopyForEachRoot(t *testing.T) {
	w, there := testWorld(t), ecs.NewWorld()
	must(t, ecs.Register[numA](there))
	es := spawnNumbered[numA](w, 5)
	must(t, errors.Join(ecs.SetParent(w, es[1], es[0]), ecs.SetParent(w, es[2], es[1]), ecs.SetParent(w, es[3], es[2])))
	before := checksumOf(t, w)
	parcel, err := ecs.Pack(w, []byte("head"), es[3], es[4], es[1], es[4])
	must(t, err)
	expect(t, "what was in dst", string(parcel[:4]), "head")
	expect(t, "the checksum", checksumOf(t, w), before)

	roots := unpacked(t, there, parcel[4:])
	expect(t, "the roots", fmt.Sprint(roots), "[3v1 0v1 1v1 0v1]")
	expectList(t, "their numbers", []int{valueOf[numA](there, roots[0]), valueOf[numA](there, roots[1]), valueOf[numA](there, roots[2])}, 3, 4, 1)
	expect(t, "the descendants", fmt.Sprint(slices.Collect(ecs.Descendants(there, roots[2]))), "[2v1 3v1]")
	expect(t, "the parent of a root", ecs.Parent(there, roots[2]), ecs.Entity{})
	expect(t, "the roots of an empty parcel", len(unpacked(t, there, parcelOf(t, w))), 0)
	expect(t, "the number of entities", there.Len(), 4)

	w.Despawn(es[4])
	parcel, err = ecs.Pack(w, []byte("head"), es[0], es[4])
	expectError(t, err, ecs.ErrDead, "Pack", "4v1")
	expect(t, "dst", string(parcel), "head")
}

func TestAllEntitiesOfALongChainCanBeRoots(t *testing.T) {
	w := testWorld(t)
	es := make([]ecs.Entity, 50_000)
	for i := range es {
		es[i] = w.Spawn()
		if i > 0 {
			must(t, errors.Join(ecs.SetParent(w, es[i], es[i-1]), ecs.Add(w, es[i], parcelRefs{One: es[i-1]})))
		}
	}
	slices.Reverse(es)
	roots := unpacked(t, w, parcelOf(t, w, es...))
	for i, e := range roots[:len(roots)-1] {
		parent := ecs.Parent(w, e)
		refs, _ := ecs.Get[parcelRefs](w, e)
		expect(t, "a parent and a reference", [2]ecs.Entity{parent, refs.One}, [2]ecs.Entity{roots[i+1], roots[i+1]})
	}
}

type (
	parcelRefs struct {
		One    ecs.Entity
		List   []ecs.Entity
		ByKey  map[ecs.Entity]int
		Shared ecs.Shared[parcelBadge]
		Hidden parcelHidden
	}
	parcelBadge struct {
		Of   ecs.Entity
		Text string
	}
	// parcelHidden keeps an entity behind a pointer.
	parcelHidden struct{ e *ecs.Entity }
)

func (h parcelHidden) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint64(nil, h.e.Bits()), nil
}

func (h *parcelHidden) UnmarshalBinary(data []byte) error {
	h.e = new(ecs.EntityFromBits(binary.LittleEndian.Uint64(data)))
	return nil
}

func TestReferencesLeadToCopiesOrNowhere(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[parcelHidden](w, ecs.CloneWith(func(h parcelHidden) parcelHidden { return parcelHidden{new(*h.e)} }),
		ecs.TranslateWith(func(h *parcelHidden, translate func(ecs.Entity) ecs.Entity) { *h.e = translate(*h.e) })))
	outsider, dead := w.Spawn(), w.Spawn()
	w.Despawn(dead)
	a, b := w.Spawn(), w.Spawn() // The first has the slot of the dead one.
	for _, e := range []ecs.Entity{a, b} {
		must(t, ecs.Add(w, e, parcelRefs{b, []ecs.Entity{a, outsider, dead}, map[ecs.Entity]int{a: 1, outsider: 2}, ecs.Share(parcelBadge{a, "x"}), parcelHidden{&b}}))
	}
	roots := unpacked(t, w, parcelOf(t, w, a, b))
	expect(t, "the roots", fmt.Sprint(roots), "[3v1 4v1]")
	for _, e := range roots {
		got, _ := ecs.Get[parcelRefs](w, e)
		expect(t, "the references", fmt.Sprint(got.One, got.List, got.ByKey, got.Shared.Value(), *got.Hidden.e), "4v1 [3v1 none none] map[none:2 3v1:1] {3v1 x} 4v1")
	}
	expect(t, "the original", b.String(), "2v1")
}

func TestParcelsLeaveOutLocalAndTransientTypesAndRefuseOpaqueOnes(t *testing.T) {
	type window struct{ Handle *int }
	w := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[numA](w, ecs.Local()), ecs.Register[numB](w, ecs.Transient()),
		ecs.Register[linkLoose](w, ecs.Relation(), ecs.Transient()), ecs.Register[window](w, ecs.Aliased())))
	e := ecs.Spawn2(w, numA{1}, numB{2})
	must(t, ecs.Relate(w, e, e, linkLoose{}))
	there := ecs.NewWorld()
	expect(t, "the components", len(there.Components(unpacked(t, there, parcelOf(t, w, e))[0])), 0)

	parcel, err := ecs.Pack(w, nil, e, ecs.Spawn1(w, window{}))
	expectError(t, err, ecs.ErrOpaque, "Pack", "window.Handle")
	expect(t, "the length of the parcel", len(parcel), 0)
	unpacked(t, there, parcelOf(t, w, e))

	parcel = parcelHolding(t, "n", numA{1})
	there = worldNaming[numA](t, "n", ecs.Transient())
	expect(t, "a component that is transient here", valueOf[numA](there, unpacked(t, there, parcel)[0]), -1)
	_, err = ecs.Unpack(worldNaming[numA](t, "n", ecs.Local()), parcel)
	expectError(t, err, ecs.ErrMismatch, "Local")
}

func TestParcelsSurviveChangesOfTypes(t *testing.T) {
	type (
		first  struct{ Points, Gone int32 }
		second struct{ Added, Points int32 }
		third  struct{ Points float64 }
	)
	old, recent := parcelHolding(t, "health", first{7, 8}), parcelHolding(t, "health", second{1, 2})
	w := worldNaming[second](t, "health", ecs.Sparse(), ecs.Tracked())
	for range 2 {
		for want, parcel := range map[second][]byte{{1, 2}: recent, {0, 7}: old} {
			got, _ := ecs.Get[second](w, unpacked(t, w, parcel)[0])
			expect(t, "the value", got, want)
		}
	}

	w = worldNaming[third](t, "health")
	_, err := ecs.Unpack(w, old)
	expectError(t, err, ecs.ErrMismatch, "the parcel does not fit", "Points", "ecs.Migrate")
	ecs.Migrate(w, "", func(old first) (third, error) { return third{float64(old.Points) / 2}, nil })
	got, _ := ecs.Get[third](w, unpacked(t, w, old)[0])
	expect(t, "the migrated value", got, third{3.5})
	must(t, ecs.Register[[]third](w, ecs.Name("list")))
	list, _ := ecs.Get[[]third](w, unpacked(t, w, parcelHolding(t, "list", []first{{4, 0}}))[0])
	expectList(t, "the nested values", list, third{2})
	ecs.DiscardOnLoad(w, "health")
	expect(t, "whether it has what was discarded", ecs.Has[third](w, unpacked(t, w, old)[0]), false)
}

func TestUnpackNamesWhatDoesNotFit(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn2(w, numA{}, numToggled{})
	must(t, errors.Join(ecs.Relate(w, e, e, linkLoose{}), ecs.SetEnabled[numToggled](w, e, false)))
	parcel, there := parcelOf(t, w, e), ecs.NewWorld()
	refused := func(words ...string) {
		t.Helper()
		_, err := ecs.Unpack(there, parcel)
		expectError(t, err, ecs.ErrMismatch, words...)
		expect(t, "the checksum", checksumOf(t, there), checksumOf(t, ecs.NewWorld()))
	}
	refused("numA", "numToggled", "linkLoose", "before Unpack")
	refused("numA", "numToggled", "linkLoose")
	must(t, ecs.Register[linkLoose](there))
	refused("numA", "ecs.Relation()")
	must(t, ecs.Register[numToggled](there))
	refused("ecs.Toggled()")
	must(t, ecs.Register[numA](there, ecs.Relation()))
	refused("is now a relation")

	there = testWorld(t)
	ecs.Migrate(there, "github.com/weft-ecs/weft/ecs_test.numA", func(numA) (numToggled, error) { return numToggled{}, nil })
	refused("would both become")
}

// parcelTrap runs a function of the test's whenever it is marshalled or unmarshalled.
type parcelTrap struct{ p *int }

var springParcelTrap func() error

func (parcelTrap) MarshalBinary() ([]byte, error) { return []byte{1}, springParcelTrap() }
func (*parcelTrap) UnmarshalBinary([]byte) error  { return springParcelTrap() }

func TestUsersCodeCannotHarmAWorldThatPacksOrUnpacks(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn2(w, numA{1}, parcelTrap{new(1)})
	harmless := func() error { return nil }
	springParcelTrap = harmless
	parcel, before := parcelOf(t, w, e), checksumOf(t, w)
	for word, spring := range map[string]func() error{
		"bug":                              func() error { panic("weft: bug") },
		"refusal":                          func() error { return errors.New("refusal") },
		"frozen":                           func() error { w.Spawn(); return nil },
		"Unpack":                           func() error { _, err := ecs.Unpack(w, parcel); return err },
		"cannot be called while Pack runs": func() error { _, err := ecs.Pack(w, nil, e); return err },
	} {
		for _, call := range []func() error{
			func() error { _, err := ecs.Pack(w, nil, e); return err },
			func() error { _, err := ecs.Unpack(w, parcel); return err },
		} {
			springParcelTrap = spring
			var err error
			expectMessage(t, fmt.Sprint(panicOf(func() { err = call() }), err), word)
			springParcelTrap = harmless
			expect(t, "the checksum", checksumOf(t, w), before)
			expect(t, "whether the next parcel is the same", bytes.Equal(parcelOf(t, w, e), parcel), true)
		}
	}
	expect(t, "the next copy", valueOf[numA](w, unpacked(t, w, parcel)[0]), 1)
}

func TestHooksMayPackAndRecordAnUnpack(t *testing.T) {
	w := testWorld(t)
	gift, parcel := parcelOf(t, w, ecs.Spawn1(w, numB{5})), parcelOf(t, w, ecs.Spawn1(w, numA{}))
	ecs.OnAdd(w, func(e ecs.Entity, _ *numA) {
		expect(t, "whether a hook packs the same", len(parcelOf(t, w, e)), len(parcel))
		expectMessage(t, panicOf(func() { _, _ = ecs.Unpack(w, gift) }), "Unpack", "hook")
		var list commands.List
		roots, err := commands.Unpack(&list, gift)
		must(t, err)
		commands.SetParent(&list, roots[0], e)
		must(t, list.Apply(w))
	})
	children := slices.Collect(ecs.Children(w, unpacked(t, w, parcel)[0]))
	expect(t, "the child's number", valueOf[numB](w, children[0]), 5)
}

func TestASystemHandsEntitiesOverThroughCommands(t *testing.T) {
	here, there := testWorld(t), testWorld(t)
	must(t, ecs.Register[numA](there))
	player := ecs.Spawn1(here, numA{1})
	var parcel []byte
	must(t, scheduler.RunOnce(here, scheduler.System{Name: "leave", Run: func(job *scheduler.Job) error {
		expectMessage(t, panicOf(func() { _, _ = ecs.Pack(here, nil, player) }), "Pack", "while systems run")
		expectMessage(t, panicOf(func() { _, _ = ecs.Unpack(here, nil) }), "Unpack", "job.Commands()")
		list := job.Commands()
		ticket := commands.Spawn1(list, numA{2})
		commands.Pack(list, func(packed []byte, err error) {
			must(t, err)
			expectMessage(t, panicOf(func() { here.Spawn() }), "commands.Pack")
			parcel = packed
		}, player, ticket)
		list.DespawnBatch([]ecs.Entity{player, ticket})
		return nil
	}}, scheduler.Frame{}))
	expect(t, "the number left behind", here.Len(), 0)

	arrive := scheduler.System{Name: "arrive", Run: func(job *scheduler.Job) error {
		list, buffer := job.Commands(), slices.Clone(parcel)
		_, err := commands.Unpack(list, buffer[1:])
		expectError(t, err, ecs.ErrNotSave)
		roots, err := commands.Unpack(list, buffer)
		clear(buffer)
		commands.SetParent(list, roots[0], roots[1])
		return err
	}}
	must(t, scheduler.RunOnce(there, arrive, scheduler.Frame{}))
	parent := ecs.Parent(there, sampleEntity(0))
	expect(t, "the parent's number", valueOf[numA](there, parent), 2)

	stranger := ecs.NewWorld()
	expectError(t, scheduler.RunOnce(stranger, arrive, scheduler.Frame{}), ecs.ErrMismatch, "numA")
	expect(t, "the number of entities", stranger.Len(), 0)
}

func TestPackAllocatesNothingForPlainValues(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numSparse](w, 3)
	must(t, errors.Join(ecs.SetParent(w, es[1], es[0]), ecs.Relate(w, es[1], es[2], linkLoose{})))
	parcel := parcelOf(t, w, es...)
	expect(t, "the number of allocations", testing.AllocsPerRun(10, func() { parcel, _ = ecs.Pack(w, parcel[:0], es...) }), 0)
}
