package savetool

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/value"
)

var (
	errEnough      = errors.New("no more differences are wanted")
	errTooMuchWork = errors.New("comparing them would take too long for their size: their types have too many empty fields or long names")
)

// A comparer finds the differences between saved values. After its first error it reports nothing more.
type comparer struct {
	place
	report   func(persist.Difference) bool
	reported int
	// room is the work that may still be done, in units of about a byte of JSON.
	room int64
	err  error

	// told holds the types, columns and components whose own difference has been reported.
	told map[any]bool
	// alike says of two columns whether values with equal bytes are equal.
	alike map[[2]*value.Column]bool
	// partners has, for each field of one struct, the position of the field of that name in another, or -1.
	partners map[[2]value.SavedType][]int
	// quiet holds the pairs of Shared values that have nothing more to report, and digests those of Shared values.
	quiet   map[[2]value.Saved]bool
	digests map[value.Saved]digest
	// stack holds the fields of the structs that are being compared.
	stack []value.Saved
}

func newComparer(room int64, report func(persist.Difference) bool) *comparer {
	return &comparer{
		report: report, room: room, told: map[any]bool{}, alike: map[[2]*value.Column]bool{},
		partners: map[[2]value.SavedType][]int{}, quiet: map[[2]value.Saved]bool{}, digests: map[value.Saved]digest{},
	}
}

// spend accounts for looking at some values and bytes, and reports whether to go on.
func (c *comparer) spend(values, size int) bool {
	const perValue = 16
	c.room -= perValue*int64(values) + int64(size)
	if c.room < 0 && c.err == nil {
		c.err = errTooMuchWork
	}
	return c.err == nil
}

// differ reports what each save has at the present place.
func (c *comparer) differ(a, b string) {
	if c.err != nil {
		return
	}
	c.reported++
	if !c.report(c.difference(a, b)) {
		c.err = errEnough
	}
}

// either reports a condition that holds in only one save.
func (c *comparer) either(inA, inB bool, yes, no string) {
	switch {
	case inA && !inB:
		c.differ(yes, no)
	case inB && !inA:
		c.differ(no, yes)
	}
}

// firstTime reports whether it has not been called with a key before.
func (c *comparer) firstTime(key any) bool {
	told := c.told[key]
	c.told[key] = true
	return !told
}

// rows compares a value of each of two columns.
func (c *comparer) rows(a, b *value.Column, rowA, rowB int) {
	if a.Transient() || b.Transient() {
		if a.Transient() != b.Transient() && c.firstTime(a) {
			c.either(a.Transient(), b.Transient(), "transient", "not transient")
		}
		return
	}
	alike, known := c.alike[[2]*value.Column{a, b}]
	if !known {
		alike = a.EncodesLike(b)
		c.alike[[2]*value.Column{a, b}] = alike
	}
	if !alike || !bytes.Equal(a.Encoded(rowA), b.Encoded(rowB)) {
		c.values(a.At(rowA), b.At(rowB))
	}
}

func (c *comparer) values(a, b value.Saved) {
	if !c.spend(1, 0) || a.Empty() && b.Empty() {
		return
	}
	switch kind := a.Kind(); {
	case kind != b.Kind():
		if c.firstTime([2]value.SavedType{a.Type(), b.Type()}) {
			c.differ("of type "+kind, "of type "+b.Kind())
		}
	case kind == value.ShapeStruct:
		c.fields(a, b)
	case kind == value.ShapeArray || kind == value.ShapeSlice:
		c.elements(a, b)
	case kind == value.ShapeMap:
		c.entries(a, b)
	case kind == value.ShapeShared:
		c.held(a, b)
	case kind == value.ShapeBinary && a.IsNil() != b.IsNil():
		c.either(a.IsNil(), b.IsNil(), "zero", "not zero")
	case c.spend(0, len(a.Bytes())) && !bytes.Equal(a.Bytes(), b.Bytes()):
		c.differ(leafTexts(a, b))
	}
}

// within compares two values that a step leads to.
func (c *comparer) within(s step, a, b value.Saved) {
	c.path = append(c.path, s)
	c.values(a, b)
	c.path = c.path[:len(c.path)-1]
}

