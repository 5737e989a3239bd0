package scheduler_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	// A pouch holds each kind of memory that a copy shares with its original.
	pouch struct {
		Items []int
		Named map[string][]int
		Held  ecs.Entity
		Kin   []ecs.Entity
	}
	strap struct{ pouch }
)

func newPouch() pouch { return pouch{Items: []int{1, 2}, Named: map[string][]int{"a": {1}}} }

// pouchWorld returns a world with a pouch in each role, and two entities that have one and an A.
func pouchWorld(t *testing.T, options ...ecs.ComponentOption) (w *ecs.World, e, other ecs.Entity) {
	w = ecs.NewWorld()
	must(t, errors.Join(ecs.Register[pouch](w, options...), ecs.Register[strap](w, ecs.Relation())))
	e, other = ecs.Spawn3(w, newPouch(), A{}, B{}), ecs.Spawn2(w, newPouch(), A{})
	must(t, ecs.Relate(w, e, other, strap{newPouch()}))
	ecs.SetResource(w, newPouch())
	return w, e, other
}

func first[T any](v T, _ bool) T { return v }

// readPouches lists the ways in which a system can come by a pouch that it may only read.
var readPouches = map[string]func(w *ecs.World, e, other ecs.Entity) (ecs.Access, func(*job) pouch){
	"resource": func(*ecs.World, ecs.Entity, ecs.Entity) (ecs.Access, func(*job) pouch) {
		return ecs.ReadResource[pouch](), func(j *job) pouch { return first(ecs.GetResource[pouch](j)) }
	},
	"Get": func(_ *ecs.World, e, _ ecs.Entity) (ecs.Access, func(*job) pouch) {
		return ecs.Read[pouch](), func(j *job) pouch { return first(ecs.Get[pouch](j, e)) }
	},
	"Lookup": func(_ *ecs.World, e, _ ecs.Entity) (ecs.Access, func(*job) pouch) {
		return ecs.Read[pouch](), func(j *job) pouch { return first(ecs.NewLookup[pouch](j).Get(e)) }
	},
	"link": func(_ *ecs.World, e, other ecs.Entity) (ecs.Access, func(*job) pouch) {
		return ecs.Read[strap](), func(j *job) pouch { return first(ecs.GetRelation[strap](j, e, other)).pouch }
	},
	"event": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job) pouch) {
		reader := ecs.NewEventReader[pouch](w)
		ecs.NewEventWriter[pouch](w).Send(w, newPouch())
		return reader, func(j *job) pouch { return slices.Collect(reader.Read(j))[0] }
	},
	"Single": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job) pouch) {
		q := ecs.NewQuery1(w, ecs.Read[pouch](), ecs.With[B]())
		return q, func(j *job) pouch { _, p, _ := q.Single(j); return *p }
	},
	"copy from Each": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job) pouch) {
		q := ecs.NewQuery1(w, ecs.Optional(ecs.Read[pouch]()))
		return q, func(j *job) (last pouch) {
			q.Each(j, func(_ ecs.Entity, p *pouch) { last = *p })
			return last
		}
	},
}

func TestCheckedModeFindsWritesThroughSlicesAndMaps(t *testing.T) {
	writes := map[string]func(pouch){
		"":              func(p pouch) { p.Items, p.Named = append(slices.Clone(p.Items), 1), nil },
		"an element":    func(p pouch) { p.Items[1]++ },
		"the order":     func(p pouch) { slices.Reverse(p.Items) },
		"a new entry":   func(p pouch) { p.Named["b"] = nil },
		"a deletion":    func(p pouch) { clear(p.Named) },
		"a deep number": func(p pouch) { p.Named["a"][0]++ },
	}
	for way, read := range readPouches {
		for what, write := range writes {
			for _, place := range []string{"Run", "a condition", "a piece"} {
				for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse()}} {
					w, e, other := pouchWorld(t, options...)
					access, get := read(w, e, other)
					sys := system{Name: "thief", Uses: uses(access), Run: do(func(j *job) { write(get(j)) })}
					switch place {
					case "a condition":
						sys.If = scheduler.Condition{Uses: sys.Uses, Test: func(j *job) bool { write(get(j)); return true }}
						sys.Uses, sys.Run = uses(ecs.Write[pouch](), ecs.WriteResource[pouch]()), nothing
					case "a piece":
						sys.Run = do(func(j *job) {
							p := get(j)
							j.Parallel(1, 1, func(*job, int, int) { write(p) })
						})
					}
					err := scheduler.RunOnce(w, sys, frame)
					if (err == nil) != (what == "") {
						t.Fatalf("writing %q of the %s in %s: got %v", what, way, place, err)
					}
					if err != nil {
						wantError(t, err, nil, `"thief"`, map[bool]string{true: "strap", false: "pouch"}[way == "link"])
					}
				}
			}
		}
	}
}

