package value

import (
	"encoding/binary"
	"reflect"
	"slices"
)

type op uint8

const (
	// opBytes stands for bytes that are their own encoding.
	opBytes op = iota
	// opNumber stands for a number whose width or byte order differs from its encoding.
	opNumber
	// opMarshal stands for a value that marshals itself.
	opMarshal
	// opPart stands for a value of any other kind but struct.
	opPart
)

// A step is one piece of a value. A plan's steps have nested structs flattened,
// neighbouring numbers merged, and padding and opaque parts left out.
type step struct {
	op           op
	offset, size uintptr
	plan         *Plan
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// width returns the encoded size of a number or bool.
func (p *Plan) width() uintptr {
	switch p.typ.Kind() {
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return 8
	default:
		return p.size
	}
}

// compile fills in what depends on the parts stored inline, which form no cycle.
func (p *Plan) compile() {
	if p.compiled {
		return
	}
	p.compiled = true
	whole := []step{{op: opPart, size: p.size, plan: p}}
	p.steps = whole
	if p.entities {
		p.entitySteps = whole
	}
	switch p.kind {
	case kindOpaque:
		p.steps = nil
	case kindBool, kindNumber:
		p.comparable, p.dense = true, true
		p.steps = []step{{op: opNumber, size: p.size, plan: p}}
		if p.size == 1 || littleEndian && p.size == p.width() {
			p.steps[0].op = opBytes
		}
	case kindString, kindInterned:
		p.comparable = true
	case kindArray:
		p.elem.compile()
		p.comparable, p.dense = p.elem.comparable, p.elem.dense
		if len(p.elem.steps) == 0 {
			p.steps = nil
		} else if p.elem.verbatim {
			p.steps = []step{{op: opBytes, size: p.size}}
		}
	case kindStruct:
		p.compileStruct()
	}
	switch {
	case p.size == 0:
		p.comparable, p.dense, p.steps, p.entitySteps = true, true, nil, nil
	case p.marshals:
		p.steps = []step{{op: opMarshal, size: p.size, plan: p}}
	}
	p.verbatim = p.size == 0 || len(p.steps) == 1 && p.steps[0].op == opBytes && p.steps[0].size == p.size
}

func (p *Plan) compileStruct() {
	p.comparable, p.dense, p.steps, p.entitySteps = true, true, nil, nil
	var filled uintptr
	for _, f := range p.fields {
		f.plan.compile()
		p.comparable = p.comparable && f.plan.comparable
		p.dense = p.dense && f.plan.dense
		filled += f.plan.size
		p.steps = appendSteps(p.steps, f.plan.steps, f.offset)
		p.entitySteps = appendSteps(p.entitySteps, f.plan.entitySteps, f.offset)
	}
	p.dense = p.dense && filled == p.size
}

// joins reports whether s and next are plain bytes with no gap between them.
func (s step) joins(next step) bool {
	return s.op == opBytes && next.op == opBytes && s.offset+s.size == next.offset
}

// appendSteps appends the steps of a field that starts at offset.
func appendSteps(steps, more []step, offset uintptr) []step {
	for _, s := range more {
		s.offset += offset
		if last := len(steps) - 1; last >= 0 && steps[last].joins(s) {
			steps[last].size += s.size
		} else {
			steps = append(steps, s)
		}
	}
	return slices.Clip(steps)
}
