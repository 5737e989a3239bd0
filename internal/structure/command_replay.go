package structure

import (
	"math"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/replay"
)

// Replays is a world's use of package replay.
type Replays struct {
	Mode ReplayMode
	// Commands counts the commands that have been replayed, and Resumed those of them whose window began further on than its queue.
	Commands, Resumed int

	window *window // This is the working memory, or nil.
}

// A ReplayMode says when queues replay commands. It never changes a result, and only tests set it.
type ReplayMode uint8

// These are the modes.
const (
	ReplayIfFaster ReplayMode = iota
	ReplayAlways
	ReplayNever
)

// maxReplayedRowBytes bounds the rows that a replay moves. Wider ones go in batches, whose columns are copied in parallel.
const maxReplayedRowBytes = 192

// A window is the commands that one replay covers.
type window struct {
	*replay.Replay
	world   *World
	dropped uint64 // This was the store's count when the replay was made.
	spans   []span
	verbs   mem.WordMap[columnVerbs] // The key is a Type's number from 1, or a Bundle's key.
}

// A span is the part of a window that is in one list.
type span struct {
	list  *Buffer
	first int // This is the list's first command in the window.
	step  int // This is the number of that command's step.
	reach int // No run that starts this many commands later is resolved.
	// resolved counts the commands that have a step, and blocked says that the next cannot have one.
	resolved int
	blocked  bool
}

type windowResult struct{ resolved, played int }

// replayWindow applies commands from where a queue is, up to a barrier or the end of a window.
func (w *World) replayWindow(q *Queue) (result windowResult) {
	// A replay's memory goes by the number of chunks, which must not be out of proportion.
	// Where only local types may change, each list must be checked in its turn.
	if chunks := w.Store.ChunkNumbers(); chunks > 1024+w.Store.Len()/128 || w.localOnly {
		return result
	}
	win := w.Replays.window
	if win == nil || win.dropped != w.Store.Dropped() || win.Full() {
		win = &window{Replay: replay.New(&w.Store), world: w, dropped: w.Store.Dropped()}
		w.Replays.window = win
	}
	defer func() { clear(win.spans) }()
	steps := win.cut(q.lists[q.next:], q.reach)
	least := MinReplay
	win.MaxRowBytes = maxReplayedRowBytes
	if w.Replays.Mode == ReplayAlways {
		least, win.MaxRowBytes = 1, math.MaxInt
	}
	if steps < least || !w.Store.HasRoomFor(steps) {
		return result
	}
	win.Begin(steps, w.despawnWatched)
	q.Runner.RunLoop(replay.Resolving, len(win.spans), win)
	for i := range win.spans {
		result.resolved += win.spans[i].resolved
	}
	if win.unblocked() < least {
		return result
	}

	resumed := q.next > 0 || win.spans[0].first > 0
	win.Start(result.resolved)
	for i := range win.spans {
		s := &win.spans[i]
		result.played += win.play(s)
		if !s.list.done() {
			break
		}
	}
	win.Commit(result.played, q.Runner)
	w.Replays.Commands += result.played
	if resumed {
		w.Replays.Resumed += result.played
	}
	return result
}

// unblocked returns the number of steps before the first command that has none.
func (win *window) unblocked() (steps int) {
	for i := range win.spans {
		steps += win.spans[i].resolved
		if win.spans[i].blocked {
			break
		}
	}
	return steps
}

// cut makes the spans of a window of about so many commands, and returns a bound on their steps.
func (win *window) cut(lists []*Buffer, reach int) (steps int) {
	win.spans = win.spans[:0]
	for i, b := range lists {
		bound, smooth := win.findVerbs(b, i == 0)
		if !bound {
			break
		}
		win.spans = append(win.spans, span{list: b, first: b.command, step: steps, reach: reach - steps})
		steps += b.Len() - b.command
		if !smooth || steps >= reach {
			break
		}
	}
	return steps
}
