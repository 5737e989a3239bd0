package inspector

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

// These are the limits of each string, slice, array or map. Past them stands an ellipsis. A struct shows all its fields.
const (
	maxText     = 600
	maxElements = 16
	maxDepth    = 6
)

// A printer writes values as text, in time that does not depend on their size. It follows slices and maps,
// which belong to the world, but no pointers: what they lead to may be in use on other goroutines.
type printer struct {
	text []byte
	end  int // The outermost open collection is cut short at this length. It is 0 outside any.
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.text = append(p.text, part...)
	}
}

func (p *printer) entity(e ecs.Entity) {
	const placeholders = 1 << 63
	if bits := e.Bits(); bits == 0 || bits >= placeholders {
		p.write(e.String())
	} else {
		// This is what String returns, without its allocations.
		p.text = strconv.AppendUint(append(strconv.AppendUint(p.text, bits&math.MaxUint32, 10), 'v'), bits>>32, 10)
	}
}

func (p *printer) value(v reflect.Value, s *shape, depth int) {
	if s.stringer && v.CanInterface() {
		if text, ok := ownText(v); ok {
			p.write(clip(text))
			return
		}
	}
	switch kind := v.Kind(); {
	case v.CanFloat():
		p.float(v)
	case s.entity:
		// In an unexported field an entity's methods cannot be called, but its bits can be read.
		p.entity(ecs.EntityFromBits(v.Field(0).Uint()))
	case s.duration:
		p.write(time.Duration(v.Int()).String())
	case kind == reflect.Bool:
		p.text = strconv.AppendBool(p.text, v.Bool())
	case v.CanInt():
		p.text = strconv.AppendInt(p.text, v.Int(), 10)
	case v.CanUint():
		p.text = strconv.AppendUint(p.text, v.Uint(), 10)
	case v.CanComplex():
		p.write(strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
	case kind == reflect.String:
		p.text = strconv.AppendQuote(p.text, clip(v.String()))
	case depth >= maxDepth:
		p.write("…")
	case kind == reflect.Struct:
		p.fields(v, s, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		element := shapeOf(v.Type().Elem())
		p.list("[", v.Len(), func(i int) { p.value(v.Index(i), element, depth+1) })
	case kind == reflect.Map:
		p.entries(v, depth)
	case v.IsNil():
		p.write("nil")
	case kind == reflect.Interface:
		p.value(v.Elem(), shapeOf(v.Elem().Type()), depth+1)
	default:
		p.write("(", clip(v.Type().String()), ")")
	}
}

// float writes all the digits that tell a number from its neighbours, with an exponent only if it is very small or large.
func (p *printer) float(v reflect.Value) {
	form, bits := byte('f'), 64
	if size := math.Abs(v.Float()); size != 0 && (size < 1e-6 || size >= 1e21) {
		form = 'e'
	}
	if v.Kind() == reflect.Float32 {
		bits = 32
	}
	p.text = strconv.AppendFloat(p.text, v.Float(), form, -1, bits)
}

func (p *printer) fields(v reflect.Value, s *shape, depth int) {
	p.text = append(p.text, '{')
	for i, field := range s.fields {
		if i > 0 {
			p.text = append(p.text, ' ')
		}
		p.text = append(append(p.text, field.name...), ':')
		p.value(v.Field(i), field.shape, depth+1)
	}
	p.text = append(p.text, '}')
}

// list writes as many of n items as the limits allow, and counts the rest.
func (p *printer) list(opening string, n int, item func(i int)) {
	outer := p.end
	if outer == 0 {
		p.end = len(p.text) + maxText
	}
	p.write(opening)
	for i := range n {
		if i > 0 {
			p.write(" ")
		}
		if i == maxElements || len(p.text) >= p.end {
			p.write("…", strconv.Itoa(n-i), " more")
			break
		}
		item(i)
	}
	p.write("]")
	p.end = outer
}

// entries writes a map by the text of its keys. One that is too large shows only its size,
// since any few of its entries would be different ones each time.
func (p *printer) entries(m reflect.Value, depth int) {
	if m.Len() > maxElements*maxElements {
		p.write("map[", strconv.Itoa(m.Len()), " entries]")
		return
	}
	type entry struct {
		key   string
		value reflect.Value
	}
	var all []entry
	keys, values := shapeOf(m.Type().Key()), shapeOf(m.Type().Elem())
	for k, v := range m.Seq2() {
		all = append(all, entry{format(k, keys, depth+1), v})
	}
	slices.SortFunc(all, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	p.list("map[", len(all), func(i int) {
		p.write(all[i].key, ":")
		p.value(all[i].value, values, depth+1)
	})
}

// afterLabel writes a value as a row of the page has it after its type's label.
func (p *printer) afterLabel(v reflect.Value, s *shape) {
	switch {
	case s.hasFields():
		p.fields(v, s, 0)
	case v.Kind() != reflect.Struct || v.NumField() > 0 || s.stringer:
		p.write("(")
		p.value(v, s, 0)
		p.write(")")
	}
}

func format(v reflect.Value, s *shape, depth int) string {
	var p printer
	p.value(v, s, depth)
	return string(p.text)
}

// ownText returns what a value's String method says, unless that panics.
func ownText(v reflect.Value) (text string, ok bool) {
	defer func() { ok = recover() == nil }()
	return v.Interface().(fmt.Stringer).String(), true
}

func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
