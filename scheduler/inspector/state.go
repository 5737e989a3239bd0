package inspector

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

// state is what the page's header, schedule and timeline show.
// Its times are nanoseconds per frame, as means over the meter's last window.
type state struct {
	Title    string        `json:"title"`
	Control  bool          `json:"control"`
	Plots    bool          `json:"plots"`
	Paused   bool          `json:"paused"`
	Frame    uint64        `json:"frame"`
	Entities int           `json:"entities"`
	Workers  int           `json:"workers"`
	Rate     float64       `json:"rate"` // Rate is in frames a second.
	Time     time.Duration `json:"time"`
	Stages   []stageState  `json:"stages"`
	Timeline []span        `json:"timeline"`
	// TimelineCut is set if the frame had too many jobs to send, so that the timeline ends early.
	TimelineCut bool         `json:"timelineCut,omitzero"`
	History     historyState `json:"history"`
	// Past is set if Frame and Entities are those of an earlier frame.
	Past bool `json:"past,omitzero"`
}

type stageState struct {
	Name     string            `json:"name"`
	Cadence  scheduler.Cadence `json:"cadence"`
	Time     time.Duration     `json:"time"`
	Apply    time.Duration     `json:"apply"`
	Systems  []systemState     `json:"systems"`
	Edges    []edge            `json:"edges"`
	Critical []string          `json:"critical"`
}

type systemState struct {
	Name      string        `json:"name"`
	Label     string        `json:"label"`
	Enabled   bool          `json:"enabled"`
	Split     bool          `json:"split"`
	Exclusive bool          `json:"exclusive"`
	Pinned    bool          `json:"pinned"`
	Time      time.Duration `json:"time"`
	Jobs      float64       `json:"jobs"`
}

type edge struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Reason string `json:"reason"`
}

func (in *Inspector) state(r *http.Request) (state, error) {
	if in.meter.due() {
		if err := in.meter.read(in.scheduler); err != nil {
			return state{}, err
		}
	}
	graph, err := in.scheduler.Graph()
	if err != nil {
		return state{}, err
	}
	last := &in.meter.last
	s := state{
		Title: in.options.Title, Control: in.checkControl(r) == nil, Plots: in.options.Plot != nil, Paused: in.paused,
		Frame: in.scheduler.FrameNumber(), Entities: in.present.Len(), Workers: graph.Workers,
		Timeline: last.timeline, TimelineCut: last.cut, History: in.history.state(),
	}
	if f, _ := in.history.earlier(r.URL.Query().Get("at")); f != nil {
		s.Frame, s.Entities, s.Past = f.number, f.entities, true
	}
	if !in.paused && last.elapsed > 0 {
		s.Rate = float64(last.frames) / last.elapsed.Seconds()
	}
	names := systemLabels(graph)
	reasons := in.reasonLabeller(names)
	for _, info := range graph.Stages {
		stage := last.describe(info, names, reasons)
		s.Stages = append(s.Stages, stage)
		s.Time += stage.Time
	}
	return s, nil
}

// describe returns a stage as it is now, with the times of the reading.
func (r *reading) describe(now scheduler.StageInfo, names labels, reasons *strings.Replacer) stageState {
	var then scheduler.StageInfo
	if i := slices.IndexFunc(r.graph.Stages, func(s scheduler.StageInfo) bool { return s.Stage == now.Stage }); i >= 0 {
		then = r.graph.Stages[i]
	}
	measured := make(map[string]scheduler.SystemInfo, len(then.Systems))
	for _, sys := range then.Systems {
		measured[sys.Name] = sys
	}
	frames := time.Duration(max(r.frames, 1))
	stage := stageState{
		Name: now.Stage.String(), Cadence: now.Cadence,
		Time: then.Time / frames, Apply: then.Apply / frames, Critical: then.CriticalPath,
	}
	for _, sys := range now.Systems {
		m := measured[sys.Name]
		stage.Systems = append(stage.Systems, systemState{
			Name: sys.Name, Label: names.of(sys.Name), Enabled: sys.Enabled, Split: sys.Split, Exclusive: sys.Exclusive, Pinned: sys.Pinned,
			Time: m.Time / frames, Jobs: float64(max(m.Jobs, m.Pieces)) / float64(frames),
		})
	}
	for _, e := range now.Edges {
		stage.Edges = append(stage.Edges, edge{e.From, e.To, reasons.Replace(e.Reason)})
	}
	return stage
}
