package ecs_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func prefabOf(t *testing.T, w *ecs.World, e ecs.Entity) *ecs.Prefab {
	t.Helper()
	p, err := ecs.NewPrefab(w, e)
	must(t, err)
	return p
}

// copyRoads are the ways to copy a family. Each prepares a function that makes one copy.
func copyRoads(t *testing.T) map[string]func(w *ecs.World, root ecs.Entity) func() {
	t.Helper()
	roads := map[string]func(*ecs.World, ecs.Entity) func(){
		"Clone": func(w *ecs.World, root ecs.Entity) func() {
			return func() {
				_, err := ecs.Clone(w, root)
				must(t, err)
			}
		},
		"Instantiate": func(w *ecs.World, root ecs.Entity) func() {
			p := prefabOf(t, w, root)
			return func() { ecs.Instantiate(w, p) }
		},
		"commands.InstantiateWith": func(w *ecs.World, root ecs.Entity) func() {
			p := prefabOf(t, w, root)
			return func() { applied(t, w, func(list *commands.List) { commands.InstantiateWith(list, p, bundleTag{}) }) }
		},
	}
	all := map[string]func(*ecs.World, ecs.Entity) func(){}
	for name, road := range roads {
		all[name] = road
		all[name+" in a hook"] = func(w *ecs.World, root ecs.Entity) func() {
			copyOnce, trigger := road(w, root), w.Spawn()
			ecs.OnAdd(w, func(ecs.Entity, *numUnknown) { copyOnce() })
			return func() { must(t, ecs.Add(w, trigger, numUnknown{})) }
		}
	}
	return all
}

func TestACopyKeepsTheOrderOfSourcesAndTargets(t *testing.T) {
	const members, outsiders = 7, 3
	for name, road := range copyRoads(t) {
		for seed := range uint64(20) {
			w, random := testWorld(t), rand.New(rand.NewPCG(seed, 0))
			es := spawnNumbered[numA](w, members+outsiders)
			for i := 1; i < members; i++ {
				must(t, ecs.SetParent(w, es[i], es[random.IntN(i)]))
			}
			pick := func() ecs.Entity { return es[random.IntN(len(es))] }
			for range 60 {
				must(t, errors.Join(ecs.Relate(w, pick(), pick(), linkLoose{}), ecs.Unrelate[linkLoose](w, pick(), pick())))
			}
			// family returns the numbers of those of some entities that are members, or else copies.
			family := func(all []ecs.Entity, copies bool) (numbers []int) {
				for _, e := range all {
					if n := valueOf[numA](w, e); n < members && (e != es[n]) == copies {
						numbers = append(numbers, n)
					}
				}
				return numbers
			}
			road(w, es[0])()
			checked := 0
			ecs.NewQuery1(w, ecs.Read[numA]()).Each(w, func(e ecs.Entity, a *numA) {
				if a.N < members && e == es[a.N] {
					return
				}
				checked++
				sources := family(slices.Collect(ecs.Sources[linkLoose](w, es[a.N])), false)
				expectList(t, name+": the sources", family(slices.Collect(ecs.Sources[linkLoose](w, e)), true), sources...)
				if a.N < members {
					targets := family(slices.Collect(ecs.Targets[linkLoose](w, es[a.N])), false)
					expectList(t, name+": the targets", family(slices.Collect(ecs.Targets[linkLoose](w, e)), true), targets...)
				}
			})
			expect(t, "the entities checked", checked, len(es))
		}
	}
}

func TestAPrefabOutlivesItsArchetypes(t *testing.T) {
	w := testWorld(t)
	model := ecs.Spawn2(w, numA{1}, numB{2})
	p := prefabOf(t, w, model)
	w.DespawnBatch([]ecs.Entity{model, ecs.Instantiate(w, p), ecs.InstantiateWith(w, p, withField[numC]{})})
	w.Shrink()
	es := []ecs.Entity{ecs.Instantiate(w, p), ecs.InstantiateWith(w, p, withField[numC]{})}
	expectList(t, "the matches", matchesOf(w, ecs.NewQuery0(w, ecs.With[numB]())), es...)
}
