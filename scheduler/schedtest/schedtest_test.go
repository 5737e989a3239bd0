package schedtest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

type Wake struct{ Length int }

// fleet returns a set-up with sound systems around those that more returns.
func fleet(more func(sails *ecs.Query1[Sail]) []scheduler.System) func(*ecs.World, *scheduler.Scheduler) error {
	return func(w *ecs.World, s *scheduler.Scheduler) error {
		ecs.SpawnBatch2(w, make([]ecs.Entity, 20), Sail{}, Wake{})
		wakes := ecs.NewQuery1(w, ecs.Write[Wake]())
		churn := scheduler.System{Name: "churn", Split: wakes, Grain: 4, Run: func(job *scheduler.Job) error {
			wakes.Each(job, func(e ecs.Entity, wake *Wake) { wake.Length += job.Rand(e).IntN(9) })
			return nil
		}}
		launch := scheduler.System{Name: "launch", Run: func(job *scheduler.Job) error {
			commands.Spawn1(job.Commands(), Wake{})
			return nil
		}}
		return errors.Join(s.Add(churn), s.Add(more(ecs.NewQuery1(w, ecs.Write[Sail]()))...), s.Add(launch))
	}
}

// trim returns a split system that, from frame 3 on, sets every sail to what speed gives.
func trim(sails *ecs.Query1[Sail], speed func() int) scheduler.System {
	return scheduler.System{Name: "trim", Split: sails, Grain: 4, Run: func(job *scheduler.Job) error {
		if job.FrameNumber() >= 3 {
			sails.Each(job, func(_ ecs.Entity, sail *Sail) { sail.Speed = speed() })
		}
		return nil
	}}
}

func TestASoundSchedulePasses(t *testing.T) {
	setup := fleet(func(sails *ecs.Query1[Sail]) []scheduler.System {
		return []scheduler.System{trim(sails, func() int { return 1 })}
	})
	if err := schedtest.Check(schedtest.Config{Setup: setup, Rollbacks: true, Options: []scheduler.Option{scheduler.Seed(5)}}); err != nil {
		t.Error(err)
	}
}

func TestHiddenStateIsTracedToFrameSystemsAndComponent(t *testing.T) {
	global := 0
	for name, c := range map[string]struct {
		systems      func(*ecs.Query1[Sail]) []scheduler.System
		run, suspect string
	}{
		"between systems": {func(sails *ecs.Query1[Sail]) []scheduler.System {
			wind := 0
			blow := func(*scheduler.Job) error { wind++; return nil }
			return []scheduler.System{trim(sails, func() int { return wind }), {Name: "blow", Run: blow}}
		}, "Shuffle", "[trim blow]"},
		"between jobs": {func(sails *ecs.Query1[Sail]) []scheduler.System {
			next := 0
			return []scheduler.System{trim(sails, func() int { next++; return next })}
		}, "Shuffle", "[trim]"},
		"between runs": {func(sails *ecs.Query1[Sail]) []scheduler.System {
			return []scheduler.System{trim(sails, func() int { global++; return global })}
		}, "second serial run", "[trim]"},
	} {
		t.Run(name, func(t *testing.T) {
			err := schedtest.Check(schedtest.Config{Setup: fleet(c.systems), Frames: 4})
			d, ok := errors.AsType[*schedtest.Divergence](err)
			if !ok || d.Frame != 3 || fmt.Sprint(d.Systems) != c.suspect || !strings.Contains(d.Run, c.run) || !strings.Contains(err.Error(), "Sail") {
				t.Errorf("got %v; want frame 3 of %s, %s and Sail", err, c.run, c.suspect)
			}
		})
	}
}

func TestOtherFaultsAreErrors(t *testing.T) {
	for word, c := range map[string]schedtest.Config{
		"Config.Setup": {},
		"-1 frames":    {Setup: fleet(nil), Frames: -1},
		"no level":     {Setup: func(*ecs.World, *scheduler.Scheduler) error { return errors.New("no level") }},
		"of scheduler.Shuffle": {Setup: fleet(func(*ecs.Query1[Sail]) []scheduler.System {
			var ready uint64
			return []scheduler.System{
				{Name: "rig", Run: func(*scheduler.Job) error { ready++; return nil }},
				{Name: "depart", Run: func(job *scheduler.Job) error {
					return map[bool]error{true: errors.New("not rigged")}[ready == job.FrameNumber()]
				}},
			}
		})},
		"Data": {Setup: func(w *ecs.World, _ *scheduler.Scheduler) error {
			ecs.Spawn1(w, struct{ Data *int }{})
			return nil
		}},
		`"peek"`: {Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
			ecs.Spawn1(w, Sail{})
			sails := ecs.NewQuery1(w, ecs.Read[Sail]())
			return s.Add(scheduler.System{Name: "peek", Split: sails, Run: func(job *scheduler.Job) error {
				sails.Each(job, func(_ ecs.Entity, sail *Sail) { sail.Speed++ })
				return nil
			}})
		}},
	} {
		if err := schedtest.Check(c); err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want an error with %s", err, word)
		}
	}
}

