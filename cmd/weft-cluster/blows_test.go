//go:build unix

package main

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/internal/testproxy"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A blow strikes, lets go of the host that a moment holds, waits until the rest carry on, and mends what it broke.
type blow struct {
	name   string
	strike func(tr *trial, host *localcluster.Process)
}

var (
	killHost = blow{"kill a host", func(tr *trial, host *localcluster.Process) {
		host.Kill()
		tr.letGo(host)
		tr.awaitHosts(rigHosts - 1)
		tr.start(host)
	}}
	// The host wakes with its answers waiting, and believes that it still has its shards.
	freezeHost = blow{"freeze a host past its lease", func(tr *trial, host *localcluster.Process) {
		must(tr.t, host.Signal(syscall.SIGSTOP))
		tr.letGo(host)
		tr.awaitHosts(rigHosts - 1)
		must(tr.t, host.Signal(syscall.SIGCONT))
	}}
	cutHost     = hostLinks("cut a host's links", testproxy.Cut)
	silenceHost = hostLinks("hold back all that a host sends and gets", testproxy.Silent)
	deafenHost  = hostLinks("hold back the answers to a host", testproxy.NoAnswers)

	drainHost = blow{"drain a host", func(tr *trial, host *localcluster.Process) {
		tr.letGo(host)
		must(tr.t, host.Stop())
		tr.start(host)
	}}
	// The host that takes over is struck too, and so is the one that takes over from it.
	killHosts = blow{"kill each host in turn", func(tr *trial, host *localcluster.Process) {
		for i := range rigHosts {
			next := tr.Hosts[(slices.Index(tr.Hosts, host)+i)%rigHosts]
			next.Kill()
			tr.letGo(next)
			pause(tr.ctx, time.Duration(1400+tr.random.IntN(400))*time.Millisecond)
			tr.start(next)
		}
	}}
	cutClient = blow{"hold back a client's answers, and then lose them", func(tr *trial, host *localcluster.Process) {
		tr.links.set(localcluster.ClientUser, testproxy.NoAnswers)
		tr.letGo(host)
		pause(tr.ctx, 500*time.Millisecond)
		host.Kill()
		tr.links.set(localcluster.ClientUser, testproxy.Cut)
		tr.links.set(localcluster.ClientUser, testproxy.None)
		tr.start(host)
	}}

	killLeader = blow{"kill the journals' leader", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		leader.Kill()
		tr.letGo(host)
		tr.awaitCommits()
		tr.start(leader)
	}}
	killLeaderAndHost = blow{"kill the leader and a host", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		leader.Kill()
		killHost.strike(tr, host)
		tr.start(leader)
	}}
	freezeLeader = blow{"freeze the leader past an election", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		must(tr.t, leader.Signal(syscall.SIGSTOP))
		tr.letGo(host)
		tr.awaitCommits()
		must(tr.t, leader.Signal(syscall.SIGCONT))
	}}
	// The server can commit nothing, but answers pings, and for a while reads too.
	isolateLeader = blow{"part the leader from the other servers", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		tr.isolate(leader, host)
	}}
	isolateFollower = blow{"part a follower from the other servers", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		tr.isolate(tr.Servers[(slices.Index(tr.Servers, leader)+1)%len(tr.Servers)], host)
	}}
	upgradeHosts = blow{"upgrade the hosts, of which two crash,", (*trial).upgrade}
	restartAll   = blow{"kill and restart everything", func(tr *trial, host *localcluster.Process) {
		tr.Close()
		tr.letGo(host)
		tr.start(slices.Concat(tr.Servers, tr.Hosts)...)
	}}

	blows = []blow{
		killHost, freezeHost, cutHost, silenceHost, deafenHost, drainHost, killHosts, cutClient,
		killLeader, killLeaderAndHost, freezeLeader, isolateLeader, isolateFollower, restartAll, upgradeHosts,
	}
)

func hostLinks(name string, fault testproxy.Fault) blow {
	return blow{name, func(tr *trial, host *localcluster.Process) {
		tr.links.set(host.Name, fault)
		tr.awaitHosts(rigHosts - 1)
		tr.letGo(host)
	}}
}

// isolate cuts a server off, with the client on it, until the client and all hosts are at work on the other two.
func (tr *trial) isolate(server, host *localcluster.Process) {
	for name := ""; name != server.Name; name = tr.clientConn.ConnectedServerName() {
		if name != "" {
			must(tr.t, tr.clientConn.ForceReconnect())
		}
		pause(tr.ctx, 20*time.Millisecond)
		must(tr.t, tr.ctx.Err())
	}
	tr.links.set(server.Name, testproxy.Silent)
	tr.letGo(host)
	begin := time.Now()
	for number := 1; number <= trialRooms; number++ {
		// A refusal is sent only once it is committed.
		if err := tr.client.Create(tr.ctx, clusterkinds.RoomID(number), clusterkinds.Room, nil); !errors.Is(err, cluster.ErrExists) {
			tr.t.Fatalf("%s is cut off, and the client is with %q: %v", server.Name, tr.clientConn.ConnectedServerName(), err)
		}
		if number == 1 {
			tr.t.Logf("    the client has its first answer after %v", since(begin))
		}
	}
	tr.awaitHosts(rigHosts)
	tr.links.set(server.Name, testproxy.None)
}

func (tr *trial) letGo(host *localcluster.Process) { tr.links.set(host.Name, testproxy.None) }
