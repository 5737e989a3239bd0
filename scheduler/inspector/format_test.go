package inspector

import (
	"maps"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

type angry int

func (angry) String() string { panic("no") }

func textOf(v any) string { return format(reflect.ValueOf(v), shapeOf(reflect.TypeOf(v)), 0) }

func TestValuesBecomeText(t *testing.T) {
	type target struct {
		ecs.Entity
		Range uint8
	}
	large := map[int]bool{}
	for i := range 1000 {
		large[i] = true
	}
	loop := []any{nil}
	loop[0] = loop
	for want, v := range map[string]any{
		"{X:0.3333333333333333 Y:NaN}": place{1.0 / 3, math.NaN()},
		"{Entity:7v3 Range:5}":         target{ecs.EntityFromBits(3<<32 | 7), 5},
		"{on:true z:(1+2i)}": struct {
			on bool
			z  complex64
		}{true, 1 + 2i},
		`map["a":1s "b":2ms]`:         map[string]time.Duration{"b": 2 * time.Millisecond, "a": time.Second},
		"{owner:7v3}":                 struct{ owner ecs.Entity }{ecs.EntityFromBits(3<<32 | 7)},
		"map[1000 entries]":           large,
		"[(*inspector.place) nil]":    []*place{{}, nil},
		"[nil (func()) -4]":           []any{nil, func() {}, angry(-4)},
		"[[[…]]]":                     loop,
		"[1234567.5 0.1 1e+21 1e-07]": []any{1234567.5, float32(0.1), 1e21, 1e-7},
		"[none placeholder-5]":        []ecs.Entity{{}, ecs.EntityFromBits(1<<63 | 5)},
		"red":                         ecs.Share("red"),
		"[" + strings.Repeat("0 ", maxElements) + "…84 more]": [100]byte{},
	} {
		if got := textOf(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHugeValuesStayShort(t *testing.T) {
	long := strings.Repeat("é", 1<<20)
	for _, v := range []any{long, []string{long, long, long}, [64][64][64]int{}} {
		if got := textOf(v); len(got) > 3*maxText || !strings.Contains(got, "…") {
			t.Errorf("%T takes %d bytes", v, len(got))
		}
	}
}

func TestALongFieldHidesNoOther(t *testing.T) {
	type wordy struct {
		Long  string
		Lines []string
		Few   []int
		Last  bool
	}
	long := strings.Repeat("x", 2*maxText)
	if got := textOf(wordy{long, []string{long, long}, []int{1, 2}, true}); !strings.HasSuffix(got, " …1 more] Few:[1 2] Last:true}") {
		t.Error(got)
	}
}

func TestLabelsAreShortAndDiffer(t *testing.T) {
	want := labels{
		"player.health": "player.health", "Mesh": "Mesh", "x.org/game.Mesh": "game.Mesh", "x.org/game.Größe": "Größe",
		"x.org/a.State": "a.State", "x.org/b.State": "b.State", "x.org/one/v2.Id": "one/v2.Id", "x.org/two/v2.Id": "two/v2.Id",
		"x.org/s.Timer[x.org/game.stun]": "Timer[stun]",
		"x.org/s.Grid[x.org/a.State]":    "s.Grid[a.State]", "x.org/s.Grid[x.org/b.State]": "s.Grid[b.State]",
	}
	var others []string
	for name := range want {
		if strings.HasPrefix(name, "x.org") {
			others = append(others, name)
		}
	}
	if got := newLabels([]string{"player.health", "Mesh"}, others); !maps.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
