//go:build unix

package main

import (
	"os"
	"regexp"
	"slices"

	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// upgrade replaces the hosts by those of a new build, as the manual says, while two of the old ones crash.
// The audit checks that no journal has passed from one build to the other without a checkpoint.
func (tr *trial) upgrade(first *localcluster.Process) {
	const newBuild = "upgraded"
	old := slices.Clone(tr.Hosts)
	others := slices.DeleteFunc(slices.Clone(old), func(p *localcluster.Process) bool { return p == first })
	second, last := others[0], others[1]
	for range rigHosts {
		host, err := tr.StartHost(append(slices.Clone(tr.hostFlags), "--build="+newBuild)...)
		must(tr.t, err)
		tr.awaitStatus(host.Name+" to answer", func(s *cluster.Status) bool { return answers(s, host) })
	}
	tr.letGo(first)
	tr.drain(first)

	// The last host of the old build replays what the second leaves.
	second.Kill()
	tr.awaitStatus("the shards of "+second.Name+" to run", func(s *cluster.Status) bool { return !answers(s, second) && allRun(s) })

	// What the last one leaves has to wait until it is back.
	last.Kill()
	stranded := slices.DeleteFunc(tr.status().Shards, func(s cluster.ShardStatus) bool { return s.Build == "" || s.Build == newBuild })
	if len(stranded) == 0 {
		tr.t.Fatal("the old build has no shard left")
	}
	tr.awaitRefusal(tr.Hosts[len(old):], stranded)
	tr.start(last)
	tr.awaitStatus("the stranded shards to run", func(s *cluster.Status) bool { return answers(s, last) && allRun(s) })
	tr.drain(last)

	tr.Hosts, tr.retired = tr.Hosts[len(old):], append(tr.retired, old...)
	tr.awaitStatus("the new build to run every shard", func(s *cluster.Status) bool {
		return allRun(s) && !slices.ContainsFunc(s.Shards, func(s cluster.ShardStatus) bool { return s.Build != newBuild })
	})
}

// drain gives the operator's order, and waits for the process to end.
func (tr *trial) drain(host *localcluster.Process) {
	tr.awaitStatus(host.Name+" to answer", func(s *cluster.Status) bool { return answers(s, host) })
	must(tr.t, tr.client.Drain(tr.ctx, host.Name))
	must(tr.t, host.Wait())
}

// awaitRefusal waits until each host has logged that it leaves each of the shards alone, and fails if one is claimed.
func (tr *trial) awaitRefusal(hosts []*localcluster.Process, shards []cluster.ShardStatus) {
	tr.awaitStatus("the new hosts to refuse the old shards", func(s *cluster.Status) bool {
		refused := true
		for _, shard := range shards {
			now := s.Shards[slices.IndexFunc(s.Shards, func(s cluster.ShardStatus) bool { return s.Name == shard.Name })]
			if now.Epoch != shard.Epoch {
				tr.t.Fatalf("no host of its build runs, but the shard %+v has become %+v", shard, now)
			}
			refusal := regexp.MustCompile(`its journal is of another build.* shard=` + shard.Name + ` `)
			for _, host := range hosts {
				log, err := os.ReadFile(host.Log)
				must(tr.t, err)
				refused = refused && now.State == cluster.ShardOrphaned && refusal.Match(log)
			}
		}
		return refused
	})
}

func answers(status *cluster.Status, host *localcluster.Process) bool {
	return slices.ContainsFunc(status.Hosts, func(h cluster.HostStatus) bool { return h.Address == host.Name })
}
