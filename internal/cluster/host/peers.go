package host

import (
	"log/slog"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/placement"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

// maxPeers is the most hosts that one keeps track of.
const maxPeers = 1 << 14

// A peer is another host, as it last announced itself.
type peer struct {
	wire.Presence
	heard time.Time
}

// announce tells the other hosts of this one and rebalances, for as long as the host lives.
func (h *host) announce() {
	ticker := time.NewTicker(h.heartbeat() / 2)
	defer ticker.Stop()
	for {
		h.publish(engine.Hosts, wire.HostsKey, wire.PresenceFormat.Encode(h.presence()))
		select {
		case <-h.alive.Done():
			return
		case <-h.announceNow:
		case <-ticker.C:
			h.forgetSilentPeers()
			h.rebalance()
		}
	}
}

func (h *host) presence() wire.Presence {
	p := wire.Presence{Host: h.id, Address: h.Address, Build: h.Build, Started: h.started.UnixNano(), Draining: h.serving.Err() != nil}
	_, p.Regions = h.regions.Known()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, k := range h.keepers {
		if k.held.Key != "" {
			p.Shards = append(p.Shards, k.held)
		}
	}
	return p
}

// hear takes a message to all hosts.
func (h *host) hear(data []byte) {
	var err error
	if wire.OrderFormat.Is(data) {
		var order wire.Order
		if order, err = wire.OrderFormat.Decode(data); err == nil {
			h.obey(&order)
		}
	} else {
		var p wire.Presence
		if p, err = wire.PresenceFormat.Decode(data); err == nil && p.Host != h.id {
			h.meet(p)
		}
	}
	if err != nil {
		h.brokerTrouble.log(h.Logger, slog.LevelWarn, "ignored a message to the hosts", "error", err)
	}
}

func (h *host) meet(p wire.Presence) {
	if _, known := h.regions.Known(); p.Regions > known {
		journal.Signal(h.readRegions)
	}
	now := time.Now()
	h.mu.Lock()
	defer h.mu.Unlock()
	_, known := h.peers[p.Host]
	switch {
	case p.Gone:
		delete(h.peers, p.Host)
		h.calmSince = now
		return
	case !known && len(h.peers) >= maxPeers:
		return
	case !known:
		h.calmSince = now
		journal.Signal(h.announceNow)
	}
	h.peers[p.Host] = peer{p, now}
	for _, s := range p.Shards {
		if k := h.keepers[s.Key]; k != nil && s.Sequence > k.announced {
			k.announced, k.announcedAt = s.Sequence, now
		}
	}
}

func (h *host) obey(order *wire.Order) {
	switch order.Verb {
	case wire.Report:
		h.publish(engine.Clients, order.Client, wire.PresenceFormat.Encode(h.presence()))
	case wire.Drain:
		if order.Host == h.id {
			h.drain()
		}
	case wire.Adopt, wire.Look:
		h.mu.Lock()
		defer h.mu.Unlock()
		k := h.keepers[order.Shard]
		if k == nil || order.Verb == wire.Adopt && order.Host != h.id {
			return
		}
		if order.Verb == wire.Adopt {
			k.adoptAfter = order.Epoch
		}
		journal.Signal(k.look)
	}
}

// forgetSilentPeers forgets a host before its leases end, so that it is in no plan by then.
func (h *host) forgetSilentPeers() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, p := range h.peers {
		if time.Since(p.heard) > h.Lease*2/3 {
			delete(h.peers, id)
			h.calmSince = time.Now()
		}
	}
}

// view returns the hosts that seem alive, this one last, and the shards that none of them means to keep.
func (h *host) view() (hosts []wire.Presence, free []string) {
	self := h.presence()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, p := range h.peers {
		hosts = append(hosts, p.Presence)
	}
	hosts = append(hosts, self)
	kept := map[string]bool{}
	for _, p := range hosts {
		for _, s := range p.Shards {
			kept[s.Key] = kept[s.Key] || !p.Draining
		}
	}
	for key := range h.keepers {
		if !kept[key] {
			free = append(free, key)
		}
	}
	return hosts, free
}

// heir returns the host that should get a shard from this one, which is draining, or "".
func (h *host) heir(key string) string {
	hosts, free := h.view()
	return placement.Plan(hosts, placement.NewestBuild(hosts), free)[key]
}

// rebalance hands over the shards that this host has too many. They stay within its build, so that none goes back to an older one.
func (h *host) rebalance() {
	h.mu.Lock()
	due := time.Since(h.calmSince) >= h.Lease
	if due {
		h.calmSince = time.Now()
	}
	h.mu.Unlock()
	if !due {
		return
	}
	hosts, _ := h.view()
	plan := placement.Plan(hosts, h.Build, nil)
	h.mu.Lock()
	defer h.mu.Unlock()
	for key, next := range plan {
		if k := h.keepers[key]; k != nil && k.held.Key != "" && next != h.id {
			select {
			case k.handOver <- handover{next: next, epoch: k.epoch}:
			default:
			}
		}
	}
}

// expects reports whether a host seems alive and willing to claim.
func expects(hosts []wire.Presence, id string) bool {
	return slices.ContainsFunc(hosts, func(p wire.Presence) bool { return p.Host == id && !p.Draining })
}
