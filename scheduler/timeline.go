package scheduler

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
)

// A Timeline shows what each worker did, and when.
type Timeline struct {
	Workers int
	Spans   []Span // Spans are sorted by start, and one that holds others comes before them.
}

// A Span is a stretch of one worker's time.
type Span struct {
	Kind     SpanKind
	Worker   int // Worker 0 is the goroutine that called Run.
	Frame    uint64
	Stage    Stage
	System   string        // System is that of a job or a piece, and empty for a piece of applying commands.
	Job      int           // Job is the index of the job or the piece.
	Start    time.Duration // Start counts from SetProfiling.
	Duration time.Duration
}

// A SpanKind says what a span's time was spent on.
type SpanKind string

// The kinds of span. A stage holds its jobs and its apply.
const (
	StageSpan SpanKind = "stage"
	JobSpan   SpanKind = "job"
	PieceSpan SpanKind = "piece" // It is a piece of a parallel loop, a system's or the scheduler's own.
	ApplySpan SpanKind = "apply" // It is the applying of a stage's commands.
)

// Timeline returns a copy of the frames that [Profiling] has the scheduler keep.
// A call of RunStage counts as a frame here.
func (s *Scheduler) Timeline() (*Timeline, error) {
	if err := s.enter("Timeline"); err != nil {
		return nil, err
	}
	defer s.leave()
	t := &Timeline{Workers: len(s.spaces)}
	if s.profiler != nil {
		t.Spans = slices.Concat(s.profiler.frames...)
	}
	slices.SortStableFunc(t.Spans, func(a, b Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Duration, a.Duration))
	})
	return t, nil
}

// WriteChromeTrace writes the timeline as JSON in the Chrome trace format, which Perfetto opens.
func (t *Timeline) WriteChromeTrace(w io.Writer) error {
	type event struct {
		Name     string         `json:"name"`
		Category SpanKind       `json:"cat,omitempty"`
		Phase    string         `json:"ph"`
		Process  int            `json:"pid"`
		Thread   int            `json:"tid"`
		Start    float64        `json:"ts"`
		Duration float64        `json:"dur"`
		Args     map[string]any `json:"args"`
	}
	micros := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	events := make([]event, 0, t.Workers+len(t.Spans))
	for worker := range t.Workers {
		name := fmt.Sprint("worker ", worker)
		events = append(events, event{Name: "thread_name", Phase: "M", Process: 1, Thread: worker + 1, Args: map[string]any{"name": name}})
	}
	for _, span := range t.Spans {
		name, args := span.System, map[string]any{"frame": span.Frame, "stage": span.Stage}
		switch span.Kind {
		case StageSpan:
			name = span.Stage.String()
		case ApplySpan:
			name = "apply commands"
		default:
			name = cmp.Or(name, "apply commands")
			args[string(span.Kind)] = span.Job
		}
		events = append(events, event{name, span.Kind, "X", 1, span.Worker + 1, micros(span.Start), micros(span.Duration), args})
	}
	if err := json.NewEncoder(w).Encode(map[string]any{"traceEvents": events, "displayTimeUnit": "ns"}); err != nil {
		return fmt.Errorf("weft: writing the trace: %w", err)
	}
	return nil
}
