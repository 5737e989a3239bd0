package scheduler

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A loop is a job's parallel loop, and what it remembers of those in earlier runs.
type loop struct {
	owner            *Job
	body             func(piece *Job, lo, hi int)
	n, grain, pieces int
	salt             uint64 // salt tells its pieces' random numbers from those of other loops.

	call    uint64 // call and space identify the run of the job in which ordinal counts.
	space   *workspace
	ordinal int
	costs   [8]executor.Cost // Costs are kept by ordinal, since a job's loops have different bodies.

	pieceTime atomic.Int64 // pieceTime grows only while profiling.

	mu       sync.Mutex // Only pieces that fail take mu.
	err      *PanicError
	errPiece int
	exiting  bool
}

// Parallel cuts the numbers from 0 up to n into pieces of grain (0: as for a system), calls
// body for each, on idle workers too, and returns when all have ended. The pieces depend only on
// n and grain. It cannot deadlock: with no worker to spare, the job does them all itself.
//
// Inside body, use piece as the scope; j is refused there. It reads what the system may read, and writes nothing
// in the world; body puts its results in its own part, lo up to hi, of your slices.
// A loop inside a piece runs serially. If pieces panic, the others still run, and then
// Parallel panics as the first did.
//
// A closure passed as body is allocated. To keep frames free of garbage, make it once,
// outside the system's function.
func (j *Job) Parallel(n, grain int, body func(piece *Job, lo, hi int)) {
	j.mustRun("Parallel")
	if grain == 0 && j.sys.sched.autoGrain {
		grain = core.AutoGrain(n)
	} else if grain == 0 {
		grain = DefaultGrain
	}
	switch {
	case body == nil:
		panic(misuse.Mistake("system %q calls Parallel with a nil body: pass a function", j.sys.Name))
	case n < 0 || grain < 0:
		panic(misuse.Mistake("system %q calls Parallel with n %d and grain %d: pass 0 or more", j.sys.Name, n, grain))
	case n == 0:
		return
	case (n-1)/grain >= math.MaxInt32-1:
		panic(misuse.Mistake("system %q calls Parallel with n %d and grain %d, which makes too many pieces: raise the grain", j.sys.Name, n, grain))
	case j.role == looping:
		j.loopSerially(n, grain, body)
		return
	}
	l := j.nextLoop()
	l.body, l.n, l.grain, l.pieces = body, n, grain, (n-1)/grain+1
	l.run()
}

func (j *Job) nextLoop() *loop {
	if j.loop == nil {
		j.loop = &loop{owner: j}
	}
	l := j.loop
	if l.space != j.space || l.call != j.space.calls {
		l.space, l.call, l.ordinal = j.space, j.space.calls, 0
	}
	l.ordinal++
	l.salt = uint64(j.index)<<32 + uint64(l.ordinal)
	return l
}

func (l *loop) run() {
	j := l.owner
	s := j.sys.sched
	l.err, l.exiting = nil, false
	// While the pieces run, the job counts as not running, so that one which uses it by mistake is told.
	j.space = nil
	j.scope.Wait()
	start := s.profiler.now()
	defer func() {
		j.scope.Resume()
		j.space, l.body = l.space, nil
		s.profiler.endLoop(l, start)
	}()
	s.exec.Loop(l.space.worker, l.pieces, l, &l.costs[(l.ordinal-1)%len(l.costs)])
	if l.exiting {
		runtime.Goexit()
	}
	if l.err != nil {
		panic(relayed{l.err})
	}
}

// Run runs one piece, for the executor.
func (l *loop) Run(worker, index int) {
	sys := l.owner.sys
	s := sys.sched
	home := s.workspace(worker)
	if home.piece == nil {
		home.piece, home.pieceSpace = newJob(sys, new(core.Scope), 0), &workspace{worker: worker}
		home.piece.role = looping
	}
	piece := home.piece
	piece.Frame, piece.sys, piece.loop, piece.space = s.now.Frame, sys, l, home.pieceSpace
	piece.index, piece.count, piece.views = index, l.pieces, l.owner.views
	piece.space.calls++
	l.owner.scope.Fork(piece.scope, &piece.space.core)
	start := s.profiler.startPiece(l)
	defer func() {
		piece.close()
		s.profiler.endPiece(l, worker, index, start)
	}()
	lo := index * l.grain
	contain(
		func() { l.body(piece, lo, lo+min(l.grain, l.n-lo)) },
		func(err error) { l.fail(index, err) })
}

func (l *loop) fail(piece int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p, panicked := errors.AsType[*PanicError](err); !panicked {
		l.exiting = true
	} else if l.err == nil || piece < l.errPiece {
		l.err, l.errPiece = p, piece
	}
}

// loopSerially runs a loop inside a piece, which stands in for the inner pieces.
func (j *Job) loopSerially(n, grain int, body func(piece *Job, lo, hi int)) {
	if !j.hasGenerator() {
		j.keyGenerator()
	}
	index, count, space, random := j.index, j.count, j.space, j.space.random
	defer func() { j.index, j.count, space.random = index, count, random }()
	random.startInnerLoop()
	j.count = (n-1)/grain + 1
	for i := range j.count {
		lo := i * grain
		j.index, space.random = i, random.forInnerPiece(i)
		body(j, lo, lo+min(grain, n-lo))
	}
}
