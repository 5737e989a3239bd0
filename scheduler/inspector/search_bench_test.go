package inspector

import (
	"net/url"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/scenes"
)

// BenchmarkSearch looks through a million particles for what none has. It reports the part that holds up frames apart.
func BenchmarkSearch(b *testing.B) {
	scene, _ := scenes.Find("particles")
	sim, err := scene.New(scenes.Config{Entities: 1_000_000})
	if err != nil {
		b.Fatal(err)
	}
	defer sim.Close()
	for range 30 {
		if err := sim.Step(); err != nil {
			b.Fatal(err)
		}
	}
	in, err := New(sim.World, sim.Scheduler, Options{})
	if err != nil {
		b.Fatal(err)
	}
	for _, text := range []string{"needle", "x:123.456789012", "123456789012"} {
		b.Run(text, func(b *testing.B) {
			var inPoll time.Duration
			for b.Loop() {
				s := search{extract: extract{criteria: parseCriteria(url.Values{"search": {text}})}, want: pageSize}
				for !s.ended {
					start := time.Now()
					s.take(in.present, in.typeLabels(), start.Add(maxBurst))
					inPoll += time.Since(start)
					s.match()
				}
			}
			b.ReportMetric(float64(inPoll)/float64(b.N), "ns/op-in-Poll")
		})
	}
}
