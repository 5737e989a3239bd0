package value

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// ErrMismatch reports a sound save that does not fit the program's types.
var ErrMismatch = errors.New("weft: the save does not fit this program")

// A Decoder reads what an Encoder wrote. After the first failure, which Err keeps, every read gives zeros.
type Decoder struct {
	input
	// shared lists the Interned values that have been met since the last schema.
	shared []sharedValue
	zones  zones
	// depth counts the slices and maps around the value that is being read.
	depth int
	// changed is set if the type that is being read has other fields than were saved.
	changed bool
	// migrates is set if a value within that type has a migration.
	migrates bool
	// grown counts the bytes that were allocated for such types.
	grown float64
	// levels bounds from above the values around the one that is being passed over.
	levels int
	// kept is the column that Keep is checking, or nil.
	kept *Column
	// own is the source after Reset.
	own bytesSource
}

// A sharedValue is an Interned value of the save, with what it has been read as.
type sharedValue struct {
	shape   *shape
	encoded []byte
	decoded map[*Reading]unsafe.Pointer
}

// NewDecoder returns a Decoder that reads from src.
func NewDecoder(src Source) *Decoder { return &Decoder{input: input{src: src}, zones: zones{}} }

// Reset makes d a new Decoder of Bytes(data, damaged). It works on the zero Decoder too.
func (d *Decoder) Reset(data []byte, damaged error) {
	known := d.zones
	if known == nil || len(known) > 0 {
		known = zones{}
	}
	*d = Decoder{zones: known, own: bytesSource{data, damaged}}
	d.src = &d.own
	d.nextPiece()
}

// Schema reads what Encoder.Describe wrote. It returns nil if there is no schema, or on failure.
func (d *Decoder) Schema() *Schema {
	d.shared = nil
	return d.Parse(d.Bytes(d.Uint()))
}

// Description is Schema without Parse, for a caller that may know the result. See View for how long that is good.
func (d *Decoder) Description() []byte {
	d.shared = nil
	return d.View(d.Uint())
}

// Parse returns the schema of a description, or nil if that is empty, or on failure.
func (d *Decoder) Parse(described []byte) *Schema {
	if len(described) == 0 {
		return nil
	}
	s, err := parseSchema(described)
	if err != nil {
		d.Corrupt("a type's description is unreadable: %w", err)
	}
	return s
}

// Values reads n consecutive values, of which empty ones are followed by a byte
// each. Once the input is known to hold them it calls alloc for n zero values,
// unless r passes over them.
func (d *Decoder) Values(r *Reading, n uint64, alloc func(n int) unsafe.Pointer) {
	d.changed, d.migrates = r.changed, r.migrates
	d.sequence(r, n, alloc)
}

// Plain is Values for a type that the format fixes, and that so has no schema in the save.
func (d *Decoder) Plain(p *Plan, n uint64, alloc func(n int) unsafe.Pointer) {
	s := Schema{readings: map[pairing]*Reading{}}
	_, err := s.measure(s.add(p), 1)
	d.Fail(err)
	d.Values(s.pair(0, p), n, alloc)
}

func (d *Decoder) sequence(r *Reading, length uint64, alloc func(n int) unsafe.Pointer) {
	n := d.Claim(length, max(r.shape.least, 1))
	var base unsafe.Pointer
	if r.plan != nil {
		if !d.afford(r.plan, n) {
			return
		}
		base = alloc(n)
	}
	if r.shape.least == 0 {
		d.Skip(uint64(n))
	}
	d.run(r, base, uint64(n))
}

// A type that has gained fields takes more memory than its saved bytes vouch for. These bound how much.
const (
	freeGrowth = 8 << 20
	maxGrowth  = 1024
)

