package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// An Encoder writes values in a form that is the same on every platform.
// After the first failure, which Flush returns, it writes nothing.
type Encoder struct {
	dst   io.Writer
	buf   []byte
	table internTable
	err   error
	// trial is set if only the values that can fail are encoded.
	trial bool
}

// flushSize is how much an Encoder gathers before it writes.
const flushSize = 4 << 10

// NewEncoder returns an Encoder whose output a Decoder can read.
func NewEncoder(dst io.Writer) *Encoder { return &Encoder{dst: dst, table: internTable{}} }

// NewTrial returns an Encoder that writes nothing, and fails where one from NewEncoder would.
// It spends no time on the values of a plan that is not Fallible.
func NewTrial() *Encoder { return &Encoder{dst: io.Discard, trial: true} }

// Marshals reports whether hashing, encoding or copying a value can call a marshaler of the user's.
func (p *Plan) Marshals() bool { return p.marshalsWithin }

// Fallible reports whether encoding can fail for some values of the type: by a marshaler, or by their nesting.
func (p *Plan) Fallible() bool { return p.marshalsWithin || p.recursive }

// Uint writes a varint.
func (e *Encoder) Uint(u uint64) { e.gathered(binary.AppendUvarint(e.buf, u)) }

// Text writes a length and a string.
func (e *Encoder) Text(s string) { e.gathered(appendString(e.buf, s)) }

// Values writes n consecutive values, without their opaque parts.
func (e *Encoder) Values(p *Plan, base unsafe.Pointer, n int) {
	if e.trial && !p.Fallible() {
		return
	}
	if size := uintptr(n) * p.size; p.verbatim && size >= flushSize {
		if e.Flush() == nil {
			_, e.err = e.dst.Write(bytesAt(base, size))
		}
		return
	}
	const batch = 64
	for i := 0; i < n && e.err == nil; i += batch {
		buf, err := p.encode(e.buf, p.nth(base, i), min(batch, n-i), e.table, trail{})
		if err != nil {
			e.err = fmt.Errorf("a value of %v: %w", p.typ, err)
		}
		e.gathered(buf)
	}
}

// Pad writes n zero bytes.
func (e *Encoder) Pad(n int) {
	for ; n > 0; n -= flushSize {
		e.gathered(append(e.buf, make([]byte, min(n, flushSize))...))
	}
}

// Describe starts a run of values of one type, which a reader can take in apart
// from all others. It writes the type's schema, or with a nil p that there is none.
func (e *Encoder) Describe(p *Plan) {
	clear(e.table)
	var described []byte
	if p != nil {
		var err error
		described, err = p.description()
		e.Fail(err)
	}
	e.gathered(append(binary.AppendUvarint(e.buf, uint64(len(described))), described...))
}

// Reset forgets all that was written and any failure, so that what follows can be read alone.
func (e *Encoder) Reset() {
	clear(e.table)
	e.buf, e.err = e.buf[:0], nil
}

// Fail records err, unless something failed before.
func (e *Encoder) Fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// Empty reports whether the type's values take no bytes when encoded.
func (p *Plan) Empty() bool { return len(p.steps) == 0 }

// Flush writes what is gathered.
func (e *Encoder) Flush() error {
	if e.err == nil && len(e.buf) > 0 {
		_, e.err = e.dst.Write(e.buf)
	}
	e.buf = e.buf[:0]
	return e.err
}

func (e *Encoder) gathered(buf []byte) {
	e.buf = buf
	if len(buf) >= flushSize {
		_ = e.Flush() // The error stays in e.err.
	}
}

// internTable numbers the Interned values that a save has written, by their encoding.
type internTable map[internKey]uint64

type internKey struct {
	plan    *Plan
	encoded string
}

// encode appends n values to buf. Without a table the result is only fit for
// hashing: a map is the sum of its entries' hashes and a time lacks its zone's names.
func (p *Plan) encode(buf []byte, base unsafe.Pointer, n int, table internTable, t trail) (_ []byte, err error) {
	if p.verbatim {
		return append(buf, bytesAt(base, uintptr(n)*p.size)...), nil
	}
	for i := range n {
		for j := range p.steps {
			s := &p.steps[j]
			switch at := advance(p.nth(base, i), s.offset); s.op {
			case opBytes:
				buf = append(buf, bytesAt(at, s.size)...)
			case opNumber:
				buf = s.plan.appendNumber(buf, at)
			case opMarshal:
				var data []byte
				data, err = s.plan.marshal(at)
				buf = append(appendLength(buf, len(data), data == nil), data...)
			case opPart:
				buf, err = s.plan.encodePart(buf, at, table, t)
			}
			if err != nil {
				return buf, err
			}
		}
	}
	return buf, nil
}

func (p *Plan) encodePart(buf []byte, at unsafe.Pointer, table internTable, t trail) (_ []byte, err error) {
	switch p.kind {
	case kindString:
		return appendString(buf, *as[string](at)), nil
	case kindTime:
		return appendTime(buf, *as[time.Time](at), table != nil), nil
	case kindArray:
		return p.elem.encode(buf, at, p.typ.Len(), table, t)
	case kindInterned:
		return p.encodeInterned(buf, at, table, t)
	}
	t, err = t.into(p, at)
	if err != nil {
		return buf, err
	}
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		buf = appendLength(buf, n, base == nil)
		if table != nil && len(p.elem.steps) == 0 {
			// A byte for each empty element keeps the length in proportion to the file.
			return append(buf, make([]byte, n)...), nil
		}
		return p.elem.encode(buf, base, n, table, t)
	}
	m := p.reflected(at)
	buf = appendLength(buf, m.Len(), m.IsNil())
	entries, err := p.encodeEntries(at, table, t)
	return append(buf, entries...), err
}

