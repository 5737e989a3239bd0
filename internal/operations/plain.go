package operations

import "slices"

// The baselines are what one would write by hand for one kind of entity: slices for loops,
// and the barest sparse set for the rest, without generations, growth or checks.

func distance(ps []position) (sum float64) {
	for _, p := range ps {
		sum += p.X + p.Y
	}
	return sum
}

func plainQuery1(n int) Trial {
	positions := make([]position, n)
	return Trial{nothing, func() {
		ps := positions
		for i := range ps {
			ps[i].X++
		}
	}, func() float64 { return distance(positions) }}
}

func plainQuery2(n int) Trial {
	positions, velocities := make([]position, n), slices.Repeat([]velocity{{1, 2}}, n)
	return Trial{nothing, func() {
		ps, vs := positions, velocities[:len(positions)]
		for i := range ps {
			ps[i].X += vs[i].X
			ps[i].Y += vs[i].Y
		}
	}, func() float64 { return distance(positions) }}
}

// set holds one value for each of some ids below a fixed bound.
type set[T any] struct {
	rows   []uint32 // rows has each id's row, plus one.
	ids    []uint32
	values []T
}

func newSet[T any](n int) *set[T] {
	return &set[T]{make([]uint32, n), make([]uint32, 0, n), make([]T, 0, n)}
}

func (s *set[T]) addAll(v T) {
	for id := range uint32(len(s.rows)) {
		if s.rows[id] == 0 {
			s.ids, s.values = append(s.ids, id), append(s.values, v)
			s.rows[id] = uint32(len(s.ids))
		}
	}
}

func (s *set[T]) removeAll() {
	for id := range uint32(len(s.rows)) {
		if row, last := s.rows[id], len(s.ids)-1; row != 0 {
			moved := s.ids[last]
			s.ids[row-1], s.values[row-1] = moved, s.values[last]
			s.rows[moved], s.rows[id] = row, 0
			s.ids, s.values = s.ids[:last], s.values[:last]
		}
	}
}

func (s *set[T]) size() float64 { return float64(len(s.ids)) }

func plainGet(n int) Trial {
	s := newSet[velocity](n)
	s.addAll(velocity{1, 2})
	return summing(func() (sum float64) {
		for _, id := range s.ids {
			if row := s.rows[id]; row != 0 {
				sum += s.values[row-1].X
			}
		}
		return sum
	})
}

// filling and emptying are the trials of adding v for all ids, and of removing it.
func filling[T any](n int, v T) Trial {
	s := newSet[T](n)
	return Trial{s.removeAll, func() { s.addAll(v) }, s.size}
}

func emptying[T any](n int, v T) Trial {
	t := filling(n, v)
	return Trial{t.Run, t.Prepare, t.Check}
}

type mover struct {
	position
	velocity
}

func plainAdd(n int) Trial     { return filling(n, health{1, 2}) }
func plainRemove(n int) Trial  { return emptying(n, health{1, 2}) }
func plainSpawn(n int) Trial   { return filling(n, mover{velocity: velocity{1, 2}}) }
func plainDespawn(n int) Trial { return emptying(n, mover{velocity: velocity{1, 2}}) }

func plainAddRemove(n int) Trial {
	t := plainAdd(n)
	return Trial{nothing, func() { t.Run(); t.Prepare() }, t.Check}
}
