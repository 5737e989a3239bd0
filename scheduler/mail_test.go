package scheduler_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type note string

// A postOffice makes systems that send their names under key 1, and systems that log what they get.
type postOffice struct {
	w      *ecs.World
	writer *scheduler.MailWriter[note]
	reader *scheduler.MailReader[note]
	logs   map[string]*journal
}

func newPostOffice() *postOffice {
	w := ecs.NewWorld()
	return &postOffice{w, scheduler.NewMailWriter[note](w), scheduler.NewMailReader[note](w), map[string]*journal{}}
}

func (p *postOffice) sends(name string, stage scheduler.Stage) system {
	writer := scheduler.NewMailWriter[note](p.w)
	return system{Name: name, Stage: stage, Uses: uses(writer), Run: do(func(j *job) { writer.Send(j, 1, note(name)) })}
}

func (p *postOffice) reads(name string, stage scheduler.Stage) system {
	log := new(journal)
	p.logs[name] = log
	return system{Name: name, Stage: stage, Uses: uses(p.reader), Run: do(func(j *job) { *log = append(*log, fmt.Sprint(p.reader.For(j, 1))) })}
}

func (p *postOffice) want(t *testing.T, want map[string]string) {
	t.Helper()
	for name, log := range p.logs {
		equal(t, "the mail of "+name, log.take(), want[name])
	}
}

func exclusively(sys system) system {
	sys.Exclusive, sys.Uses = true, nil
	return sys
}

func TestMailComesInTheOrderOfASerialRun(t *testing.T) {
	const rows, keys = 6000, 101
	want := make([][]int, keys)
	for sender := range 2 {
		for i := range rows {
			want[i%keys] = append(want[i%keys], sender*rows+i, -i)
		}
	}
	for _, option := range []scheduler.Option{scheduler.Workers(1), scheduler.Workers(8), scheduler.Shuffle(4), scheduler.AutoGrain()} {
		for _, grain := range []int{0, 7} {
			w := ecs.NewWorld()
			populate(w, rows)
			q, writer, reader := ecs.NewQuery1(w, ecs.Read[A]()), scheduler.NewMailWriter[int](w), scheduler.NewMailReader[int](w)
			s := open(t, w, option, scheduler.Checked())
			for sender := range 2 {
				must(t, s.Add(system{Name: fmt.Sprint("send", sender), Split: q, Grain: grain, Uses: uses(writer), Run: do(func(j *job) {
					q.Each(j, func(_ ecs.Entity, a *A) {
						writer.Send(j, uint64(a.N%keys), sender*rows+a.N)
						writer.Send(j, uint64(a.N%keys), -a.N)
					})
				})}))
			}
			verify := func(j *job, key int) {
				if !slices.Equal(reader.For(j, uint64(key)), want[key]) {
					t.Errorf("the mail of key %d differs", key)
				}
			}
			must(t, s.Add(
				system{Name: "split", Split: q, Grain: 100, Uses: uses(reader), Run: do(func(j *job) { verify(j, j.Index()) })},
				system{Name: "loop", Uses: uses(reader), Run: do(func(j *job) {
					j.Parallel(keys, 1, func(piece *job, key, _ int) { verify(piece, key) })
				})},
			))
			run(t, s, 2)
		}
	}
}

func TestMailReachesLaterSystemsOfItsStepOrFrame(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		p := newPostOffice()
		s := open(t, p.w, scheduler.Workers(workers), scheduler.FixedStep(frame.Delta/2), scheduler.Checked())
		must(t, s.AddStage("late step", scheduler.After(scheduler.Fixed)))
		must(t, s.Add(
			p.reads("last", scheduler.PostUpdate), p.sends("start", scheduler.Startup), p.sends("pre", scheduler.PreUpdate),
			p.sends("step", scheduler.Fixed), p.reads("in step", "late step"), p.sends("too late", "late step"),
			p.reads("first", scheduler.Update), p.sends("a", scheduler.Update), p.reads("second", scheduler.Update),
			with(p.sends("c", scheduler.Update), func(sys *system) { sys.After = names("b") }), p.sends("b", scheduler.Update),
		))
		run(t, s, 2)
		p.want(t, map[string]string{
			"in step": "[step] [step] [step] [step]", "first": "[start pre] [pre]",
			"second": "[start pre a] [pre a]", "last": "[start pre a b c] [pre a b c]",
		})
		for _, stage := range []scheduler.Stage{scheduler.PreUpdate, scheduler.Update, scheduler.PostUpdate, scheduler.Fixed, "late step"} {
			must(t, s.RunStage(stage, frame))
		}
		p.want(t, map[string]string{"in step": "[]", "first": "[]", "second": "[a]", "last": "[]"})
	})
}