// encodeInterned writes a value in full the first time, and its number after
// that. The full form stands alone, so that a reader can put off decoding it.
func (p *Plan) encodeInterned(buf []byte, at unsafe.Pointer, table internTable, t trail) (_ []byte, err error) {
	if p.endless {
		return p.encodeEndless(buf, at, t)
	}
	if table == nil {
		return p.elem.encode(buf, p.held(at), 1, nil, t)
	}
	start := len(buf)
	buf, err = p.elem.encode(buf, p.held(at), 1, internTable{}, t)
	if err != nil {
		return buf, err
	}
	if number, ok := table[internKey{p, string(buf[start:])}]; ok {
		return binary.AppendUvarint(buf[:start], number), nil
	}
	encoded := string(buf[start:])
	table[internKey{p, encoded}] = uint64(len(table) + 1)
	return appendString(append(buf[:start], 0), encoded), nil
}

// encodeEndless appends, for a hash, 0 at the end of a chain and otherwise 1 and the value.
// A value that is zero but for its opaque parts is an end too, because a copy may lack those.
func (p *Plan) encodeEndless(buf []byte, at unsafe.Pointer, t trail) (_ []byte, err error) {
	if p.endsChain(at) {
		return append(buf, 0), nil
	}
	start := len(buf)
	buf, err = p.elem.encode(append(buf, 1), p.held(at), 1, nil, t)
	if err != nil {
		return buf, err
	}
	end := len(buf)
	buf, err = p.elem.encode(buf, p.zero, 1, nil, t)
	if bytes.Equal(buf[start+1:end], buf[end:]) {
		return append(buf[:start], 0), err
	}
	return buf[:end], err
}

// encodeEntries encodes a map's entries in an order that depends on their content alone.
func (p *Plan) encodeEntries(at unsafe.Pointer, table internTable, t trail) (buf []byte, err error) {
	if table == nil {
		var sum uint64
		err = p.entries(at, func(key, elem unsafe.Pointer) (err error) {
			buf, err = p.encodeEntry(buf[:0], key, elem, nil, t)
			sum += xxh3.Hash(buf)
			return err
		})
		if err != nil {
			return nil, err
		}
		return binary.LittleEndian.AppendUint64(buf[:0], sum), nil
	}
	sorted, err := p.sortedEntries(at, t)
	for i := 0; i < len(sorted) && err == nil; i++ {
		buf, err = p.encodeEntry(buf, sorted[i].key, sorted[i].elem, table, t)
	}
	return buf, err
}

type hashedEntry struct {
	hash      uint64
	key, elem unsafe.Pointer
}

// sortedEntries returns shallow copies of a map's entries, ordered by their hashes.
func (p *Plan) sortedEntries(at unsafe.Pointer, t trail) (sorted []hashedEntry, err error) {
	// One entry needs no hash, which in a long chain of maps would take quadratic time.
	several := p.reflected(at).Len() > 1
	var buf []byte
	err = p.entries(at, func(key, elem unsafe.Pointer) (err error) {
		if several {
			buf, err = p.encodeEntry(buf[:0], key, elem, nil, t)
		}
		sorted = append(sorted, hashedEntry{xxh3.Hash(buf), p.key.duplicate(key), p.elem.duplicate(elem)})
		return err
	})
	slices.SortFunc(sorted, func(a, b hashedEntry) int { return cmp.Compare(a.hash, b.hash) })
	return sorted, err
}

func (p *Plan) encodeEntry(buf []byte, key, elem unsafe.Pointer, table internTable, t trail) ([]byte, error) {
	buf, err := p.key.encode(buf, key, 1, table, t)
	if err != nil {
		return buf, err
	}
	return p.elem.encode(buf, elem, 1, table, t)
}

// appendNumber appends a number in little-endian order at its encoded width.
func (p *Plan) appendNumber(buf []byte, at unsafe.Pointer) []byte {
	switch p.typ.Kind() {
	case reflect.Int:
		return binary.LittleEndian.AppendUint64(buf, uint64(*as[int](at)))
	case reflect.Uint, reflect.Uintptr:
		return binary.LittleEndian.AppendUint64(buf, uint64(*as[uint](at)))
	}
	buf = append(buf, bytesAt(at, p.size)...)
	p.swapBytes(buf[len(buf)-int(p.size):])
	return buf
}

// swapBytes changes the byte order of one number.
func (p *Plan) swapBytes(number []byte) {
	if k := p.typ.Kind(); k == reflect.Complex64 || k == reflect.Complex128 {
		slices.Reverse(number[:len(number)/2])
		number = number[len(number)/2:]
	}
	slices.Reverse(number)
}

func appendLength(buf []byte, n int, isNil bool) []byte {
	if isNil {
		return append(buf, 0)
	}
	return binary.AppendUvarint(buf, uint64(n)+1)
}

func appendString(buf []byte, s string) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(s))), s...)
}
