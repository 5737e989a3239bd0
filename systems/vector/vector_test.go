package vector_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems/vector"
)

func Example() {
	type Color struct{ R, G, B, A float32 }
	type Fade struct{ R, G, B, A float32 }
	w := ecs.NewWorld()
	e := ecs.Spawn2(w, Color{1, 1, 1, 1}, Fade{B: -1, A: -0.5})
	fading := ecs.NewQuery2(w, ecs.Write[Color](), ecs.Read[Fade]())

	colors, fades := vector.NewView[Color, float32](), vector.NewView[Fade, float32]()
	fading.Chunks(w, func(_ []ecs.Entity, cs []Color, fs []Fade) {
		vector.AddScaled(colors.Of(cs), fades.Of(fs), 0.5)
	})

	fmt.Println(ecs.Get[Color](w, e))
	// Output: {1 1 0.5 0.75} true
}

func numbers[F vector.Float](r *rand.Rand, n int) []F {
	odd := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, 1e-44, 3e38, math.MaxFloat64}
	all := make([]F, n)
	for i := range all {
		if all[i] = F(r.NormFloat64()); r.IntN(16) == 0 {
			all[i] = F(odd[r.IntN(len(odd))])
		}
	}
	return all
}

func sameBits[F vector.Float](a, b F) bool {
	x, y := float64(a), float64(b)
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// compareWithLoops works inside one array, so that it covers every alignment and overlap, and sees stray writes.
func compareWithLoops[F vector.Float](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		got := numbers[F](r, 300)
		want, factor := slices.Clone(got), numbers[F](r, 1)[0]
		n, to, from := r.IntN(140), r.IntN(160), r.IntN(160)

		vector.AddScaled(got[to:to+n], got[from:from+n], factor)
		for i := range n {
			want[to+i] += F(want[from+i] * factor) //nolint:unconvert // it forbids a fused multiply-add
		}
		vector.Scale(got[from:from+n], factor)
		for i := range n {
			want[from+i] *= factor
		}
		if !slices.EqualFunc(got, want, sameBits) {
			t.Fatalf("%d numbers from %d to %d, times %v:\ngot  %v\nwant %v", n, from, to, factor, got, want)
		}
	}
}

func TestKernelsGiveTheBitsOfPlainLoops(t *testing.T) {
	type meters float64
	t.Run("float32", compareWithLoops[float32])
	t.Run("float64", compareWithLoops[float64])
	t.Run("named", compareWithLoops[meters])
}

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	dst, src := slices.Repeat([]float64{-1}, 35), slices.Repeat([]float64{1 + 0x1p-30}, 35)
	vector.AddScaled(dst, src, 1-0x1p-30) // fused, this leaves -0x1p-60
	if !slices.Equal(dst, make([]float64, 35)) {
		t.Errorf("got %v, want zeros", dst)
	}
}

func TestViewReachesNestedNumbers(t *testing.T) {
	type body struct {
		at   [2]float64
		spin struct{ rate float64 }
	}
	view, column := vector.NewView[body, float64](), make([]body, 2)
	copy(view.Of(column), []float64{1, 2, 3, 4, 5, 6, 7})
	if column[1].at != [2]float64{4, 5} || column[1].spin.rate != 6 || len(view.Of(column)) != 6 || view.Of(nil) != nil {
		t.Errorf("got %v", column)
	}
}

func TestMistakesPanicWithTheCause(t *testing.T) {
	type padded struct {
		X float64
		_ struct{}
	}
	for want, mistake := range map[string]func(){
		"holds *float64":  func() { vector.NewView[struct{ P *float64 }, float64]() },
		"holds float32":   func() { vector.NewView[[2]float32, float64]() },
		"holds struct {}": func() { vector.NewView[padded, float64]() },
		"zero value":      func() { vector.View[float64, float64]{}.Of(nil) },
		"2 and 3 numbers": func() { vector.AddScaled(make([]float64, 2), make([]float64, 3), 1) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q", got)
				}
			}()
			mistake()
		})
	}
}
