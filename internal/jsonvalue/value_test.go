package jsonvalue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/mem"
)

type (
	point struct{ X, Y float32 }
	// placed has the promoted methods of an entity and of a time, which must not stand for all of it.
	placed struct {
		point
		ecs.Entity
		Name string `json:"title"`
	}
	dated struct {
		time.Time
		N int
	}
	private struct {
		n     int
		_     int
		inner []point
	}
	cased struct{ Size, SIZE int }
	tree  struct{ Branches []tree }
	loose struct {
		N     int
		Texts []string
		Mesh  *point
	}

	team     uint8
	spelled  uint8 // It can only be read from text.
	vector   struct{ x, y int }
	counter  struct{ n *int }
	follower struct{ Leader ecs.Entity }
)

func (t team) MarshalText() ([]byte, error) { return []byte([]string{"red", "blue"}[t%2]), nil }

func (t *team) UnmarshalText(text []byte) error {
	number, ok := map[string]team{"red": 0, "blue": 1}[string(text)]
	if !ok {
		return errors.New("no such team")
	}
	*t = number
	return nil
}

func (s *spelled) UnmarshalText(text []byte) error { *s = spelled(len(text)); return nil }

func (v vector) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[\n%d,%d]", v.x, v.y), nil }
func (v *vector) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]*int{&v.x, &v.y})
}

func (c counter) MarshalBinary() ([]byte, error) { return []byte{byte(*c.n)}, nil }
func (c *counter) UnmarshalBinary(data []byte) error {
	c.n = new(int(data[0]))
	return nil
}

func (follower) MarshalText() ([]byte, error) { return nil, errors.New("it would hide the entity") }
func (*follower) UnmarshalText([]byte) error  { return errors.New("it would hide the entity") }

var leader = ecs.EntityFromBits(3<<32 | 12)

func TestValuesAreWrittenAndReadBack(t *testing.T) {
	for _, c := range []struct {
		value any
		text  string
	}{
		{true, `true`}, {"a \"b\"\n<é> // c", `"a \"b\"\n<é> // c"`}, {struct{}{}, `{}`},
		{[]int64{-7, 1<<53 - 1, 1 << 53, math.MinInt64}, `[-7, 9007199254740991, "9007199254740992", "-9223372036854775808"]`},
		{uint64(math.MaxUint64), `"18446744073709551615"`},
		{[]float64{0.1, math.Copysign(0, -1), 1e21, 5e-324, math.Inf(1), math.Inf(-1), math.NaN(), math.Float64frombits(0xFFF8 << 48)},
			`[0.1, -0, 1e+21, 5e-324, "Infinity", "-Infinity", "NaN", "NaN:fff8000000000000"]`},
		{[]float32{0.1, float32(math.NaN()), math.Float32frombits(0x7F800001)}, `[0.1, "NaN", "NaN:7f800001"]`},
		{complex64(1 - 2i), `[1, -2]`}, {[][]byte{nil, {}, {1}}, `[null, [], [1]]`},
		{[2]time.Duration{1500 * time.Millisecond, math.MinInt64}, `["1.5s", "-2562047h47m16.854775808s"]`},
		{time.Date(2030, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600)), `"2030-01-02T03:04:05.000000006+01:00"`},
		{dated{N: 1}, `{"Time": "0001-01-01T00:00:00Z", "N": 1}`},
		{placed{point{1, 2}, leader, "a"}, `{"point": {"X": 1, "Y": 2}, "Entity": "12v3", "Name": "a"}`},
		{private{n: 1, inner: []point{{}}}, `{"n": 1, "inner": [{"X": 0, "Y": 0}]}`},
		{map[int]bool{10: true, 9: false}, `{"9": false, "10": true}`}, {map[string]int(nil), `null`},
		{map[ecs.Entity]ecs.Entity{leader: {}, {}: leader}, `{"none": "12v3", "12v3": null}`},
		{map[team]team{0: 1}, `{"red": "blue"}`}, {map[[2]int]int{{2, 1}: 1, {1, 2}: 2}, `[[[1, 2], 2], [[2, 1], 1]]`},
		{ecs.Share(follower{leader}), `{"Leader": "12v3"}`}, {ecs.Shared[string]{}, `""`},
		{vector{1, 2}, `[1, 2]`}, {counter{new(5)}, `"BQ=="`}, {netip.MustParseAddr("192.0.2.1"), `"192.0.2.1"`}, {spelled(3), `3`},
	} {
		text, err := marshal(c.value)
		if err != nil || string(text) != c.text {
			t.Errorf("%#v is written as %s (%v), want %s", c.value, text, err, c.text)
			continue
		}
		back, err := unmarshal(text, reflect.TypeOf(c.value), nil)
		if err != nil || digest(back) != digest(c.value) {
			t.Errorf("%s is read as %#v (%v), want %#v", text, back, err, c.value)
		}
	}
}

