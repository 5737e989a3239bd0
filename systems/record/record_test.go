package record_test

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/record"
)

func TestEachMatchIsARowInBothStores(t *testing.T) {
	for _, options := range [][]ecs.ComponentOption{{ecs.Toggled()}, {ecs.Toggled(), ecs.Sparse()}} {
		w := ecs.NewWorld()
		must(t, errors.Join(ecs.Register[energy](w, options...), ecs.Register[asleep](w, options...)))
		ecs.Spawn1(w, position{1, 2})
		ecs.Spawn3(w, position{3, 4}, energy(5), asleep{})
		must(t, ecs.SetEnabled[energy](w, ecs.Spawn3(w, position{6, 7}, energy(8), asleep{}), false))
		must(t, w.SetEntityEnabled(ecs.Spawn1(w, position{}), false))
		ecs.Spawn1(w, energy(9))
		ecs.SetResource(w, energy(10))
		q := ecs.NewQuery3(w, ecs.Read[position](), ecs.Optional(ecs.Read[energy]()), ecs.Optional(ecs.Read[asleep]()))
		text := recordOnce(t, w, record.Config{Query: q, Resources: []ecs.Access{ecs.ReadResource[energy]()}, Run: 3})
		lines := slices.Collect(strings.Lines(text))
		slices.Sort(lines[1:]) // The order is the query's, which depends on the store.
		wantLines(t, strings.Join(lines, ""),
			"frame,entity,run,position_X,position_Y,energy,asleep,energy_2",
			"0,4294967296,3,1.0,2.0,,false,10",
			"0,4294967297,3,3.0,4.0,5,true,10",
			"0,4294967298,3,6.0,7.0,,true,10")
	}
}

func TestATypeQueryAndAQueryWithoutMatches(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Spawn1(w, energy(5))
	byName, _ := w.Type("energy")
	q, err := ecs.NewTypeQuery(w, []ecs.TypeTerm{byName.Read()})
	must(t, err)
	wantLines(t, recordOnce(t, w, record.Config{Query: q}), "frame,entity,run,energy", "0,4294967296,0,5")
	wantLines(t, recordOnce(t, w, record.Config{Query: ecs.NewQuery0(w, ecs.With[asleep]())}), "frame,entity,run")
}

func TestAQueryForChangesRecordsOnlyThose(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[energy](w, ecs.Tracked()))
	ecs.Spawn1(w, energy(1))
	second := ecs.Spawn1(w, energy(2))
	var out strings.Builder
	r := newRecorder(t, w, record.CSV(&out), record.Config{Query: ecs.NewQuery1(w, ecs.Read[energy](), ecs.Changed[energy]()), Every: 2})
	must(t, r.Record(0))
	*ecs.Mut[energy](w, second) = 3
	must(t, errors.Join(r.Record(1), r.Record(2), r.Record(4)))
	wantLines(t, out.String(), "frame,entity,run,energy", "0,4294967296,0,1", "0,4294967297,0,2", "2,4294967297,0,3")
}

func TestTheSystemSeesEachFramesCommandsAndFollowsALoad(t *testing.T) {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Checked())
	defer s.Close()
	var out, saved strings.Builder
	r := newRecorder(t, w, record.CSV(&out), record.Config{Resources: []ecs.Access{ecs.ReadResource[energy]()}, Every: 2})
	must(t, s.Add(r.System(), scheduler.System{Name: "count", Stage: scheduler.PostUpdate, Run: func(job *scheduler.Job) error {
		commands.SetResource(job.Commands(), energy(job.FrameNumber()+1))
		return nil
	}}))
	must(t, w.Save(&saved))
	for range 5 {
		must(t, s.Run(scheduler.Frame{}))
	}
	must(t, w.Load(strings.NewReader(saved.String())))
	must(t, errors.Join(r.Record(s.FrameNumber()), s.Run(scheduler.Frame{}), s.Run(scheduler.Frame{})))
	wantLines(t, out.String(), "frame,run,energy", "2,0,2", "4,0,4", "0,0,", "2,0,2")
}

