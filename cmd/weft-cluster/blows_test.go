//go:build unix

package main

import (
	"slices"
	"syscall"
	"time"

	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/internal/testproxy"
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
	// Its hosts and clients stay connected to a server that can commit nothing, and still answers reads.
	isolateLeader = blow{"part the leader from the other servers", func(tr *trial, host *localcluster.Process) {
		leader, _ := tr.journals()
		tr.links.set(leader.Name, testproxy.Silent)
		tr.letGo(host)
		pause(tr.ctx, 12*time.Second) // An election takes up to 9 s.
		tr.links.set(leader.Name, testproxy.None)
	}}
	restartAll = blow{"kill and restart everything", func(tr *trial, host *localcluster.Process) {
		tr.Close()
		tr.letGo(host)
		tr.start(slices.Concat(tr.Servers, tr.Hosts)...)
	}}

	blows = []blow{
		killHost, freezeHost, cutHost, silenceHost, deafenHost, drainHost, killHosts, cutClient,
		killLeader, killLeaderAndHost, freezeLeader, isolateLeader, restartAll,
	}
)

func hostLinks(name string, fault testproxy.Fault) blow {
	return blow{name, func(tr *trial, host *localcluster.Process) {
		tr.links.set(host.Name, fault)
		tr.awaitHosts(rigHosts - 1)
		tr.letGo(host)
	}}
}

func (tr *trial) letGo(host *localcluster.Process) { tr.links.set(host.Name, testproxy.None) }
