package inspector

import (
	"time"

	"github.com/weft-ecs/weft/internal/misuse"
)

const (
	// timeShare is how much of the program's time earns one unit of time for visits.
	timeShare = 4
	// maxBurst is the most credit that short frames can save up, and minVisit the least time that a visit gets.
	maxBurst, minVisit = 4 * time.Millisecond, time.Millisecond
	// maxDebt keeps one slow visit from locking everybody out.
	maxDebt = 200 * time.Millisecond
	// pausedWait is how long Poll stays while paused, so that a loop without a ticker does not spin.
	pausedWait = 10 * time.Millisecond
)

// Poll answers the requests that wait, and reports whether to run a frame: true, unless the
// page has paused the world. Call it before each frame, on the goroutine that runs them, and
// keep calling it while it returns false.
//
// It never waits for a client, and however many there are it takes about a fifth of the
// loop's time at most. With none it allocates nothing. While paused it takes 10 ms.
// While the page has frames recorded, it also takes a snapshot of each.
func (in *Inspector) Poll() bool {
	if in.visits == nil {
		panic(misuse.Mistake("this Inspector is not set up: make it with inspector.New"))
	}
	if in.ran && in.history.recording {
		in.record()
	}
	in.admitWaiting()
	if in.halted() {
		in.admitWhileHalted()
		in.meter.started = time.Now()
	}
	in.polled, in.ran = time.Now(), !in.halted()
	if in.halted() {
		return false
	}
	in.steps = max(in.steps-1, 0)
	in.meter.frames++
	return true
}

func (in *Inspector) halted() bool { return in.paused && in.steps == 0 }

func (in *Inspector) admitWaiting() {
	earned := time.Since(in.polled) / timeShare
	in.credit = min(in.credit+earned, max(earned, maxBurst))
	for in.credit >= 0 {
		select {
		case v := <-in.visits:
			start := time.Now()
			v.run(start.Add(max(in.credit, minVisit)))
			// A visit costs something even on a clock too coarse to show it.
			in.credit = max(in.credit-max(time.Since(start), time.Microsecond), -maxDebt)
		default:
			return
		}
	}
}

func (in *Inspector) admitWhileHalted() {
	if in.meter.frames > 0 {
		// Stages that the program runs while paused would push the last frame out of the timeline.
		// A failure shows again in the next request for the state.
		_ = in.meter.read(in.scheduler)
	}
	end := time.Now().Add(pausedWait)
	timer := time.NewTimer(pausedWait)
	defer timer.Stop()
	for in.halted() && time.Now().Before(end) {
		select {
		case v := <-in.visits:
			v.run(end.Add(minVisit))
		case <-timer.C:
			return
		}
	}
}
