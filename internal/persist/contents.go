package persist

import (
	"io"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/value"
)

// Contents is a save that has been read without a world. It has passed all of Load's checks that need no Go type.
type Contents struct {
	// Size is the number of bytes in the save's blocks.
	Size  int
	Clock storage.Tick
	// Generations has one for each slot, which is 0 if that is retired.
	Generations    []uint32
	Live, Disabled mem.Bitset
	// Free lists the free slots, the next to be used last.
	Free   []uint32
	Tables []SavedTable
	// Components, Types and Counters are sorted by name.
	Components []*SavedComponent
	Types      []*SavedType
	Counters   []counters.Counter
	// Siblings and Families are the hierarchy.
	Siblings storage.SetImage[links.Sibling]
	Families storage.SetImage[links.Family]
}

// A SavedTable is an archetype or a sparse set.
type SavedTable struct {
	Members []int // These are indexes of the components.
	IDs     []entity.ID
}

// A SavedComponent holds a component's columns in the order of the tables.
type SavedComponent struct {
	Name     string
	Traits   storage.Traits
	Values   value.Column
	Ticks    []storage.Ticks // This is empty unless the component is tracked.
	Disabled []byte          // This is empty unless the component is toggled.
	// Relation is set if the component holds the lists of that on a Side.
	Relation *SavedType
	Side     links.Side
	Lists    []links.List

	setIDs []entity.ID // These are the rows of a sparse component.
}

// A SavedType is what a save holds of a type outside the store.
type SavedType struct {
	Name                         string
	Resource, LinkValues, Events value.Column
	Links                        []links.Link
	Removals                     []entity.ID
	// FirstEvent and FirstRemoval are the numbers of the first that are kept.
	FirstEvent, FirstRemoval uint64
}

// ReadContents reads and checks a save of any program.
func ReadContents(src io.Reader) (*Contents, error) {
	content, err := stream.ReadAll(src)
	if err != nil {
		return nil, err
	}
	in := input{Decoder: value.NewDecoder(value.Bytes(content, stream.ErrCorrupt))}
	c := &Contents{Size: len(content)}
	store := in.store(func(name string) target {
		component := &SavedComponent{Name: name}
		c.Components = append(c.Components, component)
		return target{name: name, kept: &component.Values}
	})
	for name, present := range in.typeList {
		c.Types = append(c.Types, keepType(in, name, present))
	}
	c.Counters = readCounters(in)
	if in.Close() == nil {
		c.takeStore(store)
		c.readLists(in)
	}
	if err := in.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// keepType is readType without a world.
func keepType(in input, name string, present uint64) *SavedType {
	t := &SavedType{Name: name}
	for n, s := range sections {
		if present&(1<<n) != 0 {
			s.keep(in, t)
		}
	}
	return t
}

func (c *Contents) takeStore(s savedStore) {
	c.Clock, c.Free, c.Disabled = s.image.Clock, s.image.Free, s.image.Disabled
	c.Generations, c.Live = s.slots.generations, s.slots.live
	ids := s.ids
	for _, t := range s.tables {
		c.Tables = append(c.Tables, SavedTable{t.members, ids[:t.rows]})
		if t.sparse {
			c.Components[t.members[0]].setIDs = ids[:t.rows]
		}
		ids = ids[t.rows:]
	}
	for i, component := range c.Components {
		columns := s.image.Components[i]
		component.Traits = s.components[i].traits
		component.Ticks, component.Disabled = plainSlice[storage.Ticks](columns.Ticks), plainSlice[byte](columns.Flags)
	}
}

// readLists decodes the components that hold the hierarchy and the lists of links, and checks them as Load does.
func (c *Contents) readLists(in input) {
	siblings, families := c.component(links.HierarchyName), c.component(links.FamiliesName)
	siblingValues, familyValues := decodeSet[links.Sibling](in, siblings), decodeSet[links.Family](in, families)
	if in.Err() != nil {
		return
	}
	c.Siblings = storage.NewSetImage(siblings.setIDs, siblingValues, len(c.Generations))
	c.Families = storage.NewSetImage(families.setIDs, familyValues, len(c.Generations))
	if !links.ValidTrees(c.Siblings, c.Families) {
		in.Corrupt(brokenTrees)
	}
	for _, t := range c.Types {
		if len(t.Links) == 0 {
			continue
		}
		for _, side := range links.Sides {
			lists := c.component(t.Name + side.Suffix())
			lists.Relation, lists.Side, lists.Lists = t, side, decodeSet[links.List](in, lists)
			if in.Err() == nil && !links.ValidLists(t.Links, side, storage.SetImage[links.List]{IDs: lists.setIDs, Values: lists.Lists}) {
				in.Corrupt(brokenLinks, t.Name)
			}
		}
	}
}

// component returns the component of a name, or one without rows.
func (c *Contents) component(name string) *SavedComponent {
	i, found := slices.BinarySearchFunc(c.Components, name, func(c *SavedComponent, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return new(SavedComponent)
	}
	return c.Components[i]
}

// decodeSet returns the values of a sparse component that the format gives the type T.
func decodeSet[T any](in input, c *SavedComponent) []T {
	if c.Values.Len() == 0 || in.Err() != nil {
		return nil
	}
	if !c.Traits.Sparse || c.Values.Transient() {
		in.Corrupt("%q is not a sparse set of links", c.Name)
		return nil
	}
	values := mem.Vector{Kind: mem.KindOf[T]()}
	d, schema := c.Values.Decoder(stream.ErrCorrupt)
	reading, exact, err := schema.Match(values.Kind.Plan)
	if !exact || err != nil {
		in.Corrupt("%q does not hold links", c.Name)
		return nil
	}
	d.Values(reading, uint64(c.Values.Len()), values.Zeroed)
	in.Fail(d.Err())
	return plainSlice[T](values)
}

// plainSlice returns the values of a vector of T, which may be the zero Vector.
func plainSlice[T any](v mem.Vector) []T {
	if v.Len() == 0 {
		return nil
	}
	return mem.Slice[T](v.Values(), v.Len())
}
