package executor

import "github.com/weft-ecs/weft/internal/mem"

// Cover adds what a run on the caller alone uses of the executor.
func (e *Executor) Cover(f *mem.Footprint) {
	mem.Cover(f, &e.workers)
	mem.Cover(f, &e.shuffler)
}

// Cover adds what a run on the caller alone uses of the plan.
func (p *Plan) Cover(f *mem.Footprint) {
	mem.Cover(f, &p.nodes)
	mem.Cover(f, &p.at)
	mem.Cover(f, &p.sampler)
	mem.CoverSlice(f, p.nodes)
}
