package value

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/entity"
)

func TestSizesAreThoseOfAmd64(t *testing.T) {
	type endsEmpty struct {
		N   int64
		Tag struct{}
	}
	type aligned struct {
		A byte
		_ [0]float64
		B byte
	}
	type counted struct {
		A byte
		N atomic.Int64
	}
	type complexes struct {
		A byte
		B complex64
		C complex128
	}
	for p, want := range map[*Plan]uint64{
		planOf[struct{}](): 0, planOf[[3]int](): 24, planOf[*int](): 8, planOf[string](): 16, planOf[[]byte](): 24,
		planOf[map[int]int](): 8, planOf[any](): 16, planOf[func()](): 8, planOf[time.Time](): 24, planOf[padded](): 24,
		planOf[endsEmpty](): 16, planOf[aligned](): 16, planOf[counted](): 16, planOf[complexes](): 32,
		planOf[[2]Interned[padded]](): 16, planOf[struct{ a, b struct{} }](): 0, planOf[everything](): 480,
	} {
		if p.Size64() != want || strconv.IntSize == 64 && uint64(p.size) != want {
			t.Errorf("%v: got %d, and %d here; want %d", p.typ, p.Size64(), p.size, want)
		}
	}
}

func TestKeysThatBecomeEqualHaveOneSurvivor(t *testing.T) {
	toZero := func(id entity.ID) entity.ID { return id * (id / 100) }
	for range 50 {
		single := map[entity.ID]entity.ID{0: 1, 1: 101, 3: 103, 2: 102}
		planOf[map[entity.ID]entity.ID]().MapEntities(address(&single), toZero)
		pairs := map[[2]entity.ID]string{{1, 9}: "a", {2, 0}: "b", {0, 0}: "c", {100, 1}: "d"}
		planOf[map[[2]entity.ID]string]().MapEntities(address(&pairs), toZero)
		if !reflect.DeepEqual(single, map[entity.ID]entity.ID{0: 103}) || !reflect.DeepEqual(pairs, map[[2]entity.ID]string{{}: "b", {100, 0}: "d"}) {
			t.Fatalf("got %v and %v", single, pairs)
		}
	}
}

func TestEntriesWithNaNKeysAreMappedAndNotRepeated(t *testing.T) {
	m := map[float64]entity.ID{math.NaN(): 1, 5: 2}
	planOf[map[float64]entity.ID]().MapEntities(address(&m), func(id entity.ID) entity.ID { return id + 10 })
	if got := fmt.Sprint(m); got != "map[NaN:11v0 5:12v0]" {
		t.Error(got)
	}
}

func TestValuesAreInternedByContent(t *testing.T) {
	type material struct {
		gloss [2]float32
		name  string
		made  time.Time
		extra any
	}
	nan, minus := float32(math.NaN()), math.Copysign(0, -1)
	otherNaN := math.Float32frombits(math.Float32bits(nan) ^ 1)
	build := func() []material {
		return []material{
			{gloss: [2]float32{nan, 0}}, {gloss: [2]float32{0, nan}}, {gloss: [2]float32{otherNaN, 0}}, {gloss: [2]float32{nan, 0}, name: "n"},
			{made: time.Unix(5, 0).In(time.FixedZone("a", 60))}, {made: time.Unix(5, 0).In(time.FixedZone("b", 60))}, {made: time.Unix(5, 0).UTC()},
			{extra: nan}, {extra: math.NaN()}, {extra: minus},
		}
	}
	for i, a := range build() {
		held := Intern(a)
		if digest(held.Value()) != digest(a) {
			t.Errorf("%v is held as %v", a, held.Value())
		}
		runtime.GC()
		for j, b := range build() {
			if same := held == Intern(b); same != (i == j) {
				t.Errorf("%v and %v: same is %v", a, b, same)
			}
		}
	}
	if math.Signbit(Intern(material{extra: minus}).Value().extra.(float64)) {
		t.Error("a negative zero shows through an interface")
	}
	if Intern([2]float64{minus, math.NaN()}) != Intern([2]float64{0, math.NaN()}) {
		t.Error("a negative zero shows beside a NaN")
	}
}

func TestGoroutinesAgreeOnAnInternedNaN(t *testing.T) {
	var held [8]Interned[complex128]
	var group sync.WaitGroup
	for i := range held {
		group.Go(func() { held[i] = Intern(complex(math.NaN(), 7)) })
	}
	group.Wait()
	for _, h := range held {
		if h != held[0] {
			t.Fatal("two goroutines got different values")
		}
	}
}

func TestInterningAKnownValueAllocatesNothing(t *testing.T) {
	held := Intern([2]float64{1, 2})
	if n := testing.AllocsPerRun(10, func() { held = Intern(held.Value()) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
