package ecsjson

import (
	"slices"
	"strings"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// A level is all that a file adds to a world, ready to be put in.
type level struct {
	entities  []structure.Draft
	resources []structure.DraftValue
	spawned   *Spawned
}

// A builder reads the values of a file. It reads those of a prefab anew for each instance, so that no two share memory,
// and each gets its own entities.
type builder struct {
	decoder jsonvalue.Decoder
	// level has the ids of the file's entities, and current those of the value that is being read.
	level, current *scope
	// links finds those of the draft that is being made.
	links map[linkKey]linkPlace
}

type linkKey struct {
	t      *registry.Type
	target structure.ID
}

type linkPlace struct {
	index int
	layer *spec // This is the last that gave the link.
}

// build makes a level of a file that has been measured. Room is the bytes that are left for slices, maps and shared values.
func build(w *structure.World, f *file, room int64) (*level, error) {
	entities := new(family)
	b := &builder{level: &scope{family: entities}, links: map[linkKey]linkPlace{}}
	b.decoder = jsonvalue.Decoder{Room: room, Entity: func(id node) (structure.ID, error) { return b.current.find(id, b.level) }}
	for _, s := range f.entities {
		if err := entities.place(s, b.level, noParent); err != nil {
			return nil, err
		}
	}
	if err := entities.adopt(b.level); err != nil {
		return nil, err
	}
	entities.ids = w.AppendNextIDs(make([]structure.ID, 0, len(entities.members)), len(entities.members))

	made := &level{spawned: &Spawned{Entities: make(map[string]ecs.Entity, len(b.level.members)), Prefabs: map[string]*ecs.Prefab{}}}
	for name, number := range b.level.members {
		made.spawned.Entities[name] = ecs.EntityFromBits(uint64(entities.ids[number]))
	}
	var err error
	for _, p := range f.prefabs {
		made.spawned.Prefabs[p.key.Text()], err = b.prefab(w, p)
		if err != nil {
			return nil, err
		}
	}
	made.entities, err = b.drafts(entities)
	if err != nil {
		return nil, err
	}
	b.current = b.level
	made.resources, err = b.override(nil, f.resources)
	return made, err
}

func (b *builder) prefab(w *structure.World, p *prefab) (*ecs.Prefab, error) {
	f := new(family)
	if err := f.place(&spec{node: p.key, base: p}, b.level, noParent); err != nil {
		return nil, err
	}
	for i := range f.members {
		f.ids = append(f.ids, entity.FirstPlaceholder(0)+structure.ID(i)) // No entity has these, now or later.
	}
	drafts, err := b.drafts(f)
	if err != nil {
		return nil, err
	}
	made, err := w.PrefabOfDrafts(drafts)
	if err != nil {
		return nil, p.key.Errorf("%w", err)
	}
	public := new(ecs.Prefab)
	structure.SetPrefab(public, made)
	return public, nil
}

func (b *builder) drafts(f *family) ([]structure.Draft, error) {
	drafts := make([]structure.Draft, len(f.members))
	for i, m := range f.members {
		d := &drafts[i]
		d.ID = f.ids[i]
		if m.parent != noParent {
			d.Parent = f.ids[m.parent]
		}
		if err := b.fill(d, m); err != nil {
			return nil, err
		}
	}
	return drafts, nil
}

// fill gives a draft what the layers of a member say, each over the one before.
func (b *builder) fill(d *structure.Draft, m member) error {
	var disabled []given
	err := m.layers(func(layer *spec, in *scope) (err error) {
		if layer.disabled != nil {
			d.Disabled = *layer.disabled
		}
		if layer.disabledComponents != nil {
			disabled = layer.disabledComponents
		}
		b.current = in
		d.Components, err = b.override(d.Components, layer.components)
		if err != nil {
			return err
		}
		return b.overrideLinks(d, layer)
	})
	if err != nil {
		return err
	}
	for _, l := range d.Links {
		delete(b.links, linkKey{l.Type, l.Target}) // Clearing the map would take as long as its largest draft did.
	}
	for _, name := range disabled {
		i, has := search(d.Components, name.t)
		if !has {
			return name.node.Errorf(`%v cannot be disabled, because the entity lacks it: add it to "components"`, name.t)
		}
		d.Components[i].Disabled = true
	}
	return nil
}

// search finds a type among values that are sorted by name.
func search(values []structure.DraftValue, t *registry.Type) (index int, found bool) {
	return slices.BinarySearchFunc(values, t, func(v structure.DraftValue, t *registry.Type) int { return strings.Compare(v.Type.Name, t.Name) })
}

func newValue(t *registry.Type) structure.DraftValue {
	return structure.DraftValue{Type: t, Value: mem.Cell{Ptr: t.Kind.Alloc(1)}}
}

// override reads some values over others that are sorted by name, and adds those that are new.
func (b *builder) override(values []structure.DraftValue, overrides []given) ([]structure.DraftValue, error) {
	if values == nil {
		values = make([]structure.DraftValue, 0, len(overrides))
	}
	for _, g := range overrides {
		i, has := search(values, g.t)
		if !has {
			values = slices.Insert(values, i, newValue(g.t))
		}
		if err := b.decode(g.node, values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (b *builder) decode(n node, v structure.DraftValue) error {
	if n.IsZero() {
		return nil
	}
	return b.decoder.Decode(n, v.Type.Kind.Reflected(v.Value))
}

// overrideLinks reads a layer's links over those of the draft that have the same relation and target, and adds the others.
func (b *builder) overrideLinks(d *structure.Draft, layer *spec) error {
	for _, l := range layer.links {
		target, err := b.current.find(l.target, b.level)
		if err != nil {
			return err
		}
		key := linkKey{l.t, target}
		place, has := b.links[key]
		switch {
		case target == entity.None:
			return l.target.Errorf("a link needs an entity as its target: leave the link out")
		case place.layer == layer:
			return l.target.Errorf("the link of %v to %s is repeated: keep one", l.t, l.target)
		case !has:
			place.index, d.Links = len(d.Links), append(d.Links, newValue(l.t))
		}
		b.links[key] = linkPlace{place.index, layer}
		made := &d.Links[place.index]
		made.Target = target
		if l.order > 0 {
			made.Order = l.order
		}
		if err := b.decode(l.node, *made); err != nil {
			return err
		}
	}
	return nil
}
