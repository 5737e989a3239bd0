package graph

import (
	"iter"
	"math/big"
	"slices"
)

// A Linker finds the fewest edges that keep ordered and conflicting nodes in the
// order in which they are added. K identifies something that nodes read or write.
// The zero value is ready.
type Linker[K comparable] struct {
	users     map[K]*users
	ancestors []*big.Int // Each node has a bit set of the nodes that it follows.
}

// A Mode is a way to touch a key. Nodes that touch a key in the same way do not conflict over it, unless they write.
type Mode uint8

// To Send is to write in a way whose order among senders is settled elsewhere.
const (
	Read Mode = iota
	Send
	Write
	modes
)

// users holds the nodes that touch one key, as a bit set for each mode.
type users [modes]big.Int

// Add appends a node and returns its predecessors, ascending. The node follows
// those in after, and each earlier node for which conflicts is true. Add asks only
// about nodes that could conflict with this one over a key, and
// leaves out every edge that other edges imply.
func (l *Linker[K]) Add(touches iter.Seq2[K, Mode], after []int, conflicts func(earlier int) bool) (preds []int) {
	node := len(l.ancestors)
	var ordered, candidates big.Int
	for _, p := range after {
		ordered.SetBit(&ordered, p, 1)
	}
	candidates.Set(&ordered)
	for key, mode := range touches {
		u := l.usersOf(key)
		for other := range modes {
			if other != mode || mode == Write {
				candidates.Or(&candidates, &u[other])
			}
		}
		u[mode].SetBit(&u[mode], node, 1)
	}
	candidates.SetBit(&candidates, node, 0)

	// The latest candidate comes first, since an edge can only be implied by way of a later node.
	ancestors := new(big.Int)
	for candidates.Sign() != 0 {
		p := candidates.BitLen() - 1
		candidates.SetBit(&candidates, p, 0)
		if ordered.Bit(p) == 1 || conflicts(p) {
			preds = append(preds, p)
			ancestors.Or(ancestors, l.ancestors[p])
			ancestors.SetBit(ancestors, p, 1)
			candidates.AndNot(&candidates, ancestors)
		}
	}
	l.ancestors = append(l.ancestors, ancestors)
	slices.Reverse(preds)
	return preds
}

func (l *Linker[K]) usersOf(key K) *users {
	if l.users == nil {
		l.users = map[K]*users{}
	}
	if l.users[key] == nil {
		l.users[key] = new(users)
	}
	return l.users[key]
}
