package scheduler_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestEachEdgeGivesItsReason(t *testing.T) {
	w := ecs.NewWorld()
	s := parallel(t, w, 1,
		system{Name: "move", Uses: uses(ecs.Write[A]()), Run: nothing},
		system{Name: "draw", Uses: uses(ecs.Read[A](), ecs.NewEventWriter[int](w)), Run: nothing},
		system{Name: "hear", Uses: uses(ecs.Read[A](), ecs.NewEventReader[int](w)), Groups: names("audio"), Run: nothing},
		system{Name: "mix", After: names("audio"), Before: names("out"), Run: nothing},
		system{Name: "play", Groups: names("out"), Before: names("log"), Run: nothing},
		system{Name: "log", Run: nothing},
		system{Name: "save", Exclusive: true, Run: nothing},
	)
	g, err := s.Graph()
	must(t, err)
	var reasons []string
	for _, edge := range g.Stages[0].Edges {
		reasons = append(reasons, edge.Reason)
	}
	equalSlices(t, "reasons", reasons,
		"move writes scheduler_test.A, which draw reads", "draw sends int, which hear reads",
		"mix is declared after audio", "mix is declared before out", "play is declared before log", "save is exclusive")
	equal(t, "a projection without times", g.ProjectedSpeedup(4), 0)
	equal(t, "a serial share without times", g.SerialShare(), 0)
}

// timed runs three frames on a fake clock, where each job takes exactly as long as it sleeps.
func timed(t *testing.T) (g *scheduler.Graph, timeline *scheduler.Timeline) {
	synctest.Test(t, func(t *testing.T) {
		w := ecs.NewWorld()
		populate(w, 8)
		sleep := func(ms time.Duration) func(*job) error {
			return do(func(*job) { time.Sleep(ms * time.Millisecond) })
		}
		ecs.OnAdd(w, func(ecs.Entity, *B) { time.Sleep(time.Millisecond) })
		s := parallel(t, w, 1,
			system{Name: "load", Stage: scheduler.Startup, Run: sleep(500)},
			system{Name: "wide", Split: ecs.NewQuery1(w, ecs.Write[A]()), Grain: 1, Run: sleep(2)},
			system{Name: "loop", Uses: uses(ecs.Read[A]()), Run: do(func(j *job) {
				j.Parallel(4, 1, func(*job, int, int) { time.Sleep(3 * time.Millisecond) })
			})},
			system{Name: "draw", Pinned: true, Run: sleep(1)},
			system{Name: "aside", Pinned: true, Run: do(func(j *job) { time.Sleep(time.Millisecond); commands.Spawn1(j.Commands(), B{}) })},
		)
		must(t, s.SetProfiling(scheduler.Profiling{Times: true, Timeline: 2}))
		run(t, s, 3)
		var err error
		g, err = s.Graph()
		must(t, err)
		timeline, err = s.Timeline()
		must(t, err)

		must(t, s.SetProfiling(scheduler.Profiling{}))
		run(t, s, 1)
		off, err := s.Graph()
		must(t, err)
		equal(t, "times when switched off", off.Stages[1].Time+off.Stages[1].Systems[0].Time, 0)
	})
	return g, timeline
}

