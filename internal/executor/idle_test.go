package executor

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestAHelperSpinsLongerOnlyWhileItIsSoonNeededAgain(t *testing.T) {
	var s spinPolicy
	for i, step := range []struct{ gap, want time.Duration }{
		{time.Second, helperSpin},
		{2 * helperSpin, helperSpin},
		{2 * helperSpin, longHelperSpin},
		{2 * helperSpin, longHelperSpin},
		{15 * time.Millisecond, helperSpin},
		{2 * helperSpin, helperSpin},
	} {
		s.idleSince += step.gap
		s.woken(s.idleSince + step.gap)
		if s.limit() != step.want {
			t.Errorf("after call %d the helper spins %v, want %v", i, s.limit(), step.want)
		}
	}
}

func TestAGoroutineWakesOnlyAFewHelpersAndLeavesTheRestToThem(t *testing.T) {
	for _, n := range []int{1, 2, 3, 63, 255} {
		e := New(Config{Workers: 256})
		e.wakeHelpers(n) // with no work published, the helpers wake nobody
		e.Close()
		woken, covered := 0, 0
		for _, w := range e.workers[1:] {
			if w != nil {
				woken++
				covered += 1 + w.toWake
			}
		}
		// A helper that has come and gone can lend its slot to the next.
		if woken > wakeFanOut || woken == min(n, wakeFanOut) && covered != n {
			t.Errorf("for %d jobs, the caller woke %d helpers, who stand for %d", n, woken, covered)
		}
	}
}

func TestALoopWakesNoMoreHelpersThanItHasPieces(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	e := New(Config{Workers: 64})
	e.Loop(0, 2, &probe{ran: make([]int, 2), onRun: meeting(t, 2)}, new(Cost))
	e.Close()
	if unused := slices.Index(e.workers, nil); unused < 0 || unused > 3 {
		t.Errorf("two pieces woke the helpers %v", e.workers[1:])
	}
}
