package ecsjson_test

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
)

type (
	Bag struct {
		Items  []string
		Threat map[ecs.Entity]float32
	}
	Exact struct {
		Floats  []float64
		Big     int64
		Huge    uint64
		When    time.Time
		Address netip.Addr
		hidden  int8
	}
	Squad   struct{ Leader ecs.Entity }
	Follows struct{}
	Large   struct{ Cells [1 << 16]byte }

	Sprite   struct{ image *int } // transient
	Selected struct{}             // local
	Drawn    struct {
		Layer  int
		Sprite Sprite
	}
	Scripted struct{ Run func() }
)

func newWorld(t testing.TB) *ecs.World {
	t.Helper()
	w := ecs.NewWorld()
	_, err := ecs.Define(w, "mod.mana", reflect.TypeFor[float32](), ecs.Sparse(), ecs.Tracked(), ecs.Toggled())
	must(t, errors.Join(err, register(w),
		ecs.Register[Bag](w), ecs.Register[Exact](w), ecs.Register[ecs.Shared[Squad]](w), ecs.Register[Follows](w, ecs.Relation()),
		ecs.Register[Large](w), ecs.Register[Sprite](w, ecs.Transient()), ecs.Register[Selected](w, ecs.Local()),
		ecs.Register[Drawn](w), ecs.Register[Scripted](w),
	))
	return w
}

func spawn(t testing.TB, w *ecs.World, text string) *ecsjson.Spawned {
	t.Helper()
	spawned, err := ecsjson.Spawn(w, strings.NewReader(text))
	must(t, err)
	return spawned
}

func written(t testing.TB, w *ecs.World) string {
	t.Helper()
	var text strings.Builder
	must(t, ecsjson.Write(&text, w))
	return text.String()
}

func checksum(t testing.TB, w *ecs.World) uint64 {
	t.Helper()
	sum, err := w.Checksum()
	must(t, err)
	return sum
}

func get[T any](w *ecs.World, e ecs.Entity) T {
	v, _ := ecs.Get[T](w, e)
	return v
}

func children(w *ecs.World, e ecs.Entity) []ecs.Entity { return slices.Collect(ecs.Children(w, e)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// expectWords checks an error or the value of a panic. The words are separated by |.
func expectWords(t testing.TB, got any, words string) {
	t.Helper()
	for word := range strings.SplitSeq(words+"|weft: ", "|") {
		if !strings.Contains(fmt.Sprint(got), word) {
			t.Errorf("the message is %q, want one with %q", fmt.Sprint(got), word)
		}
	}
}

func panicOf(f func()) (r any) {
	defer func() { r = recover() }()
	f()
	return nil
}
