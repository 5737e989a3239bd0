package space_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type label int

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// built runs a system once, and returns the resource R.
func built[R any](w *ecs.World, build scheduler.System) *R {
	check(scheduler.RunOnce(w, build, scheduler.Frame{}))
	return ecs.MutResource[R](w)
}

func wantPanic(t *testing.T, text string, fn func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, text) || !strings.HasPrefix(got, "weft: ") {
			t.Errorf("got the panic %q, want one with %q", got, text)
		}
	}()
	fn()
}
