package structure

import (
	"reflect"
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
	// One of these is set, because the values are either of a single type or those of spawns.
	typeRef   TypeRef
	bundleRef func(*World) *Bundle

	// These are what they gave in the last world.
	world  *World
	t      *Type
	bundle *Bundle
}

// bind finds the column's type or bundle in a world.
func (c *valueColumn) bind(w *World) {
	switch {
	case c.world == w:
	case c.bundleRef != nil:
		c.bundle = c.bundleRef(w)
	default:
		c.t = c.typeRef(w)
	}
	c.world = w
}

func newTypeColumn[T any]() *valueColumn {
	CheckNotPointer(reflect.TypeFor[T]())
	return &valueColumn{values: mem.Vector{Kind: mem.KindOf[T]()}, typeRef: TypeFor[T]}
}

func newRelationColumn[R any]() *valueColumn {
	column := newTypeColumn[R]()
	column.typeRef = RelationFor[R]
	return column
}

func newBundleColumn[V Bundled]() *valueColumn {
	for field := range reflect.TypeFor[V]().Fields() {
		CheckNotPointer(field.Type)
	}
	return &valueColumn{values: mem.Vector{Kind: mem.KindOf[V]()}, bundleRef: bundleFor[V]}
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
func (b *Buffer) openColumn(o op, typeKey uintptr, newColumn func() *valueColumn) {
	column := b.columnsByKey.Get(typeKey)
	if column == nil {
		column = newColumn()
		b.columnsByKey.Put(typeKey, column)
		b.columns = append(b.columns, column)
	}
	b.open(o, typeKey, column)
	column.ops |= 1 << o
}

// noteType records a command with a type and no value.
func noteType[T any](b *Buffer, o op, id ID) {
	if key := mem.TypeKey[T](); b.lastKey != key+uintptr(o) {
		b.openColumn(o, key, newTypeColumn[T])
	}
	b.targets = append(b.targets, id)
}

// record records a command with a value, and returns that for the caller to set.
func record[V any](b *Buffer, o op, id ID, newColumn func() *valueColumn) *V {
	if key := mem.TypeKey[V](); b.lastKey != key+uintptr(o) {
		b.openColumn(o, key, newColumn)
	}
	b.targets = append(b.targets, id)
	return mem.Grow[V](&b.lastColumn.values)
}

// RecordSpawn records a spawn, and returns its placeholder and its values for the caller to set.
func RecordSpawn[V Bundled](b *Buffer) (ID, *V) {
	id := b.placeholder()
	if key := mem.TypeKey[V](); b.lastKey != key+uintptr(opSpawn) {
		b.openColumn(opSpawn, key, newBundleColumn[V])
	}
	b.targets = append(b.targets, id)
	return id, mem.Grow[V](&b.lastColumn.values)
}

// RecordAdd records an add, and returns its value for the caller to set.
func RecordAdd[T any](b *Buffer, id ID) *T {
	if key := mem.TypeKey[T](); b.lastKey != key+uintptr(opAdd) {
		b.openColumn(opAdd, key, newTypeColumn[T])
	}
	b.targets = append(b.targets, id)
	return mem.Grow[T](&b.lastColumn.values)
}

// RecordRemove records a removal.
func RecordRemove[T any](b *Buffer, id ID) { noteType[T](b, opRemove, id) }

// RecordSetEnabled records a flip of a toggled component.
func RecordSetEnabled[T any](b *Buffer, id ID, on bool) {
	noteType[T](b, either(on, opEnable, opDisable), id)
}

// RecordRelate records a link.
func RecordRelate[R any](b *Buffer, source, target ID, v R) {
	*record[R](b, opRelate, source, newRelationColumn[R]) = v
	b.others = append(b.others, target)
}

// RecordUnrelate records the removal of a link.
func RecordUnrelate[R any](b *Buffer, source, target ID) {
	if key := mem.TypeKey[R](); b.lastKey != key+uintptr(opUnrelate) {
		b.openColumn(opUnrelate, key, newRelationColumn[R])
	}
	b.targets = append(b.targets, source)
	b.others = append(b.others, target)
}

// RecordSetResource records setting a resource.
func RecordSetResource[T any](b *Buffer, v T) { *record[T](b, opSetResource, 0, newTypeColumn[T]) = v }

// RecordRemoveResource records removing a resource.
func RecordRemoveResource[T any](b *Buffer) { noteType[T](b, opRemoveResource, 0) }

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
	p.check()
	id := b.placeholder()
	b.note(opInstantiate, id)
	b.extras = append(b.extras, p)
	return id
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
