package value

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Digest returns a hash of the content of the value at at that is the same on
// every platform. Padding, capacity, the order of maps and opaque parts do not
// count, nor does what follows a cycle or a marshaler's error.
func (p *Plan) Digest(seed uint64, at unsafe.Pointer) uint64 {
	if p.verbatim {
		return xxh3.HashSeed(bytesAt(at, p.size), seed)
	}
	// The buffer stays on the stack only as long as the recursive encoder does not see it.
	buf := make([]byte, 0, 128)
	for i := range p.steps {
		switch s := &p.steps[i]; {
		case len(buf)+int(s.size)*2 > cap(buf) || s.op > opNumber:
			return p.digestOfAnySize(seed, at)
		case s.op == opBytes:
			buf = append(buf, bytesAt(advance(at, s.offset), s.size)...)
		default:
			buf = s.plan.appendNumber(buf, advance(at, s.offset))
		}
	}
	return xxh3.HashSeed(buf, seed)
}

var digestBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (p *Plan) digestOfAnySize(seed uint64, at unsafe.Pointer) uint64 {
	buf := digestBuffers.Get().(*[]byte)
	defer digestBuffers.Put(buf)
	*buf, _ = p.encode((*buf)[:0], at, 1, nil, trail{})
	return xxh3.HashSeed(*buf, seed)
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
	if t, err = t.into(p, at); err != nil {
		return buf, err
	}
	if p.kind == kindSlice {
		base, n := sliceAt(at)
		return p.elem.encode(appendLength(buf, n, base == nil), base, n, table, t)
	}
	m := p.reflected(at)
	buf = appendLength(buf, m.Len(), m.IsNil())
	entries, err := p.encodeEntries(at, table, t)
	return append(buf, entries...), err
}

// encodeInterned writes a value in full the first time, and its number after that.
func (p *Plan) encodeInterned(buf []byte, at unsafe.Pointer, table internTable, t trail) (_ []byte, err error) {
	if table == nil {
		return p.elem.encode(buf, p.held(at), 1, nil, t)
	}
	start := len(buf)
	if buf, err = p.elem.encode(append(buf, 0), p.held(at), 1, table, t); err != nil {
		return buf, err
	}
	if number, ok := table[internKey{p, string(buf[start:])}]; ok {
		return binary.AppendUvarint(buf[:start], number), nil
	}
	table[internKey{p, string(buf[start:])}] = uint64(len(table) + 1)
	return buf, nil
}

// encodeEntries encodes a map's entries in an order that depends on their content alone.
func (p *Plan) encodeEntries(at unsafe.Pointer, table internTable, t trail) (buf []byte, err error) {
	type entry struct {
		hash      uint64
		key, elem reflect.Value
	}
	var sorted []entry
	var sum uint64
	err = p.entries(at, func(key, elem unsafe.Pointer) (err error) {
		buf, err = p.encodeEntry(buf[:0], key, elem, nil, t)
		hash := xxh3.Hash(buf)
		sum += hash
		if table != nil {
			sorted = append(sorted, entry{hash, p.key.duplicate(key), p.elem.duplicate(elem)})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if buf = buf[:0]; table == nil {
		return binary.LittleEndian.AppendUint64(buf, sum), nil
	}
	slices.SortFunc(sorted, func(a, b entry) int { return cmp.Compare(a.hash, b.hash) })
	for _, e := range sorted {
		if buf, err = p.encodeEntry(buf, e.key.Addr().UnsafePointer(), e.elem.Addr().UnsafePointer(), table, t); err != nil {
			return nil, err
		}
	}
	return buf, nil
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

func appendTime(buf []byte, t time.Time, withNames bool) []byte {
	zone, offset := t.Zone()
	buf = binary.LittleEndian.AppendUint64(buf, uint64(t.Unix()))
	buf = binary.LittleEndian.AppendUint32(buf, uint32(t.Nanosecond()))
	buf = binary.LittleEndian.AppendUint32(buf, uint32(offset))
	if withNames {
		buf = appendString(appendString(buf, t.Location().String()), zone)
	}
	return buf
}
