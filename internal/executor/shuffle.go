package executor

import (
	"math/rand/v2"
	"slices"
)

// A shuffler runs plans on the caller in random legal orders, to expose tasks that
// depend on each other in secret. An order depends only on the seed, the number of runs
// so far and the plan's shape, so skipping one task leaves the order of the rest alone.
type shuffler struct {
	seed, runs uint64
}

// order returns a permutation of n numbers.
func (s *shuffler) order(n int, salt uint64) []int {
	order := rand.New(rand.NewPCG(s.seed/2, s.runs<<32^salt)).Perm(n)
	if s.seed%2 == 1 {
		slices.Reverse(order)
	}
	return order
}

func (s *shuffler) run(p *Plan) {
	s.runs++
	var calls []func()
	placed := make([]bool, len(p.nodes))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		n := &p.nodes[i]
		for _, k := range s.order(len(n.preds), uint64(i)) {
			place(n.preds[k])
		}
		var jobs []int
		calls = append(calls,
			func() { jobs = s.order(n.task.Begin(0), uint64(i)) },
			func() {
				SurviveGoexit(func() {
					for len(jobs) > 0 {
						job := jobs[0]
						jobs = jobs[1:]
						n.task.Run(0, job)
					}
				})
			},
			func() { n.task.End(0) })
	}
	for _, i := range s.order(len(p.nodes), 0) {
		place(i)
	}
	SurviveGoexit(func() {
		for len(calls) > 0 {
			call := calls[0]
			calls = calls[1:]
			call()
		}
	})
}
