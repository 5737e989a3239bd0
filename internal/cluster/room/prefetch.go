package room

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
)

// footprintLifetime is the number of frames after which a room looks again at what they use.
const footprintLifetime = 256

// footprint is a room's state for prefetching.
type footprint struct {
	lines  mem.Footprint
	frames uint
}

// prefetch brings back what a frame uses. Among a thousand rooms, each has left the cache by its turn, and
// a small one would spend most of its frame on waiting for memory. The first frame makes much of what the others use.
func (r *Room) prefetch() {
	if r.frames%footprintLifetime == 1 {
		r.lines.Rebuild(r.cover)
	}
	r.frames++
	r.lines.Prefetch()
}

func (r *Room) cover(f *mem.Footprint) {
	mem.Cover(f, r)
	if r.outputs != nil {
		mem.Cover(f, r.outputs)
		r.outputs.reader.Cover(f)
	}
	core.ScheduleOf(r.Scheduler).Cover(f)
}
