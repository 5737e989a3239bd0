package inspector

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

type angry int

func (angry) String() string { panic("no") }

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
		"{X:0.333333 Y:NaN}":   place{1.0 / 3, math.NaN()},
		"{Entity:7v3 Range:5}": target{ecs.EntityFromBits(3<<32 | 7), 5},
		"{on:true z:(1+2i)}": struct {
			on bool
			z  complex64
		}{true, 1 + 2i},
		`map["a":1s "b":2ms]`:      map[string]time.Duration{"b": 2 * time.Millisecond, "a": time.Second},
		"{owner:7v3}":              struct{ owner ecs.Entity }{ecs.EntityFromBits(3<<32 | 7)},
		"map[1000 entries]":        large,
		"[(*inspector.place) nil]": []*place{{}, nil},
		"[nil (func()) -4]":        []any{nil, func() {}, angry(-4)},
		"[[[…]]]":                  loop,
		"red":                      ecs.Share("red"),
		"[" + strings.Repeat("0 ", maxElements) + "…84 more]": [100]byte{},
	} {
		if got := format(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHugeValuesStayShort(t *testing.T) {
	long := strings.Repeat("é", 1<<20)
	for _, v := range []any{long, []string{long, long, long}, [64][64][64]int{}} {
		if got := format(v); len(got) > 3*maxText || !strings.Contains(got, "…") {
			t.Errorf("%T takes %d bytes", v, len(got))
		}
	}
}
