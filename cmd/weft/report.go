package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// A report is the outcome of "weft run".
type report struct {
	sim      *scenes.Sim
	times    *frameTimes
	graph    *scheduler.Graph
	checksum string
}

func newReport(sim *scenes.Sim, times *frameTimes) (r report, err error) {
	r.sim, r.times = sim, times
	if r.graph, err = sim.Scheduler.Graph(); err == nil {
		r.checksum, err = checksum(sim)
	}
	return r, err
}

func (r report) perFrame(d time.Duration) time.Duration {
	return d / time.Duration(max(r.times.count, 1))
}

func (r report) text() string {
	text := fmt.Sprintf("%s: %s on %s", r.sim.Scene.Name, counted(r.times.count, "frame"), counted(r.graph.Workers, "worker"))
	var facts [][]string
	if r.times.count == 0 {
		text += "\n\n"
	} else {
		text += " in " + brief(r.times.total) + "\n\n" + r.systemTable() + "\n"
		facts = append(facts, []string{"frame time", fmt.Sprintf("median %s, 99th percentile %s, longest %s",
			brief(r.times.percentile(50)), brief(r.times.percentile(99)), brief(r.times.longest))})
	}
	if frame := r.sim.Scheduler.FrameNumber(); frame != uint64(r.times.count) {
		facts = append(facts, []string{"frames in all", grouped(frame)})
	}
	facts = append(facts, []string{"entities", grouped(r.sim.World.Len())})
	results := r.sim.Results()
	for _, name := range slices.Sorted(maps.Keys(results)) {
		facts = append(facts, []string{name, resultText(results[name])})
	}
	return text + table("<<", append(facts, []string{"checksum", r.checksum}))
}

func resultText(v float64) string {
	if v >= 0 && v < 1<<53 && v == math.Trunc(v) {
		return grouped(uint64(v))
	}
	return strconv.FormatFloat(v, 'g', 9, 64)
}

func (r report) systemTable() string {
	var work time.Duration
	for _, stage := range r.graph.Stages {
		work += stage.Apply
		for _, sys := range stage.Systems {
			work += sys.Time
		}
	}
	rows := [][]string{{"stage", "system", "jobs", "time/frame", "share"}}
	for _, stage := range r.graph.Stages {
		title := stage.Stage.String()
		add := func(name, jobs string, d time.Duration) {
			share := fmt.Sprintf("%.0f%%", 100*float64(d)/float64(max(work, 1)))
			rows, title = append(rows, []string{title, name, jobs, brief(r.perFrame(d)), share}), ""
		}
		for _, sys := range stage.Systems {
			add(sys.Name, grouped(jobsPerRun(sys)), sys.Time)
		}
		if stage.Apply > 0 {
			add("(apply commands)", "", stage.Apply)
		}
	}
	return table("<<>>>", rows)
}

// jobsPerRun returns the mean number of parts that a system's work was cut into.
func jobsPerRun(sys scheduler.SystemInfo) int {
	return (max(sys.Jobs, sys.Pieces) + sys.Runs/2) / max(sys.Runs, 1)
}

// object returns the report for JSON, with the scene's own results among its keys.
func (r report) object() map[string]any {
	type system struct {
		Name  string          `json:"name"`
		Stage scheduler.Stage `json:"stage"`
		Jobs  int             `json:"jobs"`
		Time  time.Duration   `json:"ns_per_frame"`
	}
	systems, apply := []system{}, time.Duration(0)
	for _, stage := range r.graph.Stages {
		apply += stage.Apply
		for _, sys := range stage.Systems {
			systems = append(systems, system{sys.Name, stage.Stage, jobsPerRun(sys), r.perFrame(sys.Time)})
		}
	}
	object := map[string]any{}
	for name, v := range r.sim.Results() {
		if object[name] = v; math.IsNaN(v) || math.IsInf(v, 0) {
			object[name] = nil
		}
	}
	maps.Copy(object, map[string]any{
		"scene": r.sim.Scene.Name, "checksum": r.checksum, "entities": r.sim.World.Len(), "workers": r.graph.Workers,
		"seed": r.sim.Seed, "frames": r.times.count, "frames_in_all": r.sim.Scheduler.FrameNumber(),
		"frame_ns": map[string]time.Duration{
			"mean": r.perFrame(r.times.total), "median": r.times.percentile(50), "p99": r.times.percentile(99), "max": r.times.longest,
		},
		"systems": systems, "apply_ns_per_frame": r.perFrame(apply),
	})
	return object
}
