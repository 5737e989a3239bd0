package structure

import "github.com/weft-ecs/weft/internal/mem"

// op is the kind of a command.
type op uint8

const (
	opSpawn op = iota + 1
	opAdd
	opRemove
	opDespawn
	opSetParent
	opRelate
	opUnrelate
	opEnable
	opDisable
	opEnableEntity
	opDisableEntity
	opInstantiate
	opClone
	opSetResource
	opRemoveResource
	opAddBundle
	opRemoveBundle
	opInstantiateWith
	opPack
	opUnpack
	opFill      // This gives an entity that a hook has spawned its values.
	opBuild     // This makes an entity that a hook has spawned the root of a prefab's copy.
	opBuildWith // This is opBuild with a bundle for the root.
	opCall      // This runs a function that a hook has queued.
	opCount
)

// An operand says whether a command has some entity, and what must hold for it.
type operand uint8

const (
	absent operand = iota
	live           // The command is skipped unless the entity is alive.
	liveOrNone
	unchecked
)

// opInfo describes a kind of command.
type opInfo struct {
	// name is that of the call that records it, for messages and reports.
	name string
	// target and other are its first and second entity. A command that spawns has no target, but a placeholder.
	target, other operand
	// hasValue says that it has a value in its column, and translated that placeholders in that are replaced.
	hasValue, translated bool
	// bundled says that its type is a bundle.
	bundled bool
	// fills says that its target is an entity that a hook has spawned, and that waits for this command.
	fills bool
	// hasExtra says that it has a prefab or a function.
	hasExtra bool
	// checkType panics if the command's type does not suit it. It runs before any command of the list.
	checkType func(*World, *Type)

	// Exactly one of these two is set. applyRun applies commands from the start of a run, and returns how many.
	applyRun func(b *Buffer, w *World, column *valueColumn, targets []ID) int
	// applyOne applies a command whose operands have been checked. It returns the entity that it has spawned, if any.
	applyOne func(w *World, c command) (spawned ID, err error)
}

// A command is one that is being applied, with its placeholders replaced.
type command struct {
	target, other ID
	column        *valueColumn
	t             *Type
	value         mem.Values
	extra         any
}

// ops is filled by init, because applying a command can apply others.
var ops [opCount]opInfo

func init() {
	component := func(w *World, t *Type) { w.ComponentOf(t) }
	toggled := func(_ *World, t *Type) { t.CheckToggled("SetEnabled") }
	relation := func(_ *World, t *Type) { t.CheckRelation() }
	resource := func(_ *World, t *Type) { t.CheckNotHierarchy() }

	ops = [opCount]opInfo{
		opSpawn:   {name: "Spawn", bundled: true, hasValue: true, translated: true, applyRun: (*Buffer).applySpawns},
		opAdd:     {name: "Add", target: live, hasValue: true, translated: true, checkType: component, applyRun: (*Buffer).applyAdds},
		opRemove:  {name: "Remove", target: live, checkType: component, applyRun: (*Buffer).applyRemoves},
		opDespawn: {name: "Despawn", target: live, applyRun: (*Buffer).applyDespawns},

		opSetParent: {name: "SetParent", target: live, other: liveOrNone, applyOne: applySetParent},
		opRelate:    {name: "Relate", target: live, other: live, hasValue: true, translated: true, checkType: relation, applyOne: applyRelate},
		opUnrelate:  {name: "Unrelate", target: live, other: live, checkType: relation, applyOne: applyUnrelate},

		opEnable:        {name: "SetEnabled", target: live, checkType: toggled, applyOne: applySetEnabled(true)},
		opDisable:       {name: "SetEnabled", target: live, checkType: toggled, applyOne: applySetEnabled(false)},
		opEnableEntity:  {name: "SetEntityEnabled", target: live, applyOne: applySetEntityEnabled(true)},
		opDisableEntity: {name: "SetEntityEnabled", target: live, applyOne: applySetEntityEnabled(false)},

		opInstantiate: {name: "Instantiate", hasExtra: true, applyOne: applyInstantiate},
		opClone:       {name: "Clone", other: live, applyOne: applyClone},

		opSetResource:    {name: "SetResource", hasValue: true, translated: true, checkType: resource, applyOne: applySetResource},
		opRemoveResource: {name: "RemoveResource", applyOne: applyRemoveResource},

		opAddBundle:       {name: "AddBundle", target: live, bundled: true, hasValue: true, translated: true, applyOne: applyAddBundle},
		opRemoveBundle:    {name: "RemoveBundle", target: live, bundled: true, applyOne: applyRemoveBundle},
		opInstantiateWith: {name: "InstantiateWith", bundled: true, hasValue: true, translated: true, hasExtra: true, applyOne: applyInstantiate},

		opPack:   {name: "Pack", other: unchecked, hasExtra: true, applyOne: applyParcelStep},
		opUnpack: {name: "Unpack", hasExtra: true, applyOne: applyParcelStep},

		opFill:      {name: "Spawn", target: live, fills: true, bundled: true, hasValue: true, applyOne: applyFill},
		opBuild:     {name: "Instantiate", target: unchecked, other: unchecked, fills: true, hasExtra: true, applyOne: applyBuild},
		opBuildWith: {name: "InstantiateWith", target: unchecked, fills: true, bundled: true, hasValue: true, hasExtra: true, applyOne: applyBuild},
		opCall:      {name: "a queued call", hasExtra: true, applyOne: applyCall},
	}
}

