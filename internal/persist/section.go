package persist

import (
	"slices"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// A section is one kind of state that a type can have outside the store.
// Snapshots, saves, checksums and Diff know of such state only through this list.
type section interface {
	// present reports whether a save, or else a checksum, holds the section of a type.
	present(t *structure.Type, saving bool) bool
	// kind returns the kind of the section's values.
	kind(t *structure.Type) *mem.Kind
	// view returns the world's own state, for reading.
	view(t *structure.Type) part
	// retain gives a copy that is about to be restored the transient values that the world has now.
	retain(t *structure.Type, p *part)
	// commit replaces the world's state, and takes the values out of p. It cannot fail.
	commit(w *core.World, t *structure.Type, p *part)

	write(o *output, p *part)
	// read is the inverse of write. It fails the input if the target cannot have the section.
	read(in input, to target) part
	// keep is read without a world, for the tools that show saves.
	keep(in input, t *SavedType)
	// diff returns the first difference that a checksum would see. A type that a world does not know is empty.
	diff(name string, a, b *structure.Type) (*Difference, error)
}

// A section's position is its bit in a save, so a new one goes last.
var sections = [...]section{resourceSection{}, linkSection{}, eventSection{}, removalSection{}}

func positionOf(s section) int { return slices.Index(sections[:], s) }

var resourcePosition = positionOf(resourceSection{})

// diffOrder is the order in which Diff looks at the sections.
var diffOrder = [len(sections)]section{linkSection{}, resourceSection{}, eventSection{}, removalSection{}}

// A part is the content of one section. It is a plain struct, so that a reused snapshot allocates nothing.
type part struct {
	values mem.Vector
	links  []links.Link // There is one for each value, if the values are those of links.
	first  uint64       // This is the number of the first value, if the values are events.
}

// typeState is all that a world holds of a type outside its store.
type typeState struct {
	t     *structure.Type
	parts [len(sections)]part
	// room is for the slices of the resource. In a restore, lent is the room that the world got from the last one.
	room, lent value.Room
}

// copyFrom makes one part a copy of src, by the copy policy of its kind.
// With reuse, the resource's slices take the memory of those that were copied before.
func (state *typeState) copyFrom(n int, src *part, reuse bool) error {
	p, kind := &state.parts[n], sections[n].kind(state.t)
	p.first = src.first
	p.links = append(p.links[:0], src.links...)
	if reuse && n == resourcePosition {
		return p.values.CopyInto(&state.room, kind, &src.values)
	}
	return p.values.CopyFrom(kind, &src.values)
}

// presentSections returns a bit for each section of a type that a save, or else a checksum, holds.
func presentSections(t *structure.Type, saving bool) (bits uint64) {
	for n, s := range sections {
		if s.present(t, saving) {
			bits |= 1 << n
		}
	}
	return bits
}
