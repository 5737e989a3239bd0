package inspector

import (
	"encoding/binary"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestThePageIsServedWhereverItIsMounted(t *testing.T) {
	in := newRig(t, Options{}).in
	for _, handler := range []http.Handler{in, http.StripPrefix("/a/b", in), http.StripPrefix("/a/b/", in)} {
		for path, want := range map[string]string{"": "text/html", "main.js": "text/javascript", "style.css": "text/css"} {
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, reads("a/b/"+path))
			if got := answer.Header().Get("Content-Type"); answer.Code != http.StatusOK || !strings.HasPrefix(got, want) {
				t.Errorf("%q: %d %s", path, answer.Code, got)
			}
		}
	}
}

func TestThePageParsesNoMarkupAndLoadsNothingFromElsewhere(t *testing.T) {
	files, err := fs.Glob(page, "page/*")
	must(t, err)
	forbidden := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|https?://[^"]*`)
	for _, name := range files {
		text, err := page.ReadFile(name)
		must(t, err)
		for _, found := range forbidden.FindAllString(string(text), -1) {
			if found != "http://www.w3.org/2000/svg" {
				t.Errorf("%s has %s", name, found)
			}
		}
	}
}

func TestBadRequestsAreToldWhy(t *testing.T) {
	r := newRig(t, Options{Control: true})
	for _, c := range []struct {
		request *http.Request
		status  int
		part    string
	}{
		{reads("missing.js"), 404, "slash"},
		{reads("dots"), 404, "set Plot"},
		{reads("control?action=pause"), 405, "POST"},
		{httptest.NewRequest(http.MethodDelete, "/state", nil), 405, "GET"},
		{reads("entities?from=-1"), 400, "0 or more"},
		{reads("values?id=twelve"), 400, "12v3"},
		{reads("values?" + strings.Repeat("id=1v1&", pageSize+1)), 400, "at most"},
		{posts("action=fly"), 400, "unknown action"},
		{posts("action=%zz"), 400, "form"},
		{posts("action=disable&system=nobody"), 404, "nobody"},
	} {
		wantAnswer(t, r.do(c.request), c.status, c.part)
	}
}

func TestAClosedSchedulerIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{})
		r.scheduler.Close()
		for range 2 {
			answer := httptest.NewRecorder()
			done := r.start(answer, reads("state"))
			time.Sleep(time.Millisecond)
			r.in.Poll()
			<-done
			wantAnswer(t, answer, http.StatusServiceUnavailable, "closed")
		}
	})
}

func TestControlNeedsTheOwnersLeaveAndThePagesOrigin(t *testing.T) {
	for _, c := range []struct {
		name, host, header, value string
		readOnly, allowed         bool
	}{
		{name: "a local tool", host: "127.0.0.1:7070", allowed: true},
		{name: "IPv6", host: "[::1]:7070", allowed: true},
		{name: "the page", host: "localhost:7070", header: "Origin", value: "http://localhost:7070", allowed: true},
		{name: "a listed host", host: "Game.example:80", header: "Sec-Fetch-Site", value: "same-origin", allowed: true},
		{name: "read-only", host: "localhost", readOnly: true},
		{name: "another site", host: "localhost", header: "Sec-Fetch-Site", value: "cross-site"},
		{name: "a sibling site", host: "localhost", header: "Sec-Fetch-Site", value: "same-site"},
		{name: "another port", host: "localhost:7070", header: "Origin", value: "http://localhost:8080"},
		{name: "no origin", host: "localhost", header: "Origin", value: "null"},
		{name: "a foreign host", host: "other.example", header: "Origin", value: "http://other.example"},
		{name: "a look-alike host", host: "localhost.other.example"},
		{name: "no host"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, Options{Control: !c.readOnly, Hosts: []string{"game.example"}})
			request := posts("action=pause")
			if request.Host = c.host; c.header != "" {
				request.Header.Set(c.header, c.value)
			}
			want := map[bool]int{true: http.StatusNoContent, false: http.StatusForbidden}[c.allowed]
			wantAnswer(t, r.do(request), want, "")
			if s := get[state](r, "state"); s.Paused != c.allowed || s.Control == c.readOnly {
				t.Errorf("paused %v, control %v", s.Paused, s.Control)
			}
		})
	}
}

func TestHostsOnlyRefusesReadsUnderOtherNames(t *testing.T) {
	for _, only := range []bool{false, true} {
		r := newRig(t, Options{HostsOnly: only, Hosts: []string{"game.example"}, Plot: func(int, dotFunc) {}})
		for host, known := range map[string]bool{"localhost:1": true, "[::1]:1": true, "game.example": true, "other.example": false, "": false} {
			for _, path := range []string{"", "main.js", "state", "memory", "entities", "values", "dots"} {
				request := reads(path)
				request.Host = host
				if known || !only {
					wantAnswer(t, r.do(request), http.StatusOK, "")
				} else {
					wantAnswer(t, r.do(request), http.StatusForbidden, "host name")
				}
			}
		}
	}
}

func TestControlForAnEarlierRunIsRefused(t *testing.T) {
	earlier, r := newRig(t, Options{Control: true}), newRig(t, Options{Control: true})
	for from, want := range map[*rig]int{earlier: http.StatusConflict, r: http.StatusNoContent} {
		request := posts("action=pause")
		request.Header.Set(runHeader, from.do(reads("state")).Header().Get(runHeader))
		wantAnswer(t, r.do(request), want, "")
	}
}

