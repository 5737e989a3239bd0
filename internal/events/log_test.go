package events

import (
	"math/rand/v2"
	"testing"

	"github.com/weft-ecs/weft/internal/mem"
)

func newLog(limit int, digest *uint64) *Log {
	l := new(Log)
	l.Init(mem.KindOf[uint64](), limit, digest)
	return l
}

// Each event is its own number, so the model is only the cursors.
func TestALogKeepsExactlyWhatIsWaitedFor(t *testing.T) {
	const limit = 40
	random := rand.New(rand.NewPCG(1, 2))
	l := newLog(limit, nil)
	var readers []Subscription
	var first uint64
	for step := range 20_000 {
		switch n := random.IntN(20); {
		case n == 0 && len(readers) < 5:
			readers = append(readers, Subscription{Cursor: new(CursorAt(l.End())), Lease: NewLease(NewLease(nil))})
			l.Subscribe(readers[len(readers)-1])
		case n == 1 && len(readers) > 0:
			readers[0].Lease.parent.End()
			readers = readers[1:]
		case n < 6 && len(readers) > 0:
			cursor := readers[random.IntN(len(readers))].Cursor
			*cursor = min(*cursor+random.Uint64N(20), CursorAt(l.End()))
		case n == 6:
			l.Shrink()
		default:
			Send(l, l.End(), n%2 == 0)
		}
		l.Trim()
		wanted := l.End()
		for _, r := range readers {
			wanted = min(wanted, *r.Cursor-1)
		}
		first = max(first, wanted, max(l.End(), limit)-limit)
		if l.First() != first {
			t.Fatalf("step %d: the log starts at %d, want %d", step, l.First(), first)
		}
		for number := first; number < l.End(); number++ {
			if got := *mem.As[uint64](l.At(number)); got != number {
				t.Fatalf("step %d: event %d is %d", step, number, got)
			}
		}
	}
	if len(l.readers.all) > 20 {
		t.Errorf("the log holds %d subscriptions for %d readers", len(l.readers.all), len(readers))
	}
}

func TestACursorAtZeroHoldsAllUnlessItIsDormant(t *testing.T) {
	for _, dormant := range []bool{false, true} {
		l := newLog(0, nil)
		l.Subscribe(Subscription{Cursor: new(uint64), Lease: NewLease(nil), Dormant: dormant})
		Send(l, uint64(0), false)
		if kept := l.Len() == 1; kept == dormant {
			t.Errorf("with Dormant %v the log keeps %d events", dormant, l.Len())
		}
	}
}

func TestSendingLooksAtOneOfManyAbandonedReaders(t *testing.T) {
	l := newLog(0, nil)
	for range 100 {
		l.Subscribe(Subscription{Cursor: new(CursorAt(0)), Lease: NewLease(nil)})
	}
	Send(l, uint64(0), false)
	for i := range l.readers.all {
		if i != l.readers.slowest {
			l.readers.all[i].Cursor = nil // Looking at it would panic.
		}
	}
	Send(l, uint64(1), false)
	if l.Len() != 2 {
		t.Errorf("the log keeps %d events, want 2", l.Len())
	}
}

func TestTheDigestFollowsTheEventsAndNotHowTheyAreSent(t *testing.T) {
	var singly, together, reversed uint64
	one := newLog(0, &singly)
	Send(one, uint64(1), false)
	Send(one, uint64(2), true)
	for digest, all := range map[*uint64][]uint64{&together: {1, 2}, &reversed: {2, 1}} {
		v := mem.VectorOf(one.Kind(), all)
		newLog(0, digest).Append(v.Values(), 2, true)
	}
	if singly != together || singly == reversed {
		t.Errorf("the digests are %x singly, %x together and %x reversed", singly, together, reversed)
	}
}

func TestReplaceIsTheInverseOfState(t *testing.T) {
	from, to := newLog(3, nil), newLog(3, nil)
	from.Subscribe(Subscription{Cursor: new(uint64), Lease: NewLease(nil)})
	for n := range uint64(5) {
		Send(from, n, false)
	}
	first, kept := from.State()
	to.Replace(first, &kept)
	if to.First() != 2 || to.End() != 5 || *mem.As[uint64](to.At(4)) != 4 {
		t.Errorf("the copy holds the events from %d up to %d", to.First(), to.End())
	}
}

func TestWhatOnlyAnObserverWaitsForIsNoPartOfTheState(t *testing.T) {
	l, cursor := newLog(0, nil), CursorAt(0)
	l.Subscribe(Subscription{Cursor: &cursor, Lease: NewLease(nil), Observes: true})
	Send(l, uint64(7), false)
	first, kept := l.State()
	if first != 1 || kept.Len() != 0 || l.First() != 1 || l.FirstObserved() != 0 || *mem.As[uint64](l.At(0)) != 7 {
		t.Errorf("the state has %d events from %d on, and observers start at %d", kept.Len(), first, l.FirstObserved())
	}
}
