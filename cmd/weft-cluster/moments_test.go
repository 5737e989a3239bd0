//go:build unix

package main

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/internal/testproxy"
)

// The links of a trial are its proxies, by caller and server.
type links struct {
	t       testing.TB
	proxies map[[2]string]*testproxy.Proxy
}

func newLinks(t testing.TB) *links { return &links{t, map[[2]string]*testproxy.Proxy{}} }

func (l *links) via(from, to, address string) string {
	if from == localcluster.HostUser {
		return address // This is the rig's connection for audits.
	}
	ends := [2]string{from, to}
	if l.proxies[ends] == nil {
		l.proxies[ends] = testproxy.New(l.t, address)
		if from == localcluster.Gossip {
			l.proxies[ends].Set(testproxy.Silent) // After a cut, the servers would dial without a pause.
		}
	}
	return l.proxies[ends].Address()
}

// set begins a fault on the links that a host or a client has to the servers, or a server to the other servers.
func (l *links) set(name string, fault testproxy.Fault) {
	for ends, proxy := range l.proxies {
		if ends[0] == name || ends[1] == name && strings.HasPrefix(ends[0], "nats-") {
			proxy.Set(fault)
		}
	}
}

// A moment is a point of the protocol. Awaiting it returns a host that is held there, since it gets no answers.
type moment struct {
	name  string
	await func(*trial) *localcluster.Process
}

var (
	atAnyTime = moment{"at any time", func(tr *trial) *localcluster.Process { return tr.Hosts[tr.random.IntN(rigHosts)] }}

	inCheckpoint = moment{"between the chunks of a checkpoint", func(tr *trial) *localcluster.Process {
		return tr.catch(tr.checkpointOfLargeRoom(), nil)
	}}
	inHandover = moment{"while a host hands a shard over", func(tr *trial) *localcluster.Process {
		return tr.catch(tr.checkpointOfLargeRoom(), tr.moveLargeRoom)
	}}
	inTakeover = moment{"while a host loads a shard that is moved to it", func(tr *trial) *localcluster.Process {
		return tr.catch("DIRECT.GET.weft-"+localcluster.Name+"-checkpoint", tr.moveLargeRoom)
	}}

	moments = []moment{atAnyTime, inCheckpoint, inHandover, inTakeover}
)

// checkpointOfLargeRoom returns what a host sends to begin a chunk.
func (tr *trial) checkpointOfLargeRoom() string {
	at, err := tr.client.Locate(tr.ctx, largeRoom)
	must(tr.t, err)
	return "PUB weft." + localcluster.Name + ".checkpoint." + at.Shard + " "
}

// moveLargeRoom moves it from host to host. A move may fail, since a fault is on its way.
func (tr *trial) moveLargeRoom(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, 100*time.Millisecond) {
		if at, err := tr.client.Locate(ctx, largeRoom); err == nil {
			next := (slices.Index(tr.Hosts, tr.Host(at.Address)) + 1) % rigHosts
			_ = tr.client.Move(ctx, largeRoom, tr.Hosts[next].Name)
		}
	}
}

// catch holds the first host that sends a text. Meanwhile it runs provoke, unless that is nil.
func (tr *trial) catch(text string, provoke func(context.Context)) *localcluster.Process {
	caught := make(chan *localcluster.Process, 1)
	var sprung atomic.Bool
	for ends, proxy := range tr.links.proxies {
		if host := tr.Host(ends[0]); host != nil {
			proxy.Trap(text, func() {
				if !sprung.Swap(true) {
					tr.links.set(host.Name, testproxy.NoAnswers)
					caught <- host
				}
			})
			defer proxy.Trap("", nil)
		}
	}
	var provoking sync.WaitGroup
	defer provoking.Wait()
	ctx, cancel := context.WithCancel(tr.ctx)
	defer cancel()
	if provoke != nil {
		provoking.Go(func() { provoke(ctx) })
	}
	select {
	case host := <-caught:
		return host
	case <-ctx.Done():
		tr.t.Fatalf("no host sent %q", text)
		return nil
	}
}
