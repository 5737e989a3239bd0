package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// ticksPerRun is the number of ticks that one run of a system has for itself.
// It uses one more after each walk with a cursor, so that it sees its own later writes next time.
const ticksPerRun = 256

// Prepare begins a run of a system whose predecessors have ended, and returns the number of its jobs.
// Rank is its canonical position in the stage. A grain of 0 stands for AutoGrain.
func (g *Grant) Prepare(rank, grain int) (jobs int) {
	*g.runs++
	g.rank, g.jobs = rank, 1
	if g.timed && !g.exclusive {
		g.takeTicks()
	}
	for i := range g.cursors {
		if r := g.cursors[i].reader; r != nil {
			r.channel.publish()
		}
	}
	if g.split != nil {
		g.cutJobs(grain)
	}
	for len(g.scopes) < g.jobs {
		g.scopes = append(g.scopes, g.newScope())
	}
	for i, s := range g.scopes[:g.jobs] {
		s.tick = g.tick
		if g.split != nil {
			s.part = g.parts[i]
		}
	}
	return g.jobs
}

func (g *Grant) cutJobs(grain int) {
	var since storage.Tick
	if g.split.hasCursor {
		since = storage.Tick(*g.splitCursor())
	}
	if grain == 0 {
		grain = AutoGrain(g.split.selector.Candidates())
	}
	g.parts = g.split.selector.Cut(g.parts[:0], grain, since, &g.walks)
	g.jobs = len(g.parts)
}

// AutoGrain returns the smallest power of two that is at least twice the square root of rows, and 4,096 at most.
// Results depend on it, so it must never change.
func AutoGrain(rows int) int {
	grain := 2
	for grain < 4096 && grain*grain/4 < rows {
		grain *= 2
	}
	return grain
}

// HasCursors reports whether the system follows changes or reads events.
func (g *Grant) HasCursors() bool { return len(g.cursors) > 0 }

func (g *Grant) splitCursor() *uint64 { return g.cursors[g.use(g.split).cursor].at }

// takeTicks gives the run ticks that depend on its rank, and not on when it starts.
func (g *Grant) takeTicks() {
	w := g.world
	g.tick = w.Store.Clock + 1 + storage.Tick(g.rank)*ticksPerRun
	end := uint64(g.tick + ticksPerRun)
	for old := w.stageEnd.Load(); old < end && !w.stageEnd.CompareAndSwap(old, end); {
		old = w.stageEnd.Load()
	}
}

func (g *Grant) newScope() *Scope {
	s := &Scope{world: g.world, grant: g, exclusive: g.exclusive, byType: g.byType, moves: make([]cursorMove, len(g.cursors))}
	for _, c := range g.sends {
		s.outboxes = append(s.outboxes, mem.Vector{Kind: c.Kind()})
	}
	return s
}

// RunTag returns a number that stands for the current run of the system, the same in every process.
func (g *Grant) RunTag() uint64 { return g.keyHash ^ *g.runs }

// Scope returns the scope of a job, which is the same in every run. Prepare must have made it.
func (g *Grant) Scope(job int) *Scope { return g.scopes[job] }

// PlainScope returns the only scope of a grant whose runs need neither Prepare nor Finish, having
// no split, ticks, cursors or events. For any other it returns nil. Prepare must still precede RunTag.
func (g *Grant) PlainScope() *Scope {
	if g.split != nil || g.exclusive || g.timed || len(g.cursors) > 0 || len(g.sends) > 0 {
		return nil
	}
	if len(g.scopes) == 0 {
		g.scopes = append(g.scopes, g.newScope())
	}
	return g.scopes[0]
}

// Finish ends a run. Only if it succeeded do its cursors move and are its events sent,
// but for those before a savepoint.
func (g *Grant) Finish(ok bool) {
	if len(g.cursors) > 0 {
		g.finishCursors(ok)
	}
	if g.savepoint != nil {
		ok = g.savepoint.end(g.scopes[0], ok)
	}
	for i, c := range g.sends {
		if ok {
			c.enqueue(sender{g, i})
			continue
		}
		for _, s := range g.scopes[:g.jobs] {
			s.outboxes[i].Truncate(0)
		}
	}
}

func (g *Grant) finishCursors(ok bool) {
	if ok && g.jobs == 0 && g.split.hasCursor {
		*g.splitCursor() = uint64(g.tick)
	}
	for _, s := range g.scopes[:g.jobs] {
		for i, move := range s.moves {
			to := move.taken
			if ok {
				to = move.reached
			}
			if at := g.cursors[i].at; to > *at {
				*at = to
			}
		}
		clear(s.moves)
	}
}
