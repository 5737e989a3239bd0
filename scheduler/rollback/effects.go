package rollback

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// An Effect is news of an event that the player sees or hears, such as an explosion.
type Effect[T any] struct {
	Status Status
	// ID is the same in both reports of one effect. It counts from 1 for each call of [OnEffect], and differs between peers.
	ID uint64
	// Frame is the one that sent the event when it last ran.
	Frame uint64
	Event T
}

// A Status says what has become of an effect.
type Status uint8

// Each effect is told as Predicted, and later as either Confirmed or Canceled.
const (
	// Predicted is for starting a sound or an animation. A rollback may yet undo its event.
	Predicted Status = iota + 1
	// Confirmed is for what cannot be taken back, such as an achievement. All peers confirm the same events in the same order.
	Confirmed
	// Canceled means that the event came from a wrong guess.
	Canceled
)

// String returns the status in a word.
func (s Status) String() string {
	if s < Predicted || s > Canceled {
		return "Status(" + strconv.Itoa(int(s)) + ")"
	}
	return [...]string{"predicted", "confirmed", "canceled"}[s-Predicted]
}

// OnEffect has fn told of the events of type T that systems send, once each, however often their frames run.
// Call it before the first frame. fn is called at the end of Advance and Correct, and may call the session's other methods.
//
// An event that comes again after a rollback is the same effect if its value is equal, also in a slightly different frame.
// So keep out of it what a small correction changes: name the victim, and look its position up.
func OnEffect[T, Input any](s *Session[Input], fn func(Effect[T])) {
	switch {
	case fn == nil:
		panic(misuse.Mistake("OnEffect was given a nil function: pass the function to call"))
	case s.frames > 0 || s.phase != idle:
		panic(misuse.Mistake("OnEffect is called after the session has started: call it before the first Advance"))
	}
	s.effects = append(s.effects, &effects[T]{world: s.world, reader: ecs.NewEventReader[T](s.world), kind: mem.KindOf[T](), fn: fn})
}

// runWithEffects takes a frame's events before the next snapshot, so no rollback brings them back unread.
func (s *Session[Input]) runWithEffects(row []byte) (checksum uint64, err error) {
	number := s.frames
	if checksum, err = s.run(row); err == nil {
		for _, log := range s.effects {
			log.collect(number)
		}
	}
	return checksum, err
}

// An effectLog follows the events of one type. Each step of a session calls undo at most once, then collect for each frame, then tell.
type effectLog interface {
	undo(from uint64)
	collect(frame uint64)
	tell(confirmed uint64)
}

type effects[T any] struct {
	world  *ecs.World
	reader *ecs.EventReader[T]
	kind   *mem.Kind
	fn     func(Effect[T])
	lastID uint64

	// open are those that are neither confirmed nor canceled, in the order of their events. The first told have been predicted.
	open []Effect[T]
	told int
	// undone are those that this step's rollback took away. One that comes again gives up its ID.
	undone []Effect[T]

	undoneKeys, newKeys []effectKey
}

// An effectKey stands for an effect in a list.
type effectKey struct {
	digest, frame uint64
	index         int
}

// before returns how many open effects are from before a frame.
func (e *effects[T]) before(frame uint64) int {
	n, _ := slices.BinarySearchFunc(e.open, frame, func(effect Effect[T], frame uint64) int { return cmp.Compare(effect.Frame, frame) })
	return n
}

func (e *effects[T]) undo(from uint64) {
	e.told = e.before(from)
	e.undone = append(e.undone, e.open[e.told:]...)
	e.open = slices.Delete(e.open, e.told, len(e.open))
}

func (e *effects[T]) collect(frame uint64) {
	for event := range e.reader.Read(e.world) {
		e.open = append(e.open, Effect[T]{Frame: frame, Event: event})
	}
}

func (e *effects[T]) tell(confirmed uint64) {
	fresh := e.open[e.told:]
	if len(e.undone) > 0 {
		e.undoneKeys, e.newKeys = e.sortedKeys(e.undoneKeys[:0], e.undone), e.sortedKeys(e.newKeys[:0], fresh)
		e.pair(fresh, compareDigestAndFrame)
		e.pair(fresh, func(a, b effectKey) int { return cmp.Compare(a.digest, b.digest) })
	}
	for _, effect := range e.undone {
		if effect.ID != 0 {
			e.report(Canceled, effect)
		}
	}
	e.undone = slices.Delete(e.undone, 0, len(e.undone))

	for i := range fresh {
		if fresh[i].ID == 0 {
			e.lastID++
			fresh[i].ID = e.lastID
			e.report(Predicted, fresh[i])
		}
	}

	final := e.before(confirmed)
	for _, effect := range e.open[:final] {
		e.report(Confirmed, effect)
	}
	e.open = slices.Delete(e.open, 0, final)
	e.told = len(e.open)
}

func (e *effects[T]) report(status Status, effect Effect[T]) {
	effect.Status = status
	e.fn(effect)
}

func (e *effects[T]) sortedKeys(keys []effectKey, list []Effect[T]) []effectKey {
	for i := range list {
		keys = append(keys, effectKey{e.kind.Digest(0, mem.CellOf(&list[i].Event)), list[i].Frame, i})
	}
	slices.SortFunc(keys, func(a, b effectKey) int { return cmp.Or(compareDigestAndFrame(a, b), a.index-b.index) })
	return keys
}

func compareDigestAndFrame(a, b effectKey) int {
	return cmp.Or(cmp.Compare(a.digest, b.digest), cmp.Compare(a.frame, b.frame))
}

// pair passes the ID of each undone effect on to a fresh one without, if their keys compare as equal.
func (e *effects[T]) pair(fresh []Effect[T], compare func(a, b effectKey) int) {
	for olds, news := e.undoneKeys, e.newKeys; len(olds) > 0 && len(news) > 0; {
		old, again := &e.undone[olds[0].index], &fresh[news[0].index]
		switch order := compare(olds[0], news[0]); {
		case old.ID == 0:
			olds = olds[1:]
		case again.ID != 0, order > 0:
			news = news[1:]
		case order < 0:
			olds = olds[1:]
		default:
			again.ID, old.ID = old.ID, 0
		}
	}
}