// digest tells values apart as a checksum does.
func digest(v any) uint64 {
	kind := mem.KindFor(reflect.TypeOf(v))
	cell := mem.Cell{Ptr: kind.Alloc(1)}
	kind.Unbox(cell, v)
	return kind.Digest(0, cell)
}

func TestWhatPeopleTypeIsUnderstood(t *testing.T) {
	for text, want := range map[string]any{
		`{"x": "1.5", /* "x": 2, */ "Y": 2, } // the end`: point{1.5, 2},
		`["7", 7.0, 7e2, "+7", -0,]`:                      []uint16{7, 7, 700, 7, 0},
		`["nan", "-inf"]`:                                 []float64{math.NaN(), math.Inf(-1)},
		`{"X": 1, "TITLE": "a,]"}`:                        placed{point: point{X: 1}, Name: "a,]"},
		`{"SIZE": 1, "\u0053ize": 2}`:                     cased{2, 1},
		`[0, "2h45m"]`:                                    []time.Duration{0, 165 * time.Minute},
		`["blue", 1]`:                                     []team{1, 1},
		`"four"`:                                          spelled(4),
		`"true"`:                                          true,
	} {
		if got, err := unmarshal([]byte(text), reflect.TypeOf(want), nil); err != nil || digest(got) != digest(want) {
			t.Errorf("%s is read as %#v (%v), want %#v", text, got, err, want)
		}
	}
}

func TestAnEditKeepsTheOtherFieldsAndLeavesTheOriginalAlone(t *testing.T) {
	original := loose{1, []string{"a"}, &point{}}
	text, _ := marshal(original)
	edited, err := unmarshal([]byte(`{"Texts": ["b"]}`), reflect.TypeOf(original), original)
	if string(text) != `{"N": 1, "Texts": ["a"]}` || err != nil || original.Texts[0] != "a" ||
		!reflect.DeepEqual(edited, loose{1, []string{"b"}, original.Mesh}) {
		t.Errorf("%s has become %+v and %+v (%v)", text, original, edited, err)
	}
	shared, _ := unmarshal([]byte(`{"Y": 5}`), reflect.TypeFor[ecs.Shared[point]](), ecs.Share(point{1, 2}))
	if shared != ecs.Share(point{1, 5}) {
		t.Errorf("the shared value is %v", shared)
	}
}

