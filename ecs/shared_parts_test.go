package ecs_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// resultOf returns the result of a call that must not fail.
func resultOf[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// worldHolding returns a world that has only a resource.
func worldHolding[T any](v T) *ecs.World {
	w := ecs.NewWorld()
	ecs.SetResource(w, v)
	return w
}

func TestDiffEndsWithASharedList(t *testing.T) {
	type node struct {
		Next  ecs.Shared[node]
		Value int
	}
	a, b := worldHolding(node{ecs.Share(node{Value: 1}), 7}), worldHolding(node{ecs.Share(node{Value: 2}), 7})
	if d := resultOf(ecs.Diff(a, b)); d == nil || d.Field != "Next.Value" {
		t.Errorf("Diff finds %v", d)
	}
}

func TestASharedListIsPrintedToItsEnd(t *testing.T) {
	type node struct {
		Next  ecs.Shared[node]
		Value int
	}
	if got := ecs.Share(node{ecs.Share(node{Value: 1}), 2}).String(); got != "{Next:{Next:{} Value:1} Value:2}" {
		t.Errorf("the list is printed as %s", got)
	}
	if got := (ecs.Shared[struct{ Value int }]{}).String(); got != "{Value:0}" {
		t.Errorf("a zero value is printed as %s", got)
	}
}

func TestSharedTreesOfOtherShapesHaveOtherChecksums(t *testing.T) {
	type node struct {
		Left  ecs.Shared[node]
		Value int8
		Right ecs.Shared[node]
	}
	leaf := ecs.Share(node{Value: 1})
	sums := map[uint64]node{}
	for _, left := range []node{{}, {Value: 1}, {Left: leaf}, {Right: leaf}} {
		for _, right := range []node{{}, {Value: 1}, {Left: leaf}, {Right: leaf}} {
			for value := range int8(2) {
				root := node{ecs.Share(left), value, ecs.Share(right)}
				sums[resultOf(worldHolding(root).Checksum())] = root
			}
		}
	}
	if len(sums) != 32 {
		t.Errorf("32 trees have %d checksums", len(sums))
	}
}

func TestEntitiesInASharedListAreTranslated(t *testing.T) {
	type node struct {
		Next ecs.Shared[node]
		Of   ecs.Entity
	}
	w := ecs.NewWorld()
	var list commands.List
	e := commands.Spawn1(&list, 1)
	commands.Add(&list, e, node{Next: ecs.Share(node{Of: e})})
	must(t, list.Apply(w))
	e = ecs.Entity{}
	ecs.NewQuery1(w, ecs.Read[node]()).Each(w, func(holder ecs.Entity, _ *node) { e = holder })
	for _, holder := range []ecs.Entity{e, resultOf(ecs.Clone(w, e))} {
		if got, _ := ecs.Get[node](w, holder); got != (node{Next: ecs.Share(node{Of: holder})}) {
			t.Errorf("the list of %v refers to %v", holder, got.Next.Value().Of)
		}
	}
}

func TestASharedListFollowsTheOptionsOfItsParts(t *testing.T) {
	type cache struct{ Hits *int }
	type node struct {
		Next  ecs.Shared[node]
		Cache cache
	}
	for name, option := range map[string]ecs.ComponentOption{
		"Aliased": ecs.Aliased(), "Transient": ecs.Transient(), "CloneWith": ecs.CloneWith(func(c cache) cache { return c }),
	} {
		w, other := ecs.NewWorld(), ecs.NewWorld()
		must(t, ecs.Register[cache](w, option))
		list := node{Next: ecs.Share(node{Cache: cache{new(int)}})}
		e := ecs.Spawn1(w, list)
		var s ecs.Snapshot
		for _, err := range []error{w.Snapshot(&s), w.Restore(&s), other.Restore(&s)} {
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if got, _ := ecs.Get[node](w, e); got != list {
			t.Errorf("%s: a rollback has changed the list", name)
		}
		if resultOf(w.Checksum()) != resultOf(other.Checksum()) || resultOf(ecs.Diff(w, other)) != nil {
			t.Errorf("%s: a copy of the world differs from it", name)
		}
	}
}

// A countedList is saved as its length. Other is a pointer or a plain value.
type countedList[Other comparable] struct {
	Next  ecs.Shared[countedList[Other]]
	Depth byte
	Other Other
}

func (l *countedList[Other]) MarshalBinary() ([]byte, error) { return []byte{l.Depth}, nil }

func (l *countedList[Other]) UnmarshalBinary(data []byte) error {
	for l.Depth < data[0] {
		*l = countedList[Other]{Next: ecs.Share(*l), Depth: l.Depth + 1}
	}
	return nil
}

func TestASharedListThatMarshalsItselfIsSaved(t *testing.T) {
	t.Run("with a pointer", saveCountedList[*int])
	t.Run("without", saveCountedList[int])
}

func saveCountedList[Other comparable](t *testing.T) {
	list := ecs.Share(countedList[Other]{Next: ecs.Share(countedList[Other]{Depth: 1}), Depth: 2})
	w, later := ecs.NewWorld(), ecs.NewWorld()
	e := ecs.Spawn1(w, list)
	ecs.Spawn1(later, list)
	var file bytes.Buffer
	must(t, w.Save(&file))
	must(t, later.Load(&file))
	if got, _ := ecs.Get[ecs.Shared[countedList[Other]]](later, e); got != list {
		t.Errorf("a list of %d was loaded", got.Value().Depth)
	}
}

// A sharedLeader has an entity behind a pointer.
type sharedLeader struct{ e *ecs.Entity }

func (l *sharedLeader) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint64(nil, l.e.Bits()), nil
}

func (l *sharedLeader) UnmarshalBinary(data []byte) error {
	l.e = new(ecs.EntityFromBits(binary.LittleEndian.Uint64(data)))
	return nil
}

func TestASharedValueIsTranslatedOnceForAllItsHolders(t *testing.T) {
	type squad struct{ First, Second ecs.Shared[sharedLeader] }
	w := ecs.NewWorld()
	must(t, ecs.Register[sharedLeader](w,
		ecs.CloneWith(func(l sharedLeader) sharedLeader { return sharedLeader{new(*l.e)} }),
		ecs.TranslateWith(func(l *sharedLeader, translate func(ecs.Entity) ecs.Entity) { *l.e = translate(*l.e) })))
	first := ecs.Spawn1(w, 1)
	leader := ecs.Share(sharedLeader{&first})
	second := ecs.Spawn1(w, squad{leader, leader})
	must(t, ecs.Add(w, first, squad{leader, leader}))
	copies := resultOf(ecs.Unpack(w, resultOf(ecs.Pack(w, nil, first, second))))
	cloned := resultOf(ecs.Clone(w, first))
	for holder, want := range map[ecs.Entity]ecs.Entity{copies[0]: copies[0], copies[1]: copies[0], cloned: cloned} {
		if got, _ := ecs.Get[squad](w, holder); got.First != got.Second || *got.First.Value().e != want {
			t.Errorf("%v follows %v and %v, not %v", holder, *got.First.Value().e, *got.Second.Value().e, want)
		}
	}
}
