package inspector

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type dotFunc = func(e ecs.Entity, x, y, size float64, rgb uint32)

func TestNewRefusesWhatItCannotInspect(t *testing.T) {
	r := newRig(t, Options{})
	if _, err := New(nil, r.scheduler, Options{}); !errors.Is(err, scheduler.ErrInvalid) {
		t.Errorf("no world: %v", err)
	}
	r.scheduler.Close()
	if _, err := New(r.world, r.scheduler, Options{}); !errors.Is(err, scheduler.ErrClosed) {
		t.Errorf("closed scheduler: %v", err)
	}
	defer func() {
		if text := fmt.Sprint(recover()); !strings.Contains(text, "inspector.New") {
			t.Errorf("the zero Inspector: %s", text)
		}
	}()
	new(Inspector).Poll()
}

func TestAnUnwatchedFrameAllocatesNothing(t *testing.T) {
	r := newRig(t, Options{})
	ecs.Spawn1(r.world, place{})
	for range 2 * keptRuns {
		r.tick()
	}
	if n := testing.AllocsPerRun(100, r.tick); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

// A stuckClient takes no byte until it is released.
type stuckClient struct {
	*httptest.ResponseRecorder
	writing, release chan struct{}
}

func (c stuckClient) Write([]byte) (int, error) {
	close(c.writing)
	<-c.release
	return 0, http.ErrAbortHandler
}

func TestAStuckClientStallsNeitherFramesNorOthers(t *testing.T) {
	r := newRig(t, Options{})
	client := stuckClient{httptest.NewRecorder(), make(chan struct{}), make(chan struct{})}
	done := r.start(client, reads("state"))
	r.until(client.writing)
	before := r.scheduler.FrameNumber()
	r.tick()
	if s := get[state](r, "state"); s.Frame <= before {
		t.Errorf("still at frame %d", s.Frame)
	}
	close(client.release)
	<-done
}

func TestARequestThatGivesUpLeavesNoWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{Control: true})
		ctx, leave := context.WithCancel(t.Context())
		done := r.start(httptest.NewRecorder(), posts("action=pause").WithContext(ctx))
		synctest.Wait()
		leave()
		<-done
		if !r.in.Poll() {
			t.Error("a client that had gone paused the world")
		}
	})
}

func TestWithoutPollARequestIsToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{Plot: func(int, dotFunc) {}})
		for _, path := range []string{"state", "dots", "entities"} {
			answer := httptest.NewRecorder()
			r.in.ServeHTTP(answer, reads(path))
			wantAnswer(t, answer, http.StatusServiceUnavailable, "Poll")
		}
	})
}

// The clock here is synctest's, on which only sleeping takes time.
func TestManyClientsGetAFifthOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var spent time.Duration
		r := newRig(t, Options{Plot: func(int, dotFunc) {
			time.Sleep(10 * time.Millisecond)
			spent += 10 * time.Millisecond
		}})
		ctx, leave := context.WithCancel(t.Context())
		var clients sync.WaitGroup
		for range 20 {
			clients.Go(func() {
				for ctx.Err() == nil {
					r.in.ServeHTTP(httptest.NewRecorder(), reads("dots").WithContext(ctx))
				}
			})
		}
		start := time.Now()
		for range 1000 {
			time.Sleep(time.Millisecond)
			r.tick()
		}
		if share := float64(spent) / float64(time.Since(start)); share < 0.18 || share > 0.22 {
			t.Errorf("clients got %.2f of the time", share)
		}
		leave()
		clients.Wait()
	})
}

func TestAPanicInPlotReachesTheProgramAndFreesTheClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{Plot: func(int, dotFunc) { panic("boom") }})
		answer := httptest.NewRecorder()
		done := r.start(answer, reads("dots"))
		synctest.Wait()
		defer func() {
			if got := recover(); got != "boom" {
				t.Errorf("recovered %v", got)
			}
			<-done
			wantAnswer(t, answer, http.StatusInternalServerError, "panicked")
		}()
		r.in.Poll()
	})
}

func TestWatchingLeavesTheWorldAsItWouldBe(t *testing.T) {
	watched, alone := newRig(t, Options{}), newRig(t, Options{})
	for _, r := range []*rig{watched, alone} {
		ecs.SpawnBatch1(r.world, make([]ecs.Entity, 100), place{})
	}
	for _, path := range []string{"state", "memory", "entities?search=nothing", "values?id=1v1"} {
		get[any](watched, path)
	}
	for range watched.scheduler.FrameNumber() {
		must(t, alone.scheduler.Run(scheduler.Frame{}))
	}
	a, errA := watched.world.Checksum()
	b, errB := alone.world.Checksum()
	if must(t, errors.Join(errA, errB)); a != b {
		t.Errorf("checksum %x when watched, %x alone", a, b)
	}
}
