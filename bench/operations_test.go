package bench

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/operations"
)

var entityCounts = flag.String("entities", "100000,2000000", "the numbers of entities for BenchmarkOperation")

// perEntity times run, after prepare if there is one, and reports it as ns/entity.
func perEntity(b *testing.B, n int, prepare, run func()) {
	b.Helper()
	var elapsed time.Duration
	once := func() {
		if prepare != nil {
			prepare()
		}
		start := time.Now()
		run()
		elapsed += time.Since(start)
	}
	once()
	for elapsed = 0; b.Loop(); {
		once()
	}
	b.ReportMetric(0, "ns/op") // it would include prepare
	b.ReportMetric(float64(elapsed)/float64(b.N)/float64(n), "ns/entity")
}

func BenchmarkOperation(b *testing.B) {
	for count := range strings.SplitSeq(*entityCounts, ",") {
		n, err := strconv.Atoi(count)
		if err != nil || n < 1 {
			b.Fatalf("-entities: %q is not a positive number", count)
		}
		for _, o := range operations.All() {
			b.Run(fmt.Sprintf("op=%s/n=%d/store=%s", o.Name, n, o.Store), func(b *testing.B) {
				trial := o.New(n)
				perEntity(b, n, trial.Prepare, trial.Run)
			})
		}
	}
}
