package persist

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// eventSection is the events of a type that wait for readers. Those of a transient type count as dropped.
type eventSection struct{ channelSection }

func (eventSection) present(t *structure.Type, saving bool) bool { return saving && used(t.Events) }

func (eventSection) kind(t *structure.Type) *mem.Kind { return t.Kind }

func (eventSection) view(t *structure.Type) part {
	if t.Events != nil && t.Transient() {
		return part{first: t.Events.End()}
	}
	return viewChannel(t.Events)
}

func (eventSection) commit(w *core.World, t *structure.Type, p *part) {
	if t.Events != nil || p.hasEvents() {
		w.EventsOf(t).Replace(p.first, &p.values)
	}
}

func (eventSection) read(in input, to target) part {
	p := readChannel(in, to)
	if to.kind != nil && to.kind.Policy.Transient {
		return part{first: p.first + uint64(p.values.Len())}
	}
	return p
}

func (s eventSection) keep(in input, t *SavedType) {
	t.FirstEvent = s.read(in, target{name: t.Name, kept: &t.Events}).first
}

// removalSection is the entities that have lost a type, as far as they wait for readers.
type removalSection struct{ channelSection }

func (removalSection) present(t *structure.Type, saving bool) bool { return saving && used(t.Removals) }

func (removalSection) kind(*structure.Type) *mem.Kind { return idKind }

func (removalSection) view(t *structure.Type) part { return viewChannel(t.Removals) }

func (removalSection) commit(w *core.World, t *structure.Type, p *part) {
	if t.Removals != nil || p.hasEvents() {
		w.RemovalsOf(t).Replace(p.first, &p.values)
	}
}

func (removalSection) read(in input, to target) part {
	return readChannel(in, target{name: to.name, kind: idKind})
}

func (s removalSection) keep(in input, t *SavedType) {
	p := s.read(in, target{name: t.Name})
	t.FirstRemoval, t.Removals = p.first, plainSlice[entity.ID](p.values)
}

// channelSection is what events and removals share. Which of them are kept depends on the readers,
// so neither is in a checksum. Events reach it through a counter that hashes all that were ever sent.
type channelSection struct{}

func (channelSection) retain(*structure.Type, *part) {}

func (channelSection) diff(string, *structure.Type, *structure.Type) (*Difference, error) {
	return nil, nil
}

func (channelSection) write(o *output, p *part) {
	o.Uint(p.first)
	o.Uint(uint64(p.values.Len()))
	if p.values.Len() > 0 {
		o.column(&p.values)
	}
}

func readChannel(in input, to target) part {
	p := part{first: in.Uint()}
	if p.first > maxTick {
		in.Corrupt("it counts %d events of %q", p.first, to.name)
	}
	if n := in.Uint(); n > 0 {
		p.values = in.column(to, n)
	}
	return p
}

func used(c *registry.Channel) bool { return c != nil && c.End() > 0 }

func viewChannel(c *registry.Channel) (p part) {
	if c != nil {
		p.first, p.values = c.State()
	}
	return p
}

func (p *part) hasEvents() bool { return p.first > 0 || p.values.Len() > 0 }
