package scheduler

import (
	"context"
	"fmt"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/weft-ecs/weft/internal/executor"
)

// Profiling says what a scheduler measures. The zero value, which is the default, measures nothing.
type Profiling struct {
	_ struct{} // fields may be added, so literals must name theirs

	// Times adds up the time of each system, stage and command apply, for [Scheduler.Graph].
	// It costs two readings of the clock per job.
	Times bool
	// Timeline keeps every job of so many recent frames, for [Scheduler.Timeline].
	Timeline int
	// Labels gives each job the pprof labels "stage" and "system", and a runtime/trace region
	// named after its system. The goroutine that calls Run loses any pprof labels of its own.
	Labels bool
}

// SetProfiling sets what is measured from now on, and discards what has been measured so far.
func (s *Scheduler) SetProfiling(p Profiling) error {
	if p.Timeline < 0 {
		return fmt.Errorf("%w profiling: Timeline is %d; set a number of frames, or 0 for none", ErrInvalid, p.Timeline)
	}
	if err := s.enter("SetProfiling"); err != nil {
		return err
	}
	defer s.leave()
	s.profiler = nil
	if p != (Profiling{}) {
		s.profiler = &profiler{Profiling: p, origin: executor.Now(), moment: &s.now, tracks: make([]track, len(s.spaces))}
	}
	for _, st := range s.stages {
		st.times = stageTimes{}
		for _, sys := range st.added {
			sys.times = systemTimes{}
			for _, job := range sys.jobs {
				job.times = jobTimes{}
			}
		}
	}
	return nil
}

// A profiler measures frames. Its methods do nothing if it is nil, but for call and endFrame.
type profiler struct {
	Profiling
	origin time.Duration
	moment *moment
	tracks []track  // by worker
	frames [][]Span // a ring, whose oldest entry is at oldest
	oldest int
}

// A track holds a worker's spans of the running frame.
type track struct {
	spans []Span
	_     [64]byte
}

type stageTimes struct {
	runs         int
	total, apply time.Duration
}

type systemTimes struct{ runs, jobs int }

// jobTimes adds up the runs of one job.
type jobTimes struct {
	total    time.Duration
	inLoops  time.Duration // the part of total that was spent in Parallel
	pieces   int
	inPieces time.Duration // of those pieces, on all workers
}

func (p *profiler) now() time.Duration {
	if p == nil {
		return 0
	}
	return executor.Now() - p.origin
}

func (p *profiler) record(worker int, span Span) {
	if p.Timeline > 0 {
		span.Worker, span.Frame = worker, p.moment.frame
		p.tracks[worker].spans = append(p.tracks[worker].spans, span)
	}
}

// call runs a job and measures it.
func (p *profiler) call(job *Job, worker int) {
	sys := job.sys
	if p.Labels {
		pprof.SetGoroutineLabels(sys.labels)
		defer pprof.SetGoroutineLabels(context.Background())
		defer trace.StartRegion(sys.labels, sys.Name).End()
	}
	start := p.now()
	defer func() {
		elapsed := p.now() - start
		job.times.total += elapsed
		p.record(worker, Span{Kind: JobSpan, Stage: sys.stage.name, System: sys.Name, Job: job.index, Start: start, Duration: elapsed})
	}()
	job.call(worker)
}

// startPiece returns the time at which a piece of a loop starts.
func (p *profiler) startPiece(l *loop) time.Duration {
	if p != nil && p.Labels {
		pprof.SetGoroutineLabels(l.owner.sys.labels)
	}
	return p.now()
}

func (p *profiler) endPiece(l *loop, worker, index int, start time.Duration) {
	if p == nil {
		return
	}
	sys, elapsed := l.owner.sys, p.now()-start
	l.pieceTime.Add(int64(elapsed))
	p.record(worker, Span{Kind: PieceSpan, Stage: sys.stage.name, System: sys.Name, Job: index, Start: start, Duration: elapsed})
	if p.Labels && worker != l.space.worker {
		pprof.SetGoroutineLabels(context.Background())
	}
}

func (p *profiler) endLoop(l *loop, start time.Duration) {
	if p != nil {
		t := &l.owner.times
		t.inLoops += p.now() - start
		t.pieces += l.pieces
		t.inPieces += time.Duration(l.pieceTime.Swap(0))
	}
}

// A stopwatch measures one run of a stage.
type stopwatch struct {
	profiler     *profiler
	start, apply time.Duration
	applying     bool
}

func (p *profiler) startStage() stopwatch { return stopwatch{profiler: p, start: p.now()} }

func (w *stopwatch) startApply() { w.apply, w.applying = w.profiler.now(), true }

func (w *stopwatch) stop(st *stage) {
	if w.profiler != nil {
		w.record(st)
	}
}

func (w *stopwatch) record(st *stage) {
	p := w.profiler
	end := p.now()
	st.times.runs++
	st.times.total += end - w.start
	p.record(0, Span{Kind: StageSpan, Stage: st.name, Start: w.start, Duration: end - w.start})
	if w.applying {
		st.times.apply += end - w.apply
		p.record(0, Span{Kind: ApplySpan, Stage: st.name, Start: w.apply, Duration: end - w.apply})
	}
}

// endFrame moves the workers' spans into the ring, in place of its oldest frame.
func (p *profiler) endFrame() {
	if p.Timeline == 0 {
		return
	}
	at := len(p.frames)
	if at < p.Timeline {
		p.frames = append(p.frames, nil)
	} else {
		at, p.oldest = p.oldest, (p.oldest+1)%p.Timeline
	}
	p.frames[at] = p.frames[at][:0]
	for i := range p.tracks {
		t := &p.tracks[i]
		p.frames[at], t.spans = append(p.frames[at], t.spans...), t.spans[:0]
	}
}
