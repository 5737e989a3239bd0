package value

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/stream"
)

func encoded[T any](t testing.TB, v T) (schema, data []byte) {
	t.Helper()
	var s Schema
	s.add(planOf[T]())
	var out bytes.Buffer
	e := NewEncoder(&out)
	e.Values(planOf[T](), address(&v), 1)
	schema, err := s.marshal()
	if err := errors.Join(err, e.Flush()); err != nil {
		t.Fatal(err)
	}
	return schema, out.Bytes()
}

func decoded[T any](schema, data []byte) (v T, exact bool, err error) {
	s, err := parseSchema(schema)
	if err != nil {
		return v, false, err
	}
	r, exact, err := s.Match(planOf[T]())
	if err != nil {
		return v, false, err
	}
	d := NewDecoder(Bytes(data, stream.ErrCorrupt))
	d.Values(r, 1, func(int) unsafe.Pointer { return address(&v) })
	return v, exact, d.Close()
}

type wrappedID struct{ id entity.ID }

type everything struct {
	padded
	numbers struct {
		i int
		u uint
		p uintptr
		h [2]int16
		f float32
		c complex128
	}
	text   [2]string
	owner  wrappedID
	tree   tree
	none   []int
	empty  []int
	marks  []struct{}
	set    map[padded]struct{}
	when   []time.Time
	addr   [2]netip.Addr
	link   url.URL
	shared []Interned[[2]Interned[string]]
	NoFunc [0]func()
}

func sample() (v everything) {
	v.padded = padded{1, -2, true}
	v.numbers.i, v.numbers.u, v.numbers.p = -3, 4, 5
	v.numbers.h, v.numbers.f, v.numbers.c = [2]int16{-6, 7}, 8.5, 9-1i
	v.text, v.owner = [2]string{"", "\xffnot UTF-8"}, wrappedID{entity.New(1, 2)}
	v.tree = tree{1, []tree{{id: 2}}, map[string]tree{"a": {id: 3}, "b": {byName: map[string]tree{}}}}
	v.empty, v.marks, v.set = []int{}, make([]struct{}, 3), map[padded]struct{}{{a: 1}: {}, {b: 1}: {}}
	v.when = []time.Time{{}, time.Unix(1e9, 5).UTC(), time.Unix(-1e12, 0).In(time.FixedZone("odd", 3601))}
	v.addr[1], v.link = netip.MustParseAddr("fe80::1%zone"), url.URL{Scheme: "s", Host: "h", User: url.User("u")}
	pair := Intern([2]Interned[string]{Intern("x"), Intern("x")})
	v.shared = append(v.shared, pair, Intern([2]Interned[string]{}), pair)
	return v
}

func TestValuesComeBackWhole(t *testing.T) {
	got, exact, err := decoded[everything](encoded(t, sample()))
	if err != nil || !exact || !reflect.DeepEqual(got, sample()) {
		t.Errorf("exact %v, error %v:\n got %+v\nwant %+v", exact, err, got, sample())
	}
}

func TestEncodingIsTheSameOnEveryPlatform(t *testing.T) {
	type row struct {
		a bool
		b int
		c complex64
		d []uint16
	}
	_, data := encoded(t, row{true, -2, 1 + 2i, []uint16{0x0102}})
	if got := hex.EncodeToString(data); got != "01"+"feffffffffffffff"+"0000803f00000040"+"020201" {
		t.Error(got)
	}
	if got := digest(sample()); got != 0x3394de123559cae6 {
		t.Errorf("the digest is %#x", got)
	}
	_, first := encoded(t, sample())
	for range 20 {
		if _, again := encoded(t, sample()); !bytes.Equal(first, again) {
			t.Fatal("the order of a map shows")
		}
	}
}

