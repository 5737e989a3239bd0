package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/prefab"
)

// Prefab is a copy of an entity and its descendants, kept outside the world.
type Prefab = prefab.Prefab

// extras is a value of a bundle for the root of a copy. The zero extras is none.
type extras struct {
	bundle *Bundle
	value  mem.Cell
}

func checkPrefab(p *Prefab) {
	if p == nil || p.Owner() == nil {
		panic(misuse.Mistake("the prefab is nil or a zero value: make it with ecs.NewPrefab, or check the name by which you took it from a level"))
	}
}

func (w *World) checkOwnPrefab(p *Prefab) {
	checkPrefab(p)
	if p.Owner() != &w.copier {
		panic(misuse.Mistake("the prefab belongs to another world: make one with this world"))
	}
}

// NewPrefab copies an entity and its descendants.
func (w *World) NewPrefab(call string, root ID) (*Prefab, error) {
	w.CheckOutsideStage(call)
	p := w.copier.New()
	if err := w.capture(call, p, root); err != nil {
		return nil, err
	}
	return p, nil
}

func (w *World) capture(call string, p *Prefab, root ID) error {
	if !w.Store.Alive(root) {
		return notAlive(call, root)
	}
	defer w.Thaw(w.Freeze(call))
	return p.Capture(call, root)
}

// Clone copies an entity and its descendants. The copy has the same parent.
func (w *World) Clone(original ID) (ID, error) {
	var p *Prefab
	if w.Mutable() {
		p = w.copier.Borrow()
	} else {
		w.mustQueue("Clone", nil)
		p = w.copier.New()
	}
	if err := w.capture("Clone", p, original); err != nil {
		return 0, err
	}
	root := w.instantiate(p, w.Hierarchy.Parent(original), extras{})
	w.copier.GiveBack(p)
	return root, nil
}

// Instantiate spawns a copy of a prefab, and returns its root.
func (w *World) Instantiate(p *Prefab) ID {
	w.checkOwnPrefab(p)
	if w.Mutable() && p.OneRow(w.hooks.onAdd > 0) {
		return p.SpawnRow()
	}
	return w.instantiate(p, 0, extras{})
}

// InstantiateWith is Instantiate with the fields of a struct on the root.
func InstantiateWith[B any](w *World, p *Prefab, values B) ID {
	b := w.beginInstantiateWith(p, mem.GoTypeOf[B]())
	*mem.As[B](b.single) = values
	return w.instantiateWithSingle(p, b)
}

func (w *World) beginInstantiateWith(p *Prefab, g mem.GoType) *Bundle {
	w.checkOwnPrefab(p)
	if !w.Mutable() {
		w.mustQueue("InstantiateWith", nil)
	}
	return w.bundleOf(g)
}

func (w *World) instantiateWithSingle(p *Prefab, b *Bundle) ID {
	b.clearBlanks(b.single)
	return w.instantiate(p, 0, extras{b, b.single})
}

// instantiate makes a copy now, or queues it if a hook is running. Extras that are queued must be their bundle's single value.
func (w *World) instantiate(p *Prefab, parent ID, with extras) ID {
	if w.Mutable() {
		w.hooks.countItems("Instantiate", p.Size()-1)
		return w.build(p, 0, parent, with)
	}
	queue := w.mustQueue("Instantiate", nil)
	w.hooks.countItems("Instantiate", p.Size()-1)
	root := w.spawnUnfilled()
	if with.bundle == nil {
		queue.note(opBuild, root)
		queue.others = append(queue.others, parent)
	} else {
		with.bundle.queueSingle(queue, opBuildWith, root)
	}
	queue.extras = append(queue.extras, p)
	return root
}

// build makes a copy of a prefab and returns its root. That is a new entity, unless one is given that a hook has spawned.
// Clone functions and marshalers run before anything changes, and hooks when the whole family stands.
func (w *World) build(p *Prefab, unfilled, parent ID, with extras) (root ID) {
	if p.Deep() {
		w.copyDeepValues(p, unfilled)
	}
	root = unfilled
	if root == 0 {
		table := p.RootArchetype()
		if with.bundle != nil {
			table = with.bundle.addedTo(w, table)
		}
		root, _ = w.Store.Spawn(table)
	}
	copies := p.Build(root, parent, unfilled == 0)
	if with.bundle != nil {
		with.bundle.give(w, root, with.value)
	}
	if unfilled != 0 {
		w.hooks.filled = unfilled
	}
	if w.hooks.onAdd > 0 {
		w.operate(func() { w.announceCopy(p, copies, with.bundle) })
	}
	w.copier.EndBuild()
	return root
}

func (w *World) copyDeepValues(p *Prefab, unfilled ID) {
	defer w.Thaw(w.Freeze("Instantiate or Clone"))
	p.CopyDeepValues(unfilled)
}

// announceCopy fires the hooks of a new copy, member by member: of its components, of those that only a bundle has, and of its links.
func (w *World) announceCopy(p *Prefab, copies []ID, with *Bundle) {
	for i, id := range copies {
		m := &p.Members()[i]
		for j := range m.Values {
			w.announceComponent(m.Values[j].Type, id)
		}
		for j := 0; i == 0 && with != nil && j < len(with.parts); j++ {
			if t := with.parts[j].t; t.OnAdd != nil && !slices.ContainsFunc(m.Values, func(v prefab.Value) bool { return v.Type == t }) {
				w.announceComponent(t, id)
			}
		}
		for j := range m.Links {
			t, target := m.Links[j].Type, w.copier.CopyOf(m.Links[j].Target)
			if n := t.Links.Find(id, target); n != 0 {
				w.hooks.fire(t.OnAdd, id, target, t.Links.Value(n))
			}
		}
	}
}
