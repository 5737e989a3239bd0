package savetool

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

var errTooLong = fmt.Errorf("its JSON would be over %d times as long as the save", textPerByte)

// A printer writes JSON. After the first failure it writes nothing more.
type printer struct {
	dst  io.Writer
	text []byte
	// room is the number of bytes that may still be written, and flushAt the number that are gathered first.
	room    int64
	flushAt int
	err     error
	// shared lists the long Shared values that the text refers to, and numbers has their positions.
	shared  []value.Saved
	numbers map[value.Saved]int
}

// mostInline is the weight of the largest Shared value that is printed at each use.
const mostInline = 256

func (p *printer) put(text string) {
	p.text = append(p.text, text...)
	if len(p.text) >= p.flushAt {
		p.flush()
	}
}

func (p *printer) flush() {
	p.room -= int64(len(p.text))
	if p.err == nil {
		_, p.err = p.dst.Write(p.text)
	}
	if p.err == nil && p.room < 0 {
		p.err = errTooLong
	}
	p.text = p.text[:0]
}

// comma parts item i of a list from those before it.
func (p *printer) comma(i int) {
	if i > 0 {
		p.put(", ")
	}
}

func (p *printer) uint(n uint64) { p.text = strconv.AppendUint(p.text, n, 10) }

func (p *printer) entity(id entity.ID) {
	if id == entity.None {
		p.put("null")
		return
	}
	p.put(`"`)
	p.put(id.String())
	p.put(`"`)
}

// quoted writes a string with all that is not printable escaped, so that it cannot steer a terminal.
// A byte that is not UTF-8, which only a name can have here, becomes the text \xNN.
func (p *printer) quoted(s string) {
	p.text = append(p.text, '"')
	for i, r := range s {
		switch {
		case r == '"' || r == '\\':
			p.text = append(p.text, '\\', byte(r))
		case r >= ' ' && r <= '~':
			p.text = append(p.text, byte(r))
		case r == '\n':
			p.text = append(p.text, `\n`...)
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)):
			p.text = fmt.Appendf(p.text, `\\x%02x`, s[i])
		case unicode.IsPrint(r):
			p.text = utf8.AppendRune(p.text, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				p.text = fmt.Appendf(p.text, `\u%04x`, unit)
			}
		}
	}
	p.put(`"`)
}

func (p *printer) key(name string) {
	p.quoted(name)
	p.put(": ")
}

// row writes a value of a column, which is null if its type is transient.
func (p *printer) row(c *value.Column, i int) {
	if c.Transient() {
		p.put("null")
	} else {
		p.value(c.At(i))
	}
}

func (p *printer) value(v value.Saved) {
	switch kind := v.Kind(); kind {
	case value.ShapeStruct:
		p.fields(v)
	case value.ShapeArray:
		p.elements(v)
	case value.ShapeSlice, value.ShapeMap, value.ShapeBinary:
		p.collection(v)
	case value.ShapeShared:
		p.held(v)
	case value.ShapeString:
		if text := v.Bytes(); utf8.Valid(text) {
			p.quoted(string(text))
		} else {
			p.bytes(text)
		}
	case value.ShapeTime:
		text := string(appendTime(nil, v))
		if _, location := v.Time(); location != "" && location != "UTC" {
			text += "[" + location + "]"
		}
		p.quoted(text)
	case value.ShapeEntity:
		p.entity(entity.ID(unsigned(v.Bytes())))
	case value.ShapeOpaque:
		p.put("null")
	default:
		p.scalar(v)
	}
}

func (p *printer) scalar(v value.Saved) {
	switch kind, encoded := v.Kind(), v.Bytes(); {
	case isFloat(kind):
		p.float(encoded)
	case isComplex(kind):
		p.put("[")
		p.float(encoded[:len(encoded)/2])
		p.put(", ")
		p.float(encoded[len(encoded)/2:])
		p.put("]")
	default:
		p.text = appendLeaf(p.text, v)
	}
}

func (p *printer) float(encoded []byte) {
	if f := float(encoded); math.IsNaN(f) || math.IsInf(f, 0) {
		p.quoted(string(appendFloat(nil, encoded)))
	} else {
		p.text = appendFloat(p.text, encoded)
	}
}

