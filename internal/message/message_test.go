package message

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/internal/value"
)

type plain struct {
	X, Y int8
	Fire bool
	Aim  float32
}

type rich struct {
	Text  string
	Path  []plain
	Items map[string]int32
	Team  value.Interned[string]
}

var sample = rich{"hello", []plain{{X: 1}, {Fire: true}}, map[string]int32{"a": 1, "b": 2}, value.Intern("red")}

func codecOf[T any](t testing.TB) *Codec[T] {
	t.Helper()
	c, err := New[T]()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func roundTrip[T any](t *testing.T, v T) {
	t.Helper()
	c := codecOf[T](t)
	first, _ := c.Append(nil, v)
	second, err := c.Append([]byte("x"), v)
	if err != nil || len(first) == 0 || string(second) != "x"+string(first) {
		t.Fatalf("%v is %x and then %x: %v", v, first, second, err)
	}
	if got, err := c.Decode(first); err != nil || !reflect.DeepEqual(got, v) {
		t.Errorf("%v came back as %v: %v", v, got, err)
	}
	for _, damaged := range [][]byte{first[:len(first)-1], append(first, 0)} {
		if _, err := c.Decode(damaged); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%x instead of %x gave %v", damaged, first, err)
		}
	}
}

func TestValuesComeBack(t *testing.T) {
	roundTrip(t, plain{1, -2, true, 0.5})
	roundTrip(t, sample)
	roundTrip(t, struct{}{})
	roundTrip(t, uint8(7))
	roundTrip(t, [5000]byte{4999: 1})
}

func TestPlainDataAllocatesNothing(t *testing.T) {
	c := codecOf[plain](t)
	var data []byte
	if n := testing.AllocsPerRun(10, func() {
		data, _ = c.Append(data[:0], plain{X: 1})
		_, _ = c.Decode(data)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAnOpaqueTypeIsRefused(t *testing.T) {
	if _, err := New[struct{ Target *int }](); !errors.Is(err, value.ErrOpaque) || !strings.Contains(err.Error(), "Target") {
		t.Errorf("got %v", err)
	}
}

func TestACodecWorksAfterAFailure(t *testing.T) {
	type nest []nest
	c, cycle := codecOf[nest](t), nest{nil}
	cycle[0] = cycle
	if data, err := c.Append([]byte("x"), cycle); !errors.Is(err, value.ErrCycle) || string(data) != "x" {
		t.Errorf("a cycle gave %d bytes and %v", len(data), err)
	}
	if data, err := c.Append(nil, nil); err != nil || !bytes.Equal(data, []byte{0}) {
		t.Errorf("the next value gave %x and %v", data, err)
	}
}

func TestValuesSurviveAChangeOfFields(t *testing.T) {
	type later struct {
		Jump, Fire bool
		X          int8
	}
	old := codecOf[plain](t)
	data, _ := old.Append(nil, plain{3, 4, true, 1})
	r, err := codecOf[later](t).Reader(old.Schema())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := r.Decode(data); err != nil || got != (later{Fire: true, X: 3}) {
		t.Errorf("got %v and %v", got, err)
	}
	_, err = codecOf[struct{ Aim string }](t).Reader(old.Schema())
	if !errors.Is(err, value.ErrMismatch) || !strings.Contains(err.Error(), "Aim") {
		t.Errorf("a field of another type gave %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	c := codecOf[rich](f)
	data, _ := c.Append(nil, sample)
	f.Add(c.Schema(), data)
	f.Add(codecOf[plain](f).Schema(), make([]byte, 7))
	f.Add([]byte{0}, []byte{})
	f.Fuzz(func(t *testing.T, schema, data []byte) {
		r, err := c.Reader(schema)
		var v rich
		if err == nil {
			v, err = r.Decode(data)
		}
		if err != nil && !errors.Is(err, ErrCorrupt) && !errors.Is(err, value.ErrMismatch) {
			t.Fatalf("an error of no known kind: %v", err)
		}
		encoded, _ := c.Append(nil, v)
		if again, err := c.Decode(encoded); err != nil {
			t.Fatalf("%v came back as %v: %v", v, again, err)
		}
	})
}
