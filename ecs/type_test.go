package ecs_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

var intType = reflect.TypeFor[int]()

func define(t testing.TB, w *ecs.World, name string, goType reflect.Type, options ...ecs.ComponentOption) ecs.Type {
	t.Helper()
	defined, err := ecs.Define(w, name, goType, options...)
	must(t, err)
	return defined
}

// got returns e's value of a type, or nil.
func got(w *ecs.World, t ecs.Type, e ecs.Entity) any {
	v, _ := t.Get(w, e)
	return v
}

func TestTypesAreFoundByTheirFullAndTheirShortNames(t *testing.T) {
	w := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[numA](w), ecs.Register[numB](w), ecs.Register[ecs.Shared[numA]](w), ecs.Register[linkLoose](w, ecs.Relation())))
	must(t, ecs.SetParent(w, w.Spawn(), w.Spawn()))
	define(t, w, "mod.numB", intType)
	define(t, w, "linkLoose", intType)
	const pkg = "github.com/weft-ecs/weft/ecs_test."
	shared := "github.com/weft-ecs/weft/ecs.Shared[" + pkg + "numA]"
	for name, want := range map[string]string{
		pkg + "numA": pkg + "numA", "ecs_test.numA": pkg + "numA", "numA": pkg + "numA", "numa": "no type",
		"numB": "no type", "ecs_test.numB": pkg + "numB", "mod.numB": "mod.numB", "linkLoose": "linkLoose",
		"Shared[numA]": shared, "ecs.Shared[ecs_test.numA]": shared, "Shared[" + pkg + "numA]": shared,
		"": "no type", "ecs.ChildOf": "no type", "ChildOf": "no type",
	} {
		found, ok := w.Type(name)
		expect(t, "the type of "+name, found.String(), want)
		expect(t, "finding "+name, ok, want != "no type")
	}
	var listed []string
	for _, each := range w.Types() {
		listed = append(listed, fmt.Sprint(each.GoType(), " ", each.IsRelation()))
		again, _ := w.Type(each.Name())
		expect(t, "the type of a listed name", again, each)
	}
	expectList(t, "the types", listed,
		"ecs.Shared["+pkg+"numA] false", "ecs_test.linkLoose true", "ecs_test.numA false", "ecs_test.numB false", "int false", "int false")
}

func TestDefineRefusesWhatCannotBeAType(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[numA](w, ecs.Name("a")))
	mana := define(t, w, "mana", intType, ecs.Sparse())
	expect(t, "a type that is defined again", define(t, w, "mana", intType, ecs.Sparse()), mana)
	refused := func(words, name string, goType reflect.Type, options ...ecs.ComponentOption) {
		t.Helper()
		defined, err := ecs.Define(w, name, goType, options...)
		expectMessage(t, err, words)
		expect(t, "the refused type", defined, ecs.Type{})
		expect(t, "the number of types", len(w.Types()), 2)
	}
	refused("needs a name", "", intType)
	refused("nil", "x", nil)
	refused("pointer type", "x", reflect.TypeFor[*int]())
	refused("filters only", "x", reflect.TypeFor[ecs.ChildOf]())
	refused("links", "ecs.ChildOf", intType)
	refused("links", "x/targets", intType)
	refused("ecs_test.numA has that name", "a", reflect.TypeFor[numA]())
	refused("defined as int", "mana", reflect.TypeFor[uint](), ecs.Sparse())
	refused("other options", "mana", intType)
	refused("leave that option out", "x", intType, ecs.Name("y"))
	refused("cannot be Toggled", "x", intType, ecs.Relation(), ecs.Toggled())
	refused("zero value", "x", intType, ecs.ComponentOption{})
	w.Seal()
	refused("sealed", "x", intType)
	must(t, mana.Add(w.Spawn(), 1))
}

func TestTwoTypesOfOneShapeAreTwoComponents(t *testing.T) {
	w := ecs.NewWorld()
	shape := reflect.TypeFor[numA]()
	hunger, thirst := define(t, w, "hunger", shape), define(t, w, "thirst", shape, ecs.Sparse())
	e := ecs.Spawn1(w, numA{1})
	own, _ := w.Type("numA")
	var list commands.List
	must(t, errors.Join(list.Add(hunger, e, numA{2}), list.Add(thirst, e, numA{3}), list.Apply(w)))
	expectList(t, "the values", []any{got(w, own, e), got(w, hunger, e), got(w, thirst, e)}, any(numA{1}), any(numA{2}), any(numA{3}))
	own.Mut(w, e).(*numA).N = 7
	must(t, hunger.Remove(e))
	expect(t, "the Go type's value", valueOf[numA](w, e), 7)
	expect(t, "Mut of what is absent", hunger.Mut(w, e), nil)
	expect(t, "having the other", thirst.Has(w, e), true)
}

