package ecs_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// These types each have a decision of their own, which decide gives a world.
type (
	sprite struct{ Texture *string }
	brain  struct{ Mood *int }
	window struct {
		Handle *int
		Width  int
	}
)

func decide(w *ecs.World) error {
	return errors.Join(
		ecs.Register[sprite](w, ecs.Aliased()),
		ecs.Register[brain](w, ecs.CloneWith(func(b brain) brain {
			if b.Mood != nil {
				b.Mood = new(*b.Mood)
			}
			return b
		})),
		ecs.Register[window](w, ecs.Transient()),
	)
}

// everyPlace holds a T in each way that one type can hold another.
type everyPlace[T comparable] struct {
	Plain  int
	Field  T
	Array  [1]T
	Slice  []T
	Map    map[string][]T
	Shared ecs.Shared[T]
}

func inEveryPlace[T comparable](value func() T) everyPlace[T] {
	return everyPlace[T]{7, value(), [1]T{value()}, []T{value()}, map[string][]T{"k": {value()}}, ecs.Share(value())}
}

func (p everyPlace[T]) all() []T {
	return []T{p.Field, p.Array[0], p.Slice[0], p.Map["k"][0], p.Shared.Value()}
}

// linkOf is a relation, and so a type of its own.
type linkOf[T any] struct{ Value T }

// A cast has a T in each role: as a component, a link, a resource and an event.
type cast[T any] struct {
	*ecs.World
	e      ecs.Entity
	events *ecs.EventReader[T]
}

func newCast[T any](t *testing.T, w *ecs.World) *cast[T] {
	must(t, errors.Join(ecs.Register[T](w, ecs.Name("cast")), ecs.Register[linkOf[T]](w, ecs.Name("link"), ecs.Relation())))
	return &cast[T]{World: w, e: sampleEntity(0), events: ecs.NewEventReader[T](w)}
}

func (c *cast[T]) fill(t *testing.T, value func() T) {
	ecs.Spawn1(c.World, value())
	must(t, ecs.Relate(c.World, c.e, c.e, linkOf[T]{value()}))
	ecs.SetResource(c.World, value())
	ecs.NewEventWriter[T](c.World).Send(c.World, value())
}

// values returns the component and the link of an entity, the resource, and the unread events.
func (c *cast[T]) values(e ecs.Entity) []T {
	component, _ := ecs.Get[T](c.World, e)
	link, _ := ecs.GetRelation[linkOf[T]](c.World, e, e)
	resource, _ := ecs.GetResource[T](c.World)
	return slices.AppendSeq([]T{component, link.Value, resource}, c.events.Read(c.World))
}

// eachOrder runs a test on a world that learns of the outer type before the inner ones, and on one that learns of it after.
func eachOrder[T any](t *testing.T, value func() T, test func(*testing.T, *cast[T])) {
	t.Run("outer first", func(t *testing.T) {
		c := newCast[T](t, ecs.NewWorld())
		c.fill(t, value)
		must(t, decide(c.World))
		test(t, c)
	})
	t.Run("inner first", func(t *testing.T) {
		w := ecs.NewWorld()
		must(t, decide(w))
		c := newCast[T](t, w)
		c.fill(t, value)
		test(t, c)
	})
}

func expectSameState(t *testing.T, a, b *ecs.World) {
	t.Helper()
	sumA, errA := a.Checksum()
	sumB, errB := b.Checksum()
	difference, err := ecs.Diff(a, b)
	must(t, errors.Join(errA, errB, err))
	if sumA != sumB || difference != nil {
		t.Fatalf("the checksums are %x and %x, and the difference is %v", sumA, sumB, difference)
	}
}