func TestCheckedModeBlamesTheWriterAlone(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w, _, _ := pouchWorld(t)
		reader := func(name string, use func(pouch)) system {
			return system{Name: name, Uses: uses(ecs.ReadResource[pouch]()), Run: do(func(j *job) {
				use(first(ecs.GetResource[pouch](j)))
				j.Commands().Spawn()
			})}
		}
		look := func(p pouch) { _ = p.Named["a"] }
		s := parallel(t, w, workers, reader("before", look), reader("thief", func(p pouch) { p.Named["a"] = []int{2} }), reader("after", look))
		for frames := range 20 {
			equalSlices(t, "the failed systems", failedSystems(s.Run(frame)), "thief")
			equal(t, "the number of entities", w.Len(), 4+2*frames)
		}
	})
}

func TestCheckedModeFindsWritesThroughKeptPointers(t *testing.T) {
	w, _, _ := pouchWorld(t)
	one := ecs.NewQuery1(w, ecs.Read[A](), ecs.With[B]())
	err := scheduler.RunOnce(w, system{Name: "thief", Uses: uses(one), Run: do(func(j *job) {
		_, a, _ := one.Single(j)
		a.N++
	})}, frame)
	wantError(t, err, nil, `"thief"`, "scheduler_test.A", "entity 0v1")

	ecs.Spawn1(w, ecs.Share("old"))
	shared := ecs.NewQuery1(w, ecs.Read[ecs.Shared[string]]())
	err = scheduler.RunOnce(w, system{Name: "thief", Uses: uses(shared), Run: do(func(j *job) {
		var kept []ecs.Shared[string]
		shared.Chunks(j, func(_ []ecs.Entity, values []ecs.Shared[string]) { kept = values })
		j.Parallel(1, 1, func(*job, int, int) { kept[0] = ecs.Share("new") })
	})}, frame)
	wantError(t, err, nil, `"thief"`, "Shared[string]")
}

func TestCheckedModeUndoesWritesToTheEntitiesOfAChunk(t *testing.T) {
	w := ecs.NewWorld()
	es := populate(w, 3)
	all := ecs.NewQuery1(w, ecs.Write[A]())
	err := scheduler.RunOnce(w, system{Name: "shuffle", Split: all, Run: do(func(j *job) {
		all.Chunks(j, func(entities []ecs.Entity, _ []A) { slices.Reverse(entities) })
	})}, frame)
	wantError(t, err, nil, `"shuffle"`, "slice of entities")
	all.Chunks(w, func(entities []ecs.Entity, _ []A) { equalSlices(t, "the entities", entities, es...) })
}

func TestCheckedModeFindsReadTermsWrittenByASystemThatCouldWriteElsewhere(t *testing.T) {
	w, e, _ := pouchWorld(t)
	read, write := ecs.NewQuery1(w, ecs.Read[A]()), ecs.NewQuery1(w, ecs.Write[A](), ecs.With[B]())
	cheat := func(j *job) { read.Each(j, func(_ ecs.Entity, a *A) { a.N++ }) }
	byQuery := func(j *job) { write.Each(j, func(_ ecs.Entity, a *A) { a.N++ }) }
	byEntity := func(j *job) { ecs.Mut[A](j, e).N++ }
	during := func(f func(*job)) func(*job) {
		return func(j *job) { read.Each(j, func(ecs.Entity, *A) { f(j) }) }
	}
	for name, c := range map[string]struct {
		steps []func(*job)
		fails bool
	}{
		"alone":                 {[]func(*job){cheat}, true},
		"before Mut":            {[]func(*job){cheat, byEntity}, true},
		"after another's rows":  {[]func(*job){byQuery, cheat}, true},
		"with Mut in the loop":  {[]func(*job){during(byEntity)}, false},
		"with Each in the loop": {[]func(*job){during(byQuery), byEntity}, false},
	} {
		err := scheduler.RunOnce(w, system{Name: name, Uses: uses(read, write, ecs.Write[A]()), Run: do(func(j *job) {
			for _, step := range c.steps {
				step(j)
			}
		})}, frame)
		equal(t, "whether the system failed "+name, err != nil, c.fails)
	}
}

