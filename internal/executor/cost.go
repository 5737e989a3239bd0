package executor

import (
	"slices"
	"time"
)

const (
	// jobOverhead is about what it costs to hand a job to another core.
	jobOverhead = 150 * time.Nanosecond
	// Sharing less than leastGain never pays and sharing more than sureGain always does.
	// In between it depends on caches and on whether helpers are awake, so a trial decides.
	leastGain = 8 * time.Microsecond
	sureGain  = 300 * time.Microsecond
	// unknownCost makes work that has never been timed worth sharing.
	unknownCost = 2 * sureGain
	// clockShare is the work that pays for one timing, which thus adds about half a percent.
	clockShare = 10 * time.Microsecond
	// Tasks above serialRunCost are run and timed one by one, which they hardly notice.
	serialRunCost = time.Microsecond
	// All tasks are timed every maxUntimed runs, or every minUntimed if runs are further apart
	// than sparseRuns, as in real time. Primes do not fall in step with periodic work.
	minUntimed, maxUntimed = 7, 61
	sparseRuns             = time.Millisecond
)

var epoch = time.Now()

// Now reads the monotonic clock alone, which takes half as long as time.Now.
func Now() time.Duration { return time.Since(epoch) }

// Cost estimates the time of a job from samples. The zero value knows nothing.
type Cost struct {
	perJob  time.Duration
	untimed int32 // untimed counts the runs until the next sample.
	known   bool
}

func (c *Cost) due() bool {
	c.untimed--
	return c.untimed < 0
}

// record takes a sample and reports whether it could change any gain.
func (c *Cost) record(elapsed time.Duration, jobs int) bool {
	before, sample := c.perJob, elapsed/time.Duration(jobs)
	if c.known {
		sample = (3*before + sample) / 4
	}
	c.perJob, c.known = sample, true
	c.untimed = int32(min(clockShare/(sample*time.Duration(jobs)+1), maxUntimed-1))
	return max(before, sample) > jobOverhead
}

func (c *Cost) gain(jobs int) time.Duration {
	return max(c.perJob-jobOverhead, 0) * time.Duration(jobs)
}

// A sampler picks the runs in which even the cheapest tasks are timed, to see if they still are cheap.
type sampler struct {
	left, period int
	last         time.Duration
}

func (s *sampler) due() bool {
	s.left--
	if s.left > 0 {
		return false
	}
	now, period := Now(), maxUntimed
	if now-s.last > time.Duration(s.period)*sparseRuns {
		period = minUntimed
	}
	s.left, s.period, s.last = period, period, now
	return true
}

const (
	trialRuns   = 8 // Each way is timed for so many runs.
	trialWarmUp = 4 // So many untimed runs of the way not in use fill caches and wake helpers.
	shortPeriod = 64
	longPeriod  = 2048
)

// A trial chooses between sharing and not, by now and then timing both. The way in
// use runs for a period, the last runs of which are timed; then the other gets a few.
// The zero value starts by sharing.
type trial struct {
	alone       bool
	run, period int
	times       [2 * trialRuns]time.Duration
	timed       int
}

func (t *trial) next() (share, timed bool) {
	t.period = max(t.period, shortPeriod)
	t.run++
	if t.run <= t.period {
		return !t.alone, t.run > t.period-trialRuns
	}
	return t.alone, t.run > t.period+trialWarmUp
}

func (t *trial) record(start time.Duration) { t.add(Now() - start) }

func (t *trial) add(elapsed time.Duration) {
	t.times[t.timed] = elapsed
	t.timed++
	if t.timed < len(t.times) {
		return
	}
	current, other := typical(t.times[:trialRuns]), typical(t.times[trialRuns:])
	if other < current-current/32 {
		t.alone, t.period = !t.alone, shortPeriod
	} else {
		t.period = min(2*t.period, longPeriod)
	}
	t.run, t.timed = 0, 0
}

// typical sums the times but for the two longest, which may have been interrupted.
func typical(times []time.Duration) (sum time.Duration) {
	slices.Sort(times)
	for _, t := range times[:len(times)-2] {
		sum += t
	}
	return sum
}
