package events

import (
	"slices"
	"sync/atomic"
)

// A Lease lasts until it or one of its ancestors is ended. Any goroutine may end it.
type Lease struct {
	parent *Lease
	ended  atomic.Bool
}

// NewLease returns a lease that ends with its parent, which may be nil.
func NewLease(parent *Lease) *Lease { return &Lease{parent: parent} }

// End ends the lease for good.
func (l *Lease) End() { l.ended.Store(true) }

// Ended reports whether the lease has ended.
func (l *Lease) Ended() bool {
	for ; l != nil; l = l.parent {
		if l.ended.Load() {
			return true
		}
	}
	return false
}

// A Subscription has events wait for a cursor.
type Subscription struct {
	Cursor *uint64
	// Lease says for how long.
	Lease *Lease
	// Dormant says that nothing waits for the cursor while it is zero.
	Dormant bool
}

// Subscribe adds a subscription.
func (l *Log) Subscribe(s Subscription) {
	if len(l.subscriptions) == cap(l.subscriptions) {
		l.dropEnded()
		// Without room to spare, the next call would look at all of them again.
		l.subscriptions = slices.Grow(l.subscriptions, len(l.subscriptions))
	}
	l.subscriptions = append(l.subscriptions, s)
}

func (l *Log) dropEnded() {
	l.subscriptions = slices.DeleteFunc(l.subscriptions, func(s Subscription) bool { return s.Lease.Ended() })
}

// oldestWanted returns the number of the oldest event kept that a cursor has not seen, or End.
// It starts with the cursor that was slowest before, so that readers which lag cost nothing, however many they are.
func (l *Log) oldestWanted() uint64 {
	wanted, anyEnded := l.End(), false
	i := l.slowest
	for range l.subscriptions {
		if i >= len(l.subscriptions) {
			i = 0
		}
		switch s := &l.subscriptions[i]; {
		case s.Lease.Ended():
			anyEnded = true
		case s.Dormant && *s.Cursor == 0:
		case l.Unread(*s.Cursor) <= l.first:
			l.slowest = i
			return l.first
		case l.Unread(*s.Cursor) < wanted:
			l.slowest, wanted = i, l.Unread(*s.Cursor)
		}
		i++
	}
	if anyEnded {
		l.dropEnded()
	}
	return wanted
}
