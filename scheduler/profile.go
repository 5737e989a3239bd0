package scheduler

import (
	"context"
	"fmt"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/graph"
)

// Profiling says what a scheduler measures. The zero value, which is the default, measures nothing.
type Profiling struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Times adds up the time of each system, stage and command apply, for [Scheduler.Graph].
	// It costs two readings of the clock per job, and up to four more per system.
	Times bool
	// Timeline keeps every job of so many recent frames, for [Scheduler.Timeline].
	Timeline int
	// Labels gives each job the pprof labels "stage" and "system", and a runtime/trace region
	// named after its system. The goroutine that calls Run loses any pprof labels of its own.
	// The other workers never carry those, with Labels or without.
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
		for _, g := range st.gates {
			g.times = systemTimes{}
		}
		for _, sys := range st.added {
			sys.times = systemTimes{}
			for _, job := range sys.jobs {
				job.times = jobTimes{}
			}
		}
	}
	return nil
}

// A profiler measures frames. Its methods do nothing if it is nil, but for those that time a system, and endFrame.
type profiler struct {
	Profiling
	origin time.Duration
	moment *moment
	tracks []track  // Each worker has a track.
	frames [][]Span // frames is a ring, whose oldest entry is at oldest.
	oldest int

	stage         *stage        // stage is running, or ran last.
	outsideSince  time.Duration // outsideSince is when the frame began or its last stage ended.
	outsideStages time.Duration // Frames have spent this time in no stage.
}

// A track holds a worker's spans of the running frame, and the scheduler's own loop that it has started.
type track struct {
	spans []Span
	loop  timedLoop
	_     [64]byte
}

// stageTimes adds up the runs of one stage.
type stageTimes struct {
	runs       int
	total      time.Duration
	inPlans    time.Duration // This part of total was spent in the executor.
	apply      time.Duration // This part of total was spent applying commands.
	applyLoops graph.Loops   // These loops lie within apply.
}

// systemTimes adds up the runs of one system, apart from its jobs.
type systemTimes struct {
	runs, jobs int
	overhead   time.Duration // overhead is Begin and End: the condition, cutting jobs, reducing and publishing events.
	ownLoops   graph.Loops   // These loops lie within overhead.
}

// jobTimes adds up the runs of one job.
type jobTimes struct {
	total time.Duration
	loops graph.Loops // These calls of Parallel lie within total.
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

// brief reports whether the system's Begin and End take less time than reading the clock, and so are not timed.
// They do around a lone job with no condition, events, mail or reducer.
func (sys *system) brief() bool {
	return (sys.plain || sys.count == 1) && !sys.gated && !sys.Exclusive && sys.mail == nil && len(sys.reducers) == 0 && !sys.grant.HasCursors()
}

// addOverhead counts the time since start as spent before or after the system's jobs.
func (p *profiler) addOverhead(sys *system, start time.Duration) {
	if !sys.disabled {
		sys.times.overhead += p.now() - start
	}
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
		l.owner.times.loops.Add(p.now()-start, l.pieces, time.Duration(l.pieceTime.Swap(0)))
	}
}

// A stopwatch measures one run of a stage.
type stopwatch struct {
	profiler     *profiler
	start, apply time.Duration
	applying     bool
}

func (p *profiler) startStage(st *stage) stopwatch {
	if p == nil {
		return stopwatch{}
	}
	p.stage = st
	return stopwatch{profiler: p, start: p.now()}
}

func (p *profiler) endPlan(start time.Duration) {
	if p != nil {
		p.stage.times.inPlans += p.now() - start
	}
}

func (w *stopwatch) startApply() { w.apply, w.applying = w.profiler.now(), true }

func (w *stopwatch) stop() {
	if w.profiler != nil {
		w.record()
	}
}

func (w *stopwatch) record() {
	p := w.profiler
	st, end := p.stage, p.now()
	p.outsideStages += w.start - p.outsideSince
	p.outsideSince = end
	st.times.runs++
	st.times.total += end - w.start
	p.record(0, Span{Kind: StageSpan, Stage: st.name, Start: w.start, Duration: end - w.start})
	if w.applying {
		st.times.apply += end - w.apply
		p.record(0, Span{Kind: ApplySpan, Stage: st.name, Start: w.apply, Duration: end - w.apply})
	}
}

func (p *profiler) startFrame() {
	if p != nil {
		p.outsideSince = p.now()
	}
}

// endFrame moves the workers' spans into the ring, in place of its oldest frame.
func (p *profiler) endFrame() {
	p.outsideStages += p.now() - p.outsideSince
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
