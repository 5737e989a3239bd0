package savetool_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/savetool"
)

func TestShowPrintsTheFirstReleasesSample(t *testing.T) {
	file, err := os.ReadFile("../../ecs/testdata/version1.weft")
	must(t, err)
	want, err := os.ReadFile("testdata/version1.json")
	must(t, err)
	s, err := savetool.Read(bytes.NewReader(file))
	must(t, err)
	if got := shown(t, s); got != string(want) {
		t.Errorf("got %s", got)
	}
}

func TestShowPrintsEveryShape(t *testing.T) {
	type (
		box[T any] struct{ V T }
		xy         struct{ X, Y int8 }
	)
	for want, w := range map[string]*ecs.World{
		`["NaN", "+Inf", "-Inf", -0, 0.1, 1e+300, 5e-324]`: holding(t, []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0.1, 1e300, 5e-324}),
		`[0.1, 16777216]`:                                      holding(t, []float32{0.1, 1 << 24}),
		`[-9223372036854775808, 9007199254740993]`:             holding(t, []int64{math.MinInt64, 1<<53 + 1}),
		`[18446744073709551615]`:                               holding(t, []uint64{math.MaxUint64}),
		`[[1.5, "NaN"]]`:                                       holding(t, []complex64{complex(1.5, float32(math.NaN()))}),
		`["\u001b[2J\u009b\u202e\u007f\n\"\\é😀\udb40\udc01"]`:  holding(t, []string{"\x1b[2J\u009b\u202e\x7f\n\"\\é😀\U000e0001"}),
		`[{"$bytes": "61ff"}, "` + "\ufffd" + `"]`:             holding(t, []string{"a\xff", "\ufffd"}),
		`{"-1": true, "2": false, "10": true}`:                 holding(t, map[int]bool{10: true, -1: true, 2: false}),
		`[{"key": {"X": 1, "Y": 2}, "value": {}}]`:             holding(t, map[xy]tag{{1, 2}: {}}),
		`[{"key": {}, "value": {}}]`:                           holding(t, map[tag]tag{{}: {}}),
		`[{"key": {"$bytes": "ff"}, "value": 1}]`:              holding(t, map[string]int{"\xff": 1}),
		`[{"key": "NaN", "value": 1}, {"key": 2, "value": 2}]`: holding(t, map[float64]int{2: 2, math.NaN(): 1}),
		`{"none": null}`:                                       holding(t, map[ecs.Entity]ecs.Entity{{}: {}}),
		`[[{}, {}], [], null]`:                                 holding(t, [][]tag{{{}, {}}, {}, nil}),
		`{}`:                                                   holding(t, box[[1 << 30]tag]{}),
		`["1969-12-31T23:59:59-00:00:01[odd]"]`:                holding(t, []time.Time{time.Unix(0, 0).In(time.FixedZone("odd", -1))}),
		`[{"V": 1}, {"V": 2}, {"V": 1}]`:                       holding(t, []ecs.Shared[box[int]]{ecs.Share(box[int]{1}), ecs.Share(box[int]{2}), ecs.Share(box[int]{1})}),
	} {
		var document struct {
			Entities []struct{ Components map[string]json.RawMessage }
		}
		must(t, json.Unmarshal([]byte(shown(t, saveOf(t, w))), &document))
		if got := string(document.Entities[0].Components["v"]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNamesCannotSteerATerminal(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[tag](w, ecs.Name("a\x1b\xff")))
	ecs.SetResource(w, tag{})
	s := saveOf(t, w)
	if text := shown(t, s); !strings.Contains(text, `"a\u001b\\xff": {}`) {
		t.Error(text)
	}
	if got := differences(t, s, saveOf(t, ecs.NewWorld())); got[0] != `"a\x1b\xff": present != absent` {
		t.Errorf("got %q", got)
	}
}

func TestALongSharedValueIsPrintedAndComparedOnce(t *testing.T) {
	w, long := ecs.NewWorld(), strings.Repeat("marble", 200)
	ecs.SpawnBatch1(w, make([]ecs.Entity, 1000), ecs.Share([2]ecs.Shared[string]{ecs.Share(long), ecs.Share(long)}))
	s := saveOf(t, w)
	text := shown(t, s)
	if strings.Count(text, long) != 1 || strings.Count(text, `{"$shared": 0}`) != 1000 || !strings.Contains(text, `[{"$shared": 1}, {"$shared": 1}]`) {
		t.Errorf("got %.2000s", text)
	}
	if got := differences(t, s, saveOf(t, w)); got != nil {
		t.Errorf("got %q", got)
	}
}
