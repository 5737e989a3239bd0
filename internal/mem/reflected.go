package mem

import (
	"cmp"
	"reflect"
	"unsafe"
)

// String names the kind's type in a message, as the program's author knows it.
func (k *Kind) String() string { return cmp.Or(k.Name, k.Type.String()) }

// Declaration spells, for a message, a function of package ecs that declares the kind's type, such as Read.
func (k *Kind) Declaration(function string) string {
	if k.Name != "" {
		return k.Name + "." + function + "()"
	}
	return "ecs." + function + "[" + k.Type.String() + "]()"
}

// Reflected returns the value in c, which can be set.
func (k *Kind) Reflected(c Cell) reflect.Value { return reflect.NewAt(k.Type, c.Ptr).Elem() }

// CellIn is the inverse of Reflected. The value must have an address.
func CellIn(v reflect.Value) Cell { return Cell{v.Addr().UnsafePointer()} }

// Exposed returns a value that has an address as one that can be set, even if it is an unexported field.
func Exposed(v reflect.Value) reflect.Value {
	if v.CanSet() {
		return v
	}
	return reflect.NewAt(v.Type(), CellIn(v).Ptr).Elem()
}

// Pointer returns a pointer to the value in c, or nil for the zero Cell. It allocates nothing.
func (k *Kind) Pointer(c Cell) any {
	if c.IsZero() {
		return nil
	}
	return reflect.NewAt(k.Type, c.Ptr).Interface()
}

// Fits reports whether Unbox can take v: it is of the kind's very type, or that is an interface which can hold it.
func (k *Kind) Fits(v any) bool {
	t := reflect.TypeOf(v)
	return t == k.Type || k.Type.Kind() == reflect.Interface && (t == nil || t.Implements(k.Type))
}

// Unbox is the inverse of Box. The value must fit.
func (k *Kind) Unbox(c Cell, v any) {
	if v == nil {
		k.Zero(c)
	} else {
		k.Reflected(c).Set(reflect.ValueOf(v))
	}
}

// Column is values of one kind that lie side by side.
type Column struct {
	// Ptr is nil if there are none.
	Ptr unsafe.Pointer
	Len int
	// Key is the TypeKey of the kind's type.
	Key  uintptr
	Kind *Kind
}

// NewColumn returns an empty column of a kind.
func NewColumn(k *Kind) Column { return Column{Key: GoTypeFor(k.Type).Key(), Kind: k} }

// Strided is one field of each of a column's values.
type Strided struct {
	Ptr    unsafe.Pointer
	Len    int
	Stride uintptr
}

// Field returns the field at an offset. Adding that once, and not for each value, keeps a loop over several fields in registers.
func (c Column) Field(offset uintptr) Strided {
	if c.Ptr == nil {
		offset = 0
	}
	return Strided{unsafe.Add(c.Ptr, offset), c.Len, c.Kind.Size} // SAFETY: The offset comes from reflect, and nil stays nil.
}

// At returns the address of the field of value i.
func (s Strided) At(i int) unsafe.Pointer {
	return unsafe.Add(s.Ptr, uintptr(i)*s.Stride) // SAFETY: The caller checks i.
}
