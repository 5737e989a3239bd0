package scheduler

import (
	"fmt"
	"sync/atomic"
)

// SetSeed changes the world's seed, which all its schedulers share. Restore and Load bring back the saved seed,
// so call it after them to branch replicates from one checkpoint.
// It returns [ErrInvalid] on a [Local] scheduler, and wherever only local types may change.
func (s *Scheduler) SetSeed(seed uint64) error {
	if err := s.enterOutsideStage("SetSeed"); err != nil {
		return err
	}
	defer s.leave()
	if s.schedule.Local() {
		return fmt.Errorf("%w call: a Local scheduler cannot set the seed, which all peers share; call SetSeed on one that they all run", ErrInvalid)
	}
	if actor := s.world.LocalOnly(); actor != "" {
		return fmt.Errorf("%w call: %s sets the seed, but may change only Local types; "+
			"leave that to a system that all peers run, through Job.AfterFrame", ErrInvalid, actor)
	}
	*s.seed = seed
	return nil
}

// DistinctRand gives the scheduler random numbers of its own, and new ones to each call of [Scheduler.RunStage].
// Without it, two schedulers of a world draw the same numbers in systems or streams of one name,
// and each call of RunStage draws those of the next frame.
//
// The numbers then also depend on the scheduler's [Name], and under RunStage on how many such calls have drawn any.
// That count is part of the world and of its checksum, unless the scheduler is [Local].
func DistinctRand() Option { return Option{func(c *config) { c.distinctRand = true }} }

// distinction is the state of DistinctRand.
type distinction struct {
	scheduler uint64      // scheduler is the hash of its name.
	stageRuns *uint64     // stageRuns is in the world, and counts the calls of RunStage that have drawn numbers.
	alone     bool        // alone says that RunStage is running.
	drawn     atomic.Bool // drawn says that this call of RunStage has drawn numbers.
}

func (s *Scheduler) newDistinction() *distinction {
	return &distinction{scheduler: hashName(s.key("")), stageRuns: s.schedule.Counter(s.key("stage runs"), true)}
}

func (d *distinction) beginStageRun() { d.alone = true }

func (d *distinction) endStageRun() {
	d.alone = false
	if d.drawn.Swap(false) {
		*d.stageRuns++
	}
}

// distinguish returns the key of a job's random numbers as DistinctRand has it, if that is on.
func (s *Scheduler) distinguish(key uint64) uint64 {
	key = s.distinguishScheduler(key)
	if d := s.distinction; d != nil && d.alone {
		d.drawn.Store(true)
		key = absorb(key, *d.stageRuns)
	}
	return key
}

func (s *Scheduler) distinguishScheduler(key uint64) uint64 {
	if s.distinction == nil {
		return key
	}
	return absorb(key, s.distinction.scheduler)
}
