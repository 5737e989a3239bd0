package structure

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Defined reports whether the type is found by its name alone, and no Go type stands for it.
func (t *Type) Defined() bool { return t.Kind.Name != "" }

// String names the type in a message.
func (t *Type) String() string { return t.Kind.String() }

// registration spells, for a message, how to give the type an option.
func (t *Type) registration(option string) string {
	if t.Defined() {
		return fmt.Sprintf("pass ecs.%s() to ecs.Define", option)
	}
	return fmt.Sprintf("call ecs.Register[%v](w, ecs.%s())", t.Kind.Type, option)
}

// DefineNamed returns the defined type that the options name, and makes it if need be.
func (w *World) DefineNamed(goType reflect.Type, options Options) (t *Type, err error) {
	w.CheckOutsideStage("Define")
	name := options.Name
	refuse := func(reason string, args ...any) error {
		return fmt.Errorf("weft: cannot define %q: %s", name, fmt.Sprintf(reason, args...))
	}
	t = w.Types.ByName(name)
	switch {
	case name == "":
		return nil, refuse("a type needs a name")
	case goType == nil:
		return nil, refuse("its Go type is nil: pass one from reflect.TypeFor or reflect.StructOf")
	case isReserved(name):
		return nil, refuse("the world keeps its links under such names: choose another")
	case MarksHierarchy(goType):
		return nil, refuse("%v is for filters only: choose another Go type", goType)
	case t == nil && w.sealed:
		return nil, refuse("the world is sealed: call ecs.Define before w.Seal()")
	case t == nil:
		kind := mem.KindFor(goType)
		kind.Name = name
		defer misuse.Catch(&err)
		return w.Define(kind, options), nil
	case !t.Defined():
		return nil, refuse("the Go type %v has that name: choose another, or find that type with w.Type", t)
	case t.Kind.Type != goType:
		return nil, refuse("it is defined as %v, and not as %v: choose another name", t.Kind.Type, goType)
	case t.Options.Settings != options.Settings:
		return nil, refuse("it is defined with other options: define it once")
	}
	return t, nil
}

// isReserved reports whether the store may keep links under a name.
func isReserved(name string) bool {
	return strings.HasPrefix(name, links.HierarchyName) ||
		strings.HasSuffix(name, links.Outgoing.Suffix()) || strings.HasSuffix(name, links.Incoming.Suffix())
}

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

// In returns the type as a world knows it: itself, or the one there with its name and Go type. It is the type's TypeRef.
func (t *Type) In(w *World) *Type {
	own := w.Types.ByName(t.Name)
	if own == nil || own.Kind.Type != t.Kind.Type {
		panic(misuse.Mistake("the Type %v belongs to another world, and this one has none like it: define or register it here too", t))
	}
	return own
}

// Handle makes the type that embeds it hold a type and its world.
type Handle struct {
	w *World
	t *Type
}

// NewHandle returns the handle of one of a world's types.
func NewHandle(w *World, t *Type) Handle { return Handle{w, t} }

func (h Handle) handle() Handle { return h }

// Resolve returns the world and the type in an ecs.Type.
func Resolve[H interface{ handle() Handle }](holder H) (*World, *Type) {
	h := holder.handle()
	if h.t == nil {
		panic(misuse.Mistake("the Type is a zero value: get one from w.Type or ecs.Define, and check their second result"))
	}
	return h.w, h.t
}
