package value

// A Column is saved values that have been checked, and are kept as bytes for a reader that has no Go type for them.
// The zero Column is empty.
type Column struct {
	schema *Schema // This is nil if the type is transient.
	root   *shape
	n      int
	// data starts with the first value, and may go on after the last.
	data []byte
	// starts has the offset of each value and of their end, unless all have one size.
	starts []int
	// ends maps the offset of the elements of each long slice or map to that of their end.
	ends map[int]int
	// shared lists the Interned values, each as a column of one, and fullForms finds them by the offset of that form.
	shared    []*Column
	fullForms map[int]*Column
	// referred adds up the weights of the Interned values at each use, and weight is that plus the column's own bytes.
	referred, weight uint64
}

// Keep is Values without a Go type. It checks n values as far as their schema allows, which is nil for a transient type,
// and makes c refer to them. The Decoder's source must come from Bytes, and its data must not change afterwards.
func (d *Decoder) Keep(c *Column, s *Schema, n uint64) {
	if s == nil {
		*c = Column{n: d.Claim(n, 1)}
		d.Skip(n)
		return
	}
	r := s.pair(0, nil)
	*c = Column{schema: s, root: r.shape, data: d.rest}
	d.kept = c
	if r.shape.fixed {
		d.Values(r, n, nil)
	} else {
		c.starts = make([]int, d.Claim(n, r.shape.least)+1)
		for i := 1; i < len(c.starts) && d.Err() == nil; i++ {
			d.value(r, nil)
			c.starts[i] = len(c.data) - len(d.rest)
		}
	}
	d.kept = nil
	c.n = int(n)
	if d.Err() != nil {
		*c = Column{}
	}
}

// noteCollection takes the number of bytes that were unread before and after the elements of a slice or a map.
func (c *Column) noteCollection(before, after int) {
	const long = 64
	if before-after >= long {
		if c.ends == nil {
			c.ends = map[int]int{}
		}
		c.ends[len(c.data)-before] = len(c.data) - after
	}
}

// keepShared is interned for Keep. It checks each value once, where its full form stands.
func (d *Decoder) keepShared(r *Reading) {
	c := d.kept
	at, number := len(c.data)-len(d.rest), d.Uint()
	if number == 0 {
		if c.fullForms == nil {
			c.fullForms = map[int]*Column{}
		}
		c.fullForms[at] = d.keepFullForm(r.elem)
		c.shared = append(c.shared, c.fullForms[at])
		number = uint64(len(c.shared))
	}
	if number > uint64(len(c.shared)) || c.shared[number-1].root != r.elem.shape {
		d.Corrupt(missingShared, number)
		return
	}
	const heavy = 1 << 60
	c.referred = min(c.referred+c.shared[number-1].weight, heavy)
}

func (d *Decoder) keepFullForm(r *Reading) *Column {
	size := d.Uint()
	held := &Column{schema: d.kept.schema, root: r.shape, n: 1, data: d.rest[:min(size, uint64(len(d.rest)))]}
	d.Skip(size)
	if d.Err() != nil {
		return held
	}
	section := Decoder{input: input{src: Bytes(held.data, d.src.Damaged())}, zones: d.zones, depth: d.depth, levels: d.levels, kept: held}
	section.nextPiece()
	section.value(r, nil)
	d.Fail(section.Close())
	held.weight = held.referred + size
	return held
}

// Len returns the number of values.
func (c *Column) Len() int { return c.n }

// Transient reports whether the save holds only the number of the values. At must then not be called.
func (c *Column) Transient() bool { return c.schema == nil }

// At returns value i.
func (c *Column) At(i int) Saved { return Saved{c, c.root, c.start(i)} }

func (c *Column) start(i int) int {
	if c.starts != nil {
		return c.starts[i]
	}
	return i * int(c.root.least)
}

// Encoded returns the bytes of value i.
func (c *Column) Encoded(i int) []byte { return c.data[c.start(i):c.start(i+1)] }

// EncodesLike reports whether a value of c and one of other are equal if their bytes are.
func (c *Column) EncodesLike(other *Column) bool {
	return c.schema.described == other.schema.described && c.shared == nil && other.shared == nil
}

// Decoder returns the column's schema, and a Decoder that is about to read its values. The column must not be transient.
func (c *Column) Decoder(damaged error) (*Decoder, *Schema) {
	return NewDecoder(Bytes(c.data, damaged)), c.schema
}
