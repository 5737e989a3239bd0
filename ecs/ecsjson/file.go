package ecsjson

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

type node = jsonvalue.Node

// A file is a text whose keys, types and prefabs are all known. Its values and ids have yet to be read.
type file struct {
	prefabs   []*prefab
	entities  []*spec
	resources []given

	types         typeNames
	prefabsByName map[string]*prefab
	specs         int
}

type prefab struct {
	key  node
	spec *spec

	// The cost is zero until it is known.
	cost      cost
	measuring bool
}

// A spec is what a file says of an entity, or of the root of a prefab. A node in it is zero if the file leaves that out.
type spec struct {
	node, id, parent node
	// base is the prefab that it overrides, and baseName where it says so.
	base     *prefab
	baseName node

	disabled   *bool
	components []given
	// disabledComponents is nil unless the spec replaces that list. Its nodes are the names.
	disabledComponents []given
	links              []link
	children           []*spec
}

// A given is a value of a type.
type given struct {
	t    *registry.Type
	node node
}

type link struct {
	given
	target node
	order  int
}

// The keys of the three kinds of object that a file consists of.
var (
	fileKeys = jsonvalue.Choices("prefabs", "entities", "resources")
	specKeys = jsonvalue.Choices("id", "prefab", "parent", "disabled", "components", "disabledComponents", "links", "children")
	linkKeys = jsonvalue.Choices("relation", "target", "value", "order")
)

// keys calls visit for each member of an object, with the proper spelling of its key.
func keys(n node, known []jsonvalue.Choice, visit func(key string, value node) error) error {
	return n.Fields("key", known, func(number int, value node) error { return visit(known[number].Name, value) })
}

func readFile(w *structure.World, root node) (*file, error) {
	f := &file{types: typeNames{types: &w.Types}, prefabsByName: map[string]*prefab{}}
	// Prefabs can be used above their definitions.
	err := keys(root, fileKeys, func(key string, value node) error {
		if key != "prefabs" {
			return nil
		}
		return value.Members(func(name, _ node) error {
			p := &prefab{key: name}
			f.prefabs, f.prefabsByName[name.Text()] = append(f.prefabs, p), p
			return f.count(name)
		})
	})
	if err != nil {
		return nil, err
	}
	f.specs = 0
	return f, keys(root, fileKeys, f.readPart)
}

func (f *file) readPart(key string, part node) (err error) {
	switch key {
	case "prefabs":
		return part.Members(func(name, value node) (err error) {
			f.prefabsByName[name.Text()].spec, err = f.readSpec(value, false)
			return err
		})
	case "entities":
		f.entities, err = f.readSpecs(part, true)
	default:
		f.resources, err = f.readValues(part, f.types.find)
	}
	return err
}

// count refuses a file that lists too many entities, before they take their memory.
func (f *file) count(n node) error {
	f.specs++
	return cost{entities: int64(f.specs)}.check(n)
}

func (f *file) readSpecs(list node, atTop bool) (all []*spec, err error) {
	err = list.Elements(func(n node) error {
		s, err := f.readSpec(n, atTop)
		all = append(all, s)
		return err
	})
	return all, err
}

func (f *file) readSpec(n node, atTop bool) (*spec, error) {
	if err := f.count(n); err != nil {
		return nil, err
	}
	s := &spec{node: n}
	return s, keys(n, specKeys, func(key string, value node) (err error) {
		switch key {
		case "id":
			s.id = value
			_, err = value.Name("an id")
		case "prefab":
			s.baseName = value
			s.base, err = f.findPrefab(value)
		case "parent":
			s.parent = value
			_, err = value.Name("an id")
			if !atTop {
				err = value.Errorf(`only an entity directly in "entities" can name its parent: use "children" here`)
			}
		case "disabled":
			s.disabled = new(bool)
			*s.disabled, err = value.Bool()
		case "components":
			s.components, err = f.readValues(value, f.types.findComponent)
		case "disabledComponents":
			s.disabledComponents, err = f.readToggled(value)
		case "links":
			s.links, err = f.readLinks(value)
		default:
			s.children, err = f.readSpecs(value, false)
		}
		return err
	})
}

func (f *file) findPrefab(n node) (*prefab, error) {
	name, err := n.Name("the name of a prefab")
	if err == nil && f.prefabsByName[name] == nil {
		err = n.Unknown("prefab", maps.Keys(f.prefabsByName))
	}
	return f.prefabsByName[name], err
}

// readValues reads an object whose keys are types.
func (f *file) readValues(n node, find func(node) (*registry.Type, error)) (all []given, err error) {
	err = n.Members(func(key, value node) error {
		t, err := find(key)
		if err == nil && slices.ContainsFunc(all, func(earlier given) bool { return earlier.t == t }) {
			err = key.Repeated()
		}
		all = append(all, given{t, value})
		return err
	})
	return all, err
}

func (f *file) readToggled(list node) ([]given, error) {
	all := []given{}
	err := list.Elements(func(name node) error {
		t, err := f.types.findComponent(name)
		if err == nil && !t.Options.Toggled {
			err = name.Errorf("%v cannot be disabled: the program must give it the option ecs.Toggled()", t)
		}
		all = append(all, given{t, name})
		return err
	})
	return all, err
}

func (f *file) readLinks(list node) (all []link, err error) {
	err = list.Elements(func(n node) error {
		var l link
		err := keys(n, linkKeys, func(key string, value node) (err error) {
			switch key {
			case "relation":
				l.t, err = f.types.findRelation(value)
			case "target":
				l.target = value
				_, err = value.Name("an id")
			case "value":
				l.node = value
			default:
				l.order, err = value.Int()
				if err == nil && l.order < 1 {
					err = value.Errorf("the order of a link counts from 1")
				}
			}
			return err
		})
		if err == nil && (l.t == nil || l.target.IsZero()) {
			err = n.Errorf(`a link needs a "relation" and a "target"`)
		}
		all = append(all, l)
		return err
	})
	return all, err
}
