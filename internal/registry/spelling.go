package registry

import (
	"slices"
	"strings"
)

// Spellings returns the names by which people may know the type, from the shortest to the full one.
// For "a/ecs.Shared[b/game.Mesh]" the others are "Shared[Mesh]", "Shared[game.Mesh]", "ecs.Shared[game.Mesh]" and "Shared[b/game.Mesh]".
func (t *Type) Spellings() []string {
	if known := t.spellings.Load(); known != nil {
		return *known
	}
	outer, arguments := t.Name, ""
	if i := strings.IndexByte(outer, '['); i >= 0 {
		outer, arguments = outer[:i], outer[i:]
	}
	bare := withoutPrefixes(outer, '.')
	var all []string
	for _, name := range []string{
		withoutPrefixes(t.Name, '.'), bare + withoutPrefixes(arguments, '/'), withoutPrefixes(t.Name, '/'), bare + arguments,
	} {
		if name != t.Name && name != "" && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	all = append(all, t.Name)
	t.spellings.Store(&all)
	return all
}

// withoutPrefixes cuts from each qualified name within a type's name all up to its last separator.
func withoutPrefixes(name string, separator byte) string {
	var short []byte
	start := 0
	for _, c := range []byte(name) {
		switch {
		case c == separator:
			short = short[:start]
		case strings.IndexByte("[](){},;* ", c) >= 0:
			short = append(short, c)
			start = len(short)
		default:
			short = append(short, c)
		}
	}
	return string(short)
}

// Find returns the type with a name, or else the only one that can be spelled so, or nil. It never finds the hierarchy's.
func (r *Registry) Find(name string) (found *Type) {
	if t := r.byName[name]; t != nil && t.Role != Hierarchy {
		return t
	}
	for _, t := range r.all {
		if t.Role != Hierarchy && slices.Contains(t.Spellings(), name) {
			if found != nil {
				return nil
			}
			found = t
		}
	}
	return found
}