func TestMistakesGetTheirLineAndCause(t *testing.T) {
	for _, c := range []struct {
		of         any
		text, want string
	}{
		{point{}, "{\n\"X\": 1,5\n}", "line 2|decimal comma"}, {point{}, `{"X": 10,25, "Y": 1}`, "decimal comma"},
		{0.0, `1,5`, "decimal comma"}, {0.0, `"1,5"`, "decimal comma"}, {0, `"1,000"`, "decimal comma"},
		{[2]float32{}, `[1,5, 2]`, "found 3|decimal comma"}, {time.Second, `"1,5s"`, "decimal comma"},
		{point{}, "{\"X\": 1,\n\"X\": 2}", `line 2|"X" is repeated`}, {point{}, "{\"X\": 1,\n\"x\": 2}", `line 2|"x" is repeated`},
		{placed{}, `{"Name": "", "title": ""}`, "repeated"}, {map[int]int{}, `{"1": 1, "1.0": 2}`, "repeated"},
		{point{}, "{\"X\": 1\n\"Y\": 2}", "line 2|comma"}, {point{}, `{X: 1}`, "put X in double quotes"},
		{point{}, `{'X': 1}`, "straight double quotes"}, {point{}, `{“X”: 1}`, "straight double quotes"},
		{point{}, `{"X": NaN}`, "put NaN in double quotes"}, {true, `True`, "true, false or null"}, {point{}, "{\"X\":\u00a01}", "plain space"},
		{point{}, "# a\n{}", "//"}, {point{}, "{}\n/* a", "line 2|never ends"}, {point{}, "{\n\"X\": 1\n\n", "line 2|ends too early"},
		{point{}, "{}\n}", "line 2|too many"}, {point{}, " // a", "empty"}, {point{}, `{,}`, "line 1"}, {[]int{}, `[1,,]`, "line 1"},
		{"", `"C:\games"`, "backslash"}, {"", "\"a\nb\"", "close the string"}, {"", "\"caf\xe9\"", "UTF-8"},
		{[]placed{}, "[{},\n{\"Namr\": 1}]", `line 2: [1].Namr: unknown field "Namr": the nearest is "Name"`},
		{cased{}, `{"size": 1}`, `"Size" or "SIZE"`}, {point{}, `null`, "an object"}, {point{}, `{"X": null}`, "X: expected a number"},
		{int8(0), `128`, "range of int8"}, {uint(0), `-1`, "range"}, {float32(0), `1e39`, "range"}, {0, `1.5`, "whole"},
		{int64(0), `9007199254740993.0`, "all its digits"}, {"", `7`, "in quotes"}, {true, `1`, "true or false"}, {[]int{}, `{}`, "an array"},
		{time.Second, `1.5`, `"1.5s"`}, {time.Time{}, `"01/02/2030"`, "2006-01-02"}, {team(0), `"green"`, "no such team"},
		{leader, `true`, "an entity's id"}, {loose{}, `{"Mesh": {}}`, "Mesh: a *jsonvalue_test.point cannot be read"},
		{map[point]int{}, `[[1]]`, "a key and its value"}, {counter{}, `7`, "a string"},
		{tree{}, strings.Repeat(`{"Branches": [`, 200), "limit of 256"},
		{[]struct{ Cells [1 << 20]byte }{}, "[" + strings.Repeat("{},", 300) + "]", "limit"},
	} {
		_, err := unmarshal([]byte(c.text), reflect.TypeOf(c.of), nil)
		for word := range strings.SplitSeq(c.want, "|") {
			if err == nil || !strings.Contains(err.Error(), word) {
				t.Errorf("%.60s gives the error %v, want one with %q", c.text, err, word)
			}
		}
	}
}

func TestSharedValuesCountAgainstTheRoom(t *testing.T) {
	type large struct {
		N     int
		Cells [1000]byte
	}
	root, err := jsonvalue.Parse([]byte(`[{"N": 1}, {"N": 2}, {"N": 3}]`))
	if err != nil {
		t.Fatal(err)
	}
	for room, fits := range map[int64]bool{2500: false, 3500: true} {
		decoder := jsonvalue.Decoder{Room: room}
		err := decoder.Decode(root, reflect.ValueOf(new([]ecs.Shared[large])).Elem())
		if (err == nil) != fits {
			t.Errorf("room for %d bytes gives the error %v", room, err)
		}
	}
}

func TestWhatJSONCannotHoldIsAnError(t *testing.T) {
	cycle := make([]tree, 2)
	cycle[0].Branches, cycle[1].Branches = cycle, cycle
	for want, v := range map[string]any{
		"contains itself":              cycle,
		"Texts: element 0: the string": loose{Texts: []string{"\xff"}},
		"RFC 3339":                     time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC),
		`both written as "red"`:        map[team]int{0: 1, 2: 1},
	} {
		if _, err := marshal(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
