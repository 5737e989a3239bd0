package model

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// errBug is what the test's hooks and clone function panic with.
var errBug = errors.New("a bug in the user's code")

// clonesPanic breaks the clone function of kBoxed, in the model and in both worlds.
var clonesPanic bool

func cloneBoxed(b boxed) boxed {
	if clonesPanic {
		panic(errBug)
	}
	return boxed{b.Text, slices.Clone(b.Slice)}
}

// clone is what the model knows of the clone functions that copying a family calls.
func (f family) clone() {
	if clonesPanic && slices.ContainsFunc(f.records, func(r *record) bool { return r.held[kBoxed.index].has }) {
		panic(errBug)
	}
}

func panics(f func()) (panicked bool) {
	defer func() {
		r := recover()
		if panicked = r == any(errBug); r != nil && !panicked {
			panic(r)
		}
	}()
	f()
	return false
}

// everywhere makes a change in the model and then in each world. If the user's code panics in one, it must in all.
func (r *run) everywhere(inModel func(), inWorld func(*subject)) {
	clonesPanic = !r.muted["panics"] && r.oneIn(3)
	defer func() { clonesPanic = false }()
	want := panics(inModel)
	if want {
		r.note("which panicked")
		r.model.abandon()
	}
	for _, s := range r.subjects {
		same(r, "panicking", panics(func() { inWorld(s) }), want)
	}
	if want {
		r.checkAll()
	}
}

// abandon is what follows a panic: a despawn that has begun is finished, and the entities that wait for components die.
func (m *oracle) abandon() {
	m.inHook, m.queue, m.silent = false, nil, true
	if m.despawnBegun {
		m.despawnDoomed()
	}
	for _, e := range m.unfilled {
		m.doomed = []ecs.Entity{e}
		m.despawnDoomed()
	}
	m.unfilled, m.silent = nil, false
}
