package inspector

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/registry"
)

// maxArchetypes is how many of the largest archetypes are listed.
const maxArchetypes = 100

// memory is what the page's tables of archetypes, components and resources show.
type memory struct {
	Bytes          int               `json:"bytes"`
	EntityBytes    int               `json:"entityBytes"`
	ArchetypeCount int               `json:"archetypeCount"`
	Archetypes     []archetypeMemory `json:"archetypes"`
	Components     []componentMemory `json:"components"`
	Resources      []value           `json:"resources"`
	Labels         labels            `json:"labels"`
	// Addable are the names of the types that are components, or that nothing has used in another way.
	Addable []string `json:"addable"`
}

type archetypeMemory struct {
	Components []string `json:"components"`
	Entities   int      `json:"entities"`
	Chunks     int      `json:"chunks"`
	Bytes      int      `json:"bytes"`
}

type componentMemory struct {
	Name   string `json:"name"`
	Sparse bool   `json:"sparse"`
	Count  int    `json:"count"`
	Bytes  int    `json:"bytes"`
}

func (in *Inspector) memory(v view) (memory, error) {
	all := v.Memory()
	all.Archetypes = slices.DeleteFunc(all.Archetypes, func(a ecs.ArchetypeMemory) bool { return a.Entities == 0 })
	slices.SortStableFunc(all.Archetypes, func(a, b ecs.ArchetypeMemory) int { return b.Entities - a.Entities })
	m := memory{
		Bytes: all.Bytes, EntityBytes: all.EntityBytes, ArchetypeCount: len(all.Archetypes),
		Resources: []value{}, Labels: in.typeLabels(),
	}
	for _, t := range v.core.Types.Sorted() {
		if t.Role == registry.Plain && (t.Component != nil || t.Resource.Len() == 0 && t.Events == nil) {
			m.Addable = append(m.Addable, t.Name)
		}
	}
	for p := range v.resources {
		m.Resources = append(m.Resources, v.describeValue(p, m.Labels))
	}
	for _, a := range all.Archetypes[:min(len(all.Archetypes), maxArchetypes)] {
		m.Archetypes = append(m.Archetypes, archetypeMemory(a))
	}
	for _, c := range all.Components {
		m.Components = append(m.Components, componentMemory(c))
	}
	return m, nil
}
