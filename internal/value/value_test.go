package value

import (
	"errors"
	"math"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
	"unique"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

func planOf[T any]() *Plan { return Of(reflect.TypeFor[T]()) }

func address[T any](v *T) unsafe.Pointer { return reflect.ValueOf(v).UnsafePointer() }

func digest[T any](v T) uint64 { return planOf[T]().Digest(1, address(&v)) }

type padded struct {
	a byte
	b int64
	c bool
}

type tree struct {
	id       entity.ID
	children []tree
	byName   map[string]tree
}

type embedsMarshaler struct {
	time.Time
	Next *int
}

func TestTypesAreClassified(t *testing.T) {
	for want, plans := range map[string][]*Plan{
		"comparable dense flat":          {planOf[struct{}](), planOf[[3]float32](), planOf[struct{ _ [0]func() }]()},
		"comparable flat":                {planOf[padded](), planOf[struct{ a, _ int32 }]()},
		"pointers comparable flat":       {planOf[[2]string](), planOf[Interned[padded]]()},
		"pointers flat":                  {planOf[time.Time]()},
		"pointers entities":              {planOf[tree](), planOf[map[entity.ID]int]()},
		"pointers":                       {planOf[[]int](), planOf[url.URL]()},
		"pointers opaque":                {planOf[[]any](), planOf[*entity.ID](), planOf[embedsMarshaler]()},
		"comparable dense entities flat": {planOf[[2]entity.ID]()},
	} {
		for _, p := range plans {
			var got []string
			names := strings.Fields("pointers comparable dense entities flat opaque")
			for i, is := range []bool{p.HasPointers(), p.Comparable(), p.dense, p.HasEntities(), p.Flat(), p.Opaque() != nil} {
				if is {
					got = append(got, names[i])
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%v is %v, want %s", p.typ, got, want)
			}
		}
	}
}

func TestOpaqueNamesTheField(t *testing.T) {
	type inner struct{ Done chan int }
	type outer struct{ List []inner }
	if got := planOf[outer]().Opaque().Error(); got != "value.outer.List[].Done is a channel (chan int)" {
		t.Error(got)
	}
}

func TestPaddingDoesNotCount(t *testing.T) {
	p := planOf[[2]padded]()
	a, b := [2]padded{{1, 2, true}}, [2]padded{{1, 2, true}}
	bytesAt(address(&b), 2)[1] = 0xff
	if !p.Equal(address(&a), address(&b)) || p.Digest(0, address(&a)) != p.Digest(0, address(&b)) {
		t.Error("padding made a difference")
	}
	b[1].c = true
	if p.Equal(address(&a), address(&b)) || p.Digest(0, address(&a)) == p.Digest(0, address(&b)) {
		t.Error("a field made no difference")
	}
}

func TestEqualComparesBitsAndContent(t *testing.T) {
	type row struct {
		f    float64
		s    string
		held Interned[float64]
	}
	nan := math.NaN()
	a := row{nan, "ab", Intern(nan)}
	for _, c := range []struct {
		b    row
		want bool
	}{
		{row{nan, strings.Clone("ab"), Intern(nan)}, true},
		{row{0, "ab", Intern(nan)}, false},
		{row{nan, "ac", Intern(nan)}, false},
		{row{nan, "ab", Intern(0.0)}, false},
	} {
		if got := planOf[row]().Equal(address(&a), address(&c.b)); got != c.want {
			t.Errorf("Equal(%v, %v) = %v", a, c.b, got)
		}
	}
}

func TestMapEntitiesReachesEveryPlace(t *testing.T) {
	type holder struct {
		pair  [2]entity.ID
		tree  tree
		keyed map[entity.ID]entity.ID
		held  Interned[entity.ID]
	}
	build := func(n entity.ID) holder {
		return holder{
			[2]entity.ID{n, n + 1},
			tree{n, []tree{{id: n + 2}}, map[string]tree{"a": {id: n + 3}}},
			map[entity.ID]entity.ID{n: n + 5, n + 1: n + 6},
			Intern(n + 4),
		}
	}
	got := build(1)
	planOf[holder]().MapEntities(address(&got), func(id entity.ID) entity.ID { return id + 1 })
	if want := build(2); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnshareCopiesDeeply(t *testing.T) {
	type holder struct {
		trees [1]tree
		link  url.URL
	}
	build := func() holder {
		leaf := tree{children: []tree{{id: 1, children: []tree{}}}}
		return holder{[1]tree{{byName: map[string]tree{"a": leaf}}}, url.URL{Scheme: "s", Host: "h", User: url.User("u")}}
	}
	original := build()
	own := original
	if err := planOf[holder]().UnshareAll(address(&own), 1); err != nil {
		t.Fatal(err)
	}
	original.trees[0].byName["a"].children[0].id = 2
	original.trees[0].byName["b"] = tree{}
	*original.link.User = *url.User("other")
	if !reflect.DeepEqual(own, build()) {
		t.Errorf("the copy changed with the original: %v", own)
	}
}

func TestValuesThatContainThemselvesEnd(t *testing.T) {
	bySlice := tree{children: make([]tree, 2)}
	bySlice.children[0], bySlice.children[1] = bySlice, bySlice
	byMap := tree{byName: map[string]tree{}}
	byMap.byName["a"], byMap.byName["b"] = byMap, byMap
	for _, v := range []tree{bySlice, byMap} {
		digest(v)
		planOf[tree]().MapEntities(address(&v), func(id entity.ID) entity.ID { return id })
		if err := planOf[tree]().UnshareAll(address(&v), 1); !errors.Is(err, ErrCycle) {
			t.Errorf("got %v, want ErrCycle", err)
		}
	}
}

func TestDigestFollowsContent(t *testing.T) {
	up, down := map[int]string{}, map[int]string{}
	for i := range 100 {
		up[i], down[99-i] = "x", "x"
	}
	if digest(up) != digest(down) {
		t.Error("the order of a map shows")
	}
	down[3] = "y"
	if digest(up) == digest(down) || digest([]int{}) == digest([]int(nil)) || digest([2]string{"a", ""}) == digest([2]string{"", "a"}) {
		t.Error("different values have one digest")
	}
}

func TestSmallValuesNeedNoAllocation(t *testing.T) {
	type event struct {
		padded
		name string
		to   []entity.ID
	}
	v, p := &event{padded: padded{a: 1}, name: "n", to: []entity.ID{1}}, planOf[event]()
	at := address(v)
	shift := func(id entity.ID) entity.ID { return id + v.to[0] }
	if n := testing.AllocsPerRun(10, func() {
		planOf[padded]().Digest(0, at)
		p.MapEntities(at, shift)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestInterning(t *testing.T) {
	if h := reflect.TypeFor[unique.Handle[padded]](); h.NumField() != 1 || h.Field(0).Type != reflect.TypeFor[*padded]() {
		t.Fatal("unique.Handle is no longer one pointer to its value")
	}
	type point struct {
		x [1]float64
		y float32
		z complex64
		w complex128
		n int
	}
	minus := math.Copysign(0, -1)
	held := Intern(point{[1]float64{minus}, float32(minus), complex(0, float32(minus)), complex(minus, 0), 77})
	if digest(held.Value()) != digest(point{n: 77}) || held != Intern(point{n: 77}) {
		t.Errorf("a negative zero shows: %v", held.Value())
	}
	if zero := Intern(point{}); zero != (Interned[point]{}) || zero.Value() != (point{}) {
		t.Error("the zero value is not the zero Interned")
	}
}
