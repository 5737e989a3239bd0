package scheduler_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// watcher returns a system that counts the new entities and the events that it sees.
func watcher(w *ecs.World, added, events *int) system {
	fresh, pings := ecs.NewQuery0(w, ecs.Added[heat]()), ecs.NewEventReader[ping](w)
	return system{Name: "watch", Uses: uses(fresh, pings), Run: do(func(j *job) {
		*added, *events = fresh.Count(j), len(slices.Collect(pings.Read(j)))+pings.Missed(j)
		fresh.Each(j, func(ecs.Entity) {})
	})}
}

func TestASystemThatIsAddedAgainCarriesOnOnlyWithTheSameToolsAndAtOnce(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[heat](w, ecs.Tracked()))
	ecs.Spawn1(w, heat{})
	pings, s := ecs.NewEventWriter[ping](w), open(t, w)
	var added, events int
	first := watcher(w, &added, &events)
	must(t, s.Add(first))
	run(t, s, 1)

	must(t, s.Remove("watch"))
	pings.Send(w, ping{})
	wantError(t, s.Add(first, system{Name: "invalid"}), scheduler.ErrInvalid)
	must(t, s.Add(first))
	run(t, s, 1)
	equal(t, "what the same system sees", [2]int{added, events}, [2]int{0, 1})

	must(t, s.Remove("watch"))
	pings.Send(w, ping{})
	second := watcher(w, &added, &events)
	must(t, s.Add(second))
	run(t, s, 1)
	equal(t, "what a namesake sees", [2]int{added, events}, [2]int{1, 0})

	must(t, s.Remove("watch"))
	run(t, s, 1)
	must(t, s.Add(second))
	run(t, s, 1)
	equal(t, "what it sees a frame later", [2]int{added, events}, [2]int{1, 0})
}

func TestARollbackBringsBackTheCursorsOfARemovedSystem(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[heat](w, ecs.Tracked()))
	ecs.Spawn1(w, heat{})
	s := open(t, w)
	var added, events int
	sys := watcher(w, &added, &events)
	must(t, s.Add(sys))
	run(t, s, 1)
	var before ecs.Snapshot
	must(t, w.Snapshot(&before))
	must(t, s.Remove("watch"))
	run(t, s, 2)

	must(t, w.Restore(&before))
	must(t, s.Add(sys))
	run(t, s, 1)
	equal(t, "the entities seen again", added, 0)
}

// An edit of the program moves the line that makes a query. Its cursor is found all the same, if no other could be meant.
func TestAnExclusiveSystemsCursorSurvivesAnEditOfTheProgram(t *testing.T) {
	seen := 0
	build := func(makeQuery func(w *ecs.World) *ecs.Query0) (*ecs.World, *scheduler.Scheduler) {
		w := ecs.NewWorld()
		must(t, ecs.Register[heat](w, ecs.Tracked()))
		q, s := makeQuery(w), open(t, w)
		must(t, s.Add(system{Name: "count", Exclusive: true, Run: do(func(j *job) { q.Each(j, func(ecs.Entity) { seen++ }) })}))
		return w, s
	}
	w, s := build(func(w *ecs.World) *ecs.Query0 { return ecs.NewQuery0(w, ecs.Changed[heat]()) })
	ecs.Spawn1(w, heat{})
	run(t, s, 1)
	var file bytes.Buffer
	must(t, w.Save(&file))

	w, s = build(func(w *ecs.World) *ecs.Query0 { return ecs.NewQuery0(w, ecs.Changed[heat]()) })
	must(t, w.Load(&file))
	run(t, s, 1)
	equal(t, "the changes seen", seen, 1)
}

func TestTakenEventsAreNotRepeatedAfterAFailure(t *testing.T) {
	w := ecs.NewWorld()
	out, in := ecs.NewEventWriter[ping](w), ecs.NewEventReader[ping](w)
	var handled []int64
	s := parallel(t, w, 1, system{Name: "handle", Uses: uses(in), Run: func(j *job) error {
		for p := range in.Take(j) {
			handled = append(handled, p.N)
			if p.N == 1 {
				return errBoom
			}
		}
		return nil
	}})
	for n := range int64(3) {
		out.Send(w, ping{n})
	}
	wantError(t, s.Run(frame), errBoom)
	run(t, s, 2)
	equalSlices(t, "the events handled", handled, 0, 1, 2)
}