func TestTimesGiveTheCriticalPathAndAProjection(t *testing.T) {
	g, _ := timed(t)
	update := g.Stages[1]
	equal(t, "the stage", fmt.Sprint(update.Stage, update.Runs, update.Time, update.Apply), "Update3 93ms 3ms")
	var systems []string
	for _, sys := range update.Systems {
		systems = append(systems, fmt.Sprint(sys.Name, " ", sys.Runs, sys.Jobs, sys.Pieces, sys.Time))
	}
	equalSlices(t, "systems", systems, "wide 3 24 0 48ms", "loop 3 3 12 36ms", "draw 3 3 0 3ms", "aside 3 3 0 3ms")
	equalSlices(t, "the critical path", update.CriticalPath, "wide", "loop")
	equal(t, "one core", g.ProjectedSpeedup(1), 1)
	equal(t, "64 cores", g.ProjectedSpeedup(64), 31.0/6)
	equal(t, "the serial share, of two pinned systems and a hook", g.SerialShare(), 3.0/31)
	wantWords(t, g.DOT(), `s1 [label="wide\nsplit, 16ms", color=red`, `s1 -> s2 [label="wide writes`)
	wantWords(t, g.Mermaid(), `s1["wide<br>split, 16ms"]:::critical`, `s1 ==>|"wide writes`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestTheTimelineKeepsTheLatestFrames(t *testing.T) {
	_, timeline := timed(t)
	kinds := map[scheduler.SpanKind]int{}
	for _, span := range timeline.Spans {
		kinds[span.Kind]++
	}
	equal(t, "spans", fmt.Sprint(kinds), "map[apply:2 job:22 piece:8 stage:2]")
	equal(t, "the first", timeline.Spans[0], scheduler.Span{Kind: scheduler.StageSpan, Frame: 1, Start: 531 * time.Millisecond, Duration: 31 * time.Millisecond})

	var file bytes.Buffer
	must(t, timeline.WriteChromeTrace(&file))
	var parsed struct {
		TraceEvents []struct {
			Name, Ph string
			TS, Dur  float64
		}
	}
	must(t, json.Unmarshal(file.Bytes(), &parsed))
	equal(t, "events", fmt.Sprint(parsed.TraceEvents[:3]), "[{thread_name M 0 0} {Update X 531000 31000} {wide X 531000 2000}]")
	wantError(t, timeline.WriteChromeTrace(fullDisk{}), io.ErrShortWrite)
}

func TestTheTimelineTellsWorkersApart(t *testing.T) {
	meet := meeting(2)
	s := parallel(t, ecs.NewWorld(), 2, system{Name: "a", Run: meet}, system{Name: "b", Run: meet})
	must(t, s.SetProfiling(scheduler.Profiling{Timeline: 1}))
	run(t, s, 1)
	timeline, err := s.Timeline()
	must(t, err)
	workers := map[string]int{}
	for _, span := range timeline.Spans {
		workers[span.System] = span.Worker
	}
	equal(t, "workers", fmt.Sprint(workers), "map[:0 a:0 b:1]")
}

func TestNamesStayTextInDiagrams(t *testing.T) {
	const hostile = "x\"];\n evil -> `**b**` <img src=y> &lt; %%{init}%% \\"
	s := open(t, ecs.NewWorld())
	must(t, s.AddStage(hostile, scheduler.OutsideFrame()))
	must(t, s.Add(system{Name: hostile, Stage: hostile, Run: nothing}, system{Name: "end", Stage: hostile, After: names(hostile), Run: nothing}))
	g, err := s.Graph()
	must(t, err)
	dot := regexp.MustCompile(`"(\\.|[^"\\\n])*"`).ReplaceAllString(g.DOT(), "")
	mermaid := regexp.MustCompile(`"([a-zA-Z .,-]|#\d+;)*"`).ReplaceAllString(g.Mermaid(), "")
	if rest := dot + mermaid; strings.Contains(rest, "evil") || strings.Contains(rest, `"`) || strings.Contains(g.DOT(), " &lt;") {
		t.Errorf("a name has left its quotes:\n%s%s", g.DOT(), g.Mermaid())
	}
}

func TestAGroupsConditionInTwoStages(t *testing.T) {
	s := open(t, ecs.NewWorld())
	must(t, s.Add(
		system{Name: "steer", Stage: scheduler.PreUpdate, Groups: names("play"), Run: nothing},
		system{Name: "move", Groups: names("play"), Run: nothing}))
	must(t, s.SetCondition("play", scheduler.Condition{Test: func(*job) bool { time.Sleep(time.Millisecond); return true }}))
	must(t, s.SetProfiling(scheduler.Profiling{Times: true}))
	run(t, s, 1)
	must(t, s.SetProfiling(scheduler.Profiling{}))
	g, err := s.Graph()
	must(t, err)
	wantWords(t, g.DOT(), `s2 [label="play"]`, `s3 [label="move"]`, "s0 -> s1", "s2 -> s3")
	equal(t, "the serial share after the times were discarded", g.SerialShare(), 0)
}

func TestMermaidFindsNoSyntaxInWords(t *testing.T) {
	for name, want := range map[string]string{
		"wind direction TB":        "wind direction#32;TB",
		"redirection\t LR":         "redirection#32; LR",
		"direction\u00a0BT":        "direction#160;BT",
		"- a list":                 "#45; a list",
		"12. a list":               "12.#32;a list",
		"    code":                 "#32;   code",
		"www.example.com":          "www#46;example.com",
		"":                         "#32;",
		"größe, a/b-c of game.Pos": "größe, a/b-c of game.Pos",
	} {
		g := scheduler.Graph{Stages: []scheduler.StageInfo{{
			Stage:   scheduler.Stage(name),
			Systems: []scheduler.SystemInfo{{Name: name, Enabled: true}, {Name: "next", Enabled: true}},
			Edges:   []scheduler.Edge{{From: name, To: "next", Reason: name}},
		}}}
		wantWords(t, g.Mermaid(), `s0["`+want+`"]`, `s0 -->|"`+want+`"| s1`)
		if name != "" { // that stage is Update
			wantWords(t, g.Mermaid(), `stage0 ["`+want+`"]`)
		}
	}
}

func TestLabelsAndRegionsNameTheSystem(t *testing.T) {
	var profile, traced bytes.Buffer
	s := parallel(t, ecs.NewWorld(), 2, system{Name: "labelled-system", Run: do(func(j *job) {
		j.Parallel(2, 1, func(*job, int, int) {})
		equal(t, "profiling", pprof.Lookup("goroutine").WriteTo(&profile, 1), nil)
	})})
	must(t, s.SetProfiling(scheduler.Profiling{Labels: true}))
	if err := trace.Start(&traced); err != nil {
		t.Skip(err)
	}
	err := s.Run(frame)
	trace.Stop()
	must(t, err)
	wantWords(t, profile.String(), `"stage":"Update"`, `"system":"labelled-system"`)
	equal(t, "a region", bytes.Contains(traced.Bytes(), []byte("labelled-system")), true)
}