func TestCheckedModeAllowsWritesToMemoryThatIsAlsoDeclaredAsWritten(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		type copies []pouch
		w, e, _ := pouchWorld(t)
		ecs.SetResource(w, copies{first(ecs.Get[pouch](w, e))})
		owners := ecs.NewQuery1(w, ecs.Write[pouch]())
		spend := do(func(j *job) {
			owners.Each(j, func(_ ecs.Entity, p *pouch) { p.Named["a"] = []int{p.Named["a"][0] + 1} })
		})
		run(t, parallel(t, w, workers,
			system{Name: "look", Uses: uses(ecs.ReadResource[copies]()), Run: nothing},
			system{Name: "spend", Uses: uses(owners), Run: spend},
			system{Name: "both", Uses: uses(owners, ecs.ReadResource[copies]()), Run: spend},
		), 20)
	})
}

func TestCheckedModeFindsStoredPlaceholders(t *testing.T) {
	type setup = func(w *ecs.World, e, other ecs.Entity) (ecs.Access, func(j *job, held ecs.Entity))
	for where, prepare := range map[string]setup{
		"a query": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			q := ecs.NewQuery1(w, ecs.Write[pouch]())
			return q, func(j *job, held ecs.Entity) { q.Each(j, func(_ ecs.Entity, p *pouch) { p.Held = held }) }
		},
		"Mut": func(_ *ecs.World, e, _ ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			return ecs.Write[pouch](), func(j *job, held ecs.Entity) { ecs.Mut[pouch](j, e).Kin = []ecs.Entity{e, held} }
		},
		"a new resource": func(*ecs.World, ecs.Entity, ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			return ecs.WriteResource[map[ecs.Entity]int](), func(j *job, held ecs.Entity) { ecs.SetResource(j, map[ecs.Entity]int{held: 1}) }
		},
		"a link": func(_ *ecs.World, e, other ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			return ecs.Write[strap](), func(j *job, held ecs.Entity) { ecs.MutRelation[strap](j, e, other).Held = held }
		},
		"an event": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			writer := ecs.NewEventWriter[pouch](w)
			return writer, func(j *job, held ecs.Entity) { writer.Send(j, pouch{Held: held}) }
		},
		"a reducer": func(w *ecs.World, _, _ ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			reducer := scheduler.NewAppend[[]ecs.Entity](w)
			return reducer, reducer.Add
		},
		"a shared value": func(w *ecs.World, e, _ ecs.Entity) (ecs.Access, func(*job, ecs.Entity)) {
			must(t, ecs.Add(w, e, ecs.Share(e)))
			return ecs.Write[ecs.Shared[ecs.Entity]](), func(j *job, held ecs.Entity) { *ecs.Mut[ecs.Shared[ecs.Entity]](j, e) = ecs.Share(held) }
		},
	} {
		for _, exclusive := range []bool{false, true} {
			w, e, other := pouchWorld(t)
			access, store := prepare(w, e, other)
			sys := system{Name: "loot", Uses: uses(access), Exclusive: exclusive, Run: do(func(j *job) { store(j, j.Commands().Spawn()) })}
			err := scheduler.RunOnce(w, sys, frame)
			if !errors.Is(err, ecs.ErrPlaceholder) || w.Len() != 2 {
				t.Fatalf("in %s, exclusive %v: got %v, and %d entities", where, exclusive, err, w.Len())
			}
			wantWords(t, err.Error(), `"loot"`)

			// What an earlier system has stored is not this one's fault, and a command may hold a placeholder.
			sys.Run = do(func(j *job) { commands.Add(j.Commands(), e, pouch{Held: j.Commands().Spawn()}) })
			must(t, scheduler.RunOnce(w, sys, frame))
		}
	}
}

func TestCheckedModeLetsAListBeKeptWithItsPlaceholders(t *testing.T) {
	type pending struct {
		List commands.List
		Last ecs.Entity
	}
	w := ecs.NewWorld()
	ecs.SetResource(w, pending{})
	must(t, scheduler.RunOnce(w, system{Name: "plan", Uses: uses(ecs.WriteResource[pending]()), Run: do(func(j *job) {
		p := ecs.MutResource[pending](j)
		p.Last = p.List.Spawn()
	})}, frame))
}
