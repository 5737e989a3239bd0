package value

import (
	"reflect"
	"unsafe"
)

// The methods here are for encodings in other packages, which walk a value by reflection and its plan side by side.

// Type returns the type that the plan is of.
func (p *Plan) Type() reflect.Type { return p.typ }

// IsEntity reports whether the type is an entity id, or only wraps one.
func (p *Plan) IsEntity() bool { return p.unwrapped().typ == entityType }

// IsTime reports whether the type has the layout of a time.Time.
func (p *Plan) IsTime() bool { return p.kind == kindTime }

// IsTransient reports whether a rule leaves the whole value out.
func (p *Plan) IsTransient() bool { return p.rule.Transient }

// MarshalsItself reports whether the type's own binary marshalling stands in for its opaque parts.
func (p *Plan) MarshalsItself() bool { return p.marshals }

// Key returns the plan of a map's keys.
func (p *Plan) Key() *Plan { return p.key }

// Elem returns the plan of the elements of an array, a slice or a map.
func (p *Plan) Elem() *Plan { return p.elem }

// Field returns the plan of a struct's field, or nil for a blank one.
func (p *Plan) Field(name string) *Plan {
	for _, f := range p.fields {
		if f.name == name {
			return f.plan
		}
	}
	return nil
}

// Held returns the plan of what the type holds if it is an Interned or only wraps one, and otherwise nil.
func (p *Plan) Held() *Plan {
	if inner := p.unwrapped(); inner.kind == kindInterned {
		return inner.elem
	}
	return nil
}

// HeldAt returns the address of what the Interned at at holds, which nobody may change.
func (p *Plan) HeldAt(at unsafe.Pointer) unsafe.Pointer { return p.unwrapped().held(at) }

// CopyHeld returns a copy, which can be set, of what the Interned at at holds.
func (p *Plan) CopyHeld(at unsafe.Pointer) reflect.Value {
	inner := p.unwrapped()
	return inner.elem.reflected(inner.elem.duplicate(inner.held(at)))
}

// Hold makes the Interned at at hold a value from CopyHeld.
func (p *Plan) Hold(at unsafe.Pointer, held reflect.Value) {
	p.unwrapped().interner.intern(at, held.Addr().UnsafePointer())
}

// HasOwn reports whether t, or a pointer to it, has the methods of an interface, and they cover all of t.
// Methods that may come from an embedded field would drop the other fields.
func HasOwn[Methods any](t reflect.Type) bool {
	methods := reflect.TypeFor[Methods]()
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && (f.Type.Implements(methods) || reflect.PointerTo(f.Type).Implements(methods)) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(methods)
}
