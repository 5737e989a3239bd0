package ecs

import "github.com/weft-ecs/weft/internal/structure"

// NamedValue is a component, a link or a resource, for tools that do not know its type.
type NamedValue struct {
	// Name is the type's qualified name, or the one that [Name] gave it.
	Name string
	// Value is a copy as Go assigns it: slices, maps and pointers in it lead into the world.
	Value    any
	Disabled bool
	// Target is the other end of a link, and zero for all else.
	Target Entity
}

// Components returns e's components and then its outgoing links, each sorted by name, or nil if e is dead.
func (w *World) Components(e Entity) []NamedValue { return namedValues(w.core.Inspect(e.id)) }

// Resources returns the resources, sorted by name.
func (w *World) Resources() []NamedValue { return namedValues(w.core.Resources()) }

func namedValues(all []structure.Named) (values []NamedValue) {
	for _, v := range all {
		values = append(values, NamedValue{v.Name, v.Value, v.Disabled, Entity{v.Target}})
	}
	return values
}

// Memory is what a world's entities take, in two views. It leaves out what values point to.
type Memory struct {
	// Bytes is the sum of EntityBytes and the Bytes of all Components.
	Bytes int
	// EntityBytes is what the ids take.
	EntityBytes int
	// Archetypes are in the order in which queries visit them, empty ones too.
	Archetypes []ArchetypeMemory
	// Components are sorted by name, and include relations and the hierarchy.
	Components []ComponentMemory
}

// ArchetypeMemory is the memory of the entities that have one exact set of table components.
type ArchetypeMemory struct {
	Components              []string
	Entities, Chunks, Bytes int
}

// ComponentMemory is the memory of one type, with what is reserved or kept for reuse.
type ComponentMemory struct {
	Name string
	// Sparse is false for the types that are stored in archetypes.
	Sparse       bool
	Count, Bytes int
}

// Memory measures the world, in time that follows its number of chunks.
func (w *World) Memory() Memory {
	w.core.CheckOutsideStage("Memory")
	m := Memory{EntityBytes: w.core.Store.EntityBytes()}
	m.Bytes = m.EntityBytes
	for _, t := range w.core.Store.Archetypes() {
		usage := t.Usage()
		a := ArchetypeMemory{Entities: usage.Rows, Chunks: usage.Chunks, Bytes: usage.Bytes}
		for _, c := range t.Components {
			a.Components = append(a.Components, c.Name)
		}
		m.Archetypes = append(m.Archetypes, a)
	}
	for _, u := range w.core.Usages() {
		m.Components = append(m.Components, ComponentMemory{u.Type.Name, u.Type.Presence.Set() != nil, u.Count, u.Bytes})
		m.Bytes += u.Bytes
	}
	return m
}
