package core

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

// Counters are the numbers that belong to a world's state: frame numbers, seeds, cursors and digests.
// They must not be made or deleted during a stage. The zero value is empty.
type Counters struct {
	byName map[string]*keptCounter
	sorted []*keptCounter // This is empty while it is out of date.
	// unclaimed counts those that came with a state, and that nothing has asked for yet.
	unclaimed int
	// revived are those that had been deleted, and that a rollback has brought back.
	revived []*keptCounter
}

type keptCounter struct {
	Counter
	claimed bool
}

// Claim returns the value of a counter, whose address stays the same until the counter is deleted.
func (cs *Counters) Claim(name string, checksummed bool) *uint64 {
	c := cs.byName[name]
	if c == nil {
		c = cs.add(name, checksummed)
	}
	if !c.claimed {
		c.claimed = true
		cs.unclaimed--
	}
	return &c.Value
}

func (cs *Counters) add(name string, checksummed bool) *keptCounter {
	if cs.byName == nil {
		cs.byName = map[string]*keptCounter{}
	}
	c := &keptCounter{Counter: Counter{Name: name, Checksummed: checksummed}}
	cs.byName[name] = c
	cs.sorted = cs.sorted[:0]
	cs.unclaimed++
	return c
}

// Delete removes a counter, if there is one, and returns its value. Its address then holds zero.
func (cs *Counters) Delete(name string) (value uint64) {
	c := cs.byName[name]
	if c == nil {
		return 0
	}
	delete(cs.byName, name)
	cs.sorted = cs.sorted[:0]
	if !c.claimed {
		cs.unclaimed--
	}
	value, c.Value = c.Value, 0
	return value
}

// isUnclaimed reports whether a counter came with a state, and nothing has asked for it yet.
func (cs *Counters) isUnclaimed(name string) bool {
	c := cs.byName[name]
	return c != nil && !c.claimed
}

// unclaimedUnder returns the names of the unclaimed counters that have a prefix, in order.
func (cs *Counters) unclaimedUnder(prefix string) (names []string) {
	if cs.unclaimed == 0 {
		return nil
	}
	for name, c := range cs.byName {
		if !c.claimed && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Sorted yields the counters that are not zero, by name.
func (cs *Counters) Sorted() iter.Seq[Counter] {
	return func(yield func(Counter) bool) {
		for _, c := range cs.inOrder() {
			if c.Value != 0 && !yield(c.Counter) {
				return
			}
		}
	}
}

func (cs *Counters) inOrder() []*keptCounter {
	if len(cs.sorted) != len(cs.byName) {
		clear(cs.sorted[:cap(cs.sorted)])
		cs.sorted = slices.AppendSeq(cs.sorted, maps.Values(cs.byName))
		slices.SortFunc(cs.sorted, func(a, b *keptCounter) int { return strings.Compare(a.Name, b.Name) })
	}
	return cs.sorted
}

// replace sets the counters to those of a state, and all others to zero.
// It reports whether the state is the world's own and has some that had been deleted.
func (cs *Counters) replace(state []Counter, own bool) (revived bool) {
	for _, c := range cs.inOrder() {
		c.Value = 0
	}
	if !own {
		cs.revived = nil
	}
	for _, saved := range state {
		c := cs.byName[saved.Name]
		if c == nil {
			c = cs.add(saved.Name, saved.Checksummed)
			if own && !saved.Checksummed {
				cs.revived, revived = append(cs.revived, c), true
			}
		}
		c.Value = saved.Value
	}
	if cs.unclaimed > 0 {
		for name, c := range cs.byName {
			if !c.claimed && c.Value == 0 {
				cs.Delete(name)
			}
		}
	}
	return revived
}

// dropRevived deletes again what a rollback has brought back, unless its owner has come back too.
func (cs *Counters) dropRevived() {
	for _, c := range cs.revived {
		if !c.claimed && cs.byName[c.Name] == c {
			cs.Delete(c.Name)
		}
	}
	cs.revived = nil
}

func (cs *Counters) shrink() {
	cs.byName, cs.sorted = maps.Collect(maps.All(cs.byName)), nil
}
