package structure

import (
	"cmp"

	"github.com/weft-ecs/weft/internal/replay"
)

// A Queue is lists that are applied one after the other, with nothing else in between.
// That lets a replay run on from one list into the next. A queue keeps what it has learned, so reuse it for like lists.
type Queue struct {
	// Runner runs the loops of replays. It must be set.
	Runner replay.Runner
	// InOrder says that replays have been found not to pay.
	InOrder bool

	lists []*Buffer
	next  int // This is the list that is being applied, or the one to come.
	left  int // This counts the commands of the lists after the one that is being applied.

	// reach is about the most commands that the next window looks up.
	reach int
	// opening is the reach of the first window, as the last first window suggests, and opened says that there has been one.
	opening int
	opened  bool
	// After a window that did not pay, wait commands are applied in order. Each such window doubles that pause.
	wait, pause int
}

const (
	// MinReplay is the least number of commands that are worth a replay.
	MinReplay = 256
	// maxWindow bounds the working memory, except that a window ends only where a run of commands does.
	maxWindow = 1 << 16
)

// Reset empties the queue. It must also come before the first use.
func (q *Queue) Reset() {
	clear(q.lists)
	q.lists, q.next, q.left, q.wait, q.pause = q.lists[:0], 0, 0, 0, 0
	q.reach, q.opened = cmp.Or(q.opening, maxWindow), false
}

// Add appends a list.
func (q *Queue) Add(b *Buffer) {
	q.lists = append(q.lists, b)
	q.left += b.Len()
}

// Commands returns the number of commands in the lists whose turn has not come.
func (q *Queue) Commands() int { return q.left }

// ApplyNext is Apply for the first list whose turn has not come. It may do commands of later ones
// as well, but none that a hook is told of. Their lists report them in their own turn.
func (q *Queue) ApplyNext(w *World) error {
	b := q.lists[q.next]
	q.left -= b.Len()
	defer func() { q.next++ }()
	if b.barrier == 0 && !q.mayReplay(w, b) {
		return b.apply(w, nil)
	}
	return b.apply(w, q)
}

// mayReplay reports whether a replay may pay for what is left, from the current list b on.
func (q *Queue) mayReplay(w *World, b *Buffer) bool {
	if mode := w.Replays.Mode; mode != ReplayIfFaster {
		return mode == ReplayAlways
	}
	return !q.InOrder && q.left+b.Len()-b.command >= MinReplay
}

// step applies some commands of b, which is the current list.
func (q *Queue) step(w *World, b *Buffer) {
	if b.barrier == 0 && (q.wait <= 0 || w.Replays.Mode == ReplayAlways) && q.mayReplay(w, b) {
		result := w.replayWindow(q)
		q.learn(result)
		if result.played > 0 {
			return
		}
	}
	before := b.command
	b.stepAtBarrier(w)
	q.wait -= b.command - before
}

// learn sets the reach of the next window, and the pause before it. They keep the look-ups that barriers
// waste in proportion to the commands.
func (q *Queue) learn(result windowResult) {
	const growth = 8
	asked, wasted := q.reach, result.resolved-result.played
	if wasted > 0 {
		q.reach = min(max(2*result.played, MinReplay), maxWindow)
	} else if result.resolved >= q.reach {
		q.reach = min(growth*q.reach, maxWindow)
	}
	if !q.opened {
		q.opened, q.opening = true, q.reach
	}

	if result.played >= MinReplay {
		q.pause = 0
	} else {
		q.pause = min(max(2*q.pause, MinReplay/4), maxWindow)
	}
	q.wait = q.pause
	if wasted > growth*asked { // A long run would be looked up again after each of its barriers.
		q.wait += wasted
	}
}
