// Package entity defines the bits of an entity id, for the packages beneath ecs.
package entity

import (
	"fmt"
	"strconv"
	"strings"
)

// ID holds a slot index in its low 32 bits and a generation in the next 31.
// With the top bit set it is a placeholder: the tag of a command list and the
// number of a spawn in that list.
type ID uint64

const (
	// None is no entity. Generations start at 1, so it is never alive.
	None ID = 0
	// MaxGeneration is the last generation of a slot, after which it is retired.
	MaxGeneration = 1<<31 - 1
	// MaxSpawns is the number of placeholders that one list can hand out between applies.
	MaxSpawns = 1 << ordinalBits

	placeholderBit ID = 1 << 63
	ordinalBits       = 27
)

// New returns the id of a slot's generation.
func New(index, generation uint32) ID { return ID(generation)<<32 | ID(index) }

// Index returns the slot's number.
func (id ID) Index() uint32 { return uint32(id) }

// Generation returns the high word, which for a placeholder exceeds MaxGeneration.
func (id ID) Generation() uint32 { return uint32(id >> 32) }

// FirstPlaceholder returns the placeholder of spawn 0 in a list. Spawn n has that plus n.
// Only the low 36 bits of tag count.
func FirstPlaceholder(tag uint64) ID { return placeholderBit | ID(tag<<ordinalBits) }

// Tag returns the low 36 bits of the tag of a placeholder's list.
func (id ID) Tag() uint64 { return uint64(id&^placeholderBit) >> ordinalBits }

// IsPlaceholder reports whether id stands for a recorded spawn.
func (id ID) IsPlaceholder() bool { return id&placeholderBit != 0 }

// String returns "none", the index and generation as in "12v3", or "placeholder-" and its bits.
func (id ID) String() string {
	switch {
	case id == None:
		return "none"
	case id.IsPlaceholder():
		return "placeholder-" + strconv.FormatUint(uint64(id&^placeholderBit), 16)
	}
	return strconv.FormatUint(uint64(id.Index()), 10) + "v" + strconv.FormatUint(uint64(id.Generation()), 10)
}

// Parse is the inverse of String.
func Parse(text string) (ID, error) {
	if text == "none" {
		return None, nil
	}
	if hex, ok := strings.CutPrefix(text, "placeholder-"); ok {
		if bits, err := strconv.ParseUint(hex, 16, 63); err == nil {
			return placeholderBit | ID(bits), nil
		}
	}
	left, right, _ := strings.Cut(text, "v")
	index, indexErr := strconv.ParseUint(left, 10, 32)
	generation, generationErr := strconv.ParseUint(right, 10, 31)
	if indexErr != nil || generationErr != nil {
		return None, fmt.Errorf(`weft: %q is not an entity: %w: want an index and a generation, as in "12v3", or "none"`, text, strconv.ErrSyntax)
	}
	return New(uint32(index), uint32(generation)), nil
}