func TestPauseStepAndResume(t *testing.T) {
	r := newRig(t, Options{Control: true})
	r.post("action=pause")
	at := r.scheduler.FrameNumber()
	for steps := range uint64(3) {
		r.tick()
		if s := get[state](r, "state"); s.Frame != at+steps || !s.Paused || s.Rate != 0 {
			t.Fatalf("after %d steps from %d: %+v", steps, at, s)
		}
		r.post("action=step")
	}
	r.post("action=resume")
	if r.tick(); !r.in.Poll() {
		t.Error("still paused")
	}
}

func TestASystemThatIsSwitchedOffStops(t *testing.T) {
	r := newRig(t, Options{Control: true})
	e := ecs.Spawn1(r.world, place{})
	for _, action := range []string{"disable", "enable"} {
		r.post("action=" + action + "&system=move")
		before, _ := ecs.Get[place](r.world, e)
		r.tick()
		after, _ := ecs.Get[place](r.world, e)
		shown := get[state](r, "state").Stages[0].Systems[0]
		if on := action == "enable"; (after != before) != on || shown.Enabled != on {
			t.Errorf("%s: %v then %v, shown as %+v", action, before, after, shown)
		}
	}
}

func TestTheStateHoldsTheScheduleAndItsRecentTimes(t *testing.T) {
	r := newRig(t, Options{Title: "arena", Control: true})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 3*scheduler.DefaultGrain), place{})
	must(t, r.scheduler.Add(scheduler.System{Name: "rest", After: []string{"count"}, Run: func(*scheduler.Job) error {
		time.Sleep(2 * time.Millisecond)
		return nil
	}}))
	r.post("action=pause")
	r.post("action=step")
	s := get[state](r, "state")
	stage := s.Stages[0]
	if s.Title != "arena" || s.Entities != 3*scheduler.DefaultGrain || stage.Name != "Update" || stage.Systems[0].Jobs != 3 {
		t.Errorf("%+v", s)
	}
	if !slices.Contains(stage.Critical, "rest") || !strings.Contains(stage.Edges[0].Reason, "move writes") || s.Time < stage.Systems[2].Time {
		t.Errorf("%+v", stage)
	}
	var names []string
	for _, span := range s.Timeline {
		if span.Kind == scheduler.JobSpan {
			names = append(names, span.Name)
		}
	}
	if want := []string{"move", "move", "move", "count", "rest"}; !slices.Equal(names, want) {
		t.Errorf("the timeline holds %v", names)
	}
}

func TestTheTimelineEndsWithWhatRanAloneAfterTheFrame(t *testing.T) {
	graph := &scheduler.Graph{Stages: []scheduler.StageInfo{{Stage: "Draw", Cadence: scheduler.OnRequest}}}
	spans := []scheduler.Span{{Frame: 4}, {Frame: 5, Stage: "Draw"}, {Frame: 5}, {Frame: 5}, {Frame: 6, Stage: "Draw"}}
	if got := lastFrame(spans, graph); !slices.Equal(got, spans[2:]) {
		t.Errorf("%+v", got)
	}
}

func TestALongTimelineIsJoinedAndThenCut(t *testing.T) {
	spans := make([]scheduler.Span, 2*maxSpans)
	for i := range spans {
		spans[i] = scheduler.Span{Kind: scheduler.JobSpan, Worker: i % 2, System: "move", Start: time.Duration(100 + i), Duration: 2}
	}
	want := []span{{"job", 0, "move", maxSpans, 0, 2 * maxSpans}, {"job", 1, "move", maxSpans, 1, 2 * maxSpans}}
	if got, cut := condense(spans); cut || !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
	for i := range spans {
		spans[i].System = string(rune('a' + i%3))
	}
	if got, cut := condense(spans); !cut || len(got) != maxSpans {
		t.Errorf("%d spans, cut: %v", len(got), cut)
	}
}

func TestMemoryListsTheLargestArchetypeFirst(t *testing.T) {
	r := newRig(t, Options{})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 2), label{})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 5), place{})
	m := get[memory](r, "memory")
	if m.ArchetypeCount != 2 || m.Archetypes[0].Entities != 5 || m.Bytes == 0 || m.Resources[0].Name != ownPackage+"score" {
		t.Errorf("%+v", m)
	}
}

func TestDotsAreEncodedUpToTheLimit(t *testing.T) {
	e := ecs.EntityFromBits(3<<32 | 7)
	r := newRig(t, Options{
		Bounds: func() (minX, minY, maxX, maxY float64) { return -1, -2, 3, 4 },
		Plot: func(limit int, dot dotFunc) {
			for range 2 * limit {
				dot(e, 1.5, 2, 3, 0xabcdef)
			}
		},
	})
	body, le := r.do(reads("dots")).Body.Bytes(), binary.LittleEndian
	if len(body) != 32+maxDots*dotBytes || math.Float64frombits(le.Uint64(body[8:])) != -2 ||
		math.Float32frombits(le.Uint32(body[32:])) != 1.5 || le.Uint32(body[44:]) != 0xabcdef || le.Uint64(body[48:]) != e.Bits() {
		t.Errorf("%d bytes: %x", len(body), body[:32+dotBytes])
	}
}
