// Package counters keeps the named numbers that belong to a world's state: frame numbers, seeds, cursors and digests.
package counters

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Counter is a named number. One that is zero is the same as none. Saves hold the names.
type Counter struct {
	Name        string
	Value       uint64
	Checksummed bool
}

// Set holds counters. Their values may change on many goroutines, but none may be made or deleted meanwhile.
// The zero value is empty.
type Set struct {
	byName    map[string]*keptCounter
	sorted    []*keptCounter // This is empty while it is out of date.
	unclaimed int
	// revived are those that had been deleted, and that a rollback has brought back.
	revived []*keptCounter
}

type keptCounter struct {
	Counter
	claimed bool
	local   bool
}

// Claim returns the value of a counter, whose address stays the same until the counter is deleted.
func (s *Set) Claim(name string, checksummed bool) *uint64 {
	c := s.byName[name]
	if c == nil {
		c = s.add(name, checksummed)
	}
	if !c.claimed {
		c.claimed = true
		s.unclaimed--
	}
	return &c.Value
}

// ClaimLocal is Claim for a counter that belongs to this process. Sorted and Replace pass over it.
func (s *Set) ClaimLocal(name string) *uint64 {
	value := s.Claim(name, false)
	if c := s.byName[name]; !c.local {
		c.local, c.Value = true, 0
	}
	return value
}

func (s *Set) add(name string, checksummed bool) *keptCounter {
	if s.byName == nil {
		s.byName = map[string]*keptCounter{}
	}
	c := &keptCounter{Counter: Counter{Name: name, Checksummed: checksummed}}
	s.byName[name] = c
	s.sorted = s.sorted[:0]
	s.unclaimed++
	return c
}

// Delete removes a counter, if there is one, and returns its value. Its address then holds zero.
func (s *Set) Delete(name string) (value uint64) {
	c := s.byName[name]
	if c == nil {
		return 0
	}
	delete(s.byName, name)
	s.sorted = s.sorted[:0]
	if !c.claimed {
		s.unclaimed--
	}
	value, c.Value = c.Value, 0
	return value
}

// Has reports whether there is a counter of a name.
func (s *Set) Has(name string) bool { return s.byName[name] != nil }

// Claimed returns the value of a counter, if something has asked for it.
func (s *Set) Claimed(name string) (value uint64, ok bool) {
	if c := s.byName[name]; c != nil && c.claimed {
		return c.Value, true
	}
	return 0, false
}

// Unclaimed returns the number of counters that came with a state, and that nothing has asked for yet.
func (s *Set) Unclaimed() int { return s.unclaimed }

// IsUnclaimed reports whether a counter came with a state, and nothing has asked for it yet.
func (s *Set) IsUnclaimed(name string) bool {
	c := s.byName[name]
	return c != nil && !c.claimed
}

// UnclaimedUnder returns the names of the unclaimed counters that have a prefix, in order.
func (s *Set) UnclaimedUnder(prefix string) (names []string) {
	if s.unclaimed == 0 {
		return nil
	}
	for name, c := range s.byName {
		if !c.claimed && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// All yields the counters of Sorted in any order. Unlike that it writes nothing, so goroutines may call it at once.
func (s *Set) All() iter.Seq[Counter] {
	return func(yield func(Counter) bool) {
		for _, c := range s.byName {
			if c.inState() && !yield(c.Counter) {
				return
			}
		}
	}
}

func (c *keptCounter) inState() bool { return c.Value != 0 && !c.local }

// Sorted yields the counters that are not zero, by name.
func (s *Set) Sorted() iter.Seq[Counter] {
	return func(yield func(Counter) bool) {
		for _, c := range s.inOrder() {
			if c.inState() && !yield(c.Counter) {
				return
			}
		}
	}
}

func (s *Set) inOrder() []*keptCounter {
	if len(s.sorted) != len(s.byName) {
		clear(s.sorted[:cap(s.sorted)])
		s.sorted = slices.AppendSeq(s.sorted, maps.Values(s.byName))
		slices.SortFunc(s.sorted, func(a, b *keptCounter) int { return strings.Compare(a.Name, b.Name) })
	}
	return s.sorted
}

// Replace sets the counters to those of a state, and all others to zero.
// It reports whether the state is the world's own and has some that had been deleted.
func (s *Set) Replace(state []Counter, own bool) (revived bool) {
	for _, c := range s.inOrder() {
		if !c.local {
			c.Value = 0
		}
	}
	if !own {
		s.revived = nil
	}
	for _, saved := range state {
		c := s.byName[saved.Name]
		if c == nil {
			c = s.add(saved.Name, saved.Checksummed)
			if own && !saved.Checksummed {
				s.revived, revived = append(s.revived, c), true
			}
		}
		if !c.local {
			c.Value = saved.Value
		}
	}
	if s.unclaimed > 0 {
		for name, c := range s.byName {
			if !c.claimed && c.Value == 0 {
				s.Delete(name)
			}
		}
	}
	return revived
}

// AnyRevived reports whether DropRevived has anything to do.
func (s *Set) AnyRevived() bool { return s.revived != nil }

// DropRevived deletes again what a rollback has brought back, unless its owner has come back too.
func (s *Set) DropRevived() {
	for _, c := range s.revived {
		if !c.claimed && s.byName[c.Name] == c {
			s.Delete(c.Name)
		}
	}
	s.revived = nil
}

// Shrink frees the memory of deleted counters.
func (s *Set) Shrink() {
	s.byName, s.sorted = maps.Collect(maps.All(s.byName)), nil
}
