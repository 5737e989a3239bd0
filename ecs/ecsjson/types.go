package ecsjson

import (
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/registry"
)

// typeNames finds a world's types by the names that a file gives them.
type typeNames struct {
	types *registry.Registry
	found map[string]*registry.Type
}

// find returns the type that a node names: as World.Type does, or else in another letter case if only one fits.
func (names *typeNames) find(n node) (*registry.Type, error) {
	if t := names.found[string(n.Raw())]; t != nil {
		return t, nil
	}
	name, err := n.Name("the name of a type")
	if err != nil {
		return nil, err
	}
	t := names.types.Find(name)
	if t == nil {
		t, err = names.findInAnyCase(n, name)
	}
	if names.found == nil {
		names.found = map[string]*registry.Type{}
	}
	names.found[string(n.Raw())] = t
	return t, err
}

func (names *typeNames) findInAnyCase(n node, name string) (*registry.Type, error) {
	fits := func(spelling string) bool { return strings.EqualFold(spelling, name) }
	var fitting []*registry.Type
	var known []string
	for _, t := range names.types.Sorted() {
		if t.Role == registry.Hierarchy {
			continue
		}
		known = append(known, t.Spellings()...)
		if slices.ContainsFunc(t.Spellings(), fits) {
			fitting = append(fitting, t)
		}
	}
	switch len(fitting) {
	case 0:
		return nil, n.Errorf("unknown type %s: %s; if the name is right, the program must call ecs.Register for that type first",
			n, n.Nearest(slices.Values(known)))
	case 1:
		return fitting[0], nil
	}
	return nil, n.Errorf("the type %s could be %q or %q: write one of those", n, fitting[0].Name, fitting[1].Name)
}

func (names *typeNames) findComponent(n node) (*registry.Type, error) {
	t, err := names.find(n)
	if err == nil && t.Role == registry.Relation {
		err = n.Errorf(`%v is a relation, not a component: put it in "links"`, t)
	}
	return t, err
}

func (names *typeNames) findRelation(n node) (*registry.Type, error) {
	t, err := names.find(n)
	if err == nil && t.Role != registry.Relation {
		err = n.Errorf(`%v is not a relation: put it in "components", or have the program give it the option ecs.Relation()`, t)
	}
	return t, err
}

// shortestName returns the name that was given to a type, or else the shortest that finds it.
func shortestName(types *registry.Registry, t *registry.Type) string {
	if t.Options.Name == "" {
		for _, spelling := range t.Spellings() {
			if types.Find(spelling) == t {
				return spelling
			}
		}
	}
	return t.Name
}
