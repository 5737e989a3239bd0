package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
)

type (
	seat   struct{}
	wish   struct{ Key uint64 }
	result struct{ Rank, Of int }
)

// contend spawns n entities that each claim a key below keys, and note how they fared.
func contend(w *ecs.World, n, keys int, numbers func(*scheduler.Job, ecs.Entity) *rand.Rand) ([]ecs.Entity, []scheduler.System) {
	entities := make([]ecs.Entity, n)
	ecs.SpawnBatch2(w, entities, wish{}, result{})
	wishing, ranked := ecs.NewQuery1(w, ecs.Write[wish]()), ecs.NewQuery2(w, ecs.Read[wish](), ecs.Write[result]())
	seats := systems.NewContest[seat](w)
	return entities, []scheduler.System{
		{Name: "claim", Split: wishing, Uses: []ecs.Access{seats.Writer()}, Run: func(job *scheduler.Job) error {
			wishing.Each(job, func(e ecs.Entity, wish *wish) {
				wish.Key = job.Rand(e).Uint64N(uint64(keys))
				seats.Claim(job, wish.Key, e, numbers(job, e))
			})
			return nil
		}},
		{Name: "ask", Split: ranked, Uses: []ecs.Access{seats.Reader()}, Run: func(job *scheduler.Job) (err error) {
			ranked.Each(job, func(e ecs.Entity, wish *wish, r *result) {
				*r = result{seats.Rank(job, wish.Key, e), seats.Count(job, wish.Key)}
				if other, _ := seats.Claimant(job, wish.Key, r.Rank); other != e {
					err = fmt.Errorf("%v has rank %d, whose claimant is %v", e, r.Rank, other)
				}
			})
			return err
		}},
	}
}

func TestAContestGivesEachRankOnce(t *testing.T) {
	for _, keys := range []int{1, 100, 20_000} {
		w := ecs.NewWorld()
		entities, all := contend(w, 10_000, keys, (*scheduler.Job).Rand)
		schedule(t, w, all...)(0)
		results := map[wish][]result{}
		for _, e := range entities {
			results[get[wish](w, e)] = append(results[get[wish](w, e)], get[result](w, e))
		}
		for wish, rs := range results {
			slices.SortFunc(rs, func(a, b result) int { return a.Rank - b.Rank })
			for i, r := range rs {
				if r != (result{i, len(rs)}) {
					t.Fatalf("key %d has %d claimants, and in place %d is %+v", wish.Key, len(rs), i, r)
				}
			}
		}
	}
}

func TestEveryOrderOfAContestIsEquallyLikely(t *testing.T) {
	for name, numbers := range map[string]func(*scheduler.Job, ecs.Entity) *rand.Rand{
		"each entity's numbers": (*scheduler.Job).Rand,
		"the same for all":      func(job *scheduler.Job, _ ecs.Entity) *rand.Rand { return job.Rand(ecs.Entity{}) },
	} {
		const frames, orders = 4800, 24
		w := ecs.NewWorld()
		entities, all := contend(w, 4, 1, numbers)
		run, seen := schedule(t, w, all...), map[[4]int]float64{}
		for range frames {
			run(0)
			var order [4]int
			for i, e := range entities {
				order[i] = get[result](w, e).Rank
			}
			seen[order]++
		}
		chiSquared := 0.0
		for _, n := range seen {
			chiSquared += (n - frames/orders) * (n - frames/orders) / (frames / orders)
		}
		if len(seen) != orders || chiSquared > 49.7 { // One fair lot in 1,000 exceeds that.
			t.Errorf("%s: %d orders, with a chi-squared of %.1f", name, len(seen), chiSquared)
		}
	}
}

func TestRanksFollowTheSeedAlone(t *testing.T) {
	results := func(options ...scheduler.Option) (all []result) {
		w := ecs.NewWorld()
		entities, both := contend(w, 500, 50, (*scheduler.Job).Rand)
		s := scheduler.New(w, options...)
		defer s.Close()
		check(s.Add(both...))
		check(s.Run(scheduler.Frame{}))
		for _, e := range entities {
			all = append(all, get[result](w, e))
		}
		return all
	}
	want := results(scheduler.Seed(1), scheduler.Workers(1))
	if !slices.Equal(results(scheduler.Seed(1), scheduler.Workers(4), scheduler.AutoGrain()), want) {
		t.Error("the workers or the grain change the ranks")
	}
	if slices.Equal(results(scheduler.Seed(2)), want) {
		t.Error("the seed does not change the ranks")
	}
	if first := fmt.Sprint(want[:4]); first != "[{0 11} {13 15} {0 8} {8 14}]" { // These hold on every platform and in every release.
		t.Errorf("the first results are %s", first)
	}
	check(schedtest.Check(schedtest.Config{Frames: 3, Shuffles: 1, Rollbacks: true, Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
		_, both := contend(w, 5000, 2000, (*scheduler.Job).Rand)
		return s.Add(both...)
	}}))
}

