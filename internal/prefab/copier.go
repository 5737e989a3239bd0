package prefab

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// ID is an entity.
type ID = entity.ID

// A Copier copies the families of one world. It keeps its working memory, so that a copy is no garbage.
type Copier struct {
	Store *storage.Store
	Types *registry.Registry
	// Hierarchy is nil while the world has none.
	Hierarchy *links.Hierarchy

	prefab *Prefab // This is being built.
	copies []ID    // There is one for each member.
	mapID  func(ID) ID

	spare        *Prefab // Borrow hands this out.
	searches     []linkSearch
	openSearches []int
}

// New returns an empty prefab.
func (c *Copier) New() *Prefab { return &Prefab{copier: c} }

// Borrow returns an empty prefab that must be built before the originals change, since it reads their values.
func (c *Copier) Borrow() (p *Prefab) {
	if c.spare == nil {
		return &Prefab{copier: c, borrows: true}
	}
	p, c.spare = c.spare, nil
	return p
}

// GiveBack keeps the memory of a prefab for the next Borrow, if it is from there and holds no values.
func (c *Copier) GiveBack(p *Prefab) {
	if !p.borrows || p.deep {
		return
	}
	for i := 1; i < len(p.members); i++ {
		delete(p.numbers, p.members[i].original) // Clearing the map would take as long as its largest family did.
	}
	p.members, p.links, p.reordered = p.members[:0], 0, p.reordered[:0]
	c.spare = p
}

// Shrink drops the working memory.
func (c *Copier) Shrink() { *c = Copier{Store: c.Store, Types: c.Types, Hierarchy: c.Hierarchy} }

// AppendTypes appends the types of a live entity's components, by name.
func (c *Copier) AppendTypes(types []*registry.Type, id ID) []*registry.Type {
	var few [16]*storage.Component
	start, anySparse := len(types), false
	for _, component := range c.Store.ComponentsOf(few[:0], id) {
		if t := c.Types.OfComponent(component); t != nil {
			types, anySparse = append(types, t), t.Options.Sparse
		}
	}
	if anySparse {
		slices.SortFunc(types[start:], registry.Compare)
	}
	return types
}

// AppendNextIDs appends the entities that the next n spawns will make.
func (c *Copier) AppendNextIDs(ids []ID, n int) []ID {
	free := c.Store.FreeSlots()
	for i := range n {
		if i < len(free) {
			index := free[len(free)-1-i]
			ids = append(ids, entity.New(index, c.Store.Generation(index)))
		} else {
			ids = append(ids, entity.New(uint32(c.Store.Slots()+i-len(free)), 1))
		}
	}
	return ids
}
