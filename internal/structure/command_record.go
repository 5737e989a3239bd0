package structure

import (
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Buffer is a list of recorded commands. It belongs to no world. The zero value is ready.
type Buffer struct {
	// targets has an entity for each command. For a spawn that is its placeholder, which holds
	// its position here, and after the spawn its id.
	targets []ID
	runs    []run
	others  []ID  // These are the second entities of the commands that have one.
	extras  []any // These are the prefabs and functions of the commands that have one.

	// These describe the last run, so that a like command joins it with one comparison.
	lastKey    uintptr
	lastColumn *valueColumn

	columnsByKey mem.WordMap[valueColumn]
	columns      []*valueColumn

	first ID   // This is the placeholder of position 0, or zero before the first spawn.
	owned bool // The buffer belongs to a job.

	progress
}

// A run is commands of one kind and type that follow each other.
type run struct {
	op     op
	start  int // This is an index of Buffer.targets.
	column *valueColumn
}

// A valueColumn holds a buffer's values of one type.
type valueColumn struct {
	values mem.Vector
	next   int    // This is the first value not yet applied.
	ops    uint32 // This has a bit for each op that has used the column.
	goType mem.GoType
	first  op // This is the op that made the column, which tells whether its type is a bundle or a relation.
	// defined is nil unless the type was defined by name, in any world.
	defined *Type

	// These are what the type was in the last world.
	world   *World
	t       *Type
	bundle  *Bundle
	checked uint32 // This has a bit for each op that the type is known to suit there.

	columnInWindow
}

func newValueColumn(o op, g mem.GoType) *valueColumn {
	column := &valueColumn{goType: g, first: o}
	if ops[o].bundled {
		column.values.Kind = newBundleKind(g)
	} else {
		CheckNotPointer(g.Reflect())
		column.values.Kind = g.NewKind()
	}
	return column
}

// bind finds the column's type or bundle in a world, and makes its values ready for use.
func (c *valueColumn) bind(w *World) {
	switch {
	case c.world == w:
	case c.defined != nil:
		c.t = w.Own(c.defined)
	case ops[c.first].bundled:
		c.bundle = w.bundleOf(c.goType)
	case c.first == opRelate || c.first == opUnrelate:
		c.t = w.relationOf(c.goType)
	default:
		c.t = w.TypeOf(c.goType)
	}
	if c.world != w {
		c.world, c.checked = w, 0
	}
	if c.bundle != nil && c.bundle.blanks != nil {
		for i := range c.values.Len() {
			c.bundle.clearBlanks(c.values.At(i))
		}
	}
}

// Len returns the number of commands.
func (b *Buffer) Len() int { return len(b.targets) }

// Own makes the buffer that of a job in one run of its system, which a number stands for.
// Its placeholders then depend on nothing else.
func (b *Buffer) Own(run uint64, job int) {
	const odd = 0x9E3779B97F4A7C15
	tag := run * odd
	tag = (tag ^ tag>>32 ^ uint64(job)) * odd
	b.first, b.owned = entity.FirstPlaceholder(tag>>29<<1), true
}

// Owned reports whether the buffer is a job's.
func (b *Buffer) Owned() bool { return b.owned }

// standaloneTags counts the tags of lists that belong to no job. Theirs are odd, and those of jobs even.
var standaloneTags atomic.Uint64

// HasIssued reports whether id is among the placeholders that the buffer's commands so far can have.
func (b *Buffer) HasIssued(id ID) bool { return b.first != 0 && uint64(id-b.first) < uint64(b.Len()) }

// OfJob reports whether a placeholder comes from the list of a job.
func OfJob(placeholder ID) bool { return placeholder.Tag()%2 == 0 }

// placeholder returns the placeholder for the next command.
func (b *Buffer) placeholder() ID {
	if b.first == 0 || len(b.targets) >= entity.MaxSpawns {
		b.takeTag()
	}
	return b.first + ID(len(b.targets))
}

func (b *Buffer) takeTag() {
	if len(b.targets) >= entity.MaxSpawns {
		panic(misuse.Mistake("a spawn must be among the first %d commands of a list: apply the list more often", entity.MaxSpawns))
	}
	b.first = entity.FirstPlaceholder(standaloneTags.Add(1)<<1 | 1)
}

// open starts a run. Type descriptors are further apart than there are ops, so their sum is unique.
func (b *Buffer) open(o op, typeKey uintptr, column *valueColumn) {
	if b.applying {
		panic(misuse.Mistake("a hook records into the list that is being applied: in a hook, call the world directly"))
	}
	b.runs = append(b.runs, run{o, len(b.targets), column})
	b.lastKey, b.lastColumn = typeKey+uintptr(o), column
}

// note records a command without a type.
func (b *Buffer) note(o op, id ID) {
	if b.lastKey != uintptr(o) {
		b.open(o, 0, nil)
	}
	b.targets = append(b.targets, id)
}

// openColumn starts a run of commands with a type.
func (b *Buffer) openColumn(o op, g mem.GoType) {
	key := g.Key()
	if ops[o].bundled {
		key++ // One struct can be both a component and a bundle.
	}
	column := b.columnsByKey.Get(key)
	if column == nil {
		column = newValueColumn(o, g)
		b.columnsByKey.Put(key, column)
		b.columns = append(b.columns, column)
	}
	b.open(o, g.Key(), column)
	column.ops |= 1 << o
}

// noteType records a command with a type and no value.
func (b *Buffer) noteType(o op, g mem.GoType, id ID) {
	if b.lastKey != g.Key()+uintptr(o) {
		b.openColumn(o, g)
	}
	b.targets = append(b.targets, id)
}

// record records a command with a value, and returns that for the caller to set.
func (b *Buffer) record(o op, g mem.GoType, id ID) mem.Cell {
	b.noteType(o, g, id)
	return b.lastColumn.values.Extend()
}

// The three recorders that follow come in loops. Each has its own copy of noteType, which is too large to be inlined.

// RecordSpawn records a spawn, and returns its placeholder and its values for the caller to set. V is a bundle.
func RecordSpawn[V any](b *Buffer) (ID, *V) {
	id := b.placeholder()
	if b.lastKey != mem.TypeKey[V]()+uintptr(opSpawn) {
		b.openColumn(opSpawn, mem.GoTypeOf[V]())
	}
	b.targets = append(b.targets, id)
	return id, mem.Grow[V](&b.lastColumn.values)
}

// RecordAdd records an add, and returns its value for the caller to set.
func RecordAdd[T any](b *Buffer, id ID) *T {
	if b.lastKey != mem.TypeKey[T]()+uintptr(opAdd) {
		b.openColumn(opAdd, mem.GoTypeOf[T]())
	}
	b.targets = append(b.targets, id)
	return mem.Grow[T](&b.lastColumn.values)
}

// RecordRemove records a removal.
func RecordRemove[T any](b *Buffer, id ID) {
	if b.lastKey != mem.TypeKey[T]()+uintptr(opRemove) {
		b.openColumn(opRemove, mem.GoTypeOf[T]())
	}
	b.targets = append(b.targets, id)
}

// AddBundle records the adding of a bundle, and returns its value for the caller to set.
func (b *Buffer) AddBundle(g mem.GoType, id ID) mem.Cell { return b.record(opAddBundle, g, id) }

// RemoveBundle records the removal of a bundle.
func (b *Buffer) RemoveBundle(g mem.GoType, id ID) { b.noteType(opRemoveBundle, g, id) }

// RecordSetEnabled records a flip of a toggled component.
func RecordSetEnabled[T any](b *Buffer, id ID, on bool) {
	b.noteType(either(on, opEnable, opDisable), mem.GoTypeOf[T](), id)
}

// RecordRelate records a link.
func RecordRelate[R any](b *Buffer, source, target ID, v R) {
	*mem.As[R](b.record(opRelate, mem.GoTypeOf[R](), source)) = v
	b.others = append(b.others, target)
}

// RecordUnrelate records the removal of a link.
func RecordUnrelate[R any](b *Buffer, source, target ID) {
	b.noteType(opUnrelate, mem.GoTypeOf[R](), source)
	b.others = append(b.others, target)
}

// RecordSetResource records setting a resource.
func RecordSetResource[T any](b *Buffer, v T) {
	*mem.As[T](b.record(opSetResource, mem.GoTypeOf[T](), 0)) = v
}

// RecordRemoveResource records removing a resource.
func RecordRemoveResource[T any](b *Buffer) { b.noteType(opRemoveResource, mem.GoTypeOf[T](), 0) }

// Despawn records a despawn.
func (b *Buffer) Despawn(id ID) { b.note(opDespawn, id) }

// SetParent records a change of parent.
func (b *Buffer) SetParent(child, parent ID) {
	b.note(opSetParent, child)
	b.others = append(b.others, parent)
}

// SetEntityEnabled records a flip of a whole entity.
func (b *Buffer) SetEntityEnabled(id ID, on bool) {
	b.note(either(on, opEnableEntity, opDisableEntity), id)
}

// Instantiate records a copy of a prefab, and returns the placeholder of its root.
func (b *Buffer) Instantiate(p *Prefab) ID {
	checkPrefab(p)
	id := b.placeholder()
	b.note(opInstantiate, id)
	b.extras = append(b.extras, p)
	return id
}

// InstantiateWith is Instantiate with a bundle for the root, whose value it returns for the caller to set.
func (b *Buffer) InstantiateWith(p *Prefab, g mem.GoType) (ID, mem.Cell) {
	checkPrefab(p)
	id := b.placeholder()
	value := b.record(opInstantiateWith, g, id)
	b.extras = append(b.extras, p)
	return id, value
}

// Clone records a copy of an entity, and returns its placeholder.
func (b *Buffer) Clone(original ID) ID {
	id := b.placeholder()
	b.note(opClone, id)
	b.others = append(b.others, original)
	return id
}

// call records a function.
func (b *Buffer) call(f func()) {
	b.note(opCall, 0)
	b.extras = append(b.extras, f)
}

func either(first bool, a, b op) op {
	if first {
		return a
	}
	return b
}

// Discard empties the buffer and keeps its memory. Its placeholders are void from then on.
func (b *Buffer) Discard() {
	if b.applying {
		panic(misuse.Mistake("a hook resets the list that is being applied: in a hook, call the world directly"))
	}
	b.empty()
	b.skipped = b.skipped[:0]
}

// empty is Discard, but keeps the report.
func (b *Buffer) empty() {
	for _, column := range b.columns {
		column.values.Truncate(0)
		column.next, column.ops = 0, 0
	}
	clear(b.extras)
	b.targets, b.runs, b.others, b.extras = b.targets[:0], b.runs[:0], b.others[:0], b.extras[:0]
	b.lastKey, b.first = 0, 0
	b.position, b.refused, b.applying = position{}, nil, false
}
