package ecs_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type replicated int

// A deltaClient is a client that knows the world only through deltas.
type deltaClient struct {
	version ecs.Version
	values  map[ecs.Entity]replicated
	alive   map[ecs.Entity]bool
}

// catchUp applies a delta, or everything if the version is lost, which it reports.
func (r *deltaClient) catchUp(t *testing.T, w *ecs.World) (restarted bool) {
	t.Helper()
	seen := map[ecs.Entity]bool{}
	apply := func(e ecs.Entity, change ecs.Change) {
		if _, known := r.values[e]; seen[e] || change == ecs.WasChanged && !known {
			t.Fatalf("%v is reported as %v; repeated: %v, known to the client: %v", e, change, seen[e], known)
		}
		seen[e] = true
		if delete(r.values, e); change != ecs.WasRemoved {
			r.values[e], _ = ecs.Get[replicated](w, e)
		}
	}
	if r.version == 0 || errors.Is(ecs.ChangesSince[replicated](w, r.version, apply), ecs.ErrVersion) {
		clear(r.values)
		clear(r.alive)
		check(ecs.ChangesSince[replicated](w, 0, apply))
		return true
	}
	check(ecs.DespawnedSince(w, r.version, func(e ecs.Entity) {
		if delete(r.alive, e); w.Alive(e) {
			t.Fatalf("%v is alive, and reported as dead", e)
		}
	}))
	return false
}

// churn makes a few random changes to the entities that all matches.
func churn(w *ecs.World, all *ecs.Query0, random *rand.Rand) {
	for range random.IntN(4) {
		live := []ecs.Entity{}
		all.Each(w, func(e ecs.Entity) { live = append(live, e) })
		if len(live) < 6 {
			ecs.Spawn1(w, replicated(random.Int()))
			continue
		}
		switch e := live[random.IntN(len(live))]; random.IntN(5) {
		case 0:
			w.Despawn(e)
		case 1:
			check(ecs.Remove[replicated](w, e))
		default:
			check(ecs.Add(w, e, replicated(random.Int())))
		}
	}
}

func TestDeltasKeepClientsRightThroughAnyRestores(t *testing.T) {
	var restores, restarts int
	for seed := range uint64(200) {
		random, w := rand.New(rand.NewPCG(seed, 0)), ecs.NewWorld()
		options := []ecs.ComponentOption{ecs.Tracked(), ecs.Sparse()}
		check(ecs.Register[replicated](w, options[:1+seed%2]...))
		w.KeepVersions(4 + random.IntN(40))
		all, holders := ecs.NewQuery0(w), ecs.NewQuery1(w, ecs.Read[replicated]())
		client := deltaClient{values: map[ecs.Entity]replicated{}, alive: map[ecs.Entity]bool{}}
		var snapshots [3]ecs.Snapshot
		for i := range snapshots {
			check(w.Snapshot(&snapshots[i]))
		}
		for range 300 {
			churn(w, all, random)
			switch s := &snapshots[random.IntN(len(snapshots))]; random.IntN(8) {
			case 0:
				check(w.Restore(s))
				restores++
			case 1, 2, 3:
				check(w.Snapshot(s))
			case 4:
				w.NextVersion()
			default:
				now := w.NextVersion()
				if client.catchUp(t, w) {
					restarts++
				}
				if random.IntN(4) > 0 { // otherwise the acknowledgement is lost
					client.version = now
				}
				want := map[ecs.Entity]replicated{}
				holders.Each(w, func(e ecs.Entity, v *replicated) { want[e] = *v })
				if !maps.Equal(client.values, want) {
					t.Fatalf("seed %d: the client has %v, want %v", seed, client.values, want)
				}
				for e := range client.alive {
					if !w.Alive(e) {
						t.Fatalf("seed %d: the client was not told that %v is gone", seed, e)
					}
				}
				all.Each(w, func(e ecs.Entity) { client.alive[e] = true })
			}
		}
	}
	if restarts == 0 || restarts > restores*2/3 {
		t.Errorf("%d restores made the client start again %d times: want some, and far from all", restores, restarts)
	}
}

func TestARollbackSendsOnlyWhatItTouched(t *testing.T) {
	w := ecs.NewWorld()
	check(ecs.Register[replicated](w, ecs.Tracked()))
	es := make([]ecs.Entity, 100)
	ecs.SpawnBatch1(w, es, replicated(0))
	w.NextVersion()
	var before ecs.Snapshot
	for i := range 600 {
		check(w.Snapshot(&before))
		*ecs.Mut[replicated](w, es[i%100])++
		sent := w.NextVersion()
		check(w.Restore(&before))
		w.NextVersion()
		var got []ecs.Entity
		check(ecs.ChangesSince[replicated](w, sent, func(e ecs.Entity, change ecs.Change) {
			if got = append(got, e); change != ecs.WasChanged {
				t.Fatalf("%v was %v, want changed", e, change)
			}
		}))
		if len(got) != 1 || got[0] != es[i%100] {
			t.Fatalf("rollback %d: the delta holds %v, want only %v", i, got, es[i%100])
		}
	}
}
