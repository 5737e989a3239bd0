package scheduler_test

import (
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// inPieces calls f in each piece of a loop of two, one after the other.
func inPieces(t *testing.T, f func(piece *job, e ecs.Entity)) {
	w := ecs.NewWorld()
	e := ecs.Spawn1(w, A{})
	s := open(t, w, scheduler.Workers(1))
	must(t, s.Add(system{Name: "nest", Run: do(func(j *job) {
		j.Parallel(2, 1, func(piece *job, _, _ int) { f(piece, e) })
	})}))
	run(t, s, 1)
}

func TestEveryPieceOfNestedLoopsHasNumbersOfItsOwn(t *testing.T) {
	draw := func(beforeLoops bool) (drawn []uint64) {
		var visit func(piece *job, depth int)
		visit = func(piece *job, depth int) {
			if beforeLoops {
				piece.Rand(ecs.Entity{}).Uint64()
			}
			for loop := 0; loop < 2 && depth > 0; loop++ {
				piece.Parallel(3, 1, func(inner *job, _, _ int) { visit(inner, depth-1) })
			}
			drawn = append(drawn, piece.Rand(ecs.Entity{}).Uint64())
		}
		inPieces(t, func(piece *job, _ ecs.Entity) { visit(piece, 2) })
		return drawn
	}
	distinct := map[uint64]bool{}
	for _, number := range draw(false) {
		distinct[number] = true
	}
	equal(t, "distinct numbers", len(distinct), 2*(1+6+36))
	equalSlices(t, "with a call of Rand before the loops", draw(true), draw(false)...)
}

func TestALoopInsideAPieceLeavesOtherNumbersAlone(t *testing.T) {
	draw := func(innerPieces int) (drawn []uint64) {
		inPieces(t, func(piece *job, e ecs.Entity) {
			ofEntity := piece.Rand(e).Uint64()
			own := piece.Rand(ecs.Entity{})
			drawn = append(drawn, own.Uint64())
			piece.Parallel(innerPieces, 1, func(inner *job, _, _ int) {
				equal(t, "an entity's number", inner.Rand(e).Uint64(), ofEntity)
				inner.Rand(ecs.Entity{}).Uint64()
			})
			drawn = append(drawn, own.Uint64(), piece.Rand(ecs.Entity{}).Uint64())
		})
		return drawn
	}
	equalSlices(t, "the outer pieces' numbers", draw(3), draw(0)...)
}
