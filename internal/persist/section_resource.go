package persist

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// resourceSection is a type's resource. A transient one is no part of the state.
type resourceSection struct{}

func (resourceSection) present(t *structure.Type, _ bool) bool {
	return t.Resource.Len() > 0 && !t.Transient()
}

func (resourceSection) kind(t *structure.Type) *mem.Kind { return t.Kind }

func (s resourceSection) view(t *structure.Type) part {
	if !s.present(t, true) {
		return part{}
	}
	return part{values: t.Resource}
}

func (s resourceSection) retain(t *structure.Type, p *part) {
	if p.values.Len() > 0 && s.present(t, true) {
		t.Kind.KeepTransient(p.values.At(0), t.Resource.At(0))
	}
}

func (resourceSection) commit(_ *core.World, t *structure.Type, p *part) {
	if !t.Transient() {
		t.Resource.Truncate(0)
		t.Resource.Take(&p.values)
	}
}

func (resourceSection) write(o *output, p *part) { o.column(&p.values) }

func (resourceSection) read(in input, to target) part { return part{values: in.column(to, 1)} }

func (s resourceSection) keep(in input, t *SavedType) {
	s.read(in, target{name: t.Name, kept: &t.Resource})
}

func (s resourceSection) diff(name string, a, b *structure.Type) (*Difference, error) {
	resource := func(t *structure.Type) (cell mem.Cell) {
		if s.present(t, false) {
			cell = t.Resource.At(0)
		}
		return cell
	}
	return diffValues(0, name, a.Kind, b.Kind, resource(a), resource(b))
}