func TestTheDefaultLimitSparesTheLatestFrame(t *testing.T) {
	const many = 1<<20 + 10
	w := ecs.NewWorld()
	out, in := ecs.NewEventWriter[byte](w), ecs.NewEventReader[byte](w)
	abandoned := ecs.NewEventReader[byte](w)
	var got []int
	reader := func(name string) system {
		return system{Name: name, Uses: uses(in), Run: do(func(j *job) { got = append(got, len(slices.Collect(in.Read(j)))) })}
	}
	s := open(t, w, scheduler.Workers(1))
	must(t, s.Add(reader("before"), system{Name: "send", Uses: uses(out), Run: do(func(j *job) {
		for i := 0; i == 0 || i < many && j.FrameNumber() == 0; i++ {
			out.Send(j, 0)
		}
	})}, reader("after")))
	run(t, s, 2)
	equalSlices(t, "the events read", got, 0, many, many, 1)
	equal(t, "the events that a reader has missed", abandoned.Missed(w), 11)
}

// exitingEvent ends its goroutine when it is hashed.
type exitingEvent struct{ Exits *bool }

func (e exitingEvent) MarshalBinary() ([]byte, error) {
	if *e.Exits {
		runtime.Goexit()
	}
	return []byte{1}, nil
}

func (e *exitingEvent) UnmarshalBinary([]byte) error {
	e.Exits = new(false)
	return nil
}

func TestAMarshalerThatExitsNeitherRepeatsNorLosesAnEvent(t *testing.T) {
	sums := map[uint64]bool{}
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		out, in := ecs.NewEventWriter[exitingEvent](w), ecs.NewEventReader[exitingEvent](w)
		received := 0
		s := parallel(t, w, workers,
			system{Name: "send", Uses: uses(out), Run: do(func(j *job) {
				for _, exits := range []bool{false, true, true, false} {
					out.Send(j, exitingEvent{&exits})
				}
			})},
			system{Name: "read", Uses: uses(in), Run: do(func(j *job) { received += len(slices.Collect(in.Read(j))) })})
		sent := make(chan struct{})
		go func() {
			defer close(sent)
			out.Send(w, exitingEvent{new(true)})
		}()
		<-sent
		run(t, s, 2)
		equal(t, "the events received", received, 9)
		sum, err := w.Checksum()
		must(t, err)
		sums[sum] = true
	})
	equal(t, "the number of different checksums", len(sums), 1)
}

// The race detector judges this one.
func TestCloseMayLandWhileTheWorldIsInUse(t *testing.T) {
	for round := range 50 {
		w := ecs.NewWorld()
		out, in := ecs.NewEventWriter[ping](w), ecs.NewEventReader[ping](w)
		s := open(t, w, scheduler.Workers(1+round%3), scheduler.Checked())
		for i := range 8 {
			sys := system{Name: fmt.Sprint("read ", i), Exclusive: i%2 == 0, Run: do(func(j *job) { _ = slices.Collect(in.Read(j)) })}
			if !sys.Exclusive {
				sys.Uses = uses(in)
			}
			must(t, s.Add(sys))
		}
		run(t, s, round%2)
		must(t, s.Remove("read 0"))
		go s.Close()
		go s.Close()
		var state ecs.Snapshot
		for err := error(nil); !errors.Is(err, scheduler.ErrClosed); err = s.Run(frame) {
			must(t, err)
			out.Send(w, ping{})
			ecs.NewEventReader[ping](w).Close()
			must(t, w.Snapshot(&state))
			must(t, w.Restore(&state))
			w.Shrink()
			runtime.Gosched()
		}
	}
}

func TestAClosedReaderCannotBeDeclared(t *testing.T) {
	w := ecs.NewWorld()
	in := ecs.NewEventReader[ping](w)
	in.Close()
	wantError(t, open(t, w).Add(system{Name: "late", Uses: uses(in), Run: nothing}), scheduler.ErrInvalid, "late", "closed")
}
