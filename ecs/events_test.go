package ecs_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestEventsDoNotPileUp(t *testing.T) {
	const sent, limit = 1_000_000, 1000
	w := ecs.NewWorld()
	must(t, ecs.Register[numB](w, ecs.EventLimit(limit)))
	unread, limited, slow := ecs.NewEventWriter[numA](w), ecs.NewEventWriter[numB](w), ecs.NewEventReader[numB](w)
	before := liveHeap()
	for i := range sent {
		unread.Send(w, numA{i})
		limited.Send(w, numB{i})
	}
	if held := liveHeap() - before; held > 200_000 {
		t.Errorf("the events hold %d bytes", held)
	}
	expect(t, "Missed before reading", slow.Missed(w), sent-limit)
	events := slices.Collect(slow.Read(w))
	expectList(t, "the number, first and last", []int{len(events), events[0].N, events[limit-1].N}, limit, sent-limit, sent-1)
	expect(t, "Missed after reading", slow.Missed(w), sent-limit)
	expect(t, "the events of a second read", lengthOf(slow.Read(w)), 0)
	expect(t, "Missed after that", slow.Missed(w), 0)
	expect(t, "the events of a new reader", lengthOf(ecs.NewEventReader[numA](w).Read(w)), 0)
	runtime.KeepAlive(w)
}

func TestTheDefaultLimitOfEventsIsAsDocumented(t *testing.T) {
	w := ecs.NewWorld()
	writer, reader := ecs.NewEventWriter[mark0](w), ecs.NewEventReader[mark0](w)
	for range 1<<20 + 3 {
		writer.Send(w, mark0{})
	}
	expectList(t, "the numbers missed and kept", []int{reader.Missed(w), lengthOf(reader.Read(w))}, 3, 1<<20)
}

func TestEventsSentWhileReadingWaitForTheNextRead(t *testing.T) {
	w := ecs.NewWorld()
	writer, reader := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
	for i := range 3 {
		writer.Send(w, i)
	}
	for _, want := range [][]int{{0, 1, 2}, {10, 11, 12}} {
		var got []int
		for n := range reader.Read(w) {
			writer.Send(w, n+10)
			got = append(got, n)
		}
		expectList(t, "the events", got, want...)
	}
}

func TestRemovalsHaveTheLimitOfTheirType(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[numA](w, ecs.EventLimit(2)))
	es, reader := spawnNumbered[numA](w, 10), ecs.NewRemovalReader[numA](w)
	w.DespawnBatch(es)
	expectList(t, "the removals", slices.Collect(reader.Read(w)), es[8:]...)
	expect(t, "Missed", reader.Missed(w), 8)
}

func TestResourcesAreListedByName(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[numB](w, ecs.Name("a")))
	ecs.SetResource(w, 1)
	ecs.SetResource(w, numB{2})
	ecs.SetResource(w, numC{})
	ecs.RemoveResource[numC](w)
	*ecs.MutResource[int](w) += 2
	expectList(t, "the resources", w.Resources(), ecs.NamedValue{Name: "a", Value: numB{2}}, ecs.NamedValue{Name: "int", Value: 3})
}