// A visit through a Write term marks a tracked slice as changed, which another system would see.
func TestRecordingChangesNoChecksum(t *testing.T) {
	type trail struct{ Steps []int }
	checksums := func(recording bool) (sums []uint64) {
		w := ecs.NewWorld()
		must(t, ecs.Register[trail](w, ecs.Tracked()))
		ecs.SpawnBatch2(w, make([]ecs.Entity, 50), trail{[]int{1}}, energy(0))
		s := scheduler.New(w, scheduler.Workers(2))
		defer s.Close()
		if recording {
			q := ecs.NewQuery2(w, ecs.Write[trail](), ecs.Optional(ecs.Read[position]()))
			must(t, s.Add(newRecorder(t, w, record.CSV(io.Discard), record.Config{Query: q, Resources: []ecs.Access{ecs.ReadResource[mood]()}}).System()))
		}
		changed := ecs.NewQuery1(w, ecs.Write[energy](), ecs.Changed[trail]())
		must(t, s.Add(scheduler.System{Name: "react", Stage: scheduler.PostUpdate, Split: changed, Run: func(job *scheduler.Job) error {
			changed.Each(job, func(e ecs.Entity, v *energy) { *v += energy(job.Rand(e).IntN(100)) })
			return nil
		}}))
		for range 4 {
			must(t, s.Run(scheduler.Frame{}))
			sum, err := w.Checksum()
			must(t, err)
			sums = append(sums, sum)
		}
		return sums
	}
	if with, without := checksums(true), checksums(false); !slices.Equal(with, without) {
		t.Errorf("got %x with a recorder, and %x without", with, without)
	}
}

func TestWorldsShareATable(t *testing.T) {
	const runs, frames, agents = 4, 5, 30
	var out strings.Builder
	table := record.CSV(&out)
	var running sync.WaitGroup
	for run := range uint64(runs) {
		w := ecs.NewWorld()
		ecs.SpawnBatch1(w, make([]ecs.Entity, agents), energy(run))
		r := newRecorder(t, w, table, record.Config{Query: ecs.NewQuery1(w, ecs.Read[energy]()), Run: run})
		running.Go(func() {
			for frame := range uint64(frames) {
				_ = r.Record(frame) // Close reports a failure.
			}
		})
	}
	running.Wait()
	_, err := record.New(ecs.NewWorld(), table, resources(ecs.ReadResource[energy]()))
	wantError(t, err, "column 2 is run", "entity")
	must(t, table.Close())
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || len(rows) != 1+runs*frames*agents {
		t.Fatalf("got %d rows and %v", len(rows), err)
	}
	for frame := range slices.Chunk(rows[1:], agents) {
		for _, row := range frame {
			if row[0] != frame[0][0] || row[2] != frame[0][2] || row[3] != row[2] {
				t.Fatalf("%v is among the rows of %v", row, frame[0])
			}
		}
	}
}

// A disk takes so many bytes, and notes its largest write.
type disk struct{ room, largest int }

