package model

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/ecs"
)

var none ecs.Entity

// op is a call on a world. Its text is the name under which a list reports it as skipped.
type op string

const (
	opSpawn            op = "Spawn"
	opAdd              op = "Add"
	opRemove           op = "Remove"
	opDespawn          op = "Despawn"
	opSetParent        op = "SetParent"
	opRelate           op = "Relate"
	opUnrelate         op = "Unrelate"
	opSetEnabled       op = "SetEnabled"
	opSetEntityEnabled op = "SetEntityEnabled"
	opInstantiate      op = "Instantiate"
	opInstantiateWith  op = "InstantiateWith"
	opAddBundle        op = "AddBundle"
	opRemoveBundle     op = "RemoveBundle"
	opClone            op = "Clone"
	opSetResource      op = "SetResource"
	opRemoveResource   op = "RemoveResource"
	opMut              op = "Mut" // this and the next cannot be recorded
	opMutRelation      op = "MutRelation"
)

func (o op) spawns() bool { return o == opSpawn || o.copies() }

func (o op) copies() bool { return o == opInstantiate || o == opInstantiateWith || o == opClone }

// command is one call with its arguments.
type command struct {
	op       op
	kind     *kind
	shape    *shape
	prefab   int
	e, other ecs.Entity
	v        val
	on       bool // for a spawn: by a bundle
}

func (c command) String() string {
	var types []*kind
	if c.shape != nil {
		types = c.shape.kinds
	} else if c.kind != nil {
		types = append(types, c.kind)
	}
	return fmt.Sprintf("%s%v(%v, %v, %v, %v)", c.op, types, c.e, c.other, c.v, c.on)
}

// group is commands that differ only in their subject. A real world does them with one batch call.
type group struct {
	command
	subjects []ecs.Entity // for a spawn, only their number counts
}

// faults is a set of the errors that the model knows.
type faults uint8

const (
	isDead faults = 1 << iota
	isPlaceholder
	isCycle
	isMissing
	isUnknown
)

func faultsOf(err error) (f faults) {
	for i, known := range []error{ecs.ErrDead, ecs.ErrPlaceholder, ecs.ErrCycle, ecs.ErrMissing} {
		if errors.Is(err, known) {
			f |= 1 << i
		}
	}
	if f == 0 && err != nil {
		return isUnknown
	}
	return f
}

// outcome is what a command returned.
type outcome struct {
	e      ecs.Entity
	ok     bool
	faults faults
}

func failed(err error) outcome { return outcome{faults: faultsOf(err)} }

// skip is a command that a list did not apply. A placeholder is reported as none.
type skip struct {
	op     op
	e      ecs.Entity
	faults faults
}

func placeholder(e ecs.Entity) bool { return e.Bits()>>63 != 0 }

// standIn is how a script names the result of its spawn number n, before any list has a placeholder for it.
func standIn(n int) ecs.Entity { return ecs.EntityFromBits(1<<62 | uint64(n)) }

// resolved returns e, or what it stands in for.
func resolved(e ecs.Entity, spawned []ecs.Entity) ecs.Entity {
	if e.Bits()>>62 == 1 {
		return spawned[uint32(e.Bits())]
	}
	return e
}

func (c command) resolved(spawned []ecs.Entity) command {
	c.e, c.other, c.v.Ref = resolved(c.e, spawned), resolved(c.other, spawned), resolved(c.v.Ref, spawned)
	return c
}

// hookSpec is a hook that makes some calls on the entity that it is told of.
type hookSpec struct {
	number int
	kind   *kind
	onAdd  bool
	calls  []command
	panics bool // after its calls, for some values
}

// firing is an entry in the log of hooks: a hook's arguments, or the outcome of one of its calls.
type firing struct {
	hook      int
	e, target ecs.Entity
	v         val
	outcome   outcome
}

// reactor runs hooks in the same way for the model and for a real world.
type reactor struct {
	do   func(command) outcome
	size func() int
	log  []firing
	fuel int // the number of firings that may still make calls, which ends every cascade
}

func (r *reactor) fire(h *hookSpec, e, target ecs.Entity, v val) {
	r.react(h, e, target, v)
	if h.panics && (e.Bits()+uint64(v.N))%3 == 0 {
		panic(errBug)
	}
}

func (r *reactor) react(h *hookSpec, e, target ecs.Entity, v val) {
	r.log = append(r.log, firing{hook: h.number, e: e, target: target, v: v})
	if r.fuel == 0 || v.N%3 == 1 {
		return
	}
	r.fuel--
	other := v.Ref
	if target != none {
		other = target
	}
	for _, c := range h.calls {
		if c.op.spawns() && r.size() > crowd {
			return
		}
		// A call's own entity is one from when the hook was made, and stands for some bystander.
		if c.v.Ref = e; c.v.N%4 != 0 {
			c.e, c.other = e, other
		}
		if c.v.N%8 == 7 {
			c.e, c.other = c.other, c.e
		}
		result := r.do(c)
		if r.log = append(r.log, firing{hook: h.number, outcome: result}); result.e != none {
			e, other = result.e, e
		}
	}
}
