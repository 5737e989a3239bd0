package structure

import (
	"reflect"
	"strings"
)

// PublicPackage returns the path of one of the module's packages, for code that cannot import it.
func PublicPackage(name string) string {
	return strings.TrimSuffix(reflect.TypeFor[World]().PkgPath(), "internal/structure") + name
}

// A public type embeds one of the types here under an unexported name. The other public packages
// can then reach what it holds, and users cannot.

// Lister is a commands.List.
type Lister interface{ buffer() *Buffer }

// Holder makes the type that embeds it a Lister.
type Holder struct{ b Buffer }

func (h *Holder) buffer() *Buffer { return &h.b }

// BufferOf returns the buffer of a list.
func BufferOf(list Lister) *Buffer { return list.buffer() }

// BufferIn returns the buffer of a holder.
func BufferIn(h *Holder) *Buffer { return &h.b }

// Template makes the type that embeds it hold a prefab.
type Template struct{ p *Prefab }

// TemplateOf returns the template that holds p.
func TemplateOf(p *Prefab) Template { return Template{p} }

func (t Template) prefab() *Prefab { return t.p }

func (t *Template) hold(p *Prefab) { t.p = p }

// SetPrefab makes a new ecs.Prefab hold p.
func SetPrefab(holder interface{ hold(*Prefab) }, p *Prefab) { holder.hold(p) }

// PrefabOf returns the prefab in an ecs.Prefab, or nil for nil.
func PrefabOf[P interface{ prefab() *Prefab }](holder *P) *Prefab {
	if holder == nil {
		return nil
	}
	return (*holder).prefab()
}

// HierarchyMarker makes the type that embeds it stand for having a parent, in filters.
type HierarchyMarker struct{}

func (HierarchyMarker) marksHierarchy() {}

type hierarchyMarked interface{ marksHierarchy() }
