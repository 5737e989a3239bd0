package value

import (
	"errors"
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// A shape describes one type in a save. It refers to others by their number in the Schema.
type shape struct {
	Kind   string       `cbor:"kind"`
	Len    uint64       `cbor:"len,omitempty"`
	Key    uint32       `cbor:"key,omitempty"`
	Elem   uint32       `cbor:"elem,omitempty"`
	Fields []shapeField `cbor:"fields,omitempty"`

	// least is the fewest bytes that a value takes, and fixed is set if every value takes just that many.
	least uint64
	fixed bool
	// height counts the levels of types that are stored inline. It is 0 until the shape is measured.
	height int
	// within is the greater height of the keys and the elements of a slice or a map.
	within int
	// bools is set if a bool is stored inline.
	bools bool
	// stored lists the shapes of a struct's fields that take any bytes.
	stored []uint32
}

type shapeField struct {
	Name  string `cbor:"name"`
	Shape uint32 `cbor:"shape"`
}

// These are the kinds of shape, besides numbers, which go by their Go names.
const (
	ShapeBool   = "bool"
	ShapeString = "string"
	ShapeArray  = "array"
	ShapeSlice  = "slice"
	ShapeMap    = "map"
	ShapeStruct = "struct"
	ShapeEntity = "entity"
	ShapeTime   = "time"
	ShapeShared = "shared"
	ShapeBinary = "binary"
	ShapeOpaque = "opaque" // This occurs only as the element of an empty array.
)

var scalarWidths = map[string]uint64{
	ShapeBool: 1, "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4, "float32": 4,
	"int": 8, "uint": 8, "uintptr": 8, "int64": 8, "uint64": 8, "float64": 8, "complex64": 8, "complex128": 16,
	ShapeEntity: 8,
}

const (
	timeSize  = 16
	maxHeight = 100
	maxSize   = 1 << 40
)

// A Schema describes a saved type, so that it can be read after it has changed. Shape 0 is the type itself.
type Schema struct {
	// described is the text that the schema was parsed from.
	described string
	shapes    []shape
	numbers   map[*Plan]uint32
	readings  map[pairing]*Reading
	// nested has the migrations of the types within, and choices the Readings at which one could apply.
	nested  Migrations
	choices map[pairing]*Reading
}

// shapeKind returns the Kind of the shape that describes p.
func (p *Plan) shapeKind() string {
	switch {
	case p.marshals:
		return ShapeBinary
	case p.typ == entityType:
		return ShapeEntity
	case p.kind == kindTime:
		return ShapeTime
	case p.kind == kindInterned:
		return ShapeShared
	case p.kind == kindOpaque:
		return ShapeOpaque
	case p.kind == kindStruct:
		return ShapeStruct
	default:
		return p.typ.Kind().String()
	}
}

// add describes a type that is not opaque, and returns the number of its shape.
func (s *Schema) add(p *Plan) uint32 {
	p = p.unwrapped()
	if number, ok := s.numbers[p]; ok {
		return number
	}
	if s.numbers == nil {
		s.numbers = map[*Plan]uint32{}
	}
	number := uint32(len(s.shapes))
	s.numbers[p], s.shapes = number, append(s.shapes, shape{})
	described := shape{Kind: p.shapeKind()}
	if !p.marshals {
		if p.kind == kindArray {
			described.Len = uint64(p.typ.Len())
		}
		if p.key != nil {
			described.Key = s.add(p.key)
		}
		if p.elem != nil {
			described.Elem = s.add(p.elem)
		}
		for _, f := range p.fields {
			described.Fields = append(described.Fields, shapeField{f.name, s.add(f.plan)})
		}
	}
	s.shapes[number] = described
	return number
}

// description returns the marshalled schema of the plan's type, which the first call works out.
func (p *Plan) description() ([]byte, error) {
	described := p.described
	described.once.Do(func() {
		var s Schema
		s.add(p)
		described.data, described.err = s.marshal()
		if described.err != nil {
			described.err = fmt.Errorf("%w: %v: %w", ErrOpaque, p.typ, described.err)
		}
	})
	return described.data, described.err
}

// A description is the result of Plan.description.
type description struct {
	once sync.Once
	data []byte
	err  error
}

// Describable returns an error if the type is beyond the limits of a schema.
func (p *Plan) Describable() error {
	_, err := p.description()
	return err
}

// marshal returns the schema as a CBOR array of shapes.
func (s *Schema) marshal() ([]byte, error) {
	data, err := cbor.Marshal(append([]shape{}, s.shapes...))
	if err == nil {
		// Find out now, not at load, if a type exceeds the reader's limits.
		_, err = parseSchema(data)
	}
	return data, err
}

// parseSchema is the inverse of marshal. It refuses shapes that no Go type has.
func parseSchema(data []byte) (*Schema, error) {
	s := &Schema{described: string(data), readings: map[pairing]*Reading{}}
	if err := cbor.Unmarshal(data, &s.shapes); err != nil {
		return nil, err
	}
	for i := range max(len(s.shapes), 1) {
		if _, err := s.measure(uint32(i), 1); err != nil {
			return nil, err
		}
	}
	for i := range s.shapes {
		if sh := &s.shapes[i]; sh.Kind == ShapeSlice {
			sh.within = s.shapes[sh.Elem].height
		} else if sh.Kind == ShapeMap {
			sh.within = max(s.shapes[sh.Key].height, s.shapes[sh.Elem].height)
		}
	}
	return s, nil
}

var errTooDeep = fmt.Errorf("a type has more than %d levels of structs, arrays and shared values", maxHeight)

// measure checks a shape and fills in its sizes.
func (s *Schema) measure(number uint32, depth int) (*shape, error) {
	if uint64(number) >= uint64(len(s.shapes)) {
		return nil, fmt.Errorf("there is no shape %d", number)
	}
	sh := &s.shapes[number]
	if sh.height > 0 {
		return sh, nil
	}
	if depth > maxHeight {
		return nil, errTooDeep
	}
	var inline []shapeField
	copies := uint64(1)
	switch sh.Kind {
	case ShapeStruct:
		inline, sh.fixed = sh.Fields, true
	case ShapeArray:
		inline, sh.fixed, copies = []shapeField{{Shape: sh.Elem}}, true, sh.Len
	case ShapeShared:
		inline, sh.least, copies = []shapeField{{Shape: sh.Elem}}, 1, 0
	case ShapeSlice, ShapeMap:
		if uint64(max(sh.Key, sh.Elem)) >= uint64(len(s.shapes)) {
			return nil, fmt.Errorf("there is no shape %d", max(sh.Key, sh.Elem))
		}
		sh.least = 1
	case ShapeString, ShapeBinary:
		sh.least = 1
	case ShapeOpaque:
		sh.fixed = true
	case ShapeTime:
		sh.least = timeSize + 2
	default:
		sh.least, sh.fixed, sh.bools = scalarWidths[sh.Kind], true, sh.Kind == ShapeBool
		if sh.least == 0 {
			return nil, fmt.Errorf("%q is not a kind of shape", sh.Kind)
		}
	}
	height, names := 0, map[string]bool{}
	for _, f := range inline {
		part, err := s.measure(f.Shape, depth+1)
		switch {
		case err != nil:
			return nil, err
		case names[f.Name]:
			return nil, fmt.Errorf("a struct has two fields named %q", f.Name)
		case part.height >= maxHeight:
			return nil, errTooDeep
		case part.least > 0 && copies > (maxSize-sh.least)/part.least:
			return nil, errors.New("a type is larger than a terabyte")
		}
		names[f.Name] = true
		sh.least += copies * part.least
		sh.fixed = sh.fixed && (part.fixed || copies == 0)
		sh.bools = sh.bools || part.bools
		if part.least > 0 {
			sh.stored = append(sh.stored, f.Shape)
		}
		height = max(height, part.height)
	}
	sh.height = height + 1
	return sh, nil
}