func TestAnAliasedTypeIsSharedInsideAnother(t *testing.T) {
	hero := sprite{new("hero")}
	value := func() everyPlace[sprite] { return inEveryPlace(func() sprite { return hero }) }
	eachOrder(t, value, func(t *testing.T, c *cast[everyPlace[sprite]]) {
		var snapshot ecs.Snapshot
		must(t, c.Snapshot(&snapshot))
		ecs.Mut[everyPlace[sprite]](c.World, c.e).Slice[0] = sprite{}
		must(t, c.Restore(&snapshot))
		other := ecs.NewWorld()
		must(t, other.Restore(&snapshot))
		expectSameState(t, c.World, other)
		clone, err := ecs.Clone(c.World, c.e)
		must(t, err)
		for _, v := range append(c.values(c.e), c.values(clone)...) {
			expectList(t, "the sprites", v.all(), hero, hero, hero, hero, hero)
		}
		expectError(t, c.Save(new(bytes.Buffer)), ecs.ErrOpaque, "Texture")
	})
}

func TestACloneFunctionRunsInsideAnotherType(t *testing.T) {
	value := func() everyPlace[brain] { return inEveryPlace(func() brain { return brain{new(1)} }) }
	// upset checks that every mood is as it began, and changes it.
	upset := func(t *testing.T, values []everyPlace[brain]) {
		t.Helper()
		for _, v := range values {
			for _, b := range v.all() {
				expect(t, "a mood", *b.Mood, 1)
				*b.Mood = 2
			}
		}
	}
	eachOrder(t, value, func(t *testing.T, c *cast[everyPlace[brain]]) {
		var snapshot ecs.Snapshot
		must(t, c.Snapshot(&snapshot))
		prefab, err := ecs.NewPrefab(c.World, c.e)
		must(t, err)
		for range 3 {
			values := c.values(c.e)
			expect(t, "the number of values", len(values), 4)
			upset(t, values)
			upset(t, c.values(ecs.Instantiate(c.World, prefab))[:2])
			must(t, c.Restore(&snapshot))
		}
		other := newCast[everyPlace[brain]](t, ecs.NewWorld())
		must(t, other.Restore(&snapshot))
		expectSameState(t, c.World, other.World)
		upset(t, other.values(c.e))
		upset(t, c.values(c.e))
	})
}

func TestHoldersOfOneClonedSharedValueStayTogether(t *testing.T) {
	w := ecs.NewWorld()
	must(t, decide(w))
	ecs.SpawnBatch1(w, make([]ecs.Entity, 3), ecs.Share(brain{new(1)}))
	var snapshot ecs.Snapshot
	must(t, errors.Join(w.Snapshot(&snapshot), w.Restore(&snapshot)))
	for _, holders := range ecs.Groups[brain](w) {
		expect(t, "the size of the group", len(holders), 3)
	}
}

func TestATransientTypeIsLeftOutOfAnother(t *testing.T) {
	first, second, none := window{new(1), 640}, window{new(2), 800}, window{}
	value := func() everyPlace[window] { return inEveryPlace(func() window { return first }) }
	eachOrder(t, value, func(t *testing.T, c *cast[everyPlace[window]]) {
		var snapshot ecs.Snapshot
		var save bytes.Buffer
		must(t, errors.Join(c.Snapshot(&snapshot), c.Save(&save)))
		loaded := newCast[everyPlace[window]](t, ecs.NewWorld())
		must(t, errors.Join(decide(loaded.World), loaded.Load(&save)))
		expectSameState(t, c.World, loaded.World)

		changed := inEveryPlace(func() window { return second })
		changed.Plain = 8
		must(t, errors.Join(ecs.Add(c.World, c.e, changed), ecs.Relate(c.World, c.e, c.e, linkOf[everyPlace[window]]{changed})))
		ecs.SetResource(c.World, changed)
		must(t, c.Restore(&snapshot))
		for _, v := range c.values(c.e)[:3] {
			expect(t, "the plain field", v.Plain, 7)
			expectList(t, "the windows after Restore", v.all(), second, second, none, none, second)
		}
		clone, err := ecs.Clone(c.World, c.e)
		must(t, err)
		for _, v := range append(loaded.values(c.e), c.values(clone)[:2]...) {
			expect(t, "the plain field", v.Plain, 7)
			expectList(t, "the windows of a copy", v.all(), none, none, none, none, none)
		}
	})
}

