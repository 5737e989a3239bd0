package right

import (
	"sync"
	"sync/atomic"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func guarded(w *ecs.World) System {
	q := ecs.NewQuery1(w, ecs.Read[Health]())
	var (
		mu      sync.Mutex
		once    sync.Once
		counter atomic.Int64
		plain   int64
		total   int
	)
	perJob, byEntity := make([][]int, 64), map[ecs.Entity]*Health{}
	return System{Split: q, Run: func(job *Job) error {
		part, local := 0, map[int]int{}
		var last *Health
		q.Each(job, func(e ecs.Entity, h *Health) {
			part += h.Points
			local[h.Points]++
			perJob[job.Index()] = append(perJob[job.Index()], h.Points)
			byEntity[e].Points++
			last = new(*h)
		})
		last.Points++
		mine := &perJob[job.Index()]
		*mine = nil
		counter.Add(1)
		atomic.AddInt64(&plain, 1)
		once.Do(func() { total = 0 })
		mu.Lock()
		defer mu.Unlock()
		total += part
		return nil
	}}
}

func firstJob(w *ecs.World) System {
	runs := 0
	return System{Split: ecs.NewQuery0(w), Run: func(job *Job) error {
		if job.Index() == 0 {
			runs++
		}
		return nil
	}}
}

func maybeSplit(q ecs.Query) System {
	runs := 0
	return System{Split: q, Run: func(*Job) error { runs++; return nil }}
}

var unsplit = maybeSplit(nil)

func ownParts(units []*Health) System {
	out, sums := make([]int, 100), make([]int, 10)
	body := func(piece *Job, lo, hi int) {
		sum := 0
		for i := lo; i < hi; i++ {
			out[i] = i
			sum += i
		}
		for i := range hi - lo {
			out[lo+i]++
		}
		part := out[lo:hi]
		part[0] = 1
		for i := range part {
			part[i]++
		}
		clear(out[lo:hi])
		for _, u := range units[lo:hi] {
			u.Points++
		}
		store(sums, piece.Index(), sum)
		scheduler.Scratch[int](piece, 1)[0] = 1
		piece.Parallel(2, 1, func(inner *Job, _, _ int) { sum += inner.Index(); piece.Rand(e) })
	}
	return System{Run: func(job *Job) error {
		job.Parallel(len(out), 10, body)
		job.Parallel(1, 1, func(*Job, int, int) { _ = job.Frame.Delta; job.FrameNumber() })
		out[0] = 0
		return nil
	}}
}

func store(into []int, i, v int) { into[i] = v }

func ordered(s *scheduler.Scheduler) error {
	var a, b, c, d, f, g, h, k int
	bump := func(n *int) func(*Job) error { return func(*Job) error { *n++; return nil } }
	test := scheduler.Condition{Test: func(*Job) bool { return true }}
	return s.Add(
		System{Name: "a1", Run: bump(&a)}, System{Name: "a2", After: []string{"a1"}, Run: bump(&a)},
		System{Name: "b1", Stage: scheduler.PreUpdate, Run: bump(&b)}, System{Name: "b2", Run: bump(&b)},
		System{Name: "c1", Uses: Uses{ecs.Write[Bag]()}, Run: bump(&c)}, System{Name: "c2", Uses: Uses{ecs.Read[Bag]()}, Run: bump(&c)},
		System{Name: "d1", Groups: []string{"early"}, Run: bump(&d)}, System{Name: "d2", After: []string{"early"}},
		System{Name: "d3", After: []string{"d2"}, Run: bump(&d)},
		System{Name: "f1", Pinned: true, Run: bump(&f)}, System{Name: "f2", Pinned: true, Run: bump(&f)},
		System{Name: "g1", If: test, Run: bump(&g)}, System{Name: "g2", If: test, Run: bump(&g)},
		System{Name: "h1", Run: bump(&h)}, System{Name: "k1", Run: bump(&k)},
		System{Name: "h2", Exclusive: true, Run: bump(&h)}, System{Name: "k2", Run: bump(&k)},
	)
}

func apart(w *ecs.World, s *scheduler.Scheduler, fast bool) {
	n := 0
	run := func(*Job) error { n++; return nil }
	if fast {
		_ = s.Add(System{Name: "fast", Run: run})
	} else {
		_ = s.Add(System{Name: "slow", Run: run})
	}
	_ = scheduler.New(w).Add(System{Name: "elsewhere", Run: run})
	_ = scheduler.RunOnce(w, System{Name: "once", Run: run}, scheduler.Frame{})
}

func ticker(name string) System {
	ticks := 0
	return System{Name: name, Run: func(*Job) error { ticks++; return nil }}
}

type stats struct {
	left, right, limit int
	slots              []int
}

func slot(s *stats, i int) System {
	return System{Name: "slot", Run: func(*Job) error { s.slots[i]++; return nil }}
}

func separateState(s *scheduler.Scheduler) error {
	st := &stats{slots: make([]int, 2)}
	return s.Add(ticker("a"), ticker("b"), slot(st, 0), slot(st, 1),
		System{Name: "left", Run: func(*Job) error { st.left += st.limit + len(st.slots); return nil }},
		System{Name: "right", Run: func(*Job) error { st.right += st.limit; return nil }})
}