func TestASystemDoesNotGetItsOwnMail(t *testing.T) {
	p := newPostOffice()
	relay := system{Name: "relay", Uses: uses(p.writer, p.reader), Run: do(func(j *job) {
		p.writer.Send(j, 1, "own")
		p.writer.Send(j, 1, note(fmt.Sprint(p.reader.For(j, 1))))
	})}
	run(t, parallel(t, p.w, 2, p.sends("a", ""), relay, p.reads("last", "")), 1)
	p.want(t, map[string]string{"last": "[a own [a]]"})
	must(t, scheduler.RunOnce(p.w, relay, frame))
}

func TestMailThatCannotArriveIsAnErrorOfOrder(t *testing.T) {
	for cure, stages := range map[string][2]scheduler.Stage{
		"add the sender first": {scheduler.Update, scheduler.Update},
		"later stage":          {scheduler.PostUpdate, scheduler.Update},
		"fixed step":           {scheduler.Fixed, scheduler.Update},
		"on one side":          {scheduler.PreUpdate, scheduler.Fixed},
		"another call":         {scheduler.Update, "draw"},
	} {
		p := newPostOffice()
		s := open(t, p.w)
		must(t, s.AddStage("draw", scheduler.OutsideFrame()))
		must(t, s.Add(p.reads("reader", stages[1])))
		run(t, s, 1)
		must(t, s.Add(p.sends("sender", stages[0])))
		wantError(t, s.Run(frame), scheduler.ErrOrder, `"reader"`, `"sender"`, "note", cure)
		wantError(t, s.Run(frame), scheduler.ErrOrder)
		must(t, s.Add(with(p.sends("near", stages[1]), func(sys *system) { sys.Before = names("reader") })))
		run(t, s, 1)
		must(t, s.Remove("near"))
		wantError(t, s.RunStage("draw", frame), scheduler.ErrOrder)
		must(t, s.Remove("sender"))
		run(t, s, 1)
	}
	p := newPostOffice()
	wantError(t, parallel(t, p.w, 1, system{Name: "both", Uses: uses(p.reader, p.writer), Run: nothing}).Run(frame), scheduler.ErrOrder, "its own")
}

func TestMailOfFailedSkippedAndRemovedSystems(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		p := newPostOffice()
		populate(p.w, 10)
		failing := system{Name: "fails", Split: ecs.NewQuery0(p.w), Grain: 2, Uses: uses(p.writer), Run: func(j *job) error {
			p.writer.Send(j, 1, "f")
			if j.FrameNumber() == 0 && j.Index() == 3 {
				return errBoom
			}
			return nil
		}}
		s := parallel(t, p.w, workers, with(p.sends("even", ""), func(sys *system) { sys.Every = 2 }), failing, p.reads("all", ""),
			with(p.reads("seldom", ""), func(sys *system) { sys.Every = 2 }))
		wantError(t, s.Run(frame), errBoom)
		run(t, s, 1)
		must(t, s.Remove("fails"))
		run(t, s, 1)
		must(t, s.SetEnabled("even", false))
		run(t, s, 2)
		p.want(t, map[string]string{"all": "[even] [f f f f f] [even] [] []", "seldom": "[even] [even] []"})
	})
}

func TestExclusiveSystemsAndConditionsUseMail(t *testing.T) {
	p := newPostOffice()
	hasMail := scheduler.Condition{Uses: uses(p.reader), Test: func(j *job) bool { return len(p.reader.For(j, 1)) > 1 }}
	inLoop := p.reads("in loop", "")
	read := inLoop.Run
	inLoop.Run = do(func(j *job) { j.Parallel(1, 1, func(piece *job, _, _ int) { _ = read(piece) }) })
	s := parallel(t, p.w, 4, exclusively(p.reads("none yet", "")), p.sends("a", ""),
		with(exclusively(p.sends("x", "")), func(sys *system) { sys.Every = 2 }),
		with(p.reads("gated", ""), func(sys *system) { sys.If = hasMail }), p.sends("b", ""), exclusively(inLoop))
	run(t, s, 2)
	p.want(t, map[string]string{"none yet": "[] []", "gated": "[a x]", "in loop": "[a x b] [a b]"})

	p = newPostOffice()
	run(t, parallel(t, p.w, 1, exclusively(p.reads("before", "")), exclusively(p.sends("x", "")), exclusively(p.reads("after", ""))), 2)
	p.want(t, map[string]string{"before": "[] []", "after": "[x] [x]"})
}

