package ecs_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type (
	purse        struct{ Coins, Most int64 }
	narrowPurse  struct{ Coins int32 }
	renamedPurse struct{ Gold int64 }
	smallerPurse struct{ Coins int64 }
)

func migratePurses(w *ecs.World) {
	ecs.Migrate(w, "", func(old narrowPurse) (purse, error) {
		if old.Coins < 0 {
			return purse{}, errors.ErrUnsupported
		}
		return purse{int64(old.Coins), 100}, nil
	})
	ecs.Migrate(w, "old purse", func(old renamedPurse) (purse, error) { return purse{old.Gold, 200}, nil })
	ecs.Migrate(w, "", func(old smallerPurse) (purse, error) { return purse{old.Coins, 300}, nil })
}

func saveOfResource[T any](t *testing.T, v T) io.Reader {
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, ecs.Name("outer")))
	ecs.SetResource(w, v)
	var save bytes.Buffer
	must(t, w.Save(&save))
	return &save
}

// reloaded saves a resource, and loads it as another type into a world that prepare has given migrations.
func reloaded[New, Old any](t *testing.T, old Old, prepare func(*ecs.World)) (New, error) {
	w := ecs.NewWorld()
	must(t, ecs.Register[New](w, ecs.Name("outer")))
	prepare(w)
	err := w.Load(saveOfResource(t, old))
	v, _ := ecs.GetResource[New](w)
	return v, err
}

func expectReloaded[New, Old any](t *testing.T, old Old, prepare func(*ecs.World), want New) {
	t.Helper()
	if got, err := reloaded[New](t, old, prepare); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v became %+v, %v; want %+v", old, got, err, want)
	}
}

func expectMigratedEverywhere[Old comparable](t *testing.T, old Old, want purse) {
	t.Helper()
	before := newCast[everyPlace[Old]](t, ecs.NewWorld())
	before.fill(t, func() everyPlace[Old] { return inEveryPlace(func() Old { return old }) })
	var save bytes.Buffer
	must(t, before.Save(&save))
	after := newCast[everyPlace[purse]](t, ecs.NewWorld())
	migratePurses(after.World)
	must(t, after.Load(&save))
	values := after.values(after.e)
	expect(t, "the number of values", len(values), 4)
	for _, v := range values {
		expect(t, "the plain field", v.Plain, 7)
		expectList(t, "the purses", v.all(), want, want, want, want, want)
	}
}

func TestAMigrationAppliesInsideAnotherType(t *testing.T) {
	expectMigratedEverywhere(t, narrowPurse{5}, purse{5, 100})
	expectMigratedEverywhere(t, renamedPurse{5}, purse{5, 200})
	expectMigratedEverywhere(t, purse{5, 6}, purse{5, 6})
	expectReloaded(t, map[narrowPurse]bool{{1}: true}, migratePurses, map[purse]bool{{1, 100}: true})
	expectReloaded(t, []renamedPurse{{1}, {2}}, migratePurses, []purse{{1, 200}, {2, 200}})
}

func TestANestedTypeThatHasOnlyGainedFieldsIsMigratedOnlyIfTheOuterNeedsOne(t *testing.T) {
	type pair[A, B any] struct {
		A A
		B B
	}
	expectMigratedEverywhere(t, smallerPurse{5}, purse{5, 0})
	expectReloaded(t, pair[smallerPurse, narrowPurse]{smallerPurse{1}, narrowPurse{2}}, migratePurses, pair[purse, purse]{purse{1, 300}, purse{2, 100}})
	expectReloaded(t, pair[[]struct{}, narrowPurse]{make([]struct{}, 2), narrowPurse{2}}, func(w *ecs.World) {
		migratePurses(w)
		ecs.Migrate(w, "", func(struct{}) (purse, error) { return purse{Most: 9}, nil })
	}, pair[[]purse, purse]{[]purse{{0, 9}, {0, 9}}, purse{2, 100}})
}

func TestTheOuterMigrationComesFirstAndMayHoldMigratedTypes(t *testing.T) {
	type wallet struct{ Total int64 }
	prepare := func(w *ecs.World) {
		migratePurses(w)
		ecs.Migrate(w, "", func(old struct{ Purse purse }) (wallet, error) { return wallet{old.Purse.Coins + old.Purse.Most}, nil })
		ecs.Migrate(w, "", func(old struct{ Purse renamedPurse }) (wallet, error) { return wallet{-old.Purse.Gold}, nil })
	}
	expectReloaded(t, struct{ Purse narrowPurse }{narrowPurse{5}}, prepare, wallet{105})
	expectReloaded(t, struct{ Purse renamedPurse }{renamedPurse{5}}, prepare, wallet{-5})
}

func TestARecursiveTypeIsMigratedAtEveryLevel(t *testing.T) {
	type node struct {
		Children []node
		Weight   float64
	}
	type saved struct {
		Children []saved
		Weight   int8
	}
	type oneLevel struct {
		Children []node
		Weight   int8
	}
	expectReloaded(t, []saved{{[]saved{{[]saved{{nil, 3}}, 2}}, 1}}, func(w *ecs.World) {
		ecs.Migrate(w, "", func(old oneLevel) (node, error) { return node{old.Children, float64(old.Weight)}, nil })
	}, []node{{[]node{{[]node{{nil, 3}}, 2}}, 1}})
}

func TestANestedMigrationThatFailsOrDoesNotFitIsAnError(t *testing.T) {
	_, err := reloaded[[]purse](t, []narrowPurse{{-1}}, migratePurses)
	expectError(t, err, errors.ErrUnsupported, "migrating", "narrowPurse")
	_, err = reloaded[[]purse](t, []struct{ Coins string }{{"five"}}, migratePurses)
	expectError(t, err, ecs.ErrMismatch, "[].Coins was saved as string")
	_, err = reloaded[[]purse](t, []narrowPurse{{1}}, func(*ecs.World) {})
	expectError(t, err, ecs.ErrMismatch, "[].Coins was saved as int32")
}