// Afford reports whether n more values, which the save does not hold in full, are in proportion to it.
func (d *Decoder) Afford(p *Plan, n int) bool {
	d.grown += float64(p.size64) * float64(n)
	if d.grown > freeGrowth+maxGrowth*float64(d.received) {
		d.Fail(fmt.Errorf("%w: with its new fields %v would take over %d times the save's size: add a migration", ErrMismatch, p.typ, maxGrowth))
	}
	return d.Err() == nil
}

func (d *Decoder) afford(p *Plan, n int) bool {
	return d.Err() == nil && (!d.changed || d.Afford(p, n))
}

// run reads n values. Either n has been claimed, or the schema has a size that includes it.
func (d *Decoder) run(r *Reading, base unsafe.Pointer, n uint64) {
	switch {
	case r.shape.least == 0 && (r.plan == nil || !d.migrates):
	case r.verbatim:
		d.Fill(bytesAt(base, uintptr(n)*r.plan.size))
	case d.skips(r) && n < 1<<20:
		// The bound on n keeps the product from overflowing.
		d.Skip(n * r.shape.least)
	case r.plan != nil && n > 1 && !d.migrates && r.canScatter():
		d.scatter(r, base, int(n))
	default:
		for i := uint64(0); i < n && d.Err() == nil; i++ {
			if r.plan == nil {
				d.value(r, nil)
			} else {
				d.value(r, r.plan.nth(base, int(i)))
			}
		}
	}
}

// skips reports whether values can be passed over by their size alone.
func (d *Decoder) skips(r *Reading) bool {
	return r.plan == nil && r.shape.fixed && (d.kept == nil || !r.shape.bools)
}

func (d *Decoder) value(r *Reading, at unsafe.Pointer) {
	switch {
	case r.verbatim:
		d.Fill(bytesAt(at, r.plan.size))
		return
	case d.skips(r):
		d.Skip(r.shape.least)
		return
	case r.plan == nil:
		at = nil
	case r.migration.convert != nil:
		d.migrate(r, at)
		return
	}
	switch r.shape.Kind {
	case ShapeStruct:
		for i := 0; i < len(r.fields) && d.Err() == nil; i++ {
			d.value(r.fields[i].Reading, advance(at, r.fields[i].offset))
		}
	case ShapeArray:
		d.run(r.elem, at, r.shape.Len)
	case ShapeString:
		if at == nil {
			d.Skip(d.Uint())
		} else {
			*as[string](at) = d.Text()
		}
	case ShapeTime:
		t := d.time()
		if at != nil {
			*as[time.Time](at) = t
		}
	case ShapeShared:
		if d.kept != nil {
			d.keepShared(r)
		} else {
			d.interned(r, at)
		}
	case ShapeBool:
		saved, _ := d.ReadByte()
		d.setBool(at, saved)
	case ShapeSlice, ShapeMap, ShapeBinary:
		// The length is saved plus one, so that 0 can stand for nil.
		n := d.Uint()
		if n > 0 {
			d.collection(r, at, n-1)
		}
	default:
		d.scalar(r.plan, at)
	}
}

func (d *Decoder) scalar(p *Plan, at unsafe.Pointer) {
	var buf [16]byte
	encoded := buf[:p.width()]
	d.Fill(encoded)
	word := binary.LittleEndian.Uint64(buf[:])
	fits := true
	switch p.typ.Kind() {
	case reflect.Int:
		*as[int](at) = int(word)
		fits = uint64(int(word)) == word
	case reflect.Uint, reflect.Uintptr:
		*as[uint](at) = uint(word)
		fits = uint64(uint(word)) == word
	default:
		// A number in the machine's own byte order is verbatim, and does not get here.
		p.swapBytes(encoded)
		copy(bytesAt(at, p.size), encoded)
	}
	if !fits {
		d.Fail(fmt.Errorf("%w: a saved %v needs more than this machine's 32 bits: use a 64-bit type", ErrMismatch, p.typ))
	}
}

