package inspector

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/ecs"
)

// The limits of one value's text. Past them stands an ellipsis.
const (
	maxText     = 600
	maxElements = 16
	maxDepth    = 6
)

// format returns a value as text, in time that does not depend on its size.
func format(v any) string {
	var p printer
	p.print(v)
	return string(p.text)
}

// A printer writes values as text. It follows slices and maps, which belong to the world,
// but no pointers: what they lead to may be in use on other goroutines.
type printer struct {
	text []byte
	end  int // the length at which the present value is cut short
}

func (p *printer) print(v any) {
	p.end = len(p.text) + maxText
	p.value(reflect.ValueOf(v), 0)
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.text = append(p.text, part...)
	}
}

func (p *printer) value(v reflect.Value, depth int) {
	if text, ok := ownText(v); ok {
		p.write(clip(text))
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		p.write("nil")
	case kind == reflect.Bool:
		p.text = strconv.AppendBool(p.text, v.Bool())
	case v.CanInt():
		p.text = strconv.AppendInt(p.text, v.Int(), 10)
	case v.CanUint():
		p.text = strconv.AppendUint(p.text, v.Uint(), 10)
	case v.CanFloat():
		p.text = strconv.AppendFloat(p.text, v.Float(), 'g', 6, v.Type().Bits())
	case v.CanComplex():
		p.write(strconv.FormatComplex(v.Complex(), 'g', 6, v.Type().Bits()))
	case kind == reflect.String:
		p.text = strconv.AppendQuote(p.text, clip(v.String()))
	case v.Type() == entityType:
		// In an unexported field an entity's methods cannot be called, but its bits can be read.
		p.write(ecs.EntityFromBits(v.Field(0).Uint()).String())
	case depth >= maxDepth:
		p.write("…")
	case kind == reflect.Interface:
		p.value(v.Elem(), depth+1)
	case kind == reflect.Struct:
		p.list("{", "}", v.NumField(), v.NumField(), func(i int) {
			p.write(v.Type().Field(i).Name, ":")
			p.value(v.Field(i), depth+1)
		})
	case kind == reflect.Slice || kind == reflect.Array:
		p.list("[", "]", v.Len(), maxElements, func(i int) { p.value(v.Index(i), depth+1) })
	case kind == reflect.Map:
		p.entries(v, depth)
	case v.IsNil():
		p.write("nil")
	default:
		p.write("(", clip(v.Type().String()), ")")
	}
}

// list writes as many of n items as the limits allow, and counts the rest.
func (p *printer) list(opening, closing string, n, limit int, item func(i int)) {
	p.write(opening)
	for i := range n {
		if i > 0 {
			p.write(" ")
		}
		if i == limit || len(p.text) >= p.end {
			p.write("…", strconv.Itoa(n-i), " more")
			break
		}
		item(i)
	}
	p.write(closing)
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
	for k, v := range m.Seq2() {
		key := printer{end: maxText}
		key.value(k, depth+1)
		all = append(all, entry{string(key.text), v})
	}
	slices.SortFunc(all, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	p.list("map[", "]", len(all), maxElements, func(i int) {
		p.write(all[i].key, ":")
		p.value(all[i].value, depth+1)
	})
}

var stringer, entityType = reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[ecs.Entity]()

// ownText returns what the String method of a number, a string or a struct without exported
// fields says. Other structs may only have inherited theirs, from a field that is not all of them.
func ownText(v reflect.Value) (text string, ok bool) {
	if !v.IsValid() || !v.CanInterface() || !v.Type().Implements(stringer) {
		return "", false
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		return "", false
	case reflect.Struct:
		for field := range v.Type().Fields() {
			if field.IsExported() {
				return "", false
			}
		}
	}
	defer func() { ok = recover() == nil }()
	return v.Interface().(fmt.Stringer).String(), true
}

func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
