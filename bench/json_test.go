package bench

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
)

type (
	chases struct{ Prey ecs.Entity }
	serves struct{}
)

// levelOf returns a file in which each entity overrides a prefab, refers to the next, is the child of the one before, and is linked to the first.
func levelOf(n int) string {
	var text strings.Builder
	text.WriteString(`{"prefabs": {"unit": {"components": {"position": {}, "velocity": {"X": 1}}}}, "entities": [{"id": "u0"}`)
	for i := 1; i < n; i++ {
		fmt.Fprintf(&text, `, {"id": "u%d", "prefab": "unit", "parent": "u%d", "components": {"position": {"X": %[1]d.5}, "chases": {"Prey": "u%[3]d"}}, `+
			`"links": [{"relation": "serves", "target": "u0"}]}`, i, i-1, (i+1)%n)
	}
	return text.String() + "]}"
}

func spawnLevel(text string) *ecs.World {
	w := ecs.NewWorld()
	must(ecs.Register[position](w))
	must(ecs.Register[velocity](w))
	must(ecs.Register[chases](w))
	must(ecs.Register[serves](w, ecs.Relation()))
	mustHave(ecsjson.Spawn(w, strings.NewReader(text)))
	return w
}

// One level of 100,000 entities against ten of 10,000: in linear time, the ratio is near 1.
func BenchmarkLargeLevelAgainstSmallOnes(b *testing.B) {
	const n = 100_000
	large, small := levelOf(n), levelOf(n/10)
	tenTimes := func(run func()) func() {
		return func() {
			for range 10 {
				run()
			}
		}
	}
	b.Run("Spawn", func(b *testing.B) {
		compare(b, n, side{name: "large", run: func() { spawnLevel(large) }}, side{name: "small", run: tenTimes(func() { spawnLevel(small) })})
	})
	b.Run("Write", func(b *testing.B) {
		write := func(w *ecs.World) func() { return func() { must(ecsjson.Write(io.Discard, w)) } }
		compare(b, n, side{name: "large", run: write(spawnLevel(large))}, side{name: "small", run: tenTimes(write(spawnLevel(small)))})
	})
}
