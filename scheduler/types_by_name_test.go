package scheduler_test

import (
	"reflect"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func defineInt(t testing.TB, w *ecs.World, name string, options ...ecs.ComponentOption) ecs.Type {
	t.Helper()
	defined, err := ecs.Define(w, name, reflect.TypeFor[int](), options...)
	must(t, err)
	return defined
}

func queryByName(t testing.TB, w *ecs.World, terms ...ecs.TypeTerm) *ecs.TypeQuery {
	t.Helper()
	q, err := ecs.NewTypeQuery(w, terms)
	must(t, err)
	return q
}

func TestASplitSystemByNameGivesOneResult(t *testing.T) {
	var worlds []*ecs.World
	must(t, schedtest.Check(schedtest.Config{Frames: 3, Shuffles: 2, Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
		worlds = append(worlds, w)
		mana, regen := defineInt(t, w, "mana", ecs.Tracked(), ecs.Toggled()), defineInt(t, w, "regen", ecs.Sparse())
		full, most := defineInt(t, w, "full"), defineInt(t, w, "most")
		must(t, most.SetResource(w, 6))
		for i, e := range populate(w, 300) {
			must(t, mana.Add(e, 0))
			must(t, regen.Add(e, i%3+1))
		}
		q := queryByName(t, w, mana.Write())
		return s.Add(system{Name: "regen", Split: q, Grain: 16, Uses: uses(regen.Read(), most.ReadResource()), Run: do(func(j *job) {
			limit, _ := most.GetResource(j)
			q.Chunks(j, func(es []ecs.Entity, columns []ecs.Column) {
				values := ecs.Slice[int](columns[0])
				for i, e := range es {
					gain, _ := regen.Get(j, e)
					values[i] += gain.(int)
					if values[i] >= limit.(int) && (mana.SetEnabled(j, e, false) != nil || j.Commands().Add(full, e, values[i]) != nil) {
						t.Error("a job cannot switch its own row, or record a command")
					}
				}
			})
		})})
	}}))
	for _, w := range worlds {
		full, _ := w.Type("full")
		equal(t, "the entities that are full", queryByName(t, w, full.Read()).Count(w), 200)
	}
}

func TestSystemsDeclareWhatTheyReachByName(t *testing.T) {
	w := ecs.NewWorld()
	mana, rage := defineInt(t, w, "mana"), defineInt(t, w, "rage")
	e := populate(w, 1)[0]
	must(t, mana.Add(e, 1))
	own, _ := w.Type("A")
	fails := func(sys system, words ...string) {
		t.Helper()
		s := open(t, w, scheduler.Checked())
		defer s.Close()
		sys.Name = "spell"
		err := s.Add(sys)
		if err == nil {
			err = s.Run(frame)
		}
		wantError(t, err, nil, words...)
	}
	fails(system{Uses: uses(rage.Write()), Run: do(func(j *job) { mana.Get(j, e) })}, "reads mana", "add mana.Read()")
	fails(system{Uses: uses(mana.Read()), Run: do(func(j *job) { mana.Mut(j, e) })}, "writes mana", "add mana.Write()")
	fails(system{Run: do(func(j *job) { mana.Has(j, e) })}, "asks for mana", "add mana.With()")
	fails(system{Run: func(j *job) error { return mana.SetResource(j, 1) }}, "add mana.WriteResource()")
	fails(system{Run: do(func(j *job) { own.Get(j, e) })}, "add ecs.Read[scheduler_test.A]()")
	fails(system{Run: func(*job) error { return mana.Add(e, 1) }}, "Add[mana]", "job.Commands()")
	reading, writing := queryByName(t, w, mana.Read()), queryByName(t, w, mana.Write())
	fails(system{Run: do(func(j *job) { reading.Count(j) })}, "the query over (mana)")
	fails(system{Split: writing, Uses: uses(rage.Write()), Run: nothing}, "race to write rage")
	fails(system{Split: writing, Run: do(func(j *job) { mana.Get(j, e) })}, "reads mana by entity")
	fails(system{Uses: uses(reading), Run: do(func(j *job) {
		reading.Chunks(j, func(_ []ecs.Entity, columns []ecs.Column) { ecs.Slice[int](columns[0])[0]++ })
	})}, "mana", "mana.Write()")

	// A Go type is the same under its name, and the checked mode knows of writes by name.
	run(t, parallel(t, w, 2, system{Name: "both", Uses: uses(own.Write(), mana.Write()), Run: do(func(j *job) {
		*mana.Mut(j, e).(*int) = 5
		ecs.Mut[A](j, e).N = 5
	})}), 2)
}
