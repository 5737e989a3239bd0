package inspector

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Options configures an inspector. The zero value is read-only and draws no scene.
type Options struct {
	_ struct{} // Fields may be added, so literals must name theirs.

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
	run     string      // run tells this inspector from that of an earlier run at the same address.
	visits  chan *visit // visits is unbuffered, so that a client that gives up leaves nothing behind.

	// The rest belongs to the goroutine that calls Poll.
	present   view
	scheduler *scheduler.Scheduler
	labels    labels
	history   history
	meter     meter
	paused    bool
	steps     int
	ran       bool          // ran says that the last Poll let a frame run.
	credit    time.Duration // credit is how long Poll may still spend on visits.
	polled    time.Time
}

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