func TestAValueOfAnotherTypeIsAnErrorAndChangesNothing(t *testing.T) {
	w := ecs.NewWorld()
	mana, owes := define(t, w, "mana", intType), define(t, w, "owes", intType, ecs.Relation())
	e := w.Spawn()
	before := checksumOf(t, w)
	var list commands.List
	for _, v := range []any{nil, "7", int64(7), new(7)} {
		for _, err := range []error{mana.Add(e, v), mana.SetResource(w, v), list.Add(mana, e, v), list.SetResource(mana, v)} {
			expectMessage(t, err, "[mana]", "pass a int")
		}
		expectMessage(t, owes.Relate(e, e, v), "Relate[owes]")
		expectMessage(t, list.Relate(owes, e, e, v), "Relate[owes]")
	}
	expect(t, "the number of commands", list.Len(), 0)
	expect(t, "the checksum", checksumOf(t, w), before)

	note := define(t, w, "note", reflect.TypeFor[fmt.Stringer](), ecs.Aliased())
	must(t, errors.Join(note.Add(e, e), note.Add(e, nil)))
	expectMessage(t, note.Add(e, 7), "fmt.Stringer")
}

func TestMessagesNameADefinedTypeByItsName(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	mana, owes := define(t, w, "mana", intType), define(t, w, "owes", intType, ecs.Relation())
	e, dead := w.Spawn(), w.Spawn()
	w.Despawn(dead)
	expectError(t, mana.Add(dead, 1), ecs.ErrDead, "Add[mana]")
	expectError(t, mana.Remove(dead), ecs.ErrDead, "Remove[mana]")
	expectError(t, owes.Unrelate(e, dead), ecs.ErrDead, "Unrelate[owes]")
	expectMessage(t, panicOf(func() { _ = mana.SetEnabled(w, e, false) }), "SetEnabled[mana]", "pass ecs.Toggled() to ecs.Define")
	expectMessage(t, panicOf(func() { _ = mana.Relate(e, e, 1) }), "mana is used as a relation", "pass ecs.Relation() to ecs.Define")
	expectMessage(t, panicOf(func() { _ = owes.Add(e, 1) }), "owes is a relation")
	expectMessage(t, panicOf(func() { mana.Get(other, e) }), "mana belongs to another world")
	expectMessage(t, panicOf(func() { ecs.NewQuery0(other, mana.With()) }), "mana belongs to another world")
	expectMessage(t, panicOf(func() { ecs.Type{}.Has(w, e) }), "zero value")
	expectMessage(t, panicOf(func() { ecs.NewQuery0(w).Each(w, func(ecs.Entity) { _ = mana.Add(e, 1) }) }), "Add[mana]", "frozen")
	w.Recover()

	query := func(terms []ecs.TypeTerm, filters ...ecs.Filter) error {
		_, err := ecs.NewTypeQuery(w, terms, filters...)
		return err
	}
	expectMessage(t, query(nil, mana.Changed()), "Changed[mana]", "pass ecs.Tracked() to ecs.Define")
	expectMessage(t, query([]ecs.TypeTerm{mana.Read(), mana.Write()}), "two terms of type mana")
	expectMessage(t, query(slices.Repeat([]ecs.TypeTerm{mana.Read()}, 9)), "9 terms")
	expectMessage(t, query(make([]ecs.TypeTerm, 1)), "zero value")

	var list commands.List
	list.Remove(mana, dead)
	must(t, list.Apply(w))
	expect(t, "the skipped component", list.Skipped()[0].Component, "mana")
	list.Remove(mana, e)
	expectMessage(t, panicOf(func() { _ = list.Apply(other) }), "mana belongs to another world")
}

func TestRecoverInsideATypeQueryIsAMistakeThatSaysSo(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Spawn1(w, numA{})
	ecs.Spawn1(w, numB{})
	q, err := ecs.NewTypeQuery(w, nil)
	must(t, err)
	expectMessage(t, panicOf(func() { q.Chunks(w, func([]ecs.Entity, []ecs.Column) { w.Recover() }) }), "outermost Each")
}

func TestAnEndlessCascadeNamesADefinedType(t *testing.T) {
	w := ecs.NewWorld()
	mana := define(t, w, "mana", intType)
	mana.OnAdd(func(e ecs.Entity, _ any) { _ = mana.Remove(e) })
	mana.OnRemove(func(e ecs.Entity, _ any) {
		for range 1 << 22 {
			_ = mana.Remove(e)
		}
	})
	expectMessage(t, panicOf(func() { _ = mana.Add(w.Spawn(), 1) }), "without end", "Remove[mana]")
}

