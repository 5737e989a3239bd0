package structure

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
)

// DefineNamed returns the defined type that the options name, and makes it if need be.
func (w *World) DefineNamed(goType reflect.Type, options registry.Options) (t *Type, err error) {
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

// Own returns a type as the world knows it: itself, or the one here with its name and Go type.
func (w *World) Own(t *Type) *Type {
	own := w.Types.ByName(t.Name)
	if own == nil || own.Kind.Type != t.Kind.Type {
		panic(misuse.Mistake("the Type %v belongs to another world, and this one has none like it: define or register it here too", t))
	}
	return own
}

// RefTo returns the TypeRef that finds a type with Own.
func RefTo(t *Type) TypeRef {
	return func(w *World) *Type { return w.Own(t) }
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
