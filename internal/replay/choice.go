package replay

import (
	"math"
	"time"
)

// A Choice chooses between replaying a stage's commands and applying them in order, which give the same result.
// Which is faster depends on the rows, the caches and the cores that are free, so now and then a trial times both.
// It counts only the runs with enough commands for a replay. The zero value starts by replaying.
type Choice struct {
	inOrder bool
	runs    int // This counts the runs since the last trial.
	period  int // This is the number of runs between trials, beyond warmUpRuns.

	turn            sample
	replay, ordered float64 // These are the least times for a command in any turn of this trial.
}

type sample struct {
	time     time.Duration
	commands int
}

const (
	warmUpRuns = 3 // These let the lists and the working memory grow.
	// A turn has two runs, because frames often alternate between two kinds of work.
	turnRuns, trialTurns    = 2, 4
	leastPeriod, mostPeriod = 32, 512
)

// Next says how to apply the next run's commands, and whether to record its time.
func (c *Choice) Next() (inOrder, timed bool) {
	c.runs++
	run := c.runs - 1 - warmUpRuns - c.period
	if run < 0 {
		return c.inOrder, false
	}
	if run == 0 {
		c.turn, c.replay, c.ordered = sample{}, math.Inf(1), math.Inf(1)
	}
	return run/turnRuns%2 == 0, true
}

// Record takes the time of a run that Next has asked for. With several workers a replay wins a near tie,
// because it gains whenever they are free.
func (c *Choice) Record(inOrder bool, elapsed time.Duration, commands, workers int) {
	c.turn.time += elapsed
	c.turn.commands += commands
	done := c.runs - warmUpRuns - c.period
	if done%turnRuns != 0 {
		return
	}
	least := &c.replay
	if inOrder {
		least = &c.ordered
	}
	*least, c.turn = min(*least, float64(c.turn.time)/float64(c.turn.commands)), sample{}
	if done < turnRuns*trialTurns {
		return
	}
	handicap := 1.0
	if workers > 1 {
		handicap = 1.05
	}
	if faster := handicap*c.ordered < c.replay; faster != c.inOrder {
		c.inOrder, c.period = faster, leastPeriod
	} else {
		c.period = min(max(2*c.period, leastPeriod), mostPeriod)
	}
	c.runs = 0
}