// onlyIn reports a step that only one of the saves has.
func (c *comparer) onlyIn(s step, inA bool) {
	c.path = append(c.path, s)
	c.either(inA, !inA, "present", "absent")
	c.path = c.path[:len(c.path)-1]
}

func (c *comparer) fields(a, b value.Saved) {
	base, partsA, partsB := len(c.stack), a.Parts(), b.Parts()
	if !c.spend(partsA.Len+partsB.Len, 0) {
		return
	}
	for range partsB.Len {
		c.stack = append(c.stack, partsB.Next())
	}
	partners, known := c.partners[[2]value.SavedType{a.Type(), b.Type()}]
	if !known {
		partners = c.pairFields(a, b, c.stack[base:])
	}
	for i, partner := range partners {
		if field := partsA.Next(); partner >= 0 {
			c.within(step{field: a.FieldName(i)}, field, c.stack[base+partner])
		}
	}
	c.stack = c.stack[:base]
}

// pairFields fills in the partners of two structs, and reports the fields with values that only one of them has.
func (c *comparer) pairFields(a, b value.Saved, fieldsOfB []value.Saved) []int {
	// What is kept of a pair of types costs more than looking at a value.
	const perField = 256
	onlyInB := map[string]int{}
	for i := range fieldsOfB {
		c.spend(0, perField+len(b.FieldName(i)))
		onlyInB[b.FieldName(i)] = i
	}
	parts := a.Parts()
	partners := make([]int, parts.Len)
	for i := range partners {
		name, field := a.FieldName(i), parts.Next()
		c.spend(0, perField+len(name))
		partner, found := onlyInB[name]
		if !found {
			partner = -1
			if !field.Empty() {
				c.onlyIn(step{field: name}, true)
			}
		}
		partners[i] = partner
		delete(onlyInB, name)
	}
	for i, field := range fieldsOfB {
		if _, only := onlyInB[b.FieldName(i)]; only && !field.Empty() {
			c.onlyIn(step{field: b.FieldName(i)}, false)
		}
	}
	c.partners[[2]value.SavedType{a.Type(), b.Type()}] = partners
	return partners
}

// elements reports only the first element that differs, since after an insertion all the others do too.
func (c *comparer) elements(a, b value.Saved) {
	partsA, partsB, before := a.Parts(), b.Parts(), c.reported
	for i := 0; i < min(partsA.Len, partsB.Len) && c.reported == before && c.err == nil; i++ {
		c.within(step{index: i}, partsA.Next(), partsB.Next())
	}
	if a.Kind() == value.ShapeSlice {
		c.lengths(a, b)
	} else if partsA.Len != partsB.Len && c.firstTime([2]value.SavedType{a.Type(), b.Type()}) {
		c.differ(lengthText(a), lengthText(b))
	}
}

func (c *comparer) lengths(a, b value.Saved) {
	if a.Parts().Len != b.Parts().Len || a.IsNil() != b.IsNil() {
		c.differ(lengthText(a), lengthText(b))
	}
}

func lengthText(v value.Saved) string {
	if v.Kind() != value.ShapeArray && v.IsNil() {
		return "nil"
	}
	return "length " + strconv.Itoa(v.Parts().Len)
}

func (c *comparer) held(a, b value.Saved) {
	var pair [2]value.Saved
	pair[0], _ = a.Held()
	pair[1], _ = b.Held()
	if c.quiet[pair] {
		return
	}
	before := c.reported
	c.values(pair[0], pair[1])
	if c.reported == before {
		c.quiet[pair] = true
	}
}

func (c *comparer) entries(a, b value.Saved) {
	inA, inB := c.byKey(a), c.byKey(b)
	if len(inA) == 0 && len(inB) == 0 {
		c.lengths(a, b)
	}
	for c.err == nil && (len(inA) > 0 || len(inB) > 0) {
		switch {
		case len(inB) == 0 || len(inA) > 0 && inA[0].compare(inB[0]) < 0:
			c.onlyIn(step{key: inA[0].key}, true)
			inA = inA[1:]
		case len(inA) == 0 || inA[0].compare(inB[0]) > 0:
			c.onlyIn(step{key: inB[0].key}, false)
			inB = inB[1:]
		default:
			c.within(step{key: inA[0].key}, inA[0].elem, inB[0].elem)
			inA, inB = inA[1:], inB[1:]
		}
	}
}
