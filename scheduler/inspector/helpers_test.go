package inspector

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	place struct{ X, Y float64 }
	label struct{ Text string }
	rare  struct{}
	likes struct{ Much int }
	score struct{ Frames int }
)

const ownPackage = "github.com/weft-ecs/weft/scheduler/inspector."

// A rig is a world with an inspector. Its frames run only while a test waits for a request.
type rig struct {
	*testing.T
	world     *ecs.World
	scheduler *scheduler.Scheduler
	in        *Inspector
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRig makes a world in which "move" shifts every place by one a frame, and "count" waits for it.
func newRig(t *testing.T, options Options) *rig {
	w := ecs.NewWorld()
	must(t, ecs.Register[place](w))
	must(t, ecs.Register[label](w))
	must(t, ecs.Register[rare](w, ecs.Sparse()))
	ecs.SetResource(w, score{})
	s := scheduler.New(w, scheduler.Workers(1))
	t.Cleanup(s.Close)
	places := ecs.NewQuery1(w, ecs.Write[place]())
	must(t, s.Add(
		scheduler.System{Name: "move", Split: places, Run: func(job *scheduler.Job) error {
			places.Each(job, func(_ ecs.Entity, p *place) { p.X++ })
			return nil
		}},
		scheduler.System{Name: "count", Uses: []ecs.Access{ecs.Read[place](), ecs.WriteResource[score]()}, Run: func(job *scheduler.Job) error {
			ecs.MutResource[score](job).Frames++
			return nil
		}},
	))
	in, err := New(w, s, options)
	must(t, err)
	return &rig{t, w, s, in}
}

func (r *rig) tick() {
	if r.in.Poll() {
		if err := r.scheduler.Run(scheduler.Frame{}); err != nil {
			r.Error(err)
		}
	}
}

// until runs frames until done is closed.
func (r *rig) until(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(200 * time.Microsecond):
			r.tick()
		}
	}
}

func (r *rig) start(w http.ResponseWriter, request *http.Request) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.in.ServeHTTP(w, request)
	}()
	return done
}

func (r *rig) do(request *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	r.until(r.start(answer, request))
	return answer
}

func reads(path string) *http.Request {
	return httptest.NewRequest(http.MethodGet, "http://localhost:7070/"+path, nil)
}

func posts(form string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "http://localhost:7070/control", strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func get[T any](r *rig, path string) (result T) {
	r.Helper()
	answer := r.do(reads(path))
	if answer.Code != http.StatusOK {
		r.Fatalf("%s: %d %s", path, answer.Code, answer.Body)
	}
	must(r.T, json.Unmarshal(answer.Body.Bytes(), &result))
	return result
}

func (r *rig) post(form string) {
	r.Helper()
	if answer := r.do(posts(form)); answer.Code != http.StatusNoContent {
		r.Fatalf("%s: %d %s", form, answer.Code, answer.Body)
	}
}

func wantAnswer(t *testing.T, answer *httptest.ResponseRecorder, status int, part string) {
	t.Helper()
	if answer.Code != status || !strings.Contains(answer.Body.String(), part) {
		t.Errorf("got %d %.200q, want %d with %q", answer.Code, answer.Body, status, part)
	}
}

// keepRunning runs a rig until the test ends. From then on, only asProgram may touch its world.
func (r *rig) keepRunning() {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(10 * time.Millisecond); ; r.tick() {
			select {
			case <-stop:
				return
			case <-ticks:
			}
		}
	}()
	r.Cleanup(func() {
		close(stop)
		<-stopped
	})
}

// asProgram calls f between two frames of a rig that keeps running.
func (r *rig) asProgram(f func() error) {
	r.Helper()
	v := &visit{func(time.Time) error { return f() }, make(chan error, 1)}
	r.in.visits <- v
	must(r.T, <-v.done)
}
