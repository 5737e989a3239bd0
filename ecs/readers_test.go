package ecs_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type note int32

// saveWithReaders returns a save of five events, of which each reader that setUp makes has read one more than the one before.
func saveWithReaders(t *testing.T, setUp func(w *ecs.World) []*ecs.EventReader[note]) *bytes.Buffer {
	w := ecs.NewWorld()
	readers, out := setUp(w), ecs.NewEventWriter[note](w)
	for n := range note(5) {
		out.Send(w, n)
	}
	for i, r := range readers {
		for n := range r.Read(w) {
			if int(n) == i {
				break
			}
		}
	}
	var file bytes.Buffer
	must(t, w.Save(&file))
	return &file
}

func unreadCounts(w *ecs.World, readers ...*ecs.EventReader[note]) (counts []int) {
	for _, r := range readers {
		counts = append(counts, lengthOf(r.Read(w)))
	}
	return counts
}

func threeReaders(w *ecs.World) []*ecs.EventReader[note] {
	return []*ecs.EventReader[note]{
		ecs.NewEventReader[note](w),
		ecs.NewEventReader[note](w),
		ecs.NewEventReader[note](w),
	}
}

func TestReadersKeepTheirCursorsWhenAnotherIsMadeFirst(t *testing.T) {
	w := ecs.NewWorld()
	extra := ecs.NewEventReader[note](w)
	readers := threeReaders(w)
	must(t, w.Load(saveWithReaders(t, threeReaders)))
	expectList(t, "the unread events", unreadCounts(w, readers...), 4, 3, 2)
	expectList(t, "those of the new reader, which are all that were kept", unreadCounts(w, extra), 4)
}

func TestReadersThatAreMadeAfterLoadFindTheirCursors(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[note](w))
	must(t, w.Load(saveWithReaders(t, threeReaders)))
	extra := ecs.NewEventReader[note](w)
	expectList(t, "the unread events", unreadCounts(w, append(threeReaders(w), extra)...), 4, 3, 2, 0)
}

func TestReadersThatAnEditHasMovedGoByTheirOrder(t *testing.T) {
	w := ecs.NewWorld()
	first := ecs.NewEventReader[note](w).Named("named since")
	second := ecs.NewEventReader[note](w)
	third := ecs.NewEventReader[note](w)
	must(t, w.Load(saveWithReaders(t, threeReaders)))
	expectList(t, "the unread events", unreadCounts(w, first, second, third), 4, 3, 2)
}

func TestAReaderInDoubtGetsNoCursorOfAnother(t *testing.T) {
	inALoop := func(n int) func(w *ecs.World) []*ecs.EventReader[note] {
		return func(w *ecs.World) (readers []*ecs.EventReader[note]) {
			for range n {
				readers = append(readers, ecs.NewEventReader[note](w))
			}
			return readers
		}
	}
	for _, saved := range []*bytes.Buffer{saveWithReaders(t, inALoop(3)), saveWithReaders(t, threeReaders)} {
		w := ecs.NewWorld()
		readers := inALoop(4)(w)
		must(t, w.Load(saved))
		expectList(t, "the unread events", unreadCounts(w, readers...), 4, 4, 4, 4)
	}
}

func TestNamedReadersFindTheirCursorsInAnyOrder(t *testing.T) {
	named := func(w *ecs.World, names ...string) (readers []*ecs.EventReader[note]) {
		for _, name := range names {
			readers = append(readers, ecs.NewEventReader[note](w).Named(name))
		}
		return readers
	}
	w := ecs.NewWorld()
	early := named(w, "new", "c")
	must(t, w.Load(saveWithReaders(t, func(w *ecs.World) []*ecs.EventReader[note] { return named(w, "a", "b", "c") })))
	late := named(w, "newer", "b", "a")
	expectList(t, "the unread events", unreadCounts(w, slices.Concat(early, late)...), 4, 2, 0, 3, 4)

	expectMessage(t, panicOf(func() { named(w, "a") }), "two readers", `"a"`)
	expectMessage(t, panicOf(func() { named(w, "") }), "empty name")
	expectMessage(t, panicOf(func() { late[0].Named("again") }), "name it once")
	late[2].Close()
	named(w, "a")
}

func TestAClosedReaderHoldsNothingBack(t *testing.T) {
	w := ecs.NewWorld()
	out := ecs.NewEventWriter[note](w)
	size := func() int {
		var file bytes.Buffer
		must(t, w.Save(&file))
		return file.Len()
	}
	out.Send(w, 0)
	before := size()
	in := ecs.NewEventReader[note](w)
	for n := range note(100) {
		out.Send(w, n)
	}
	seen := 0
	for range in.Read(w) {
		seen++
		in.Close()
	}
	in.Close()
	expect(t, "the events seen", seen, 1)
	if after := size(); after > before+2 {
		t.Errorf("the save grew from %d to %d bytes", before, after)
	}
	expectMessage(t, panicOf(func() { lengthOf(in.Read(w)) }), "closed", "make a new one")
}

func TestOnRestoreFollowsEachRestoreAndLoadThatSucceeds(t *testing.T) {
	w := ecs.NewWorld()
	var sizes []int
	cancel := ecs.OnRestore(w, func() { sizes = append(sizes, w.Len()) })
	var state ecs.Snapshot
	var file bytes.Buffer
	must(t, w.Snapshot(&state))
	w.Spawn()
	must(t, w.Save(&file))

	must(t, w.Restore(&state))
	must(t, w.Load(&file))
	expectError(t, w.Load(&file), ecs.ErrNotSave)
	cancel()
	must(t, w.Restore(&state))
	expectList(t, "the sizes that the hook saw", sizes, 0, 1)

	cancel = ecs.OnRestore(w, func() { _ = w.Restore(&state) })
	expectMessage(t, panicOf(func() { _ = w.Restore(&state) }), "OnRestore")
	cancel()
	must(t, w.Restore(&state))
}
