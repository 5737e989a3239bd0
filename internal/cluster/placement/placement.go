// Package placement says which host should run which shard. Hosts that know the same come to the same answer.
// It is only advice: the journal decides who owns a shard.
package placement

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// NewestBuild returns the build whose first host has started last, which in a rolling upgrade is the new one.
// It passes over builds whose hosts are all draining, and returns "" if there is no other.
func NewestBuild(hosts []wire.Presence) (newest string) {
	first := map[string]int64{}
	for _, h := range hosts {
		if since, known := first[h.Build]; !known || h.Started < since {
			first[h.Build] = h.Started
		}
	}
	for _, h := range hosts {
		later := cmp.Or(cmp.Compare(first[h.Build], first[newest]), cmp.Compare(h.Build, newest)) > 0
		if !h.Draining && (newest == "" || later) {
			newest = h.Build
		}
	}
	return newest
}

// Plan returns, by key, a host of a build for each free shard and for each that such a host has too many.
// Regions are spread apart from the shards of rooms, since there may be few of them, each a machine's load.
func Plan(hosts []wire.Presence, build string, free []string) map[string]string {
	plan := map[string]string{}
	for _, regions := range []bool{false, true} {
		var takers []*taker
		for _, h := range hosts {
			if h.Build == build && !h.Draining {
				held := slices.DeleteFunc(slices.Clone(h.Shards), func(s wire.Holding) bool { return wire.IsRegion(s.Key) != regions })
				takers = append(takers, &taker{host: h.Host, held: held, load: len(held)})
			}
		}
		if len(takers) > 0 {
			spread(plan, takers, slices.DeleteFunc(slices.Clone(free), func(key string) bool { return wire.IsRegion(key) != regions }))
		}
	}
	return plan
}

// A taker is a host, with the shards of one sort.
type taker struct {
	host        string
	held        []wire.Holding
	load, quota int
}

// spread moves as few shards as give each taker its quota, by rendezvous hashing among those that have room.
func spread(plan map[string]string, takers []*taker, free []string) {
	total := len(free)
	for _, t := range takers {
		total += t.load
	}
	slices.SortFunc(takers, func(a, b *taker) int { return cmp.Or(b.load-a.load, cmp.Compare(a.host, b.host)) })
	for i, t := range takers {
		if t.quota = total / len(takers); i < total%len(takers) {
			t.quota++
		}
		slices.SortFunc(t.held, func(a, b wire.Holding) int { return cmp.Compare(weight(t.host, a.Key), weight(t.host, b.Key)) })
		for _, s := range t.held {
			if t.load > t.quota && !s.Fixed {
				free = append(free, s.Key)
				t.load--
			}
		}
	}
	slices.Sort(free)
	for _, key := range free {
		var best *taker
		for _, t := range takers {
			if t.load < t.quota && (best == nil || weight(t.host, key) > weight(best.host, key)) {
				best = t
			}
		}
		best.load++ // The quotas add up to the total, so one has room.
		plan[key] = best.host
	}
}

func weight(host, key string) uint64 { return xxh3.HashStringSeed(key, xxh3.HashString(host)) }
