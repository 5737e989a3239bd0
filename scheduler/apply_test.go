package scheduler_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type bulky[T any] struct {
	Values [7]int64
	Owner  *int
}

// Runs of commands with this much data have their values copied by all workers.
func TestLargeRunsOfCommandsApplyAlikeOnAnyWorkers(t *testing.T) {
	const n = 5000
	run := func(workers int) (order []ecs.Entity) {
		w, owner := ecs.NewWorld(), new(int)
		if err := ecs.Register[bulky[int32]](w, ecs.Sparse()); err != nil {
			t.Fatal(err)
		}
		s := scheduler.New(w, scheduler.Workers(workers), scheduler.Checked())
		defer s.Close()
		err := s.Add(scheduler.System{Name: "build", Run: func(job *scheduler.Job) error {
			list, es := job.Commands(), make([]ecs.Entity, n)
			for i := range es {
				values := [7]int64{6: int64(i)}
				es[i] = commands.Spawn3(list, bulky[int8]{values, owner}, bulky[int16]{values, owner}, bulky[int32]{values, owner})
			}
			scattered := rand.New(rand.NewPCG(1, 2)).Perm(n)
			for _, value := range []int64{-1, 0} { // the second round replaces what the first has yet to copy
				for _, i := range scattered {
					commands.Add(list, es[i], bulky[int64]{[7]int64{6: int64(i) + value}, owner})
				}
			}
			return nil
		}})
		if err != nil || s.Run(scheduler.Frame{}) != nil {
			t.Fatal("the frame failed: ", err)
		}
		q := ecs.NewQuery4(w, ecs.Read[bulky[int8]](), ecs.Read[bulky[int16]](), ecs.Read[bulky[int32]](), ecs.Read[bulky[int64]]())
		q.Each(w, func(e ecs.Entity, a *bulky[int8], b *bulky[int16], c *bulky[int32], d *bulky[int64]) {
			want := [7]int64{6: int64(uint32(e.Bits()))}
			if a.Values != want || b.Values != want || c.Values != want || d.Values != want || d.Owner != owner {
				t.Fatalf("on %d workers %v has %v, %v, %v and %v", workers, e, *a, *b, *c, *d)
			}
			order = append(order, e)
		})
		return order
	}
	if serial := run(1); len(serial) != n || !slices.Equal(serial, run(4)) {
		t.Errorf("one worker leaves %d entities, or four leave another order", len(serial))
	}
}
