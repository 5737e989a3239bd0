package mem

import (
	"reflect"
	"unsafe"
)

// GoType stands for a type parameter in code that is not generic. A program compiles generic code again
// for each of its types, so all that does not run for each entity takes a GoType instead.
type GoType struct {
	// Witness is a nil pointer to the type.
	Witness any
	ops     typedOps
}

// GoTypeOf returns the GoType of T. It allocates nothing.
func GoTypeOf[T any]() GoType { return GoType{(*T)(nil), (*compiledOps[T])(nil)} }

// GoTypeFor returns the GoType of a type that is known only at run time. Its key is that of GoTypeOf.
func GoTypeFor(t reflect.Type) GoType {
	return GoType{reflect.Zero(reflect.PointerTo(t)).Interface(), newReflectedOps(t)}
}

// Key returns the type's TypeKey.
func (g GoType) Key() uintptr { return *(*uintptr)(unsafe.Pointer(&g.Witness)) } // SAFETY: See TypeKey.

// Reflect returns the type for package reflect.
func (g GoType) Reflect() reflect.Type { return reflect.TypeOf(g.Witness).Elem() }

// NewKind returns a new kind of the type.
func (g GoType) NewKind() *Kind { return newKind(g.Reflect(), g.ops) }
