package ecs

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
)

// Column is one term's values for a run of entities. [Slice] and [Field] reach them without reflection.
type Column struct{ column mem.Column }

// The methods of fields must be inlined, which a call that makes a message would prevent. So they panic with these two.

var errColumnIndex = errors.New("weft: an index is out of a column's range: check its Len, which is 0 for an optional term that is absent")

type wrongColumn struct {
	held   *mem.Kind
	wanted reflect.Type
}

func (w wrongColumn) Error() string {
	switch {
	case w.wanted == nil:
		return "weft: the Field is a zero value: make it with ecs.NewField, and check the error"
	case w.held == nil:
		return "weft: the Column is a zero value: use one that Chunks has given, before its function returns"
	}
	return fmt.Sprintf("weft: a column of %v is read as one of %v: the columns are in the order of the query's terms", w.held, w.wanted)
}

// Len returns the number of values: that of the entities, or 0 for an optional term that they lack.
func (c Column) Len() int { return c.column.Len }

// At returns a pointer to value i. It allocates nothing.
func (c Column) At(i int) any {
	if uint(i) >= uint(c.column.Len) {
		panic(errColumnIndex)
	}
	kind := c.column.Kind
	return kind.Pointer(mem.Cell{Ptr: kind.Offset(c.column.Ptr, i)})
}

// Slice returns a column's values, or nil if it has none. T must be the Go type of its term.
func Slice[T any](c Column) []T {
	if c.column.Key != mem.TypeKey[T]() {
		panic(wrongColumn{c.column.Kind, reflect.TypeFor[T]()})
	}
	return mem.Slice[T](mem.Values{Ptr: c.column.Ptr}, c.column.Len)
}

// Field reaches one field in the columns of a struct type that the program cannot name, such as one from [reflect.StructOf].
type Field[F any] struct {
	key, offset uintptr
	of          reflect.Type
}

// NewField returns the field of t with a name. It is an error if t has no such exported field, or if that is no F.
func NewField[F any](t Type, name string) (Field[F], error) {
	goType, want := t.GoType(), reflect.TypeFor[F]()
	if goType.Kind() == reflect.Struct {
		for field := range goType.Fields() {
			switch {
			case field.Name != name || !field.IsExported():
			case field.Type != want:
				return Field[F]{}, fmt.Errorf("weft: field %s of %v is of type %v, and not %v", name, t, field.Type, want)
			default:
				return Field[F]{mem.GoTypeFor(goType).Key(), field.Offset, goType}, nil
			}
		}
	}
	return Field[F]{}, fmt.Errorf("weft: %v has no exported field %q: its values are of type %v", t, name, goType)
}

// In returns the field of each of a column's values. The column must be of the field's type.
func (f Field[F]) In(c Column) FieldColumn[F] {
	if c.column.Key != f.key {
		panic(wrongColumn{c.column.Kind, f.of})
	}
	return FieldColumn[F]{c.column.Field(f.offset)}
}

// FieldColumn is one field of a [Column]'s values, and is good for as long as that is.
type FieldColumn[F any] struct{ values mem.Strided }

// At returns the field of value i.
func (c FieldColumn[F]) At(i int) *F {
	if uint(i) >= uint(c.values.Len) {
		panic(errColumnIndex)
	}
	return (*F)(c.values.At(i))
}
