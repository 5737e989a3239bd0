package value_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/weft-ecs/weft/internal/value"
)

// checkDiffering compares Differing and Likely with Equal, on values that an edit may change in padding alone.
func checkDiffering[T any](t *testing.T, edit func(v *T, random *rand.Rand)) {
	t.Helper()
	plan, random := value.Of(reflect.TypeFor[T]()), rand.New(rand.NewPCG(1, 0))
	var probe value.Probe
	for round := range 300 {
		n, percent := 1+round%value.MaxDiffering, []int{0, 3, 50, 100}[random.IntN(4)]
		was := make([]T, n)
		for i := range was {
			edit(&was[i], random)
		}
		is, seed := slices.Clone(was), random.Uint64()
		word, inReach := plan.Likely(probe, n)
		var want uint64
		for i := range is {
			if random.IntN(100) < percent {
				// In every other round all values get the same edit, as in most loops.
				edit(&is[i], rand.New(rand.NewPCG(seed, uint64(i*(round%2)))))
			}
			if !plan.Equal(unsafe.Pointer(&is[i]), unsafe.Pointer(&was[i])) {
				want |= 1 << i
			}
		}
		a, b := unsafe.Pointer(&is[0]), unsafe.Pointer(&was[0])
		for i := range inReach {
			if want>>i&1 == 0 && !word.Same(a, b, uintptr(i)*unsafe.Sizeof(is[0])+word.Offset) {
				t.Fatalf("%T, round %d: the likely word differs in value %d, which is equal", is[0], round, i)
			}
		}
		if got := plan.Differing(a, b, n, &probe); got != want {
			t.Fatalf("%T, round %d: got %b, want %b", is[0], round, got, want)
		}
	}
}

// flipAnyBit edits a value without pointers.
func flipAnyBit[T any](v *T, random *rand.Rand) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
	bytes[random.IntN(len(bytes))] ^= 1 << random.IntN(8)
}

func TestDifferingAgreesWithEqual(t *testing.T) {
	type short struct {
		A uint8
		B uint16
	}
	type padded struct {
		A uint8
		B float64
		_ int32
		C uint16
	}
	type named struct {
		N    int32
		Name string
	}
	checkDiffering(t, flipAnyBit[uint8])
	checkDiffering(t, flipAnyBit[[3]byte])
	checkDiffering(t, flipAnyBit[short])
	checkDiffering(t, flipAnyBit[[7]byte])
	checkDiffering(t, flipAnyBit[float64])
	checkDiffering(t, flipAnyBit[[3]float32])
	checkDiffering(t, flipAnyBit[[31]byte])
	checkDiffering(t, flipAnyBit[[16]float32])
	checkDiffering(t, flipAnyBit[padded])
	checkDiffering(t, flipAnyBit[[5]padded])
	checkDiffering(t, flipAnyBit[[1500]short])
	checkDiffering(t, flipAnyBit[struct{ _ int64 }])
	checkDiffering(t, func(s *string, random *rand.Rand) { *s = strings.Repeat("ab", 2+random.IntN(2)) })
	checkDiffering(t, func(v *named, random *rand.Rand) {
		v.N, v.Name = v.N+random.Int32N(2), strings.Repeat("ab", 2+random.IntN(2))
	})
}
