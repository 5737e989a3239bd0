package core

import (
	"errors"
	"fmt"
	"math"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Skip is a command that was not applied.
type Skip struct {
	Entity    ID
	Command   string
	Component string // empty if the command has no type
	// Err is nil if the entity had died, and otherwise says why the command was refused.
	Err error
}

// progress is the state of a buffer that is being applied, and the report of the last time.
type progress struct {
	position
	applying bool
	skipped  []Skip
	refused  []error

	foreign   ID // the last placeholder of another list found in a value
	unspawned bool
	mapValue  func(ID) ID // resolveInValue, bound once so that it is no garbage
}

// position is the next command to apply.
type position struct{ run, command, other, extra int }

// Skipped returns the commands that the last Apply skipped. It is good until the next.
func (b *Buffer) Skipped() []Skip { return b.skipped }

// Apply does the commands in order and empties the buffer. It returns the errors of those it refused.
func (b *Buffer) Apply(w *World) error {
	if !w.thawed() {
		queue := w.mustQueue("Apply", nil)
		if b.applying {
			panic(misuse.Mistake("a hook applies the list that is being applied: in a hook, call the world directly"))
		}
		later := new(Buffer)
		*later, *b = *b, Buffer{}
		later.mapValue = nil
		queue.call(func() { w.reportRefused(later.Apply(w)) })
		return nil
	}
	b.skipped = b.skipped[:0]
	if len(b.targets) == 0 {
		return nil
	}
	outer := w.hooks.report
	defer func() {
		w.hooks.report = outer
		b.empty()
	}()
	w.hooks.report, b.applying, b.lastKey = b, true, 0
	b.bind(w) // so that a mistake in a type shows before anything changes
	for !b.done() {
		b.step(w, math.MaxInt)
	}
	return errors.Join(b.refused...)
}

// reportRefused passes the error of a hook's queued call to the list being applied, if there is one.
func (w *World) reportRefused(err error) {
	if list := w.hooks.report; list != nil && err != nil {
		list.refused = append(list.refused, err)
	}
}

// bind finds the types of the commands in a world, and checks that they suit the commands.
func (b *Buffer) bind(w *World) {
	for _, l := range b.allLanes {
		if l.ops == 0 {
			continue
		}
		if l.world != w && l.bundleRef != nil {
			l.bundle = l.bundleRef(w)
		} else if l.world != w {
			l.t = l.typeRef(w)
		}
		l.world = w
		if l.ops&(1<<opAdd|1<<opRemove) != 0 {
			w.ComponentOf(l.t)
		}
		if l.ops&(1<<opEnable|1<<opDisable) != 0 {
			l.t.checkToggled("SetEnabled")
		}
		if l.ops&(1<<opRelate|1<<opUnrelate) != 0 {
			l.t.checkRelation()
		}
		if l.ops&(1<<opSetResource) != 0 {
			l.t.checkNotHierarchy()
		}
	}
}

func (b *Buffer) done() bool { return b.command == len(b.targets) }

// step applies at least one command and at most limit, all of one run.
func (b *Buffer) step(w *World, limit int) {
	r, end := &b.runs[b.run], len(b.targets)
	if b.run+1 < len(b.runs) {
		end = b.runs[b.run+1].start
	}
	ids := b.targets[b.command:end]
	ids = ids[:min(len(ids), limit)]

	n := 1
	switch r.op {
	case opSpawn:
		n = b.applySpawns(w, r.lane, ids)
	case opAdd:
		n = b.applyAdds(w, r.lane, ids)
	case opRemove:
		n = b.livePrefix(w, r.op, r.lane.t, ids, r.lane.t.onRemove != nil)
		if n > 0 {
			w.removeAll(r.lane.t, ids[:n])
		}
	case opDespawn:
		n = len(ids)
		b.resolveTargets(ids)
		if n > 1 || len(w.entangled) > 0 {
			w.despawnAll(ids, b)
		} else if !w.Store.Despawn(ids[0]) {
			b.skipDead(ids[0], opDespawn, nil)
		}
	default:
		b.applyOne(w, r, &ids[0])
	}
	b.command += max(n, 1)
	if b.command == end {
		b.run++
	}
}

// resolve returns the entity that a placeholder of this buffer stands for, and any other id as it is.
func (b *Buffer) resolve(id ID) ID {
	if at := uint64(id - b.first); at < uint64(b.command) && b.first != 0 {
		return b.targets[at]
	}
	return id
}

func (b *Buffer) resolveTargets(ids []ID) {
	if b.first != 0 {
		for i, id := range ids {
			ids[i] = b.resolve(id)
		}
	}
}

// livePrefix resolves the live entities that ids begins with, only one if there are hooks, and counts them.
// If there is none, it reports the first as skipped.
func (b *Buffer) livePrefix(w *World, o op, t *Type, ids []ID, hooked bool) (n int) {
	if hooked {
		ids = ids[:1]
	}
	for {
		n += w.Store.AlivePrefix(ids[n:])
		if n == len(ids) {
			return n
		}
		spawned := b.resolve(ids[n])
		if spawned == ids[n] {
			break
		}
		ids[n] = spawned
	}
	if n == 0 {
		b.skipDead(ids[0], o, t)
	}
	return n
}

// readyValues replaces the placeholders in the lane's next n values, and returns how many of them,
// from the first on, can be used now. If none can, the first holds a placeholder of another list.
func (b *Buffer) readyValues(l *lane, n int) int {
	kind := l.values.Kind
	if !kind.Plan.HasEntities() {
		return n
	}
	if b.mapValue == nil {
		b.mapValue = b.resolveInValue
	}
	for i := range n {
		b.unspawned = false
		kind.MapEntities(l.values.At(l.next+i), b.mapValue)
		if b.unspawned {
			return i
		}
	}
	return n
}

func (b *Buffer) resolveInValue(id ID) ID {
	id = b.resolve(id)
	if id.IsPlaceholder() {
		b.foreign, b.unspawned = id, true
	}
	return id
}

// take returns the lane's next n values, or passes over one if n is zero.
func (l *lane) take(n int) mem.Values {
	values := l.values.Values().From(l.next)
	l.next += max(n, 1)
	return values
}

func (b *Buffer) applySpawns(w *World, l *lane, ids []ID) int {
	n := b.readyValues(l, len(ids))
	if values := l.take(n); n > 0 {
		w.spawnAll(l.bundle, ids[:n], values)
	} else {
		b.refuse(ids[0], opSpawn, nil, b.foreignInValue(opSpawn, nil))
		ids[0] = entity.None
	}
	return n
}

func (b *Buffer) applyAdds(w *World, l *lane, ids []ID) int {
	if l.values.Kind.Plan.HasEntities() {
		ids = ids[:min(len(ids), storage.MaxRows)] // each refusal costs a new scan of the rest
	}
	n := b.livePrefix(w, opAdd, l.t, ids, l.t.onAdd != nil)
	if n > 0 {
		n = b.readyValues(l, n)
		if n == 0 {
			b.refuse(ids[0], opAdd, l.t, b.foreignInValue(opAdd, l.t))
		}
	}
	w.addAll(l.t, ids[:n], l.take(n))
	return n
}

// applyOne applies a command of a kind that gains nothing from batches.
func (b *Buffer) applyOne(w *World, r *run, target *ID) {
	var t *Type
	if r.lane != nil {
		t = r.lane.t
	}
	id, other, values, ok := b.operands(w, r, *target)
	var err error
	switch o := r.op; {
	case !ok:
		id = entity.None
	case o == opSetParent:
		err = w.setParent(id, other)
	case o == opRelate:
		t.Relation.relate(id, other, values.At(0))
	case o == opUnrelate:
		t.Relation.unrelate(id, other)
	case o == opEnable || o == opDisable:
		if !w.Store.SetEnabled(w.ComponentOf(t), id, o == opEnable, w.Store.Clock) {
			err = w.cannotFlip(t, id)
		}
	case o == opEnableEntity || o == opDisableEntity:
		w.Store.SetDisabled(id, o == opDisableEntity)
	case o == opSetResource:
		t.setResource(values.At(0))
	case o == opRemoveResource:
		t.Resource.Truncate(0)
	case o == opFill:
		w.fill(r.lane.bundle, id, values)
	case o == opInstantiate:
		id = w.Instantiate(b.takeExtra().(*Prefab))
	case o == opBuild:
		b.other++
		w.build(b.takeExtra().(*Prefab), id, b.others[b.other-1])
	case o == opClone:
		id, err = w.Clone(other)
	case o == opCall:
		b.takeExtra().(func())()
	}
	if err != nil {
		b.refuse(b.resolve(*target), r.op, t, err)
	}
	*target = id
}

// operands takes a command's entities and value, and reports it as skipped if it cannot use them.
func (b *Buffer) operands(w *World, r *run, target ID) (id, other ID, values mem.Values, ok bool) {
	var t *Type
	if r.lane != nil {
		t = r.lane.t
	}
	o := r.op
	id, ok = b.resolve(target), true
	need := func(e ID) {
		if ok && !w.Store.Alive(e) {
			b.skipDead(e, o, t)
			ok = false
		}
	}
	if o < opInstantiate || o == opFill {
		need(id)
	}
	if o == opSetParent || o == opRelate || o == opUnrelate || o == opClone {
		recorded := b.others[b.other]
		b.other++
		other = b.resolve(recorded)
		if recorded != entity.None || o != opSetParent {
			need(other)
		}
	}
	if o == opRelate || o == opSetResource || o == opFill {
		if ok && o != opFill && b.readyValues(r.lane, 1) == 0 {
			b.refuse(id, o, t, b.foreignInValue(o, t))
			ok = false
		}
		values = r.lane.take(1)
	}
	return id, other, values, ok
}

func (b *Buffer) takeExtra() any {
	b.extra++
	return b.extras[b.extra-1]
}

func commandName(o op, t *Type) string {
	if t == nil {
		return opNames[o]
	}
	return callOf(opNames[o], t.Kind.Type)
}

// describeNext names the next command for a message.
func (b *Buffer) describeNext() string {
	if b.done() {
		return "an empty call"
	}
	r := &b.runs[b.run]
	if r.lane == nil {
		return opNames[r.op]
	}
	if bundle := r.lane.bundle; bundle != nil && len(bundle.parts) > 0 {
		return commandName(r.op, bundle.parts[0].t)
	}
	return commandName(r.op, r.lane.t)
}

func (b *Buffer) foreignInValue(o op, t *Type) error {
	return fmt.Errorf("weft: %s: its value holds %v: %w", commandName(o, t), b.foreign, ErrPlaceholder)
}

// skipDead reports a command on an entity that is not alive. A placeholder of another list is an error.
func (b *Buffer) skipDead(id ID, o op, t *Type) {
	var err error
	if id.IsPlaceholder() {
		err = notAlive(commandName(o, t), id)
	}
	b.refuse(id, o, t, err)
}

func (b *Buffer) refuse(id ID, o op, t *Type, err error) {
	skip := Skip{Entity: id, Command: opNames[o], Err: err}
	if t != nil {
		skip.Component = t.Label()
	}
	b.skipped = append(b.skipped, skip)
	if err != nil {
		b.refused = append(b.refused, err)
	}
}