func TestResourcesByName(t *testing.T) {
	w := ecs.NewWorld()
	wind, rain := define(t, w, "wind", intType), define(t, w, "rain", intType)
	var list commands.List
	must(t, errors.Join(wind.SetResource(w, 1), wind.SetResource(w, 2), list.SetResource(rain, 3), list.Apply(w)))
	expect(t, "the resources", fmt.Sprint(w.Resources()), "[{rain 3 false none} {wind 2 false none}]")
	v, _ := wind.GetResource(w)
	expect(t, "the wind", v, any(2))
	list.RemoveResource(rain)
	must(t, list.Apply(w))
	expectList(t, "removals", []bool{wind.RemoveResource(w), wind.RemoveResource(w), rain.RemoveResource(w)}, true, false, false)
	_, has := wind.GetResource(w)
	expect(t, "having a removed resource", has, false)
}

type spell struct {
	Cost   float32
	Caster ecs.Entity
	Runes  []string
}

// spellShape returns a struct type with the fields of spell.
func spellShape() reflect.Type {
	return reflect.StructOf([]reflect.StructField{
		{Name: "Cost", Type: reflect.TypeFor[float32]()}, {Name: "Caster", Type: reflect.TypeFor[ecs.Entity]()},
		{Name: "Runes", Type: reflect.TypeFor[[]string]()},
	})
}

func TestADefinedTypeIsKeptAndCopiedLikeAGoTypeOfItsNameAndShape(t *testing.T) {
	for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse(), ecs.Tracked(), ecs.Toggled()}} {
		typed, named := ecs.NewWorld(), ecs.NewWorld()
		must(t, ecs.Register[spell](typed, append(options, ecs.Name("spell"))...))
		defined := define(t, named, "spell", spellShape(), options...)
		for i := range 3 * chunkRows {
			a, b := typed.Spawn(), named.Spawn()
			v := spell{float32(i), a, []string{"fire"}}
			must(t, errors.Join(ecs.Add(typed, a, v), defined.Add(b, reflect.ValueOf(v).Convert(spellShape()).Interface())))
			if i%chunkRows == 0 {
				for _, w := range []*ecs.World{typed, named} {
					prefab, err := ecs.NewPrefab(w, a)
					must(t, err)
					ecs.Instantiate(w, prefab)
					w.Despawn(a)
				}
			}
		}
		expect(t, "the checksum", checksumOf(t, named), checksumOf(t, typed))

		var snapshot ecs.Snapshot
		var file bytes.Buffer
		must(t, errors.Join(named.Snapshot(&snapshot), named.Save(&file)))
		restored, loaded := ecs.NewWorld(), ecs.NewWorld()
		define(t, loaded, "spell", spellShape(), options...)
		must(t, errors.Join(restored.Restore(&snapshot), loaded.Load(bytes.NewReader(file.Bytes())), typed.Load(&file)))
		define(t, restored, "spell", spellShape(), options...)
		for _, w := range []*ecs.World{restored, loaded, typed} {
			expect(t, "the checksum of a copy", checksumOf(t, w), checksumOf(t, named))
		}
	}
}

func TestADefinedTypeIsMigratedInSavesAndParcels(t *testing.T) {
	type stats struct{ Luck int32 }
	old := ecs.NewWorld()
	e := ecs.Spawn1(old, stats{4})
	must(t, define(t, old, "mana", reflect.TypeFor[int32]()).Add(e, int32(50)))
	var file bytes.Buffer
	parcel, err := ecs.Pack(old, nil, e)
	must(t, errors.Join(err, old.Save(&file)))

	migrating := func(name string, goType reflect.Type, convert func(any) (any, error)) (*ecs.World, ecs.Type) {
		w := ecs.NewWorld()
		must(t, ecs.Register[stats](w))
		mana := define(t, w, name, goType)
		mana.Migrate("mana", reflect.TypeFor[int32](), convert)
		return w, mana
	}
	for name, want := range map[string]any{"mana": 50.0, "renamed": int32(50)} {
		w, mana := migrating(name, reflect.TypeOf(want), func(v any) (any, error) {
			return reflect.ValueOf(v).Convert(reflect.TypeOf(want)).Interface(), nil
		})
		must(t, w.Load(bytes.NewReader(file.Bytes())))
		roots, err := ecs.Unpack(w, parcel)
		must(t, err)
		expect(t, "the values", [2]any{got(w, mana, e), got(w, mana, roots[0])}, [2]any{want, want})
	}

	w, _ := migrating("mana", reflect.TypeFor[string](), func(v any) (any, error) { return v, nil })
	if err := w.Load(bytes.NewReader(file.Bytes())); err == nil || !strings.Contains(err.Error(), "return a string") {
		t.Errorf("a migration that returns another type gives %v", err)
	}

	// A field of the defined type's Go type is no value of the defined type.
	type wider struct{ Luck float64 }
	w = ecs.NewWorld()
	must(t, ecs.Register[wider](w, ecs.Name(old.Types()[0].Name())))
	define(t, w, "mana", reflect.TypeFor[float64]()).Migrate("", reflect.TypeFor[int32](), func(any) (any, error) { return 1.0, nil })
	if err := w.Load(&file); !errors.Is(err, ecs.ErrMismatch) || !strings.Contains(err.Error(), "Luck") {
		t.Errorf("a field that has changed its type gives %v", err)
	}
}

