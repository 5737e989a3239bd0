package replica

import (
	"iter"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
)

// A lister compares what a sequence yields with what it gave before, and copies nothing while they agree.
type lister struct {
	// agreed counts the entities of before that have come in their order. From the first that has not, all are in listed.
	before, listed []entity.ID
	agreed         int
	yield          func(ecs.Entity) bool
}

func newLister() *lister {
	l := new(lister)
	l.yield = func(e ecs.Entity) bool {
		if n := l.agreed; uint(n) < uint(len(l.before)) && l.before[n] == idOf(e) {
			l.agreed++
			return true
		}
		if len(l.listed) == 0 {
			l.listed, l.before = append(l.listed, l.before[:l.agreed]...), nil
		}
		l.listed = append(l.listed, idOf(e))
		return true
	}
	return l
}

// list returns what a sequence yields, which is good until the next call. A nil one yields nothing.
func (l *lister) list(seq iter.Seq[ecs.Entity], before []entity.ID) (now []entity.ID, same bool) {
	l.before, l.listed, l.agreed = before, l.listed[:0], 0
	if seq != nil {
		seq(l.yield)
	}
	if l.before = nil; len(l.listed) > 0 {
		return l.listed, false
	}
	return before[:l.agreed], l.agreed == len(before)
}

// edits are the entities that only the earlier of two lists has, and those that only the later has, or has once more.
type edits struct{ gone, come []entity.ID }

// find compares two lists in one pass. It returns false if they differ in many places.
func (e *edits) find(before, now []entity.ID) bool {
	const most, lookahead = 64, 16
	e.gone, e.come = e.gone[:0], e.come[:0]
	for _, id := range now {
		if len(before) > 0 && before[0] == id {
			before = before[1:]
			continue
		}
		if i := slices.Index(before[:min(len(before), lookahead)], id); i >= 0 {
			e.gone, before = append(e.gone, before[:i]...), before[i+1:]
		} else {
			e.come = append(e.come, id)
		}
		if len(e.gone)+len(e.come) > most {
			return false
		}
	}
	if len(before) > most {
		return false
	}
	e.gone = append(e.gone, before...)
	e.come = slices.DeleteFunc(e.come, func(id entity.ID) (moved bool) {
		if i := slices.Index(e.gone, id); i >= 0 {
			e.gone, moved = slices.Delete(e.gone, i, i+1), true
		}
		return moved
	})
	return true
}
