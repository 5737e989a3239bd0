package value

import (
	"encoding/binary"
	"time"
)

// A Saved is one value of a Column, or a part of one. Its bytes have been checked, so no method can fail.
// Two are equal if they are the same place.
type Saved struct {
	column *Column
	shape  *shape
	at     int
}

// A SavedType tells the types of a schema apart.
type SavedType struct{ shape *shape }

// Type returns the value's type.
func (v Saved) Type() SavedType { return SavedType{v.shape} }

// Kind returns one of the Shape constants, or Go's name of a number.
func (v Saved) Kind() string { return v.shape.Kind }

// Empty reports whether the type has only one value. It may have any number of parts all the same.
func (v Saved) Empty() bool { return v.shape.least == 0 }

// length returns the number that the value starts with, and the offset of what follows.
func (v Saved) length() (n uint64, next int) {
	n, size := binary.Uvarint(v.column.data[v.at:])
	return n, v.at + size
}

// IsNil reports whether a slice or a map is nil, or a value that marshals itself is zero.
func (v Saved) IsNil() bool {
	n, _ := v.length()
	return n == 0
}

// Bytes returns what is compared of a value without parts: the bytes of a string or from a marshaler,
// the instant and the offset of a time, or a bool, a number or an entity in little-endian order.
func (v Saved) Bytes() []byte {
	start, size := v.at, v.shape.least
	switch v.shape.Kind {
	case ShapeString:
		size, start = v.length()
	case ShapeBinary:
		size, start = v.length()
		size = max(size, 1) - 1
	case ShapeTime:
		size = timeSize
	}
	return v.column.data[start:][:size]
}

var stringShape = &shape{Kind: ShapeString, least: 1}

// Time returns a time in a zone of its saved offset, whatever this machine knows of its location, and the name of that.
func (v Saved) Time() (t time.Time, location string) {
	t, offset, _ := parseInstant([timeSize]byte(v.Bytes()))
	return t.In(time.FixedZone("", offset)), string(Saved{v.column, stringShape, v.at + timeSize}.Bytes())
}

// Held returns what a Shared value holds, and the bytes that it would take if each Shared value in it were written out.
func (v Saved) Held() (held Saved, weight uint64) {
	c := v.column.fullForms[v.at]
	if number, _ := v.length(); number > 0 {
		c = v.column.shared[number-1]
	}
	return c.At(0), c.weight
}

// Parts steps through the fields of a struct, the elements of an array or a slice, or the keys and elements of a map in turn.
type Parts struct {
	// Len is the number of fields, elements or entries.
	Len   int
	of    *shape
	taken int
	last  Saved // Before the first part, this has no shape.
}

// Parts returns the parts of a value that has them. An Empty array has none.
func (v Saved) Parts() Parts {
	p := Parts{of: v.shape, last: Saved{column: v.column, at: v.at}}
	switch v.shape.Kind {
	case ShapeStruct:
		p.Len = len(v.shape.Fields)
	case ShapeArray:
		if !v.Empty() {
			p.Len = int(v.shape.Len)
		}
	case ShapeSlice, ShapeMap:
		var n uint64
		n, p.last.at = v.length()
		p.Len = int(max(n, 1) - 1)
	}
	return p
}

// FieldName returns the name of a struct's field i.
func (v Saved) FieldName(i int) string { return v.shape.Fields[i].Name }

// Next returns the next part, which must exist.
func (p *Parts) Next() Saved {
	number := p.of.Elem
	if p.of.Kind == ShapeStruct {
		number = p.of.Fields[p.taken].Shape
	} else if p.of.Kind == ShapeMap && p.taken%2 == 0 {
		number = p.of.Key
	}
	if p.taken > 0 {
		p.last.at = p.last.end()
	}
	p.last.shape = &p.last.column.schema.shapes[number]
	p.taken++
	return p.last
}

// end returns the offset of what follows the value.
func (v Saved) end() int {
	sh := v.shape
	if sh.fixed {
		return v.at + int(sh.least)
	}
	switch sh.Kind {
	case ShapeStruct:
		for _, number := range sh.stored {
			v.at = Saved{v.column, &v.column.schema.shapes[number], v.at}.end()
		}
		return v.at
	case ShapeString:
		n, start := v.length()
		return start + int(n)
	case ShapeBinary:
		n, start := v.length()
		return start + int(max(n, 1)-1)
	case ShapeTime:
		location := Saved{v.column, stringShape, v.at + timeSize}
		return Saved{v.column, stringShape, location.end()}.end()
	case ShapeShared:
		number, next := v.length()
		if number == 0 {
			return Saved{v.column, stringShape, next}.end()
		}
		return next
	default:
		return v.endOfParts()
	}
}

// endOfParts is end for an array, a slice or a map.
func (v Saved) endOfParts() int {
	p := v.Parts()
	start, count := p.last.at, p.Len
	if count == 0 {
		return start
	}
	if end, long := v.column.ends[start]; long && v.shape.Kind != ShapeArray {
		return end
	}
	if v.shape.Kind == ShapeMap {
		count *= 2
	} else if elem := &v.column.schema.shapes[v.shape.Elem]; elem.fixed {
		// Each empty element of a slice is followed by a byte.
		return start + count*int(max(elem.least, 1))
	}
	for range count {
		p.Next()
	}
	return p.last.end()
}
