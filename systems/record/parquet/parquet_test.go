package parquet_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems/record"
	"github.com/weft-ecs/weft/systems/record/parquet"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type (
	wolf struct {
		Name   string
		Weight float64
		Speed  float32
		Age    int8
		Genes  uint64
		Awake  bool
	}
	hunts struct{ Prey ecs.Entity }
)

// row is a line of the table as the library reads it.
type row struct {
	Frame  int64   `parquet:"frame,optional"`
	Entity int64   `parquet:"entity,optional"`
	Run    uint64  `parquet:"run,optional"`
	Name   string  `parquet:"wolf_Name,optional"`
	Weight float64 `parquet:"wolf_Weight,optional"`
	Speed  float32 `parquet:"wolf_Speed,optional"`
	Age    int64   `parquet:"wolf_Age,optional"`
	Genes  uint64  `parquet:"wolf_Genes,optional"`
	Awake  bool    `parquet:"wolf_Awake,optional"`
	Prey   *int64  `parquet:"hunts_Prey,optional"`
}

func open(t *testing.T, file *bytes.Buffer) *library.File {
	t.Helper()
	f, err := library.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	return f
}

func TestRunsReadBackWithTheirTypes(t *testing.T) {
	var file bytes.Buffer
	var want []row
	table := parquet.New(&file)
	for run := range uint64(2) {
		w := ecs.NewWorld()
		for i := range 700 {
			e := ecs.Spawn1(w, wolf{strings.Repeat("=é", i%5), float64(i) / 3, float32(i) / 7, int8(i), math.MaxUint64 - uint64(i), i%3 == 0})
			if i%4 == 0 {
				must(t, ecs.Add(w, e, hunts{e}))
			}
		}
		q := ecs.NewQuery2(w, ecs.Read[wolf](), ecs.Optional(ecs.Read[hunts]()))
		recorder, err := record.New(w, table, record.Config{Query: q, Run: run})
		must(t, err)
		for frame := range int64(2) {
			must(t, recorder.Record(uint64(frame)))
			q.Each(w, func(e ecs.Entity, v *wolf, h *hunts) {
				r := row{frame, int64(e.Bits()), run, v.Name, v.Weight, v.Speed, int64(v.Age), v.Genes, v.Awake, nil}
				if h != nil {
					r.Prey = new(int64(h.Prey.Bits()))
				}
				want = append(want, r)
			})
		}
	}
	must(t, table.Close())

	if got, want := open(t, &file).Schema(), library.SchemaOf(row{}); !library.EqualNodes(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	got, err := library.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	if !slices.EqualFunc(got, want, func(a, b row) bool {
		samePrey := a.Prey == b.Prey || a.Prey != nil && b.Prey != nil && *a.Prey == *b.Prey
		a.Prey, b.Prey = nil, nil
		return samePrey && a == b
	}) {
		t.Errorf("the %d rows that were read differ from the %d that were recorded", len(got), len(want))
	}
}

func TestATableWithoutRowsHasItsColumns(t *testing.T) {
	var file bytes.Buffer
	table, _ := pack(t, &file, 0, "")
	must(t, table.Close())
	if f := open(t, &file); f.NumRows() != 0 || len(f.Schema().Fields()) != 9 {
		t.Errorf("got %d rows of %v", f.NumRows(), f.Schema())
	}
}

// pack returns a recorder of so many wolves with one name.
func pack(t testing.TB, out io.Writer, wolves int, name string) (record.Table, *record.Recorder) {
	w, table := ecs.NewWorld(), parquet.New(out)
	for i := range wolves {
		ecs.Spawn1(w, wolf{Name: name, Weight: float64(i) / 3})
	}
	recorder, err := record.New(w, table, record.Config{Query: ecs.NewQuery1(w, ecs.Read[wolf]())})
	must(t, err)
	return table, recorder
}

// With this name, 1,024 wolves are a little more than a row group.
var longName = strings.Repeat("w", 32<<10)

func TestMemoryDoesNotGrowWithTheRows(t *testing.T) {
	heap := func() int64 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var file bytes.Buffer
	table, recorder := pack(t, &file, 1024, longName)
	must(t, recorder.Record(0))
	before := heap() - int64(file.Cap())
	must(t, errors.Join(recorder.Record(1), recorder.Record(2)))
	if growth := heap() - int64(file.Cap()) - before; growth > 16<<20 {
		t.Errorf("64 MiB of rows grew the heap by %d bytes", growth)
	}
	must(t, table.Close())
	if f := open(t, &file); f.NumRows() != 3*1024 || len(f.RowGroups()) < 3 {
		t.Errorf("got %d rows in %d groups", f.NumRows(), len(f.RowGroups()))
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAFullDiskIsReported(t *testing.T) {
	small, recorder := pack(t, fullDisk{}, 1, "")
	must(t, recorder.Record(0))
	large, recorder := pack(t, fullDisk{}, 1024, longName)
	for i, err := range []error{small.Close(), recorder.Record(0), large.Close()} {
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("call %d returned %v, want a full disk", i, err)
		}
	}
}

func TestAValueThatCannotBeWrittenCostsNoEarlierRow(t *testing.T) {
	type chat []string
	var file bytes.Buffer
	w, table := ecs.NewWorld(), parquet.New(&file)
	recorder, err := record.New(w, table, record.Config{Resources: []ecs.Access{ecs.ReadResource[chat]()}})
	must(t, err)
	must(t, errors.Join(recorder.Record(0), recorder.Record(1)))
	ecs.SetResource(w, chat{"\xff"})
	if recorder.Record(2) == nil || table.Close() == nil || table.Close() == nil {
		t.Error("the failure is not reported")
	}
	if rows := open(t, &file).NumRows(); rows != 2 {
		t.Errorf("the file has %d rows", rows)
	}
}

func BenchmarkParquet(b *testing.B) {
	const wolves = 100_000
	_, recorder := pack(b, io.Discard, wolves, "wolf")
	for b.Loop() {
		must(b, recorder.Record(0))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*wolves), "ns/row")
}