func TestTimesKeepTheirLocation(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
	type stamp time.Time
	for _, want := range []time.Time{time.Date(2020, 1, 1, 0, 0, 0, 1, oslo), time.Now()} {
		back, _, err := decoded[stamp](encoded(t, stamp(want)))
		got := time.Time(back)
		if err != nil || !got.Equal(want) || got.AddDate(0, 6, 0).String() != want.AddDate(0, 6, 0).String() {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestARepeatedSharedValueIsStoredOnce(t *testing.T) {
	values := make([]Interned[string], 100)
	for i := range values {
		values[i] = Intern(strings.Repeat("x", 1000))
	}
	if _, data := encoded(t, values); len(data) > 1200 {
		t.Errorf("%d bytes", len(data))
	}
}

func TestFieldsMayBeAddedRemovedAndReordered(t *testing.T) {
	type before struct {
		gone  everything
		first Interned[string]
		x, y  int32
		again Interned[string]
		list  []struct{}
	}
	type after struct {
		y, added, x int32
		again       Interned[string]
		list        []padded
	}
	got, exact, err := decoded[after](encoded(t, before{sample(), Intern("s"), 1, 2, Intern("s"), make([]struct{}, 2)}))
	if want := (after{2, 0, 1, Intern("s"), make([]padded, 2)}); err != nil || exact || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, exact %v, error %v", got, exact, err)
	}
	swapped, exact, err := decoded[struct{ y, x int32 }](encoded(t, struct{ x, y int32 }{1, 2}))
	if err != nil || !exact || swapped.x != 1 || swapped.y != 2 {
		t.Errorf("got %v, exact %v, error %v", swapped, exact, err)
	}
}

func TestLongColumnsWithPaddingAreRearranged(t *testing.T) {
	type before struct {
		gone  int16
		pairs [2]padded
		x     float32
	}
	type after struct {
		x, added float32
		pairs    [2]padded
	}
	var saved []before
	var want []after
	for i := range 500 {
		pairs := [2]padded{{byte(i), int64(-i), i%3 == 0}, {c: true}}
		saved, want = append(saved, before{7, pairs, float32(i)}), append(want, after{float32(i), 0, pairs})
	}
	schema, data := encoded(t, saved)
	if got, _, err := decoded[[]after](schema, data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the values differ; error %v", err)
	}
	data[len(data)-5] = 2
	if _, _, err := decoded[[]after](schema, data); !errors.Is(err, stream.ErrCorrupt) {
		t.Errorf("a bool of 2 gave %v", err)
	}
}

func loadError[New, Old any](t *testing.T, old Old) string {
	_, _, err := decoded[New](encoded(t, old))
	return fmt.Sprint(err)
}

type refuses struct{ p *int }

func (r refuses) MarshalBinary() ([]byte, error) {
	if *r.p == 0 {
		return nil, errors.ErrUnsupported
	}
	return nil, nil
}
func (*refuses) UnmarshalBinary([]byte) error { return errors.ErrUnsupported }

func TestOtherChangesAreNamed(t *testing.T) {
	type xy struct{ x, y int }
	for want, got := range map[string]string{
		".a[].x was saved as int and is now float64":  loadError[struct{ a []struct{ x float64 } }](t, struct{ a []xy }{}),
		"was saved with 2 elements and now has 3":     loadError[[3]int](t, [2]int{}),
		"[key] was saved as entity and is now uint64": loadError[map[uint64]int](t, map[wrappedID]int{}),
		"are now equal": loadError[map[struct{ x int }]int](t, map[xy]int{{1, 1}: 0, {1, 2}: 0}),
		"refuses.UnmarshalBinary: unsupported operati": loadError[refuses](t, refuses{new(1)}),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	schema, _ := encoded(t, 0)
	if _, _, err := decoded[int](schema, []byte{0, 0, 0, 0, 1, 0, 0, 0}); errors.Is(err, ErrMismatch) != (strconv.IntSize == 32) {
		t.Errorf("an int of 33 bits gave %v", err)
	}
}

func TestAMarshalersErrorIsReturned(t *testing.T) {
	v, p := refuses{new(0)}, planOf[refuses]()
	var h Hasher
	h.Reset()
	h.Values(p, address(&v), 1)
	_, sumErr := h.Sum()
	_, diffErr := p.Diff(address(&v), address(&v))
	for _, err := range []error{sumErr, diffErr, p.UnshareAll(address(&v), 1)} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
	}
}

func TestImpossibleSchemasAreRefused(t *testing.T) {
	for name, shapes := range map[string][]shape{
		"unknown kind":    {{Kind: "pointer"}},
		"missing element": {{Kind: ShapeSlice, Elem: 1}},
		"missing field":   {{Kind: ShapeStruct, Fields: []shapeField{{"a", 9}}}},
		"holds itself":    {{Kind: ShapeArray, Len: 1}},
		"repeated field":  {{Kind: ShapeStruct, Fields: []shapeField{{"a", 1}, {"a", 1}}}, {Kind: "int"}},
		"huge":            {{Kind: ShapeArray, Len: 1 << 61, Elem: 1}, {Kind: "int"}},
	} {
		data, _ := cbor.Marshal(shapes)
		if _, err := parseSchema(data); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestAnnouncedLengthsCostNoMemory(t *testing.T) {
	type nest []nest
	schema, _ := encoded(t, nest{})
	// Each level announces 16,383 elements, which the rest of the input alone could hold.
	data := bytes.Repeat([]byte{0x80, 0x80, 0x01}, 20_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := decoded[nest](schema, data)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, stream.ErrCorrupt) || used > 4<<20 {
		t.Errorf("%v after %d bytes", err, used)
	}
	if _, _, err := decoded[nest](schema, bytes.Repeat([]byte{2}, 20_000)); !errors.Is(err, ErrCycle) {
		t.Errorf("endless nesting gave %v", err)
	}
}

func TestNewFieldsCannotMultiplyMemoryWithoutBound(t *testing.T) {
	_, _, err := decoded[[]struct{ Grid [1 << 20]byte }](encoded(t, make([]struct{}, 1000)))
	if !errors.Is(err, ErrMismatch) {
		t.Error(err)
	}
}

func TestHashIgnoresHowAColumnIsCut(t *testing.T) {
	column := make([]uint64, 3000)
	for i := range column {
		column[i] = uint64(i)
	}
	sums := map[uint64]bool{}
	var h Hasher
	for _, cut := range []int{1, 7, 1024, 3000} {
		h.Reset()
		for i := 0; i < len(column); i += cut {
			h.Values(planOf[uint64](), address(&column[i]), min(cut, len(column)-i))
		}
		sum, _ := h.Sum()
		sums[sum] = true
	}
	if len(sums) != 1 {
		t.Errorf("%d different sums", len(sums))
	}
}

func TestDiffNamesTheField(t *testing.T) {
	for want, change := range map[string]func(*everything){
		"<nil>":                               func(*everything) {},
		"&{.padded.b -2 3}":                   func(v *everything) { v.b = 3 },
		"&{.numbers.h[1] 7 0}":                func(v *everything) { v.numbers.h[1] = 0 },
		"&{.owner 1v2 none}":                  func(v *everything) { v.owner.id = 0 },
		`&{.tree.byName["a"].id 3v0 4v0}`:     func(v *everything) { v.tree.byName["a"] = tree{id: 4} },
		`&{.tree.byName["c"] absent present}`: func(v *everything) { v.tree.byName["c"] = tree{} },
		`&{.tree.byName["a"] present absent}`: func(v *everything) { delete(v.tree.byName, "a") },
		"&{.none nil length 0}":               func(v *everything) { v.none = []int{} },
		"&{.addr[0] invalid IP ::1}":          func(v *everything) { v.addr[0] = netip.IPv6Loopback() },
		`&{.shared[1][0] "" "x"}`:             func(v *everything) { v.shared[1] = v.shared[0] },
	} {
		a, b := sample(), sample()
		change(&b)
		d, err := planOf[everything]().Diff(address(&a), address(&b))
		if got := fmt.Sprint(d); got != want || err != nil || (d == nil) != (digest(a) == digest(b)) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	a, b := map[float64]int{math.NaN(): 1}, map[float64]int{math.NaN(): 2}
	a[math.NaN()], b[math.NaN()] = 2, 1
	if d, _ := planOf[map[float64]int]().Diff(address(&a), address(&b)); d != nil {
		t.Errorf("maps with the same NaN keys differ: %v", d)
	}
}

func FuzzDecode(f *testing.F) {
	schema, data := encoded(f, sample())
	f.Add(schema, data)
	f.Fuzz(func(t *testing.T, schema, data []byte) {
		v, _, err := decoded[everything](schema, data)
		if err != nil {
			return
		}
		v.link = url.URL{} // its marshalling normalises
		again, _, err := decoded[everything](encoded(t, v))
		if err != nil || digest(again) != digest(v) {
			t.Errorf("a decoded value does not survive a round trip: %v", err)
		}
	})
}