// collection reads a slice, a map or marshalled bytes that are not nil.
func (d *Decoder) collection(r *Reading, at unsafe.Pointer, length uint64) {
	if r.shape.Kind == ShapeBinary {
		d.binary(r.plan, at, length)
		return
	}
	levels, unread := d.levels, len(d.rest)
	d.depth++
	if at == nil {
		d.levels += r.shape.within
	}
	if d.depth > maxDepth || d.levels > maxLevels {
		d.Corrupt("%w", ErrCycle)
	}
	switch r.shape.Kind {
	case ShapeSlice:
		d.sequence(r.elem, length, func(n int) unsafe.Pointer { return r.plan.makeSlice(at, n) })
	case ShapeMap:
		d.entries(r, at, length)
	}
	d.depth--
	d.levels = levels
	if d.kept != nil {
		d.kept.noteCollection(unread, len(d.rest))
	}
}

// maxLevels bounds the stack that passing over a value takes, where the input chooses the type as well as the nesting.
const maxLevels = 20 * maxDepth

func (d *Decoder) binary(p *Plan, at unsafe.Pointer, length uint64) {
	data := d.Bytes(length)
	if at == nil || d.Err() != nil {
		return
	}
	if err := p.unmarshal(at, data); err != nil {
		d.Fail(fmt.Errorf("%w: %w", ErrMismatch, err))
	}
}

func (d *Decoder) entries(r *Reading, at unsafe.Pointer, length uint64) {
	if r.key.shape.least == 0 && length > 1 {
		d.Corrupt("a map has %d entries for one possible key", length)
	}
	n := d.Claim(length, r.key.shape.least+r.elem.shape.least)
	if at == nil {
		for i := 0; i < n && d.Err() == nil; i++ {
			d.value(r.key, nil)
			d.value(r.elem, nil)
		}
		return
	}
	p := r.plan
	if !d.afford(p.key, n) || !d.afford(p.elem, n) {
		return
	}
	m := reflect.MakeMapWithSize(p.typ, n)
	p.reflected(at).Set(m)
	if n == 0 {
		return
	}
	key, elem := p.key.alloc(), p.elem.alloc()
	for i := 0; i < n && d.Err() == nil; i++ {
		p.key.reflected(key).SetZero()
		p.elem.reflected(elem).SetZero()
		d.value(r.key, key)
		d.value(r.elem, elem)
		m.SetMapIndex(p.key.reflected(key), p.elem.reflected(elem))
	}
	if m.Len() != n {
		d.Fail(fmt.Errorf("%w: two saved keys of a %v are now equal: add a migration", ErrMismatch, p.typ))
	}
}

const missingShared = "it refers to shared value %d, which is missing or of another type"

func (d *Decoder) interned(r *Reading, at unsafe.Pointer) {
	number := d.Uint()
	if number == 0 {
		d.shared = append(d.shared, sharedValue{shape: r.shape, encoded: d.Bytes(d.Uint())})
		number = uint64(len(d.shared))
	}
	if number > uint64(len(d.shared)) || d.shared[number-1].shape != r.shape {
		d.Corrupt(missingShared, number)
	}
	if at == nil || d.Err() != nil {
		return
	}
	shared := &d.shared[number-1]
	if first := shared.decoded[r]; first != nil {
		*as[unsafe.Pointer](at) = *as[unsafe.Pointer](first)
		return
	}
	if !d.afford(r.plan.elem, 1) {
		return
	}
	held, first := r.plan.elem.alloc(), r.plan.alloc()
	section := Decoder{input: input{src: Bytes(shared.encoded, d.src.Damaged())}, zones: d.zones, depth: d.depth, migrates: d.migrates}
	section.value(r.elem, held)
	d.Fail(section.Close())
	r.plan.interner.intern(first, held)
	*as[unsafe.Pointer](at) = *as[unsafe.Pointer](first)
	if shared.decoded == nil {
		shared.decoded = map[*Reading]unsafe.Pointer{}
	}
	shared.decoded[r] = first
}
