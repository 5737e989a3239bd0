package tabular

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

const (
	// MaxColumns bounds the memory of a format, which has buffers for each column.
	MaxColumns = 1024
	// maxSpread is the longest array that gets a column for each element.
	maxSpread = 64
)

// A Layout collects the columns of a table. The zero value has none.
type Layout struct {
	Columns []Column
	taken   map[string]bool // These are the names, in lower case.
}

// Add adds a column that the caller fills, and returns its index. A name that is taken gets a number.
func (l *Layout) Add(name string, kind Kind) int {
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	unique := name
	for n := 2; l.taken[strings.ToLower(unique)]; n++ {
		unique = name + "_" + strconv.Itoa(n)
	}
	l.taken[strings.ToLower(unique)] = true
	l.Columns = append(l.Columns, Column{unique, kind})
	return len(l.Columns) - 1
}

// AddType adds the columns of a type with a qualified name. After an error the layout is of no use.
func (l *Layout) AddType(name string, t reflect.Type) (*Source, error) {
	b := builder{l, new(Source)}
	at := part{name: columnName(name), path: qualifier.ReplaceAllString(name, "")}
	if t.Size() == 0 {
		b.source.marker = true
		return b.source, b.column(at, Bool, nil)
	}
	return b.source, b.add(at, t)
}

var (
	qualifier = regexp.MustCompile(`[^\[\](){},;* ]*\.`)
	word      = regexp.MustCompile(`[\pL\pM\pN_]+`)
)

// columnName turns "a/systems.Timer[b/game.stun]" into "Timer_stun", which needs no quotes in SQL and is no formula.
func columnName(typeName string) string {
	if words := word.FindAllString(qualifier.ReplaceAllString(typeName, ""), -1); words != nil {
		return strings.Join(words, "_")
	}
	return "value"
}

// A part is a value within a component or a resource.
type part struct {
	name string // This is for its column.
	path string // This is for messages.
	location
}

func (p part) inner(name string, offset uintptr) part {
	p.name, p.path, p.offset = p.name+"_"+name, p.path+"."+name, p.offset+offset
	return p
}

type builder struct {
	layout *Layout
	source *Source
}

func (b builder) column(p part, kind Kind, read reader) error {
	if len(b.layout.Columns) == MaxColumns {
		return fmt.Errorf(`%s is past the limit of %d columns: leave fields out with the tag record:"-"`, p.path, MaxColumns)
	}
	b.source.fields = append(b.source.fields, field{b.layout.Add(p.name, kind), p.path, p.location, read})
	return nil
}

func (b builder) add(p part, t reflect.Type) error {
	plan := value.Of(t)
	switch kind := t.Kind(); {
	case t.Size() == 0:
		return nil
	case isEntity(t):
		return b.column(p, Int, readEntity)
	case isShared(t):
		return b.addHeld(p, plan)
	case plan.IsTime():
		return b.column(p, Text, readTime)
	case marshalsText(t):
		return b.column(p, Text, textReader(t))
	case scalars[kind].read != nil:
		return b.column(p, scalars[kind].kind, scalars[kind].read)
	case kind == reflect.Complex64:
		return b.addComplex(p, reflect.TypeFor[float32]())
	case kind == reflect.Complex128:
		return b.addComplex(p, reflect.TypeFor[float64]())
	case kind == reflect.Struct && !plan.MarshalsItself():
		return b.addFields(p, t)
	case kind == reflect.Array && t.Len() <= maxSpread:
		return b.addElements(p, t)
	case plan.Opaque() == nil:
		return b.column(p, Text, jsonReader(plan))
	}
	return fmt.Errorf(`%s is a %v, and a table holds no pointer, function, channel or interface: `+
		`leave the field out with the tag record:"-", or give the type that holds it a MarshalText method`, p.path, t)
}

func (b builder) addHeld(p part, shared *value.Plan) error {
	if slices.ContainsFunc(p.hops, func(h hop) bool { return h.shared == shared }) {
		return fmt.Errorf(`%s is a Shared within itself, whose columns would never end: leave the field out with the tag record:"-"`, p.path)
	}
	p.location = location{hops: append(slices.Clip(p.hops), hop{p.offset, shared})}
	return b.add(p, shared.Held().Type())
}

func (b builder) addComplex(p part, half reflect.Type) error {
	if err := b.add(p.inner("real", 0), half); err != nil {
		return err
	}
	return b.add(p.inner("imag", half.Size()), half)
}

func (b builder) addFields(p part, t reflect.Type) error {
	for f := range t.Fields() {
		if f.Name == "_" || f.Tag.Get("record") == "-" {
			continue
		}
		inner := p.inner(f.Name, f.Offset)
		if f.Anonymous && f.Type.Kind() == reflect.Struct && !isEntity(f.Type) && !marshalsText(f.Type) {
			inner.name = p.name // Its fields are promoted, as in Go.
		}
		if err := b.add(inner, f.Type); err != nil {
			return err
		}
	}
	return nil
}

func (b builder) addElements(p part, t reflect.Type) error {
	for i := range t.Len() {
		if err := b.add(p.inner(strconv.Itoa(i), uintptr(i)*t.Elem().Size()), t.Elem()); err != nil {
			return err
		}
	}
	return nil
}

// onlyField returns the type of a struct's one field, or nil.
func onlyField(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Struct && t.NumField() == 1 {
		return t.Field(0).Type
	}
	return nil
}

// isEntity reports whether t is an ecs.Entity. A struct that holds only that is not, because its field has a name to give.
func isEntity(t reflect.Type) bool { return onlyField(t) == reflect.TypeFor[entity.ID]() }

// isShared likewise reports whether t is an ecs.Shared.
func isShared(t reflect.Type) bool {
	inner := onlyField(t)
	return inner != nil && inner.PkgPath() == reflect.TypeFor[value.Plan]().PkgPath() && value.Of(t).Held() != nil
}

func marshalsText(t reflect.Type) bool { return value.HasOwn[encoding.TextMarshaler](t) }

// A location is where a part lies: behind some Shared values, and then at an offset.
type location struct {
	hops   []hop
	offset uintptr
}

// A hop leads to what the Shared at an offset holds.
type hop struct {
	offset uintptr
	shared *value.Plan
}

func (l *location) in(whole mem.Cell) mem.Cell {
	for _, h := range l.hops {
		whole = mem.Cell{Ptr: h.shared.HeldAt(mem.Repeat(whole).Field(h.offset).Ptr)}
	}
	return mem.Repeat(whole).Field(l.offset).At(0)
}
