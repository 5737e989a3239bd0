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
	// Observes says that the cursor is an observer's. What waits for observers alone is no part of the log's State.
	Observes bool
}

// Subscribe adds a subscription.
func (l *Log) Subscribe(s Subscription) {
	if s.Observes {
		l.observers.add(s)
	} else {
		l.readers.add(s)
	}
}

type subscriptions struct {
	all     []Subscription
	slowest int // This one held the oldest event back when it was last looked at.
}

func (ss *subscriptions) add(s Subscription) {
	if len(ss.all) == cap(ss.all) {
		ss.dropEnded()
		// Without room to spare, the next call would look at all of them again.
		ss.all = slices.Grow(ss.all, len(ss.all))
	}
	ss.all = append(ss.all, s)
}

func (ss *subscriptions) dropEnded() {
	ss.all = slices.DeleteFunc(ss.all, func(s Subscription) bool { return s.Lease.Ended() })
}

func (ss *subscriptions) shrink() {
	ss.dropEnded()
	ss.all = append([]Subscription(nil), ss.all...)
}

// oldestWanted returns the number of the oldest event from first up to end that a cursor has not seen, or end.
// It starts with the cursor that was slowest before, so that readers which lag cost nothing, however many they are.
func (ss *subscriptions) oldestWanted(l *Log, first, end uint64) uint64 {
	wanted, anyEnded := end, false
	i := ss.slowest
	for range ss.all {
		if i >= len(ss.all) {
			i = 0
		}
		switch s := &ss.all[i]; {
		case s.Lease.Ended():
			anyEnded = true
		case s.Dormant && *s.Cursor == 0:
		case l.Unread(*s.Cursor) <= first:
			ss.slowest = i
			return first
		case l.Unread(*s.Cursor) < wanted:
			ss.slowest, wanted = i, l.Unread(*s.Cursor)
		}
		i++
	}
	if anyEnded {
		ss.dropEnded()
	}
	return wanted
}
