package scheduler_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, newGoroutines()...) }

// newGoroutines leaves out those that exist, such as the default pool of ants, and the event loop of js/wasm.
func newGoroutines() []goleak.Option {
	return []goleak.Option{goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("runtime.handleEvent")}
}

type (
	A struct{ N int }
	B struct{ N int }
	C struct{ N int }
	S struct{ N int } // sparse, where a test registers it

	job    = scheduler.Job
	system = scheduler.System
)

var (
	frame   = scheduler.Frame{Delta: time.Second / 60}
	errBoom = errors.New("boom")
)

func uses(all ...ecs.Access) []ecs.Access { return all }

func names(all ...string) []string { return all }

func nothing(*job) error { return nil }

// do makes a system's function of one that cannot fail.
func do(f func(*job)) func(*job) error {
	return func(j *job) error { f(j); return nil }
}

func open(t testing.TB, w *ecs.World, options ...scheduler.Option) *scheduler.Scheduler {
	s := scheduler.New(w, options...)
	t.Cleanup(s.Close)
	return s
}

// parallel returns a scheduler that uses its workers however cheap the systems are.
func parallel(t testing.TB, w *ecs.World, workers int, systems ...system) *scheduler.Scheduler {
	t.Helper()
	s := open(t, w, scheduler.Workers(workers), scheduler.Checked())
	must(t, s.Add(systems...))
	return s
}

func eachWorkerCount(t *testing.T, test func(t *testing.T, workers int)) {
	for _, workers := range []int{1, 2, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) { test(t, workers) })
	}
}

func run(t testing.TB, s *scheduler.Scheduler, frames int) {
	t.Helper()
	for range frames {
		must(t, s.Run(frame))
	}
}

// populate spawns n entities whose A counts from 0.
func populate(w *ecs.World, n int) []ecs.Entity {
	es := make([]ecs.Entity, n)
	for i := range es {
		es[i] = ecs.Spawn1(w, A{i})
	}
	return es
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func equalSlices[S ~[]E, E comparable](t testing.TB, what string, got S, want ...E) {
	t.Helper()
	if !slices.Equal(got, S(want)) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantError checks that err is target, unless that is nil, and has the words in its message.
func wantError(t testing.TB, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v with %q", err, target, words)
	}
	wantWords(t, err.Error(), append(words, "weft: ")...)
}

func wantWords(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

func wantPanic(t testing.TB, f func(), words ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		wantWords(t, fmt.Sprint(recover()), append(words, "weft: ")...)
	}()
	f()
}

// failedSystems returns the names in a joined error, in order.
func failedSystems(err error) (names []string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			if failure, ok := errors.AsType[*scheduler.SystemError](err); ok {
				names = append(names, failure.System)
			}
		}
	}
	return names
}

// meeting returns a system's function that waits until n calls of it overlap.
func meeting(n int32) func(*job) error {
	var arrived atomic.Int32
	all := make(chan struct{})
	return func(*job) error {
		if arrived.Add(1) == n {
			close(all)
		}
		select {
		case <-all:
			return nil
		case <-time.After(10 * time.Second):
			return errors.New("systems that could overlap did not")
		}
	}
}

// A journal lists the systems that have run. It is for one worker, or for systems that are ordered.
type journal []string

func (log *journal) system(name string, stage scheduler.Stage) system {
	return system{Name: name, Stage: stage, Run: do(func(*job) { *log = append(*log, name) })}
}

func (log *journal) take() string {
	defer func() { *log = nil }()
	return strings.Join(*log, " ")
}

func with(sys system, change func(*system)) system {
	change(&sys)
	return sys
}
