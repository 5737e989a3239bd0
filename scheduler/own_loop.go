package scheduler

import (
	"sync/atomic"
	"time"

	"github.com/weft-ecs/weft/internal/executor"
)

// runOwnLoop runs a parallel loop of the scheduler's own, and tells the profiler of it. It is for the
// Begin or End of sys on that worker or, with a nil sys and worker 0, for applying a stage's commands.
// Use it in place of exec.Loop, whose time would count as serial.
func (s *Scheduler) runOwnLoop(sys *system, worker, pieces int, body executor.Body, cost *executor.Cost) {
	p := s.profiler
	if p == nil {
		s.exec.Loop(worker, pieces, body, cost)
		return
	}
	timed, times := &p.tracks[worker].loop, &p.stage.times.applyLoops
	timed.profiler, timed.body, timed.system = p, body, ""
	if sys != nil {
		timed.system, times = sys.Name, &sys.times.ownLoops
	}
	start := p.now()
	defer func() {
		timed.body = nil
		times.Add(p.now()-start, pieces, time.Duration(timed.pieceTime.Swap(0)))
	}()
	s.exec.Loop(worker, pieces, timed, cost)
}

// A timedLoop measures the pieces of one of the scheduler's own loops.
type timedLoop struct {
	profiler  *profiler
	body      executor.Body
	system    string // system is empty while commands are applied.
	pieceTime atomic.Int64
}

// Run runs one piece, for the executor.
func (l *timedLoop) Run(worker, piece int) {
	p := l.profiler
	start := p.now()
	l.body.Run(worker, piece)
	elapsed := p.now() - start
	l.pieceTime.Add(int64(elapsed))
	p.record(worker, Span{Kind: PieceSpan, Stage: p.stage.name, System: l.system, Job: piece, Start: start, Duration: elapsed})
}
