package record_test

import (
	"encoding/csv"
	"io"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/record"
)

type (
	position struct{ X, Y float64 }
	energy   int
	asleep   struct{}
	mood     uint8
)

func (m mood) MarshalText() ([]byte, error) {
	if m > 1 {
		return nil, strconv.ErrRange
	}
	return []byte([]string{"calm", "=cross"}[m]), nil
}

// wantColumns checks the names and the values that a resource adds to a table.
func wantColumns[T any](t *testing.T, v T, names, values string) {
	t.Helper()
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, ecs.Name("T")))
	ecs.SetResource(w, v)
	wantLines(t, recordOnce(t, w, resources(ecs.ReadResource[T]())), "frame,run,"+names, "0,0,"+values)
}

func TestNumbersKeepTheirValues(t *testing.T) {
	wantColumns(t, struct {
		A int8
		B int16
		C int32
		D int64
		E int
		F bool
	}{-128, -32768, math.MinInt32, math.MinInt64, -1, true}, "T_A,T_B,T_C,T_D,T_E,T_F", "-128,-32768,-2147483648,-9223372036854775808,-1,true")
	wantColumns(t, struct {
		A uint8
		B uint16
		C uint32
		D uint64
		E uint
		F uintptr
	}{255, 65535, math.MaxUint32, math.MaxUint64, 1, 2}, "T_A,T_B,T_C,T_D,T_E,T_F", "255,65535,4294967295,18446744073709551615,1,2")
	wantColumns(t, [...]float64{0, math.Copysign(0, -1), 3e6, 1e300, 0.1, math.NaN(), math.Inf(1), math.Inf(-1)},
		"T_0,T_1,T_2,T_3,T_4,T_5,T_6,T_7", "0.0,-0.0,3000000.0,1e+300,0.1,NaN,Inf,-Inf")
	wantColumns(t, float32(0.1), "T", "0.1")
	wantColumns(t, complex64(1.5-2i), "T_real,T_imag", "1.5,-2.0")
	wantColumns(t, 0.1+2i, "T_real,T_imag", "0.1,2.0")
	wantColumns(t, time.Millisecond, "T", "1000000")
}

func TestColumnsAreNamedAfterFields(t *testing.T) {
	type Inner struct{ X int }
	wantColumns(t, struct {
		Inner
		Nested  struct{ Deep [2]Inner }
		private int
		_       int
		Left    *int `record:"-"`
		Empty   [1000][1000]struct{}
		x       int
	}{Inner: Inner{1}, private: 2, x: 3}, "T_X,T_Nested_Deep_0_X,T_Nested_Deep_1_X,T_private,T_x_2", "1,0,0,2,3")

	w := ecs.NewWorld()
	config := resources(ecs.ReadResource[systems.Timer[asleep]](), ecs.ReadResource[asleep]())
	for _, name := range []string{"Run", "mod.=1+1, \"é\"", "+"} {
		defined, err := ecs.Define(w, name, reflect.TypeFor[int]())
		must(t, err)
		must(t, defined.SetResource(w, 7))
		config.Resources = append(config.Resources, defined.ReadResource())
	}
	wantLines(t, recordOnce(t, w, config), "frame,run,Timer_asleep_Left,Timer_asleep_Period,asleep,Run_2,1_1_é,value", "0,0,,,false,7,7,7")
}

func TestEntitiesAreIntegers(t *testing.T) {
	type leader ecs.Entity
	e := ecs.EntityFromBits(1<<32 | 5)
	wantColumns(t, struct{ Prey ecs.Entity }{e}, "T_Prey", "4294967301")
	wantColumns(t, leader(e), "T", "4294967301")
	wantColumns(t, struct {
		ecs.Entity
		None ecs.Entity
	}{Entity: e}, "T_Entity,T_None", "4294967301,")
	wantColumns(t, []ecs.Entity{e, {}}, "T", `"[""4294967301"", null]"`)
}

