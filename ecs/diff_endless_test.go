package ecs_test

import (
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// A ringOfRooms is saved as its number. Its exits may lead back to it.
type ringOfRooms struct {
	Exits  []ringOfRooms
	Number *byte
}

func (r *ringOfRooms) MarshalBinary() ([]byte, error) { return []byte{*r.Number}, nil }

func (r *ringOfRooms) UnmarshalBinary(data []byte) error {
	exits := make([]ringOfRooms, 1)
	exits[0] = ringOfRooms{exits, new(data[0])}
	*r = exits[0]
	return nil
}

func TestDiffShowsValuesThatHaveNoEnd(t *testing.T) {
	type node struct {
		Next  ecs.Shared[node]
		Value byte
	}
	for name, c := range map[string]struct {
		world func(n byte) *ecs.World
		want  string
	}{
		"a shared list that marshals itself": {func(n byte) *ecs.World { return worldHolding(countedList[int]{Depth: n}) }, "(bytes 0201)"},
		"a shared list as a key":             {func(n byte) *ecs.World { return worldHolding(map[node]int{{Value: n}: 1}) }, "present"},
		"a slice that contains itself": {func(n byte) *ecs.World {
			var ring ringOfRooms
			_ = ring.UnmarshalBinary([]byte{n})
			return worldHolding(ring)
		}, "(bytes 0201)"},
	} {
		t.Run(name, func(t *testing.T) {
			if d := resultOf(ecs.Diff(c.world(1), c.world(2))); d == nil || !strings.Contains(d.String(), c.want) {
				t.Errorf("Diff finds %v", d)
			}
		})
	}
}
