package replica

import (
	"errors"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// fragile marshals itself, and panics while its pointer is nil.
type fragile struct {
	N *byte
	// Used is set because a zero value is encoded without its marshaler.
	Used bool
}

func (f fragile) MarshalBinary() ([]byte, error) { return []byte{*f.N}, nil }

func (f *fragile) UnmarshalBinary(data []byte) error {
	f.N = new(data[0])
	return nil
}

func TestAMarshalerThatPanicsHoldsBackOnlyItsEntity(t *testing.T) {
	for _, viewless := range []bool{false, true} {
		schema, all := testSchema(), []ecs.Entity{}
		Component[fragile](schema)
		view := listOf(&all)
		if viewless {
			view = nil
		}
		p := newPair(schema, view)
		bad, good := ecs.Spawn2(p.world, fragile{Used: true}, position{X: 1}), ecs.Spawn1(p.world, position{X: 2})
		all = append(all, bad, good)
		p.sync(1)
		expect(t, "entities", p.copy.Len(), 1)
		expect(t, "the other entity", onClient[position](p, good).X, 2)
		expectError(t, p.server.Update(), nil, "replica.fragile has panicked: runtime error")

		ecs.Mut[fragile](p.world, bad).N = new(byte(7))
		p.sync(1)
		expect(t, "the mended value", *onClient[fragile](p, bad).N, 7)
		expect(t, "what follows it", onClient[position](p, bad).X, 1)
	}
}

var errHook = errors.New("the hook fails")

// panicOnce returns a function that panics at its first call.
func panicOnce() func() {
	called := false
	return func() {
		if !called {
			called = true
			panic(errHook)
		}
	}
}

// syncPastAPanic runs some frames, in which just one call of Receive must end in a hook's panic.
func (p *pair) syncPastAPanic(t *testing.T) {
	t.Helper()
	var panics []any
	receive := func(packet []byte) {
		defer func() {
			if r := recover(); r != nil {
				panics = append(panics, r)
			}
		}()
		check(p.client.Receive(packet))
	}
	for range 5 {
		for _, packet := range p.packets() {
			receive(packet)
		}
		check(p.peer.Receive(p.client.Ack()))
	}
	if !slices.Equal(panics, []any{errHook}) {
		t.Fatalf("got the panics %v, want that of the hook", panics)
	}
}

func TestAnEntityLeavesAfterItsHookHasPanicked(t *testing.T) {
	// The entity that takes its slot comes in one packet, or in pieces.
	for _, size := range []int{1, 5000} {
		p := newPair(testSchema(), nil)
		old := ecs.Spawn1(p.world, position{})
		p.sync(2)
		local, fail := p.local(old), panicOnce()
		ecs.OnRemove(p.copy, func(ecs.Entity, *position) { fail() })
		p.world.Despawn(old)
		next := ecs.Spawn1(p.world, cargo{make([]byte, size)})
		p.syncPastAPanic(t)
		expect(t, "the entity that has left", p.copy.Alive(local), false)
		expect(t, "the bytes of the next", len(onClient[cargo](p, next).Bytes), size)
	}
}

func TestLinksAreCompletedAfterTheirHookHasPanicked(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all := spawnMany(p.world, 4)
	for _, target := range all[1:] {
		check(ecs.Relate(p.world, all[0], target, likes{}))
	}
	view = all[:1]
	p.sync(2)
	fail := panicOnce()
	ecs.OnRelate(p.copy, func(_, _ ecs.Entity, _ *likes) { fail() })
	view = all
	p.syncPastAPanic(t)
	for i, target := range all[1:] {
		expect(t, "a target", ecs.TargetAt[likes](p.copy, p.local(all[0]), i), p.local(target))
	}
}

func TestAnEntityThatComesBackAfterItsHookHasPanickedHasItsChild(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all := spawnMany(p.world, 2)
	check(ecs.SetParent(p.world, all[0], all[1]))
	view = all
	p.sync(2)
	fail := panicOnce()
	ecs.OnRemove(p.copy, func(ecs.Entity, *position) { fail() })
	view = all[:1]
	func() {
		defer func() { expect(t, "the panic", recover(), any(errHook)) }()
		p.sync(1)
	}()
	view = all
	p.sync(3)
	expect(t, "entities", p.copy.Len(), 2)
	expect(t, "the parent", ecs.Parent(p.copy, p.local(all[0])), p.local(all[1]))
}