func TestMailLeavesNoTraceInTheWorldOrInOtherSchedulers(t *testing.T) {
	p, quiet := newPostOffice(), ecs.NewWorld()
	run(t, parallel(t, p.w, 1, p.sends("a", "")), 1)
	run(t, parallel(t, quiet, 1, system{Name: "a", Run: nothing}), 1)
	if difference, err := ecs.Diff(p.w, quiet); difference != nil || err != nil {
		t.Errorf("the worlds differ: %v, %v", difference, err)
	}
	run(t, parallel(t, p.w, 1, p.reads("other", "")), 1)
	must(t, scheduler.RunOnce(p.w, p.sends("once", ""), frame))
	must(t, scheduler.RunOnce(p.w, p.reads("once", ""), frame))
	p.want(t, map[string]string{"other": "[]", "once": "[]"})
}

func TestMailLetsGoOfWhatItPointsTo(t *testing.T) {
	type parcel struct{ Content *[100]int }
	for _, result := range []error{nil, errBoom} {
		w := ecs.NewWorld()
		writer, reader := scheduler.NewMailWriter[parcel](w), scheduler.NewMailReader[parcel](w)
		var sent weak.Pointer[[100]int]
		s := parallel(t, w, 1, system{Name: "send", Uses: uses(writer), Run: func(j *job) error {
			content := new([100]int)
			sent = weak.Make(content)
			writer.Send(j, 1, parcel{content})
			return result
		}}, system{Name: "read", Uses: uses(reader), Run: nothing})
		equal(t, "the expected result", errors.Is(s.Run(frame), result), true)
		runtime.GC()
		equal(t, "what was sent", sent.Value(), nil)
	}
}

func TestSendersOverlapAndReadersWaitForThem(t *testing.T) {
	p := newPostOffice()
	senders, readers := meeting(2), meeting(2)
	s := parallel(t, p.w, 4,
		system{Name: "a", Uses: uses(p.writer), Run: senders}, system{Name: "b", Uses: uses(p.writer), Run: senders},
		system{Name: "c", Uses: uses(p.reader), Run: readers}, system{Name: "d", Uses: uses(p.reader), Run: readers})
	run(t, s, 1)
	must(t, s.Add(p.sends("e", "")))
	g, err := s.Graph()
	must(t, err)
	var reasons []string
	for _, edge := range g.Stages[0].Edges {
		reasons = append(reasons, strings.Replace(edge.Reason, " mail of scheduler_test.note, which", "", 1))
	}
	equalSlices(t, "reasons", reasons, "a sends c reads", "b sends c reads", "a sends d reads", "b sends d reads", "c reads e sends", "d reads e sends")
}

func TestMistakesWithMail(t *testing.T) {
	p, foreign := newPostOffice(), newPostOffice()
	both := uses(p.writer, p.reader)
	var kept *job
	for cure, sys := range map[string]system{
		"add the writer to its Uses": {Uses: uses(p.reader), Run: do(func(j *job) { kept = j; p.writer.Send(j, 1, "") })},
		"add the reader to its Uses": {Uses: uses(p.writer), Run: do(func(j *job) { p.reader.For(j, 1) })},
		"add the reader to its If.Uses": {Uses: both, Run: nothing, If: scheduler.Condition{Test: func(j *job) bool {
			return p.reader.For(j, 1) == nil
		}}},
		"do that after the loop": {Uses: both, Run: do(func(j *job) {
			j.Parallel(1, 1, func(piece *job, _, _ int) { p.writer.Send(piece, 1, "") })
		})},
		"writer that is a zero value or of another world": {Uses: both, Run: do(func(j *job) { foreign.writer.Send(j, 1, "") })},
		"reader that is a zero value":                     {Exclusive: true, Run: do(func(j *job) { new(scheduler.MailReader[note]).For(j, 1) })},
		"on the scheduler's world":                        {Uses: uses(foreign.reader), Run: nothing},
		"is nil or a zero value":                          {Uses: uses(new(scheduler.MailWriter[note])), Run: nothing},
		"move that from If.Uses":                          {Run: nothing, If: scheduler.Condition{Uses: both, Test: func(*job) bool { return true }}},
	} {
		sys.Name = "clumsy"
		err := scheduler.RunOnce(p.w, sys, frame)
		wantError(t, err, nil, `"clumsy"`, cure)
		equal(t, "the lines of "+err.Error(), strings.Count(err.Error(), "\n"), 0)
	}
	wantPanic(t, func() { p.reader.For(kept, 1) }, "not running")
	wantPanic(t, func() { p.writer.Send(nil, 1, "") }, "needs a job")
	wantPanic(t, func() { scheduler.NewMailWriter[note](nil) }, "needs a world")
}

