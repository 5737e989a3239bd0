package placement

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

func TestAPlanEvensTheLoadWithTheFewestMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		hosts := make([]wire.Presence, 1+random.IntN(6))
		for i := range hosts {
			hosts[i] = wire.Presence{Host: fmt.Sprint("h", i), Build: "1"}
		}
		var free []string
		owners := map[string]string{}
		for n := range random.IntN(40) {
			if key, i := wire.ShardKey(n), random.IntN(2*len(hosts))/(1+n%2); i < len(hosts) {
				hosts[i].Shards, owners[key] = append(hosts[i].Shards, wire.Holding{Key: key}), hosts[i].Host
			} else {
				free = append(free, key)
			}
		}
		total := len(free) + len(owners)
		plan := Plan(hosts, "1", free)
		random.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
		slices.Reverse(free)
		if other := Plan(hosts, "1", free); !maps.Equal(plan, other) {
			t.Fatalf("another order gives %v for %v", other, plan)
		}
		gives, takes, loads := map[string]bool{}, map[string]bool{}, map[string]int{}
		for key, to := range plan {
			gives[owners[key]], takes[to], owners[key] = true, true, to
		}
		for _, host := range owners {
			loads[host]++
		}
		for _, h := range hosts {
			if extra := loads[h.Host] - total/len(hosts); extra < 0 || extra > 1 || gives[h.Host] && takes[h.Host] || len(owners) != total {
				t.Fatalf("the plan %v for %v gives the loads %v", plan, hosts, loads)
			}
		}
	}
}

func TestAPlanPassesOverFixedShardsOtherBuildsAndDrainingHosts(t *testing.T) {
	hosts := []wire.Presence{
		{Host: "full", Build: "1", Shards: []wire.Holding{{Key: "s0", Fixed: true}, {Key: "s1", Fixed: true}, {Key: "s2", Fixed: true}, {Key: "s3"}}},
		{Host: "empty", Build: "1"}, {Host: "other", Build: "2"}, {Host: "leaving", Build: "1", Draining: true},
	}
	plan := Plan(hosts, "1", []string{"ra", "rb"})
	if len(plan) != 3 || plan["s3"] != "empty" || plan["ra"]+plan["rb"] != "fullempty" && plan["ra"]+plan["rb"] != "emptyfull" {
		t.Errorf("the plan is %v", plan)
	}
}

func TestNewestBuild(t *testing.T) {
	oldHost, restarted := wire.Presence{Build: "old", Started: 1}, wire.Presence{Build: "old", Started: 3}
	for want, hosts := range map[string][]wire.Presence{
		"":    {{Build: "old", Draining: true}},
		"new": {oldHost, {Build: "new", Started: 2}, restarted},
		"old": {oldHost, {Build: "new", Started: 2, Draining: true}},
	} {
		if got := NewestBuild(hosts); got != want {
			t.Errorf("of %v it is %q, want %q", hosts, got, want)
		}
	}
}