func (d *disk) Write(p []byte) (int, error) {
	n := min(len(p), d.room)
	d.room, d.largest = d.room-n, max(d.largest, len(p))
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

type name string

func crowd(t testing.TB, agents int, out io.Writer) (*ecs.World, record.Table, *record.Recorder) {
	w, table := ecs.NewWorld(), record.CSV(out)
	ecs.SpawnBatch3(w, make([]ecs.Entity, agents), position{1.0 / 3, 1e3 / 7}, energy(7), ecs.Share(name("sheep")))
	q := ecs.NewQuery3(w, ecs.Read[position](), ecs.Read[energy](), ecs.Read[ecs.Shared[name]]())
	return w, table, newRecorder(t, w, table, record.Config{Query: q})
}

func TestAFullDiskIsReportedAtOnceAndForGood(t *testing.T) {
	for _, agents := range []int{1, 5000} {
		d := &disk{room: 60}
		w, table, r := crowd(t, agents, d)
		first := r.Record(0)
		d.room = 1 << 30
		for _, err := range []error{first, r.Record(1), table.Close(), table.Close()} {
			if !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("got %v, want a full disk", err)
			}
		}
		w.Spawn() // The world is not left frozen.
	}
	w, _, r := crowd(t, 1, new(disk))
	s := scheduler.New(w)
	defer s.Close()
	must(t, s.Add(r.System()))
	if err := s.Run(scheduler.Frame{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("the frame returned %v, want a full disk", err)
	}
}

func TestRecordingStreamsWithoutGarbage(t *testing.T) {
	d := &disk{room: 1 << 30}
	_, _, r := crowd(t, 5000, d)
	if allocations := testing.AllocsPerRun(3, func() { must(t, r.Record(0)) }); allocations > 0 || d.largest > 1<<16 {
		t.Errorf("a frame made %v allocations, and a write of %d bytes", allocations, d.largest)
	}
}

func TestAValueThatCannotBeWrittenIsNamed(t *testing.T) {
	w, table := ecs.NewWorld(), record.CSV(io.Discard)
	ecs.Spawn1(w, mood(2))
	wantError(t, newRecorder(t, w, table, record.Config{Query: ecs.NewQuery1(w, ecs.Read[mood]())}).Record(0), "entity 0v1: mood: value out of range")
	wantError(t, table.Close(), "out of range")
}

func TestTheRowsBeforeSuchAValueAreWhole(t *testing.T) {
	type chat []string
	var out strings.Builder
	w, table := ecs.NewWorld(), record.CSV(&out)
	ecs.Spawn1(w, chat{"a"})
	ecs.Spawn1(w, chat{"\xff"})
	wantError(t, newRecorder(t, w, table, record.Config{Query: ecs.NewQuery1(w, ecs.Read[chat]())}).Record(0), "entity 1v1: chat", "UTF-8")
	wantError(t, table.Close(), "UTF-8")
	wantLines(t, out.String(), "frame,entity,run,chat", `0,4294967296,0,"[""a""]"`)
}

type panicker struct{}

func (panicker) Write([]byte) (int, error) { panic(io.ErrNoProgress) }

func TestAPanicFailsTheTable(t *testing.T) {
	_, table, r := crowd(t, 1, panicker{})
	wantError(t, panicOf(func() { _ = r.Record(0) }), io.ErrNoProgress.Error())
	wantError(t, table.Close(), "panic")
}

func TestMistakes(t *testing.T) {
	w, table, r := crowd(t, 1, io.Discard)
	refusal := func(table record.Table, config record.Config) error {
		_, err := record.New(w, table, config)
		return err
	}
	all := ecs.NewQuery0(w)
	wantError(t, refusal(nil, record.Config{Query: all}), "record.CSV")
	wantError(t, refusal(table, record.Config{}), "set Query")
	wantError(t, refusal(table, record.Config{Query: all, Every: -1}), "Every is -1")
	wantError(t, refusal(table, resources(ecs.Read[energy]())), "ecs.ReadResource")
	wantError(t, refusal(table, resources(nil)), "ecs.ReadResource")
	wantError(t, panicOf(func() { _ = refusal(table, record.Config{Query: ecs.NewQuery0(ecs.NewWorld())}) }), "another world")
	wantError(t, panicOf(func() { record.CSV(nil) }), "no writer")
	wantError(t, panicOf(func() { _ = new(record.Recorder).Record(0) }), "record.New")

	wantError(t, scheduler.RunOnce(ecs.NewWorld(), r.System(), scheduler.Frame{}), "recorder of another world")

	direct := scheduler.System{Name: "direct", Run: func(*scheduler.Job) error { return r.Record(0) }}
	wantError(t, scheduler.RunOnce(w, direct, scheduler.Frame{}), "Record cannot be called while systems run")
	direct.Exclusive = true
	must(t, scheduler.RunOnce(w, direct, scheduler.Frame{}))

	must(t, table.Close())
	if err := r.Record(0); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v from a closed table", err)
	}
}

func BenchmarkCSV(b *testing.B) {
	const agents = 100_000
	_, _, r := crowd(b, agents, io.Discard)
	for b.Loop() {
		must(b, r.Record(0))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*agents), "ns/row")
}
