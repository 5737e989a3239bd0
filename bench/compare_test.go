package bench

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// A side is one of the two things that compare times. Prepare may be nil, and is not timed.
type side struct {
	name         string
	prepare, run func()
}

// repeat returns the time that n runs take.
func (s side) repeat(n int) time.Duration {
	start := time.Now()
	for range n {
		s.run()
	}
	return time.Since(start)
}

// sample returns the time of one run. Quick runs are repeated, so that the clock does not count
// and the caches hold this side's data.
func (s side) sample() float64 {
	const enough = 200 * time.Microsecond
	for repeats, warm := 1, false; ; warm = true {
		if s.prepare != nil {
			s.prepare()
		}
		elapsed := s.repeat(repeats)
		if s.prepare == nil && elapsed < enough {
			repeats *= 2
		} else if warm {
			return float64(elapsed) / float64(repeats)
		}
	}
}

// compare lets two sides take turns. It reports the median time of each, divided by per,
// and the median of the first over the second, which holds even on a noisy machine.
func compare(b *testing.B, per int, first, second side) {
	b.Helper()
	var firsts, seconds, ratios []float64
	for b.Loop() {
		x, y := first.sample(), second.sample()
		firsts, seconds, ratios = append(firsts, x), append(seconds, y), append(ratios, x/y)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts)/float64(per), "ns/"+first.name)
	b.ReportMetric(median(seconds)/float64(per), "ns/"+second.name)
	b.ReportMetric(median(ratios), "ratio")
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return xs[len(xs)/2]
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// allocatedBy returns the bytes that one run of a side with a prepare allocates.
func allocatedBy(s side) float64 {
	var before, after runtime.MemStats
	s.prepare()
	runtime.ReadMemStats(&before)
	s.run()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}
