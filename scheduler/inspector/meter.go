package inspector

import (
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

const (
	// window is the least time that means are taken over while the world runs.
	window = 500 * time.Millisecond
	// keptRuns leaves room in the scheduler's timeline for stages that are run alone after a frame.
	keptRuns = 8
	// maxSpans bounds the timeline that is sent.
	maxSpans = 5000
)

// A meter turns the scheduler's totals into readings of the recent past.
type meter struct {
	started time.Time
	frames  int // So many frames have run since then.
	last    reading
}

// A reading is what one window measured. Nothing changes it, so requests can share it.
type reading struct {
	frames   int
	elapsed  time.Duration
	graph    scheduler.Graph
	timeline []span
	cut      bool // cut says that the timeline ends early.
}

// A span is a stretch of a worker's time, in nanoseconds from the start of the frame.
type span struct {
	Kind     scheduler.SpanKind `json:"kind"`
	Worker   int                `json:"worker"`
	Name     string             `json:"name"` // Name is that of the system, or else of the stage.
	Count    int                `json:"count"`
	Start    time.Duration      `json:"start"`
	Duration time.Duration      `json:"duration"`
}

func (m *meter) restart(s *scheduler.Scheduler) error {
	m.started, m.frames = time.Now(), 0
	return s.SetProfiling(scheduler.Profiling{Times: true, Timeline: keptRuns})
}

func (m *meter) due() bool {
	return m.frames > 0 && (m.last.frames == 0 || time.Since(m.started) >= window)
}

// read ends the window and starts the next.
func (m *meter) read(s *scheduler.Scheduler) error {
	graph, err := s.Graph()
	if err != nil {
		return err
	}
	timeline, err := s.Timeline()
	if err != nil {
		return err
	}
	spans, cut := condense(lastFrame(timeline.Spans, graph))
	m.last = reading{m.frames, time.Since(m.started), *graph, spans, cut}
	return m.restart(s)
}

// lastFrame returns the spans of the latest frame, and of the stages that were run alone after it.
func lastFrame(spans []scheduler.Span, graph *scheduler.Graph) []scheduler.Span {
	alone := map[scheduler.Stage]bool{}
	for _, stage := range graph.Stages {
		alone[stage.Stage] = stage.Cadence == scheduler.OnRequest
	}
	first, found := 0, false
	for i, s := range spans {
		if !alone[s.Stage] && (!found || s.Frame != spans[first].Frame) {
			first, found = i, true
		}
	}
	return spans[first:]
}

// condense converts spans for the page. If there are too many, it joins each worker's
// consecutive jobs of one system, and drops what still does not fit.
func condense(spans []scheduler.Span) (out []span, cut bool) {
	latest := map[int]int{} // This has the index in out of each worker's latest span.
	for _, s := range spans {
		next := span{s.Kind, s.Worker, s.System, 1, s.Start - spans[0].Start, s.Duration}
		if s.System == "" && s.Kind != scheduler.PieceSpan {
			next.Name = s.Stage.String()
		}
		if i, ok := latest[s.Worker]; ok && len(spans) > maxSpans && out[i].Kind == s.Kind && out[i].Name == s.System {
			out[i].Count++
			out[i].Duration = next.Start + next.Duration - out[i].Start
		} else if len(out) < maxSpans {
			latest[s.Worker] = len(out)
			out = append(out, next)
		} else {
			return out, true
		}
	}
	return out, false
}
