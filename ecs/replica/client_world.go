package replica

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
)

// The calls on the world here fail only for an entity that the program has despawned, which is passed over.

// showing is how a client brings its world up to date with its holdings.
type showing struct {
	// stale are the parts that the world has yet to get.
	stale []*heldPart
	// referrers has the parts that name each of the server's entities.
	referrers map[entity.ID]map[*heldPart]struct{}
	// orphans wait for a parent that is still their descendant, because the two states are from different frames.
	orphans []*holding
	// reparented is set if an orphan may have been freed.
	reparented bool

	// translate is toLocal, which appends to named.
	translate func(entity.ID) entity.ID
	named     []entity.ID
	targets   []entity.ID
}

func (c *Client) markStale(p *heldPart) {
	if !p.stale {
		p.stale, c.stale = true, append(c.stale, p)
	}
}

// markReferrers is for an entity that comes or goes.
func (c *Client) markReferrers(id entity.ID) {
	start := len(c.stale)
	for p := range c.referrers[id] {
		c.markStale(p)
	}
	// The order of rows and of hooks must not be that of a map.
	slices.SortFunc(c.stale[start:], func(a, b *heldPart) int {
		return cmp.Or(cmp.Compare(a.holding.slot, b.holding.slot), cmp.Compare(a.codec.number, b.codec.number))
	})
}

func (c *Client) setRefers(p *heldPart, ids []entity.ID) {
	if slices.Equal(p.refers, ids) {
		return
	}
	for _, id := range p.refers {
		if delete(c.referrers[id], p); len(c.referrers[id]) == 0 {
			delete(c.referrers, id)
		}
	}
	for _, id := range ids {
		if c.referrers[id] == nil {
			c.referrers[id] = map[*heldPart]struct{}{}
		}
		c.referrers[id][p] = struct{}{}
	}
	p.refers = append(p.refers[:0], ids...)
}

// toLocal returns the client's copy of an entity, or None.
func (c *Client) toLocal(id entity.ID) entity.ID {
	if id != entity.None {
		c.named = append(c.named, id)
	}
	local, _ := c.Entity(entityOf(id))
	return idOf(local)
}

// show gives the world the stale parts. After a hook has panicked, the next call does the rest.
func (c *Client) show() {
	for _, p := range c.stale {
		if p.stale && !p.holding.gone {
			c.named = c.named[:0]
			c.showPart(p)
			c.setRefers(p, c.named)
			p.stale = false
		}
	}
	clear(c.stale)
	c.stale = c.stale[:0]
	if c.reparented {
		c.orphans = slices.DeleteFunc(c.orphans, func(h *holding) bool {
			h.orphaned = !h.gone && !c.attach(h)
			return !h.orphaned
		})
		c.reparented = false
	}
}

func (c *Client) showPart(p *heldPart) {
	w, e, codec := c.public, p.holding.local, p.codec
	switch {
	case codec.role == roleHead:
		c.showHead(p)
	case codec.role == roleRelation:
		c.showLinks(p)
	case codec.role == roleResource && p.state == stateRemoved:
		codec.public.RemoveResource(w)
	case p.state == stateRemoved, p.state == stateDisabled && !codec.entry.Options.Toggled:
		_ = codec.public.Remove(e)
	default:
		c.showValue(codec, p.data, e, ecs.Entity{})
		if codec.role == roleComponent && codec.entry.Options.Toggled {
			_ = codec.public.SetEnabled(w, e, p.state == stateEnabled)
		}
	}
}

func (c *Client) showValue(codec *codec, data []byte, e, target ecs.Entity) {
	if v, err := codec.decode(data); err == nil { // It was checked when it arrived.
		codec.entry.Kind.Translate(v, c.translate)
		_ = codec.set(c.public, e, target, v)
	}
}

func (c *Client) showHead(p *heldPart) {
	h, in := p.holding, newReader(p.data)
	_ = c.public.SetEntityEnabled(h.local, p.state == stateEnabled)
	if h.parent = in.id(); h.parent != entity.None {
		c.named = append(c.named, h.parent)
	}
	if !c.attach(h) && !h.orphaned {
		h.orphaned, c.orphans = true, append(c.orphans, h)
	}
	c.reparented = true
}

// attach gives an entity its parent, or makes it a root and returns false if that would be a cycle.
func (c *Client) attach(h *holding) bool {
	parent, _ := c.Entity(entityOf(h.parent))
	if errors.Is(ecs.SetParent(c.public, h.local, parent), ecs.ErrCycle) {
		_ = ecs.SetParent(c.public, h.local, ecs.Entity{})
		return false
	}
	return true
}

// showLinks gives a source the links whose targets the client has, in the server's order. Those that stay fire no hook.
func (c *Client) showLinks(p *heldPart) {
	source, codec := p.holding.local, p.codec
	c.targets = c.targets[:0]
	for in := newReader(p.data); in.More(); in.sized(codec.size) {
		c.targets = append(c.targets, c.toLocal(in.id()))
	}
	slices.Sort(c.targets)
	for target := range codec.public.Targets(c.public, source) {
		if _, stays := slices.BinarySearch(c.targets, idOf(target)); !stays {
			_ = codec.public.Unrelate(source, target)
		}
	}
	for in := newReader(p.data); in.More(); {
		target, present := c.Entity(entityOf(in.id()))
		if data := in.sized(codec.size); present {
			c.showValue(codec, data, source, target)
			if n := codec.entry.Links.Find(idOf(source), idOf(target)); n != 0 {
				codec.entry.Links.MoveLast(links.Outgoing, n)
			}
		}
	}
}

// despawnAlone despawns an entity without the replicated ones that would die with it. The server says when those do.
func (c *Client) despawnAlone(e ecs.Entity) {
	for child := range ecs.Children(c.public, e) {
		if c.byLocal[child] != nil {
			_ = ecs.SetParent(c.public, child, ecs.Entity{})
		}
	}
	for _, relation := range c.relations {
		if relation.entry.Options.DespawnWithTarget {
			for source := range relation.public.Sources(c.public, e) {
				if c.byLocal[source] != nil {
					_ = relation.public.Unrelate(source, e)
				}
			}
		}
	}
	c.public.Despawn(e)
	c.reparented = true
}
