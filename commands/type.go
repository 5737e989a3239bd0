package commands

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/structure"
)

func entryOf(t ecs.Type) *structure.Type {
	_, entry := structure.Resolve(t)
	return entry
}

// Add records [ecs.Type.Add]. If v is of another type, it records nothing and returns an error.
func (list *List) Add(t ecs.Type, e ecs.Entity, v any) error {
	return list.buffer().AddNamed(entryOf(t), idOf(e), v)
}

// Remove records [ecs.Type.Remove].
func (list *List) Remove(t ecs.Type, e ecs.Entity) { list.buffer().RemoveNamed(entryOf(t), idOf(e)) }

// SetEnabled records [ecs.Type.SetEnabled]. It is refused if e lacks the component by then.
func (list *List) SetEnabled(t ecs.Type, e ecs.Entity, on bool) {
	list.buffer().SetEnabledNamed(entryOf(t), idOf(e), on)
}

// Relate records [ecs.Type.Relate]. If v is of another type, it records nothing and returns an error.
func (list *List) Relate(t ecs.Type, source, target ecs.Entity, v any) error {
	return list.buffer().RelateNamed(entryOf(t), idOf(source), idOf(target), v)
}

// Unrelate records [ecs.Type.Unrelate].
func (list *List) Unrelate(t ecs.Type, source, target ecs.Entity) {
	list.buffer().UnrelateNamed(entryOf(t), idOf(source), idOf(target))
}

// SetResource records [ecs.Type.SetResource]. If v is of another type, it records nothing and returns an error.
func (list *List) SetResource(t ecs.Type, v any) error {
	return list.buffer().SetResourceNamed(entryOf(t), v)
}

// RemoveResource records [ecs.Type.RemoveResource].
func (list *List) RemoveResource(t ecs.Type) { list.buffer().RemoveResourceNamed(entryOf(t)) }