func applySetParent(w *World, c command) (ID, error) { return 0, w.setParent(c.target, c.other) }

func applyRelate(w *World, c command) (ID, error) {
	cell, added := c.t.Links.Insert(c.target, c.other)
	c.t.Kind.Assign(cell, c.value.At(0))
	if added {
		w.announceLink(c.t, c.target, c.other, cell)
	}
	return 0, nil
}

func applyUnrelate(w *World, c command) (ID, error) {
	w.unrelate(c.t, c.target, c.other)
	return 0, nil
}

func applySetEnabled(on bool) func(*World, command) (ID, error) {
	return func(w *World, c command) (ID, error) {
		if !w.Store.SetEnabled(w.ComponentOf(c.t), c.target, on, w.Store.Clock) {
			return 0, w.CannotFlip(c.t, c.target)
		}
		return 0, nil
	}
}

func applySetEntityEnabled(on bool) func(*World, command) (ID, error) {
	return func(w *World, c command) (ID, error) {
		w.Store.SetDisabled(c.target, !on)
		return 0, nil
	}
}

// extras returns what the command adds to the root of a prefab's copy.
func (c *command) extras() extras {
	if c.column == nil {
		return extras{}
	}
	return extras{c.column.bundle, c.value.At(0)}
}

func applyInstantiate(w *World, c command) (ID, error) {
	p := c.extra.(*Prefab)
	if c.column == nil {
		return w.Instantiate(p), nil
	}
	w.checkOwnPrefab(p)
	return w.instantiate(p, 0, c.extras()), nil
}

func applyAddBundle(w *World, c command) (ID, error) {
	c.column.bundle.add(w, c.target, c.value.At(0))
	return 0, nil
}

func applyRemoveBundle(w *World, c command) (ID, error) {
	c.column.bundle.remove(w, c.target)
	return 0, nil
}

func applyClone(w *World, c command) (ID, error) { return w.Clone(c.other) }

func applySetResource(_ *World, c command) (ID, error) {
	c.t.Resource.Truncate(0)
	c.t.Resource.Append(c.value, 1)
	return 0, nil
}

func applyRemoveResource(_ *World, c command) (ID, error) {
	c.t.Resource.Truncate(0)
	return 0, nil
}

func applyFill(w *World, c command) (ID, error) {
	c.column.bundle.fill(w, c.target, c.value.At(0))
	return 0, nil
}

func applyBuild(w *World, c command) (ID, error) {
	if w.Store.Alive(c.target) {
		w.build(c.extra.(*Prefab), c.target, c.other, c.extras())
	}
	return 0, nil
}

func applyCall(_ *World, c command) (ID, error) {
	c.extra.(func())()
	return 0, nil
}