func TestOneWorldsDecisionsDoNotReachAnother(t *testing.T) {
	decided, undecided := ecs.NewWorld(), ecs.NewWorld()
	ecs.Spawn1(decided, linkOf[sprite]{})
	ecs.Spawn1(undecided, linkOf[sprite]{})
	must(t, decide(decided))
	must(t, decided.Snapshot(new(ecs.Snapshot)))
	expectError(t, undecided.Snapshot(new(ecs.Snapshot)), ecs.ErrOpaque, "Value.Texture")
}

func TestWhatNoDecisionCoversIsNamed(t *testing.T) {
	type mixed struct {
		Sprite sprite
		Target *int
	}
	w := ecs.NewWorld()
	must(t, decide(w))
	ecs.Spawn1(w, mixed{})
	expectError(t, w.Snapshot(new(ecs.Snapshot)), ecs.ErrOpaque, "mixed.Target")

	w = ecs.NewWorld()
	must(t, decide(w))
	ecs.Spawn1(w, map[window]int{})
	expectError(t, w.Snapshot(new(ecs.Snapshot)), ecs.ErrOpaque, "[key].Handle")
}

func TestTheOuterDecisionAndPlainTypesStayAsTheyAre(t *testing.T) {
	type cache struct{ Hits int }
	w, plain := ecs.NewWorld(), ecs.NewWorld()
	must(t, errors.Join(decide(w), ecs.Register[cache](w, ecs.Transient())))
	mood := new(1)
	for _, w := range []*ecs.World{w, plain} {
		must(t, errors.Join(ecs.Register[linkOf[brain]](w, ecs.Aliased()), ecs.Register[linkOf[window]](w, ecs.Aliased())))
		ecs.Spawn3(w, linkOf[brain]{brain{mood}}, linkOf[window]{window{Width: 3}}, []cache{{5}})
	}
	expectSameState(t, w, plain)
	clone, err := ecs.Clone(w, sampleEntity(0))
	must(t, err)
	expect(t, "the mood", ecs.Mut[linkOf[brain]](w, clone).Value.Mood, mood)
	expect(t, "the hits", (*ecs.Mut[[]cache](w, clone))[0].Hits, 5)
}

func TestACloneFunctionCopiesANestedValueThatContainsItself(t *testing.T) {
	type ring []ring
	newRing := func(ring) ring {
		r := make(ring, 1)
		r[0] = r
		return r
	}
	w := ecs.NewWorld()
	must(t, ecs.Register[ring](w, ecs.CloneWith(newRing)))
	clone, err := ecs.Clone(w, ecs.Spawn1(w, linkOf[ring]{newRing(nil)}))
	must(t, err)
	r := ecs.Mut[linkOf[ring]](w, clone).Value
	expect(t, "the next link", &r[0][0], &r[0])
}

type convoy struct {
	Leader ecs.Entity
	Last   *ecs.Entity
}

func TestTranslateWithReachesBehindPointers(t *testing.T) {
	translate := ecs.TranslateWith(func(c *convoy, translate func(ecs.Entity) ecs.Entity) { *c.Last = translate(*c.Last) })
	w := ecs.NewWorld()
	expectMessage(t, ecs.Register[convoy](w, translate, ecs.Aliased()), "TranslateWith", "CloneWith")
	expectMessage(t, ecs.Register[brain](w, translate), "func(*ecs_test.brain")
	must(t, ecs.Register[convoy](w, translate, ecs.CloneWith(func(c convoy) convoy { return convoy{c.Leader, new(*c.Last)} })))
	e, outsider := w.Spawn(), w.Spawn()
	must(t, errors.Join(ecs.Add(w, e, convoy{e, new(e)}), ecs.Add(w, e, []convoy{{outsider, new(e)}, {e, new(outsider)}})))
	prefab, err := ecs.NewPrefab(w, e)
	must(t, err)
	for _, root := range []ecs.Entity{ecs.Instantiate(w, prefab), ecs.Instantiate(w, prefab), e} {
		own, list := ecs.Mut[convoy](w, root), *ecs.Mut[[]convoy](w, root)
		got := []ecs.Entity{own.Leader, *own.Last, list[0].Leader, *list[0].Last, list[1].Leader, *list[1].Last}
		expectList(t, "the references", got, root, root, outsider, root, root, outsider)
	}
}
