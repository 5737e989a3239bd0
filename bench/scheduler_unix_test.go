//go:build unix

package bench

import (
	"syscall"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// BenchmarkIdleScheduler reports the share of one core that the process uses while its only system sleeps.
func BenchmarkIdleScheduler(b *testing.B) {
	processTime := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	s := frameScheduler(b, func(*ecs.World, int) []scheduler.System {
		return []scheduler.System{{Name: "sleep", Run: func(*scheduler.Job) error {
			time.Sleep(15 * time.Millisecond)
			return nil
		}}}
	}, 0)
	before := processTime()
	for b.Loop() {
		warmUp(s.Run, 1)
	}
	b.ReportMetric(100*float64(processTime()-before)/float64(b.Elapsed()), "%cpu")
}