func TestOtherValuesAreText(t *testing.T) {
	noon := time.Date(2026, 2, 3, 12, 0, 0, 5, time.FixedZone("", 3600))
	wantColumns(t, struct {
		time.Time
		Mood mood
		Big  big.Int
	}{noon, 1, *big.NewInt(12)}, "T_Time,T_Mood,T_Big", `"2026-02-03T12:00:00.000000005+01:00","'=cross","12"`)
	wantColumns(t, struct {
		List, Nil []int
		Map       map[string]int
	}{List: []int{1, 2}, Map: map[string]int{"b": 2, "a": 1}}, "T_List,T_Nil,T_Map", `"[1, 2]",,"{""a"": 1, ""b"": 2}"`)
	wantColumns(t, [65]int{}, "T", `"[`+strings.Repeat("0, ", 64)+`0]"`)
	wantColumns(t, "a\xffb", "T", "\"a\uFFFDb\"")
}

func TestASharedIsItsValue(t *testing.T) {
	type species struct {
		Legs int
		Name ecs.Shared[string]
	}
	wantColumns(t, struct {
		N          int
		Kind, Zero ecs.Shared[species]
	}{N: 1, Kind: ecs.Share(species{4, ecs.Share("wolf")})}, "T_N,T_Kind_Legs,T_Kind_Name,T_Zero_Legs,T_Zero_Name", `1,4,"wolf",0,""`)
	wantColumns(t, struct{ Only ecs.Shared[int] }{ecs.Share(3)}, "T_Only", "3")
}

func TestFormulasStayText(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1", "@A1", "\t1", "\r1", "\n1", "  =1", "\u00a0=1", "\ufeff=1", "\x00=1", "＝1", "'a"} {
		wantColumns(t, text, "T", `"'`+text+`"`)
	}
	for _, text := range []string{"", " ", "a=1", "1-1", "a,=1"} {
		wantColumns(t, text, "T", `"`+text+`"`)
	}
}

func TestAnyTextAndFloatReadBack(t *testing.T) {
	type sample struct {
		Text   string
		Double float64
		Single float32
	}
	w := ecs.NewWorld()
	rapid.Check(t, func(rt *rapid.T) {
		// The reader drops a carriage return before a newline.
		want := sample{rapid.StringMatching(`["',=\n a]*[^\r]*`).Draw(rt, "text"), rapid.Float64().Draw(rt, "double"), rapid.Float32().Draw(rt, "single")}
		ecs.SetResource(w, want)
		rows, err := csv.NewReader(strings.NewReader(recordOnce(t, w, resources(ecs.ReadResource[sample]())))).ReadAll()
		if err != nil || len(rows) != 2 {
			rt.Fatalf("got %q and %v", rows, err)
		}
		double, _ := strconv.ParseFloat(rows[1][3], 64)
		single, _ := strconv.ParseFloat(rows[1][4], 32)
		if got := (sample{strings.TrimPrefix(rows[1][2], "'"), double, float32(single)}); got != want {
			rt.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

type chain struct{ Rest ecs.Shared[chain] }

func TestWhatCannotBeAColumnIsRefused(t *testing.T) {
	type (
		brain struct{ Plans [1]struct{ Next func() } }
		bag   struct{ Items []*int }
		wide  [64][64][64]bool
	)
	var out strings.Builder
	table := record.CSV(&out)
	refusal := func(access ecs.Access) error {
		_, err := record.New(ecs.NewWorld(), table, resources(access))
		return err
	}
	wantError(t, refusal(ecs.ReadResource[brain]()), "brain.Plans.0.Next", `record:"-"`)
	wantError(t, refusal(ecs.ReadResource[bag]()), "bag.Items", "[]*int")
	wantError(t, refusal(ecs.ReadResource[io.Reader]()), "interface")
	wantError(t, refusal(ecs.ReadResource[chain]()), "chain.Rest.Rest", "within itself")
	wantError(t, refusal(ecs.ReadResource[wide]()), "1024 columns")
	if must(t, table.Close()); out.Len() > 0 {
		t.Errorf("the refused recorders wrote %q", out.String())
	}
}
