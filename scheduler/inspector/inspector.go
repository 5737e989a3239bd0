package inspector

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
)

// Options configures an inspector. The zero value is read-only and draws no scene.
type Options struct {
	_ struct{} // fields may be added, so literals must name theirs

	// Title names the world in the page.
	Title string

	// Plot draws the scene: it calls dot for each entity to show, with a position (y points
	// up), a diameter in the same units and a colour as 0xRRGGBB. Dots past limit are dropped, so
	// in a larger world pick a sample. It runs inside Poll, and only while somebody watches or records.
	Plot func(limit int, dot func(e ecs.Entity, x, y, size float64, rgb uint32))
	// Bounds returns the area to show. Without it the view grows to hold all dots.
	Bounds func() (minX, minY, maxX, maxY float64)

	// Control lets the page pause, step, switch systems off, edit the world and step back.
	Control bool
	// HistoryBytes bounds the memory of the frames that the page has recorded, to step back through.
	// Zero means 256 MB. Nothing is recorded until the page asks for it.
	HistoryBytes int

	// Hosts are the host names or addresses, without a port, under which control is
	// accepted besides localhost and the loopback addresses.
	Hosts []string
	// HostsOnly refuses every request under other host names, and not only control.
	// A site that points its own name at your machine then cannot read the world.
	HostsOnly bool
}

// An Inspector serves a page that shows one world and its scheduler.
//
// Requests never touch the world themselves: they wait for [Inspector.Poll] to copy out
// what they need, and are encoded and sent on their own goroutines.
type Inspector struct {
	options Options
	run     string      // tells this inspector from that of an earlier run at the same address
	visits  chan *visit // unbuffered, so that a client that gives up leaves nothing behind

	// The rest belongs to the goroutine that calls Poll.
	present   view
	scheduler *scheduler.Scheduler
	labels    labels
	history   history
	meter     meter
	paused    bool
	steps     int
	ran       bool          // whether the last Poll let a frame run
	credit    time.Duration // how long Poll may still spend on visits
	polled    time.Time
}

const (
	// timeShare is how much of the program's time earns one unit of time for visits.
	timeShare = 4
	// maxBurst is the most credit that short frames can save up, and minVisit the least time that a visit gets.
	maxBurst, minVisit = 4 * time.Millisecond, time.Millisecond
	// maxDebt keeps one slow visit from locking everybody out.
	maxDebt = 200 * time.Millisecond
	// pausedWait is how long Poll stays while paused, so that a loop without a ticker does not spin.
	pausedWait = 10 * time.Millisecond
	// patience is how long a request waits for Poll.
	patience = 5 * time.Second
)

// New returns an inspector for a world and the scheduler that runs it. Call it between frames.
// It takes over the scheduler's profiling: do not call SetProfiling afterwards.
func New(w *ecs.World, s *scheduler.Scheduler, options Options) (*Inspector, error) {
	if w == nil || s == nil {
		return nil, fmt.Errorf("%w inspector: it needs a world and its scheduler; pass both to inspector.New", scheduler.ErrInvalid)
	}
	if options.HistoryBytes < 0 {
		return nil, fmt.Errorf("%w inspector: HistoryBytes is %d; pass a budget, or 0 for the default", scheduler.ErrInvalid, options.HistoryBytes)
	}
	options.Hosts = slices.Clone(options.Hosts)
	in := &Inspector{
		options: options, run: rand.Text(), visits: make(chan *visit),
		present: newView(w, false), scheduler: s, polled: time.Now(),
		history: history{budget: cmp.Or(options.HistoryBytes, defaultHistoryBytes)},
	}
	if err := in.meter.restart(s); err != nil {
		return nil, err
	}
	return in, nil
}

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

// A visit is a request's turn with the world. Work that can be cut short ends by its deadline.
type visit struct {
	work func(deadline time.Time) error
	done chan error
}

var (
	errNoPoll   = errors.New("weft: the world does not answer: a frame is taking very long, or the program does not call the inspector's Poll")
	errPanicked = errors.New("weft: the program panicked while it answered; see its output")
)

func (v *visit) run(deadline time.Time) {
	err := errPanicked
	defer func() { v.done <- err }()
	err = v.work(deadline)
}

// betweenFrames has Poll call work, and waits for its result.
func (in *Inspector) betweenFrames(ctx context.Context, work func(deadline time.Time) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	v := &visit{work, make(chan error, 1)}
	select {
	case in.visits <- v:
		return <-v.done
	case <-ctx.Done():
		return errNoPoll
	}
}
