package ecs

import "github.com/weft-ecs/weft/internal/structure"

// Prefab is a template: a copy of an entity and its descendants that no query sees and nothing changes.
// It belongs to one world, but not to its state, so it outlives a restore and is not saved.
type Prefab struct{ template }

type template = structure.Template

// NewPrefab makes a template of e and its descendants as they are now: components, enable flags and outgoing links.
// The originals can be despawned afterwards. It returns [ErrDead], or an error if a type does not say how to be copied.
//
// Slices and maps are copied deeply. A type with pointers, functions, channels or interfaces needs
// [CloneWith], [Aliased] or [Transient]. Transient components and links are left out, so instances lack them.
// Entities behind pointers keep referring to the originals, unless the type has [TranslateWith].
func NewPrefab(w *World, e Entity) (*Prefab, error) {
	p, err := w.core.NewPrefab("NewPrefab", e.id)
	if err != nil {
		return nil, err
	}
	return &Prefab{structure.TemplateOf(p)}, nil
}

// Instantiate spawns a copy of a prefab, and returns its root, which has no parent. Entities in its values and links that
// referred to the prefab's family refer to the copies; links to others that have died are left out.
// Children, sources and targets keep their order. Hooks fire when the whole family stands.
//
// Clone functions and marshalers run first, and cannot change the world's structure. If one panics, nothing is spawned.
func Instantiate(w *World, p *Prefab) Entity {
	return Entity{w.core.Instantiate(structure.PrefabOf(p))}
}

// InstantiateWith is [Instantiate] and [AddBundle] on the root in one, so b is in place before any hook runs.
// Its values replace the prefab's, and are assigned as they are. A component that is disabled in the prefab stays so.
func InstantiateWith[B any](w *World, p *Prefab, b B) Entity {
	return Entity{structure.InstantiateWith(&w.core.World, structure.PrefabOf(p), b)}
}

// Clone is [NewPrefab] and [Instantiate] in one, except that the copy gets e's parent. For many copies a prefab is faster.
func Clone(w *World, e Entity) (Entity, error) {
	id, err := w.core.Clone(e.id)
	return Entity{id}, err
}