func TestCheckedModeFindsWritesToMail(t *testing.T) {
	findsWrite(t, A{1}, func(a *A) { a.N++ })
	findsWrite(t, []int{1}, func(list *[]int) { (*list)[0]++ })
	findsWrite(t, struct{ P *int }{new(1)}, func(v *struct{ P *int }) { v.P = nil })
}

func findsWrite[V any](t *testing.T, v V, write func(*V)) {
	w := ecs.NewWorld()
	writer, reader := scheduler.NewMailWriter[V](w), scheduler.NewMailReader[V](w)
	want := fmt.Sprint([]V{v})
	err := parallel(t, w, 4,
		system{Name: "send", Uses: uses(writer), Run: do(func(j *job) { writer.Send(j, 41, v); writer.Send(j, 42, v) })},
		system{Name: "vandal", Uses: uses(reader), Run: do(func(j *job) { write(&reader.For(j, 42)[0]) })},
		system{Name: "innocent", Uses: uses(reader), Run: do(func(j *job) {
			_ = append(reader.For(j, 41), *new(V))
			equal(t, "the mail", fmt.Sprint(reader.For(j, 42)), want)
		})},
	).Run(frame)
	wantError(t, err, nil, "key 42", "read-only")
	equalSlices(t, "failed systems", failedSystems(err), "vandal")
}

func TestCheckedModeFindsPlaceholdersInMail(t *testing.T) {
	w := ecs.NewWorld()
	writer := scheduler.NewMailWriter[ecs.Entity](w)
	send := func(f func(placeholder ecs.Entity) (uint64, ecs.Entity)) error {
		return scheduler.RunOnce(w, system{Name: "spawn", Uses: uses(writer), Run: do(func(j *job) {
			key, v := f(j.Commands().Spawn())
			writer.Send(j, key, v)
		})}, frame)
	}
	wantError(t, send(func(e ecs.Entity) (uint64, ecs.Entity) { return 1, e }), ecs.ErrPlaceholder, `"spawn"`, "mail")
	wantError(t, send(func(e ecs.Entity) (uint64, ecs.Entity) { return e.Bits(), ecs.Entity{} }), ecs.ErrPlaceholder)
	must(t, send(func(ecs.Entity) (uint64, ecs.Entity) { return 1 << 63, ecs.Entity{} }))
}

func TestSteadyMailAllocatesNothing(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		populate(w, 20_000)
		q, writer, reader := ecs.NewQuery1(w, ecs.Write[A]()), scheduler.NewMailWriter[note](w), scheduler.NewMailReader[note](w)
		s := open(t, w, scheduler.Workers(workers), scheduler.AutoGrain())
		must(t, s.Add(
			system{Name: "send", Stage: scheduler.Fixed, Split: q, Uses: uses(writer), Run: do(func(j *job) {
				q.Each(j, func(e ecs.Entity, _ *A) { writer.Send(j, e.Bits()*(j.FrameNumber()<<20+1), "hit") })
			})},
			system{Name: "read", Stage: scheduler.Fixed, Split: q, Uses: uses(reader), Run: do(func(j *job) {
				q.Each(j, func(e ecs.Entity, a *A) { a.N += len(reader.For(j, e.Bits())) })
			})},
		))
		run(t, s, 5)
		equal(t, "allocations", testing.AllocsPerRun(20, func() { _ = s.Run(scheduler.Frame{Delta: time.Second / 60}) }), 0)
	})
}
