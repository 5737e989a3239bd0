package structure

import (
	"errors"
	"math"
	"math/bits"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// progress is the state of a buffer that is being applied, and the report of the last time.
type progress struct {
	position
	applying bool
	skipped  []Skip
	refused  []error

	foreign   ID          // This is the placeholder of another list that the last value held, or None.
	translate func(ID) ID // This is resolveInValue, bound once so that it is no garbage.
	spot      func(ID) ID // This is spotPlaceholder, likewise.
}

// position is the next command to apply, as indexes of the buffer's runs, targets, others and extras.
type position struct {
	run, command, other, extra int
	// barrier is set if a replay has halted here. It is the limit of the step that must follow.
	barrier int
}

// maxTranslated is the most adds in a batch whose values hold entities. Each refusal costs a new scan of the rest.
const maxTranslated = storage.MaxRows

// Apply does the commands in order and empties the buffer. It returns the errors of those it refused.
func (b *Buffer) Apply(w *World) error { return b.apply(w, nil) }

// apply is Apply for the current list of a queue, if one is given. A replay may have begun with the list already.
func (b *Buffer) apply(w *World, q *Queue) error {
	if !w.Mutable() {
		w.checkNotFrozen("Apply", nil)
		if queue := w.hooks.queueIfRunning(); queue != nil {
			b.applyLater(w, queue)
			return nil
		}
	}
	if b.command == 0 {
		b.skipped = b.skipped[:0]
	}
	if len(b.targets) == 0 {
		return nil
	}
	outer := w.hooks.report
	defer func() {
		w.hooks.report = outer
		b.empty()
	}()
	w.hooks.report = b
	b.applying, b.lastKey = true, 0
	if b.command == 0 {
		b.bind(w)
	}
	for !b.done() {
		if q != nil {
			q.step(w, b)
		} else {
			b.step(w, math.MaxInt)
		}
	}
	return errors.Join(b.refused...)
}

// applyLater is Apply from within a hook. It moves the commands to the hook's queue.
func (b *Buffer) applyLater(w *World, queue *Buffer) {
	if b.applying {
		panic(misuse.Mistake("a hook applies the list that is being applied: in a hook, call the world directly"))
	}
	w.hooks.countItems("Apply", b.Len())
	if w.localOnly {
		b.bind(w)
	}
	later := new(Buffer)
	*later, *b = *b, Buffer{}
	later.translate, later.spot = nil, nil
	queue.call(func() {
		err := later.Apply(w)
		if list := w.hooks.report; list != nil && err != nil {
			list.refused = append(list.refused, err)
		}
	})
}

// bind finds the types of the commands in a world and checks them, so that a mistake shows before anything changes.
func (b *Buffer) bind(w *World) {
	for _, column := range b.columns {
		if column.ops == 0 {
			continue
		}
		column.bind(w)
		for used := column.ops; used != 0; used &= used - 1 {
			if check := ops[bits.TrailingZeros32(used)].checkType; check != nil {
				check(w, column.t)
			}
		}
		column.checked |= column.ops
	}
	if w.localOnly {
		b.checkLocal(w.localActor)
	} else if w.Types.Local() != nil {
		b.hoistLocal(w)
	}
}

func (b *Buffer) done() bool { return b.command == len(b.targets) }

// step applies at least one command and at most limit, all of one run.
func (b *Buffer) step(w *World, limit int) {
	r, end := &b.runs[b.run], b.endOf(b.run)
	targets := b.targets[b.command:end]
	targets = targets[:min(len(targets), limit)]

	if applyRun := ops[r.op].applyRun; applyRun != nil {
		b.command += applyRun(b, w, r.column, targets)
	} else {
		b.applyOne(w, r, &targets[0])
		b.command++
	}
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

// translateValues replaces the placeholders in a column's next n values, and returns how many of them,
// from the first on, can be used now. If none can, the first holds a placeholder of another list.
func (b *Buffer) translateValues(column *valueColumn, n int) int {
	kind := column.values.Kind
	if !kind.Plan.HasEntities() {
		return n
	}
	if b.translate == nil {
		b.translate = b.resolveInValue
	}
	for i := range n {
		b.foreign = entity.None
		kind.MapEntities(column.values.At(column.next+i), b.translate)
		if b.foreign != entity.None {
			return i
		}
	}
	return n
}

func (b *Buffer) resolveInValue(id ID) ID {
	id = b.resolve(id)
	if id.IsPlaceholder() {
		b.foreign = id
	}
	return id
}

// take returns the column's next n values.
func (c *valueColumn) take(n int) mem.Values {
	values := c.values.Values().From(c.next)
	c.next += n
	return values
}

func (b *Buffer) applySpawns(w *World, column *valueColumn, ids []ID) int {
	n := b.translateValues(column, len(ids))
	if n == 0 {
		b.refuseValue(ids[0], opSpawn, nil)
		ids[0] = entity.None
		column.next++
		return 1
	}
	column.bundle.spawnAll(w, ids[:n], column.take(n))
	return n
}

func (b *Buffer) applyAdds(w *World, column *valueColumn, ids []ID) int {
	t := column.t
	if t.Kind.Plan.HasEntities() {
		ids = ids[:min(len(ids), maxTranslated)]
	}
	n := b.livePrefix(w, opAdd, t, ids, t.OnAdd != nil)
	if n > 0 {
		n = b.translateValues(column, n)
		if n == 0 {
			b.refuseValue(ids[0], opAdd, t)
		}
	}
	if n == 0 {
		column.next++
		return 1
	}
	w.addAll(t, ids[:n], column.take(n))
	return n
}

func (b *Buffer) applyRemoves(w *World, column *valueColumn, ids []ID) int {
	n := b.livePrefix(w, opRemove, column.t, ids, column.t.OnRemove != nil)
	if n == 0 {
		return 1
	}
	w.removeAll(column.t, ids[:n])
	return n
}

func (b *Buffer) applyDespawns(w *World, _ *valueColumn, ids []ID) int {
	if b.first != 0 {
		for i, id := range ids {
			ids[i] = b.resolve(id)
		}
	}
	if len(ids) > 1 || len(w.despawnWatched) > 0 || w.HasLocalRemovalHooks() {
		w.despawnAll(ids, b)
	} else if !w.Store.Despawn(ids[0]) {
		b.skipDead(ids[0], opDespawn, nil)
	}
	return len(ids)
}

// applyOne applies a command of a kind that gains nothing from batches.
// It replaces the command's target by the entity that it has spawned, or by None.
func (b *Buffer) applyOne(w *World, r *run, target *ID) {
	c, ok := b.takeCommand(w, r, *target)
	spawned := entity.None
	if ok {
		var err error
		if spawned, err = ops[r.op].applyOne(w, c); err != nil {
			b.refuse(c.target, r.op, c.t, err)
		}
	}
	*target = spawned
}

// takeCommand takes a command's operands from the buffer. If it cannot use them, it reports the command as skipped.
func (b *Buffer) takeCommand(w *World, r *run, target ID) (c command, ok bool) {
	info := &ops[r.op]
	c.target, c.column = b.resolve(target), r.column
	if r.column != nil {
		c.t = r.column.t
	}
	otherMustLive := false
	if info.other != absent {
		recorded := b.others[b.other]
		b.other++
		c.other = b.resolve(recorded)
		otherMustLive = info.other == live || info.other == liveOrNone && recorded != entity.None
	}
	if info.hasExtra {
		c.extra = b.extras[b.extra]
		b.extra++
	}
	switch {
	case info.target == live && !w.Store.Alive(c.target):
		b.skipDead(c.target, r.op, c.t)
	case otherMustLive && !w.Store.Alive(c.other):
		b.skipDead(c.other, r.op, c.t)
	case info.translated && b.translateValues(r.column, 1) == 0:
		b.refuseValue(c.target, r.op, c.t)
	default:
		ok = true
	}
	if info.hasValue {
		c.value = r.column.take(1)
	}
	return c, ok
}