func (p *printer) bytes(data []byte) {
	p.put(`{"$bytes": "`)
	p.text = hex.AppendEncode(p.text, data)
	p.put(`"}`)
}

func (p *printer) fields(v value.Saved) {
	p.put("{")
	// An empty type may be made of more empty ones than could ever be listed.
	if !v.Empty() {
		parts := v.Parts()
		for i := 0; i < parts.Len && p.err == nil; i++ {
			p.comma(i)
			p.key(v.FieldName(i))
			p.value(parts.Next())
		}
	}
	p.put("}")
}

func (p *printer) elements(v value.Saved) {
	p.put("[")
	parts := v.Parts()
	for i := 0; i < parts.Len && p.err == nil; i++ {
		p.comma(i)
		p.value(parts.Next())
	}
	p.put("]")
}

func (p *printer) collection(v value.Saved) {
	switch {
	case v.IsNil():
		p.put("null")
	case v.Kind() == value.ShapeBinary:
		p.bytes(v.Bytes())
	case v.Kind() == value.ShapeSlice:
		p.elements(v)
	default:
		p.entries(entriesOf(v))
	}
}

func (p *printer) held(v value.Saved) {
	held, weight := v.Held()
	if weight <= mostInline {
		p.value(held)
		return
	}
	number, listed := p.numbers[held]
	if !listed {
		number = len(p.shared)
		p.numbers[held], p.shared = number, append(p.shared, held)
	}
	p.put(`{"$shared": `)
	p.uint(uint64(number))
	p.put("}")
}

type entry struct{ key, elem value.Saved }

// entriesOf returns a map's entries, sorted if its keys have an order. The save's own order follows from the content too.
func entriesOf(v value.Saved) []entry {
	parts := v.Parts()
	entries := make([]entry, parts.Len)
	for i := range entries {
		entries[i] = entry{parts.Next(), parts.Next()}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	return entries
}

// compareKeys orders the keys of one map, and returns 0 for those of a kind that has no order.
func compareKeys(a, b value.Saved) int {
	switch kind := a.Kind(); {
	case kind == value.ShapeString:
		return bytes.Compare(a.Bytes(), b.Bytes())
	case isSigned(kind):
		return cmp.Compare(signed(a.Bytes()), signed(b.Bytes()))
	case isUnsigned(kind) || kind == value.ShapeBool:
		return cmp.Compare(unsigned(a.Bytes()), unsigned(b.Bytes()))
	case isFloat(kind):
		return cmp.Compare(float(a.Bytes()), float(b.Bytes()))
	case kind == value.ShapeEntity:
		x, y := entity.ID(unsigned(a.Bytes())), entity.ID(unsigned(b.Bytes()))
		return cmp.Or(cmp.Compare(x.Index(), y.Index()), cmp.Compare(x, y))
	default:
		return 0
	}
}

// fitObject reports whether some sorted keys can be the names in a JSON object.
func fitObject(entries []entry) bool {
	for i, e := range entries {
		kind := e.key.Kind()
		fits := isSigned(kind) || isUnsigned(kind) || kind == value.ShapeEntity || kind == value.ShapeString && utf8.Valid(e.key.Bytes())
		if !fits || i > 0 && compareKeys(entries[i-1].key, e.key) == 0 {
			return false
		}
	}
	return true
}

func (p *printer) entries(entries []entry) {
	if !fitObject(entries) {
		p.pairs(entries)
		return
	}
	p.put("{")
	for i := 0; i < len(entries) && p.err == nil; i++ {
		p.comma(i)
		if key := entries[i].key; key.Kind() == value.ShapeString {
			p.key(string(key.Bytes()))
		} else {
			p.key(string(appendLeaf(nil, key)))
		}
		p.value(entries[i].elem)
	}
	p.put("}")
}

func (p *printer) pairs(entries []entry) {
	p.put("[")
	for i := 0; i < len(entries) && p.err == nil; i++ {
		p.comma(i)
		p.put(`{"key": `)
		p.value(entries[i].key)
		p.put(`, "value": `)
		p.value(entries[i].elem)
		p.put("}")
	}
	p.put("]")
}
