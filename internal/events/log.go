// Package events keeps a numbered sequence of events for as long as a reader has yet to see them.
// It knows nothing of systems: its caller decides in which order events are sent, and when cursors move.
//
//   - log.go: sending, reading, and dropping what nobody waits for.
//   - subscription.go: the cursors that events wait for.
//   - digest.go: the hash of all events ever sent.
package events

import "github.com/weft-ecs/weft/internal/mem"

// DefaultLimit is the number of events that wait for slow readers, unless the user has chosen another.
const DefaultLimit = 1 << 20

// Log holds the events of one type. They are numbered from 0.
//
// A cursor holds the number of the next event to read, plus one. At zero it starts with the oldest event kept.
type Log struct {
	items mem.Vector // Those from head on are kept.
	head  int
	first uint64 // This is the number of the event at head.

	floor uint64 // Events before this one are kept only for observers.

	limit       int // Zero means DefaultLimit.
	sentInFrame int

	digest   *uint64
	marshals bool // Hashing an event calls the user's code.

	readers, observers subscriptions
}

// Init prepares a zero Log. If digest is not nil, it is kept as a hash of all events ever sent.
// A limit of zero means DefaultLimit, which unlike a chosen limit spares all events of the latest frame.
func (l *Log) Init(kind *mem.Kind, limit int, digest *uint64) {
	l.items.Kind, l.limit, l.digest = kind, limit, digest
	l.marshals = kind.Plan.Marshals()
}

// Kind returns the kind of the events.
func (l *Log) Kind() *mem.Kind { return l.items.Kind }

// First returns the number of the oldest event kept for readers, or End if there is none.
func (l *Log) First() uint64 { return l.floor }

// FirstObserved is First for observers, for whom older events may be kept.
func (l *Log) FirstObserved() uint64 { return l.first }

// End returns the number of the next event to be sent.
func (l *Log) End() uint64 { return l.first + uint64(l.Len()) }

// Len returns the number of events kept.
func (l *Log) Len() int { return l.items.Len() - l.head }

// At returns an event that is kept. The cell is good until the log next changes.
func (l *Log) At(number uint64) mem.Cell { return l.items.At(l.head + int(number-l.first)) }

// Unread returns the number of the first event that a cursor has not seen, whether or not it is kept.
func (l *Log) Unread(cursor uint64) uint64 {
	if cursor == 0 {
		return l.floor
	}
	return min(cursor-1, l.End())
}

// CursorAt returns the cursor that reads the event of a number next.
func CursorAt(number uint64) uint64 { return number + 1 }

// Send adds one event to a log of T. If its marshaler ends the goroutine, the event is sent all the same.
func Send[T any](l *Log, v T, inFrame bool) {
	mem.Push(&l.items, v)
	l.sentOne(inFrame)
}

func (l *Log) sentOne(inFrame bool) {
	if l.digest != nil {
		if l.marshals {
			defer l.sent(1, inFrame)
			l.hash(l.items.Len() - 1)
			return
		}
		l.hash(l.items.Len() - 1)
	}
	l.sent(1, inFrame)
}

// Append sends n events. It returns, whatever their marshalers do.
func (l *Log) Append(values mem.Values, n int, inFrame bool) {
	l.items.Append(values, n)
	if l.digest != nil {
		l.hashFrom(l.items.Len() - n)
	}
	l.sent(n, inFrame)
}

// sent drops the old events for which the last n leave no room, or for which nobody waits.
func (l *Log) sent(n int, inFrame bool) {
	switch {
	case l.limit != 0:
		l.keepAtMost(l.limit)
	case inFrame:
		l.sentInFrame += n
	default:
		// The log may be above the limit because of one large frame, and then it only must not grow.
		l.keepAtMost(max(DefaultLimit, int(l.End()-l.floor)-n))
	}
	l.Trim()
}

// EndFrame drops the events that every reader has seen, and applies the default limit to those of earlier frames.
func (l *Log) EndFrame() {
	if l.sentInFrame > 0 {
		l.keepAtMost(max(DefaultLimit, l.sentInFrame))
		l.sentInFrame = 0
	}
	l.Trim()
}

func (l *Log) keepAtMost(n int) {
	if l.Len() > n {
		l.drop(l.Len() - n)
	}
}

// Trim drops the events that every reader has seen.
func (l *Log) Trim() {
	if l.Len() == 0 {
		return
	}
	l.floor = l.readers.oldestWanted(l, l.floor, l.End())
	if wanted := l.observers.oldestWanted(l, l.first, l.floor); wanted > l.first {
		l.drop(int(wanted - l.first))
	}
}

// drop forgets the oldest n events. It moves the rest down only when that halves the vector,
// which keeps the cost for each event constant.
func (l *Log) drop(n int) {
	l.items.Release(l.head, n)
	l.head += n
	l.first += uint64(n)
	l.floor = max(l.floor, l.first)
	if l.head >= l.Len() {
		l.compact()
	}
}

func (l *Log) compact() {
	l.items.DropFront(l.head)
	l.head = 0
}

// Shrink frees the memory that no event and no reader needs.
func (l *Log) Shrink() {
	l.Trim()
	l.compact()
	l.items.Shrink()
	l.readers.shrink()
	l.observers.shrink()
}

// State returns the number of the oldest event kept for readers and those events, for reading until the log next changes.
func (l *Log) State() (first uint64, kept mem.Vector) {
	return l.floor, l.items.Tail(l.head + int(l.floor-l.first))
}

// Replace is the inverse of State. It takes the events out of their vector.
func (l *Log) Replace(first uint64, kept *mem.Vector) {
	l.items.Truncate(0)
	l.items.Take(kept)
	l.head, l.first, l.floor = 0, first, first
}
