package links

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

func newStore(entities int) (*storage.Store, []entity.ID) {
	store := new(storage.Store)
	store.Init()
	ids := make([]entity.ID, entities)
	for i := range ids {
		ids[i], _ = store.Spawn(store.Archetype(nil))
	}
	return store, ids
}

func without(ids []entity.ID, id entity.ID) []entity.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(other entity.ID) bool { return other == id })
}

func capture(t *testing.T, store *storage.Store) *storage.Image {
	t.Helper()
	image := new(storage.Image)
	if err := store.Capture(image); err != nil {
		t.Fatal(err)
	}
	return image
}

// A slowLoop is a loop that takes one step now and then, and what it has yet to yield.
type slowLoop struct {
	Loop
	want []entity.ID
	last entity.ID
}

// step reports whether the loop goes on.
func (l *slowLoop) step(t *testing.T) bool {
	t.Helper()
	l.last = l.Next()
	if len(l.want) == 0 {
		l.want = []entity.ID{entity.None}
	}
	if l.last != l.want[0] {
		t.Fatalf("the loop yields %v, want %v", l.last, l.want)
	}
	l.want = l.want[1:]
	if l.last == entity.None {
		l.End()
	}
	return l.last != entity.None
}

// families is a plain model of a hierarchy.
type families struct {
	parent   map[entity.ID]entity.ID
	children map[entity.ID][]entity.ID
}

func (f families) move(child, parent entity.ID) {
	f.children[f.parent[child]] = without(f.children[f.parent[child]], child)
	f.parent[child] = parent
	f.children[parent] = append(slices.Clone(f.children[parent]), child)
}

func (f families) descendants(root entity.ID) (all []entity.ID) {
	for _, child := range f.children[root] {
		all = append(append(all, child), f.descendants(child)...)
	}
	return all
}

func TestTheHierarchyAndItsLoopsAgreeWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	store, ids := newStore(200)
	h, model := NewHierarchy(store), families{map[entity.ID]entity.ID{}, map[entity.ID][]entity.ID{}}
	var loops []*slowLoop
	for range 20_000 {
		child, parent := ids[random.IntN(len(ids))], ids[random.IntN(1+random.IntN(4))]
		if len(loops) > 0 && loops[0].last != entity.None && random.IntN(2) == 0 {
			child = loops[0].last
		}
		cycle := child == parent || slices.Contains(model.descendants(child), parent)
		if h.Contains(child, parent) != cycle || h.Parent(child) != model.parent[child] {
			t.Fatalf("%v has the wrong parent, or is wrong about containing %v", child, parent)
		}
		switch n := random.IntN(20); {
		case n < 3 && !cycle:
			h.Attach(child, parent)
			model.move(child, parent)
		case n == 3:
			h.Detach(child)
			model.move(child, entity.None)
		case n == 4 && len(loops) < 2:
			loops = append(loops, &slowLoop{want: model.children[parent]})
			loops[len(loops)-1].BeginChildren(h, parent)
		case n == 5 && len(loops) < 2:
			loops = append(loops, &slowLoop{want: model.descendants(parent)})
			loops[len(loops)-1].BeginDescendants(h, parent)
		default:
			loops = slices.DeleteFunc(loops, func(l *slowLoop) bool { return !l.step(t) })
		}
	}
	var got []entity.ID
	for id := h.NextDescendant(ids[0], ids[0]); id != entity.None; id = h.NextDescendant(ids[0], id) {
		got = append(got, id)
	}
	if !slices.Equal(got, model.descendants(ids[0])) {
		t.Errorf("the descendants are %v, want %v", got, model.descendants(ids[0]))
	}
	if !h.ValidIn(capture(t, store)) {
		t.Error("the hierarchy is not valid in its own image")
	}
}

func TestARelationAndItsLoopsAgreeWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	store, ids := newStore(100)
	r := NewRelation(store, "likes", mem.KindOf[int](), true)
	lists := [2]map[entity.ID][]entity.ID{{}, {}}
	values := map[[2]entity.ID]int{}
	var loops []*slowLoop
	for step := range 20_000 {
		side, hub, other := Sides[random.IntN(2)], ids[random.IntN(2)], ids[random.IntN(len(ids))]
		if len(loops) > 0 && loops[0].last != entity.None && random.IntN(2) == 0 {
			other = loops[0].last
		}
		source, target := hub, other
		if side == Incoming {
			source, target = other, hub
		}
		want, linked := values[[2]entity.ID{source, target}]
		number := r.Find(source, target)
		if linked != (number != 0) || linked && *mem.As[int](r.Value(number)) != want || r.Len() != len(values) {
			t.Fatalf("step %d: the link from %v to %v is number %d of %d", step, source, target, number, r.Len())
		}
		switch n := random.IntN(12); {
		case n < 2:
			cell, added := r.Insert(source, target)
			*mem.As[int](cell), values[[2]entity.ID{source, target}] = step, step
			if added {
				lists[Outgoing][source] = append(slices.Clone(lists[Outgoing][source]), target)
				lists[Incoming][target] = append(slices.Clone(lists[Incoming][target]), source)
			}
		case n == 2 && linked:
			r.Remove(number)
			delete(values, [2]entity.ID{source, target})
			lists[Outgoing][source] = without(lists[Outgoing][source], target)
			lists[Incoming][target] = without(lists[Incoming][target], source)
		case n == 3 && len(loops) < 2:
			loops = append(loops, &slowLoop{want: lists[side][hub]})
			loops[len(loops)-1].BeginLinks(r, side, hub)
		case n == 4 && linked && step%8 == 0:
			r.MoveLast(side, number)
			lists[side][hub] = append(without(lists[side][hub], other), other)
		case step%1000 == 0:
			r.Shrink()
		default:
			loops = slices.DeleteFunc(loops, func(l *slowLoop) bool { return !l.step(t) })
		}
	}
	all, _ := r.State()
	if !r.ValidIn(capture(t, store), all) || r.ValidIn(capture(t, store), all[1:]) {
		t.Error("the image is valid with other links than its own")
	}
}

func TestALoopThatRemovesItsFirstEntityCopiesLittle(t *testing.T) {
	store, ids := newStore(1000)
	h, r := NewHierarchy(store), NewRelation(store, "waits", mem.KindOf[struct{}](), false)
	for _, id := range ids[1:] {
		h.Attach(id, ids[0])
		r.Insert(id, ids[0])
	}
	var children, descendants, sources Loop
	children.BeginChildren(h, ids[0])
	descendants.BeginDescendants(h, ids[0])
	sources.BeginLinks(r, Incoming, ids[0])
	descendants.Next()
	h.Detach(children.Next())
	r.Remove(r.Find(sources.Next(), ids[0]))
	for _, l := range []*Loop{&children, &descendants, &sources} {
		if len(l.copied) > firstCopy {
			t.Errorf("a loop of kind %d has copied %d entities", l.list, len(l.copied))
		}
	}
	h.BeforeReplace()
	r.BeforeReplace()
	if len(children.copied) != 999 || len(sources.copied) != 999 || len(h.open.loops)+len(r.open.loops) > 0 {
		t.Error("loops still depend on lists that are about to be replaced")
	}
}

func TestAnImageWhoseChildrenLoopIsNotValid(t *testing.T) {
	store, ids := newStore(3)
	h := NewHierarchy(store)
	h.Attach(ids[1], ids[0])
	h.Attach(ids[2], ids[0])
	h.sibling(ids[2]).Next = ids[1]
	if h.ValidIn(capture(t, store)) {
		t.Error("the image is valid")
	}
}