func TestRollbacksFindStateOutsideTheWorld(t *testing.T) {
	type systems = []scheduler.System
	for name, c := range map[string]struct {
		systems func(*ecs.Query1[Sail]) systems
		run     string
		frame   uint64
	}{
		"a count": {func(sails *ecs.Query1[Sail]) systems {
			count := 0
			return systems{whole(trim(sails, func() int { count++; return count }))}
		}, "rollbacks", 3},
		"a flag that is set once": {func(sails *ecs.Query1[Sail]) systems {
			first := 1
			return systems{whole(trim(sails, func() int { defer func() { first = 0 }(); return first }))}
		}, "rollbacks", 3},
		"what a startup system has kept": {func(sails *ecs.Query1[Sail]) systems {
			wind := 0
			blow := func(*scheduler.Job) error { wind = 7; return nil }
			return systems{trim(sails, func() int { return wind }), {Name: "blow", Stage: scheduler.Startup, Run: blow}}
		}, "loads", 3},
	} {
		t.Run(name, func(t *testing.T) {
			config := schedtest.Config{Setup: fleet(c.systems), Frames: 6, Shuffles: 1}
			if err := schedtest.Check(config); err != nil {
				t.Fatalf("without rollbacks: %v", err)
			}
			config.Rollbacks = true
			err := schedtest.Check(config)
			d, ok := errors.AsType[*schedtest.Divergence](err)
			if !ok || d.Frame != c.frame || fmt.Sprint(d.Systems) != "[trim]" || !strings.HasSuffix(d.Run, c.run) || d.Difference.Field != "Speed" ||
				!strings.Contains(err.Error(), "Go variable") {
				t.Errorf("got %v; want frame %d of the run with %s, trim and Speed", err, c.frame, c.run)
			}
		})
	}
}

func whole(sys scheduler.System) scheduler.System {
	sys.Uses, sys.Split = []ecs.Access{sys.Split}, nil
	return sys
}

func TestInputReachesEachFrameAndEachReplay(t *testing.T) {
	var inbox *scheduler.Inbox[uint64]
	var gusts *ecs.EventWriter[Wake]
	err := schedtest.Check(schedtest.Config{
		Rollbacks: true, Frames: 7,
		Input: func(w *ecs.World, frame uint64) error {
			gusts.Send(w, Wake{Length: []int{1, 2, 3, 4, 5, 6, 7}[frame]})
			return inbox.Post(frame)
		},
		Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
			inbox, gusts = scheduler.NewInbox[uint64](1), ecs.NewEventWriter[Wake](w)
			felt := ecs.NewEventReader[Wake](w)
			return s.Add(scheduler.System{Name: "listen", Uses: []ecs.Access{inbox, felt}, Run: func(job *scheduler.Job) error {
				got, now := fmt.Sprint(inbox.Drain(job), slices.Collect(felt.Read(job))), job.FrameNumber()
				if got != fmt.Sprintf("[%d] [{%d}]", now, now+1) {
					return errors.New(got)
				}
				return nil
			}})
		},
	})
	if err != nil {
		t.Error(err)
	}
}

func TestOtherFaultsOfRollbacks(t *testing.T) {
	nothing := func(*ecs.World, *scheduler.Scheduler) error { return nil }
	for words, c := range map[string]schedtest.Config{
		"frame 0 of the serial run: feeding input: no pad": {Setup: nothing, Input: func(*ecs.World, uint64) error { return errors.New("no pad") }},
		"schedtest_test.Sail": {Setup: func(_ *ecs.World, s *scheduler.Scheduler) error {
			return s.Add(scheduler.System{Name: "launch", Run: func(job *scheduler.Job) error {
				commands.Spawn1(job.Commands(), Sail{}) // A new process does not know the type.
				return nil
			}})
		}},
		"even without systems": {Setup: func(w *ecs.World, _ *scheduler.Scheduler) error {
			ecs.OnRestore(w, func() { w.Spawn() })
			return nil
		}},
	} {
		c.Rollbacks = true
		if err := schedtest.Check(c); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %s", err, words)
		}
	}
}
