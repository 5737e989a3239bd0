package systems

import (
	"math/bits"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/buckets"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// BuildGrid returns the system "systems.BuildGrid[T]", which sorts the entities with a [Position2] and a T
// into the resource [Grid] of T, in parallel and in linear time. T may be a tag. Add the system after those
// that move things and before those that search.
//
// Searches are fastest if cellSize is about their usual radius. It panics unless cellSize is above 0 and finite.
func BuildGrid[T any](w *ecs.World, cellSize float64, filters ...ecs.Filter) scheduler.System {
	const function = "systems.BuildGrid"
	readymade.CheckCellSize(function, cellSize)
	members := readymade.Members[Position2, T](function, w, filters)
	var cells layout
	sorter := buckets.NewSorter[Neighbor[T]](members, func(positions []Position2, out []uint32) { cells.locate(positions, out) })
	return scheduler.System{
		Name: readymade.Name[T](function), Uses: []ecs.Access{members, ecs.WriteResource[Grid[T]]()},
		Run: func(job *scheduler.Job) error {
			const leastBucketBits = 4
			g := readymade.Resource[Grid[T]](job)
			cells = layout{1 / cellSize, uint8(max(bits.Len(uint(sorter.Gather(job))), leastBucketBits))}
			g.layout = cells
			sorter.Sort(job, 1<<cells.bits, &g.starts, &g.entries)
			return nil
		},
	}
}

// locate finds the bucket of each position.
func (l layout) locate(positions []Position2, out []uint32) {
	for i, p := range positions {
		out[i] = buckets.Nowhere
		if finite(p) {
			out[i] = l.bucket(l.cell(p.X), l.cell(p.Y))
		}
	}
}
