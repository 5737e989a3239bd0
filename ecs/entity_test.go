package ecs_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
)

func TestAnEntitySurvivesEachOfItsForms(t *testing.T) {
	w := ecs.NewWorld()
	first, second := w.Spawn(), w.Spawn()
	w.Despawn(first)
	reused := w.Spawn()
	expect(t, "the size", reflect.TypeFor[ecs.Entity]().Size(), 8)
	expect(t, "the text", fmt.Sprint(ecs.Entity{}, first, second, reused), "none 0v1 1v1 0v2")

	byEntity := map[ecs.Entity]ecs.Entity{}
	for _, e := range []ecs.Entity{{}, first, second, reused, new(commands.List).Spawn(), ecs.EntityFromBits(1<<63 - 1)} {
		expect(t, "the entity from its bits", ecs.EntityFromBits(e.Bits()), e)
		expect(t, "IsZero", e.IsZero(), e.Bits() == 0)
		byEntity[e] = e
	}
	text, err := json.Marshal(byEntity)
	must(t, err)
	var back map[ecs.Entity]ecs.Entity
	must(t, json.Unmarshal(text, &back))
	expect(t, "being the same after JSON", maps.Equal(back, byEntity), true)

	es := []ecs.Entity{second, reused, first, {}}
	slices.SortFunc(es, ecs.Entity.Compare)
	expectList(t, "the sorted entities", es, ecs.Entity{}, first, reused, second)
}

func TestTextThatIsNoEntityIsRefusedAndChangesNothing(t *testing.T) {
	for _, text := range []string{"", "7", "v", "7v", "-1v1", "1v1v1", "4294967296v1", "1v2147483648", "placeholder-", " 1v1"} {
		e := ecs.EntityFromBits(42)
		expectError(t, e.UnmarshalText([]byte(text)), strconv.ErrSyntax, "12v3")
		expect(t, "the entity's bits", e.Bits(), 42)
	}
}

func TestASlotIsRetiredBeforeItsGenerationWraps(t *testing.T) {
	w := ecs.NewWorld()
	es := []ecs.Entity{w.Spawn()}
	w.Despawn(es[0])
	core.ScopeOf(w).World().Store.SetNextGeneration(0, entity.MaxGeneration-1)
	for range 4 {
		es = append(es, ecs.Spawn1(w, numA{}))
		w.Despawn(es[len(es)-1])
	}
	later := ecs.Spawn1(w, numA{})
	expect(t, "the slot of a later spawn", uint32(later.Bits()), 1)
	for i, e := range es {
		if e.IsZero() || w.Alive(e) || ecs.Has[numA](w, e) || slices.Index(es, e) != i {
			t.Errorf("%v of %v is zero, alive or a repeat", e, es)
		}
	}
	expect(t, "the zero entity's life, in a retired slot", w.Alive(ecs.Entity{}), false)
	expect(t, "the zero entity's value", valueOf[numA](w, ecs.Entity{}), -1)
}

func TestEntitiesWithoutComponentsAreFullyAlive(t *testing.T) {
	w := ecs.NewWorld()
	var list commands.List
	list.Spawn()
	w.Spawn()
	must(t, list.Apply(w))
	es := matchesOf(w, ecs.NewQuery0(w))
	expect(t, "the number of matches", len(es), 2)
	for i, e := range es {
		expect(t, "Len", w.Len(), 2-i)
		expect(t, "the number of components", len(w.Components(e)), 0)
		expect(t, "Despawn", w.Despawn(e), true)
	}
	expect(t, "Len", w.Len(), 0)
}

func TestCallsOnWhatIsNotAliveChangeNothing(t *testing.T) {
	w := testWorld(t)
	live, dead := ecs.Spawn2(w, numA{1}, numSparse{1}), w.Spawn()
	w.Despawn(dead)
	next := ecs.EntityFromBits(dead.Bits() + 1<<32) // the id that the next spawn will get
	before := checksumOf(t, w)
	for _, e := range []ecs.Entity{dead, next, ecs.EntityFromBits(1<<32 | 999), new(commands.List).Spawn()} {
		_, prefabErr := ecs.NewPrefab(w, e)
		_, cloneErr := ecs.Clone(w, e)
		for _, err := range []error{
			ecs.Add(w, e, numA{}), ecs.Add(w, e, numSparse{}), ecs.Remove[numA](w, e), ecs.Remove[numSparse](w, e),
			ecs.Remove[numUnknown](w, e), ecs.AddBatch(w, []ecs.Entity{live, e}, numB{}), ecs.RemoveBatch[numA](w, []ecs.Entity{live, e}),
			ecs.SetParent(w, e, live), ecs.SetParent(w, live, e), ecs.Relate(w, e, live, linkLoose{}), ecs.Relate(w, live, e, linkLoose{}),
			ecs.Unrelate[linkLoose](w, live, e), ecs.SetEnabled[numToggled](w, e, true), w.SetEntityEnabled(e, false), prefabErr, cloneErr,
		} {
			expectError(t, err, ecs.ErrDead, e.String())
		}
		if w.Despawn(e) || w.DespawnBatch([]ecs.Entity{e}) != 0 || ecs.Mut[numA](w, e) != nil || ecs.Mut[numSparse](w, e) != nil {
			t.Errorf("%v could be despawned or written", e)
		}
	}
	expectError(t, ecs.SetEnabled[numToggled](w, live, true), ecs.ErrMissing, "numToggled", live.String())
	expect(t, "the checksum", checksumOf(t, w), before)
}

func TestATypeThatWasNeverUsedIsSimplyAbsent(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn()
	_, got := ecs.Get[numA](w, e)
	_, related := ecs.GetRelation[linkLoose](w, e, e)
	_, resource := ecs.GetResource[numA](w)
	expectList(t, "the answers", []bool{
		got, related, resource, ecs.Has[numA](w, e), ecs.Has[ecs.ChildOf](w, e), ecs.Enabled[numA](w, e), ecs.Mut[numA](w, e) != nil,
		ecs.MutResource[numA](w) != nil, ecs.RemoveResource[numA](w), lengthOf(ecs.Targets[linkLoose](w, e))+lengthOf(ecs.Holders(w, 1)) > 0,
	}, make([]bool, 10)...)
	for range ecs.Groups[int](w) {
		t.Error("an unused shared type has a group")
	}
	must(t, ecs.Remove[numA](w, e))
	must(t, ecs.Register[numA](w, ecs.Sparse())) // none of that has registered it

	lookup := ecs.NewLookup[numB](w)
	must(t, ecs.Add(w, e, numB{7}))
	v, _ := lookup.Get(e)
	expect(t, "the value from a lookup that is older than it", v.N, 7)
}