func TestRepeatedAndMissingClaims(t *testing.T) {
	w := ecs.NewWorld()
	eager, other, idle := w.Spawn(), w.Spawn(), w.Spawn()
	seats, wins := systems.NewContest[seat](w), 0
	run := schedule(t, w, scheduler.System{Name: "claim", Uses: []ecs.Access{seats.Writer()}, Run: func(job *scheduler.Job) error {
		random := job.Rand(ecs.Entity{})
		for _, e := range []ecs.Entity{eager, other, eager, eager} {
			seats.Claim(job, 7, e, random)
		}
		return nil
	}}, scheduler.System{Name: "ask", Uses: []ecs.Access{seats.Reader()}, Run: func(job *scheduler.Job) error {
		if winner, _ := seats.Claimant(job, 7, 0); seats.Rank(job, 7, winner) != 0 {
			t.Error("the winner's rank is not its best")
		} else if winner == eager {
			wins++
		}
		_, beyond := seats.Claimant(job, 7, 4)
		_, before := seats.Claimant(job, 7, -1)
		if beyond || before || seats.Count(job, 7) != 4 || seats.Count(job, 8) != 0 ||
			seats.Rank(job, 7, idle) != systems.Unranked || seats.Rank(job, 8, eager) != systems.Unranked {
			t.Error("a claim that was not made is found")
		}
		return nil
	}})
	for range 1000 {
		run(0)
	}
	if wins < 700 || wins > 800 {
		t.Errorf("three tickets of four won %d times in 1,000", wins)
	}
}

// Each call of job.Rand(e) starts the same numbers again, so repeated claims usually draw the same one.
func TestEachClaimIsATicketWhateverItsNumber(t *testing.T) {
	for name, numbers := range map[string]func(*scheduler.Job, ecs.Entity) *rand.Rand{
		"each entity's numbers": (*scheduler.Job).Rand,
		"the same for all":      func(job *scheduler.Job, _ ecs.Entity) *rand.Rand { return job.Rand(ecs.Entity{}) },
	} {
		w := ecs.NewWorld()
		eager, second, third := w.Spawn(), w.Spawn(), w.Spawn()
		seats, wins := systems.NewContest[seat](w), 0
		run := schedule(t, w, scheduler.System{Name: "claim", Uses: []ecs.Access{seats.Writer()}, Run: func(job *scheduler.Job) error {
			for _, e := range []ecs.Entity{eager, second, eager, third, eager} {
				seats.Claim(job, 7, e, numbers(job, e))
			}
			return nil
		}}, scheduler.System{Name: "ask", Uses: []ecs.Access{seats.Reader()}, Run: func(job *scheduler.Job) error {
			if seats.Rank(job, 7, eager) == 0 {
				wins++
			}
			return nil
		}})
		for range 1000 {
			run(0)
		}
		if wins < 550 || wins > 650 {
			t.Errorf("%s: three tickets of five won %d times in 1,000", name, wins)
		}
	}
}

func TestMistakesWithAContestGiveTheCure(t *testing.T) {
	w := ecs.NewWorld()
	seats, e := systems.NewContest[seat](w), w.Spawn()
	for cure, run := range map[string]func(*scheduler.Job){
		"add the writer to its Uses": func(job *scheduler.Job) { seats.Claim(job, 0, e, job.Rand(e)) },
		"add the reader to its Uses": func(job *scheduler.Job) { seats.Count(job, 0) },
		"pass job.Rand(e)":           func(job *scheduler.Job) { seats.Claim(job, 0, e, nil) },
		"is a zero value":            func(job *scheduler.Job) { new(systems.Contest[seat]).Count(job, 0) },
	} {
		err := scheduler.RunOnce(w, scheduler.System{Name: "wrong", Run: func(job *scheduler.Job) error { run(job); return nil }}, scheduler.Frame{})
		if err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("got %v, want %q", err, cure)
		}
	}
}

func TestASteadyContestAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	_, both := contend(w, 5000, 1000, (*scheduler.Job).Rand)
	s := scheduler.New(w, scheduler.Workers(1))
	defer s.Close()
	check(s.Add(both...))
	if n := testing.AllocsPerRun(5, func() { check(s.Run(scheduler.Frame{})) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

// BenchmarkContest reports the time to claim, rank and ask, for each claim.
func BenchmarkContest(b *testing.B) {
	const n = 200_000
	for _, keys := range []int{n, 1} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("keys=%d/workers=%d", keys, workers), func(b *testing.B) {
				w := ecs.NewWorld()
				_, both := contend(w, n, keys, (*scheduler.Job).Rand)
				s := scheduler.New(w, scheduler.Workers(workers))
				defer s.Close()
				check(s.Add(both...))
				for b.Loop() {
					check(s.Run(scheduler.Frame{}))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/claim")
			})
		}
	}
}