func TestALocalDefinedTypeLeavesNoTraceAndItsHooksChangeNothingShared(t *testing.T) {
	w := ecs.NewWorld()
	picked, glow := define(t, w, "picked", intType, ecs.Local()), define(t, w, "glow", intType, ecs.Local())
	mana := define(t, w, "mana", intType)
	e := w.Spawn()
	must(t, mana.Add(e, 1))
	before := checksumOf(t, w)
	cancel := picked.OnAdd(func(e ecs.Entity, v any) { must(t, glow.Add(e, *v.(*int)+1)) })
	must(t, picked.Add(e, 1))
	cancel()
	expect(t, "what the hook added", got(w, glow, e), any(2))
	for _, deed := range []func(){
		func() { _ = mana.Add(e, 2) }, func() { _ = mana.Remove(e) }, func() { mana.Mut(w, e) }, func() { _ = mana.SetResource(w, 2) },
	} {
		must(t, picked.Remove(e))
		cancel = picked.OnAdd(func(ecs.Entity, any) { deed() })
		expectMessage(t, panicOf(func() { _ = picked.Add(e, 1) }), "mana", "only Local types")
		cancel()
	}
	expect(t, "the checksum", checksumOf(t, w), before)
}

func TestColumnsAreReadOnlyAsWhatTheyHold(t *testing.T) {
	w := ecs.NewWorld()
	defined, mana := define(t, w, "spell", spellShape()), define(t, w, "mana", intType)
	e := w.Spawn()
	must(t, defined.Add(e, reflect.Zero(spellShape()).Interface()))
	_, err := ecs.NewField[float64](defined, "Cost")
	expectMessage(t, err, "Cost of spell", "float32")
	_, err = ecs.NewField[int](mana, "Cost")
	expectMessage(t, err, "mana has no exported field")
	caster, err := ecs.NewField[ecs.Entity](defined, "Caster")
	must(t, err)
	q, err := ecs.NewTypeQuery(w, []ecs.TypeTerm{defined.Write(), mana.Read().Optional()})
	must(t, err)
	q.Chunks(w, func(_ []ecs.Entity, columns []ecs.Column) {
		*caster.In(columns[0]).At(0) = e
		expect(t, "the absent term being nil", ecs.Slice[int](columns[1]) == nil, true)
		expectMessage(t, panicOf(func() { caster.In(columns[0]).At(1) }), "range")
		expectMessage(t, panicOf(func() { columns[1].At(0) }), "optional")
		expectMessage(t, panicOf(func() { caster.In(columns[1]) }), "a column of mana")
		expectMessage(t, panicOf(func() { ecs.Slice[spell](columns[0]) }), "ecs_test.spell")
		expectMessage(t, panicOf(func() { ecs.Field[int]{}.In(columns[0]) }), "zero value")
		expectMessage(t, panicOf(func() { ecs.Slice[int](ecs.Column{}) }), "zero value")
	})
	expect(t, "the written field", reflect.ValueOf(got(w, defined, e)).Field(1).Interface(), any(e))
}

func TestASteadyFrameByNameAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	mana := define(t, w, "mana", intType, ecs.Tracked())
	q, err := ecs.NewTypeQuery(w, []ecs.TypeTerm{mana.Write()})
	must(t, err)
	e, value := w.Spawn(), any(1000)
	var list commands.List
	allocations := testing.AllocsPerRun(10, func() {
		must(t, mana.Add(e, value))
		*mana.Mut(w, e).(*int)++
		q.Chunks(w, func(_ []ecs.Entity, columns []ecs.Column) { *columns[0].At(0).(*int)++ })
		must(t, list.Add(mana, e, value))
		list.Remove(mana, e)
		must(t, list.Apply(w))
	})
	expect(t, "allocations", allocations, 0)
}
