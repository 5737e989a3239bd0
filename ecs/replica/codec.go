package replica

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/value"
)

// A codec is a listing in one world. It turns values into bytes and back, as a save does.
type codec struct {
	listing
	// number stands for the codec in packets.
	number uint16
	public ecs.Type
	entry  *registry.Type
	// shape is the hash of the type's description.
	shape uint32
	// size is that of each encoded value, or varying.
	size int

	plan    *value.Plan
	reading *value.Reading
	decoder value.Decoder
	decoded mem.Vector
}

const varying = -1

// partSize returns the size of the data of a part that is not removed, or varying.
func (c *codec) partSize() int {
	if c.role == roleHead || c.role == roleRelation {
		return varying
	}
	return c.size
}

// codecs are a schema in one world, by number: the head, and then the components, relations and resources, each by name.
type codecs []*codec

// only returns the codecs of one role.
func (cs codecs) only(r role) codecs {
	return slices.DeleteFunc(slices.Clone(cs), func(c *codec) bool { return c.role != r })
}

// newCodecs binds a schema to a world. The components that the world does not know get some options.
func newCodecs(w *ecs.World, schema *Schema, componentOptions ...ecs.ComponentOption) (codecs, error) {
	schema.check()
	options := map[role][]ecs.ComponentOption{
		roleComponent: componentOptions,
		roleRelation:  {ecs.Tracked(), ecs.Relation()},
		roleResource:  {ecs.Tracked()},
	}
	all := codecs{new(codec)}
	// Resources come last, so that a type in two roles gets the options of the other.
	byRole := func(a, b listing) int { return cmp.Compare(a.role, b.role) }
	for _, l := range slices.SortedStableFunc(slices.Values(schema.listings), byRole) {
		c, err := newCodec(w, l, options[l.role])
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	if len(all) > math.MaxUint16 || len(all.manifest().data) > maxManifest {
		return nil, errors.New("weft: a schema holds at most 65,534 types, whose names take 1 MiB together: list fewer")
	}
	slices.SortFunc(all[1:], func(a, b *codec) int { return a.describe().compare(b.describe()) })
	for i, c := range all {
		c.number = uint16(i)
	}
	return all, nil
}

func newCodec(w *ecs.World, l listing, options []ecs.ComponentOption) (*codec, error) {
	types := &core.ScopeOf(w).World().Types
	if types.ByKey(l.goType.Key()) == nil {
		if err := l.register(w, options...); err != nil {
			return nil, err
		}
	}
	t := types.ByKey(l.goType.Key())
	switch {
	case l.role == roleComponent && t.Options.Relation:
		return nil, fmt.Errorf("weft: %v is a relation in this world: list it with replica.Relation", t)
	case l.role == roleRelation && !t.Options.Relation:
		return nil, fmt.Errorf("weft: %v is no relation in this world: register it with ecs.Relation, or list it with replica.Component", t)
	case t.Transient():
		return nil, fmt.Errorf("weft: %v is Local or Transient, so its values stay in this process: leave it out of the schema", t)
	}
	if err := t.Kind.Savable(); err != nil {
		return nil, err
	}
	c := &codec{listing: l, entry: t, size: varying, plan: t.Kind.Ruled(), decoded: mem.Vector{Kind: t.Kind}}
	c.public, _ = w.Type(t.Name)
	return c, c.learnShape()
}

func (c *codec) learnShape() (err error) {
	var described bytes.Buffer
	encoder := value.NewEncoder(&described)
	encoder.Describe(c.plan)
	if err := encoder.Flush(); err != nil {
		return err
	}
	c.shape = uint32(xxh3.Hash(described.Bytes()))
	c.decoder.Reset(described.Bytes(), ErrCorrupt)
	if c.reading, _, err = c.decoder.Schema().Match(c.plan); err != nil {
		return err
	}
	if size, fixed := c.reading.FixedSize(); fixed {
		c.size = int(min(size, maxEntity+1))
	}
	return nil
}

// decode returns the value in data, which is good until the next call.
func (c *codec) decode(data []byte) (mem.Cell, error) {
	c.decoded.Truncate(0)
	if c.size == 0 {
		c.decoded.Zeroed(1)
		return c.decoded.At(0), nil
	}
	c.decoder.Reset(data, ErrCorrupt)
	c.decoder.Values(c.reading, 1, c.decoded.Zeroed)
	if err := c.decoder.Close(); err != nil {
		return mem.Cell{}, fmt.Errorf("%w, in a value of %v", err, c.entry)
	}
	return c.decoded.At(0), nil
}

// An encoder encodes one value at a time.
type encoder struct {
	values *value.Encoder
	out    bytes.Buffer
}

func newEncoder() *encoder {
	e := new(encoder)
	e.values = value.NewEncoder(&e.out)
	return e
}

// encode returns the bytes of a value, which are good until the next call.
func (e *encoder) encode(c *codec, v mem.Cell) ([]byte, error) {
	e.out.Reset()
	e.values.Reset()
	if c.size == varying {
		e.encodeVarying(c, v)
	} else {
		e.values.Values(c.plan, v.Ptr, 1)
	}
	err := e.values.Flush()
	return e.out.Bytes(), err
}

// encodeVarying is for the values that may hold a marshaler. Its panic counts as its error, so that no mirror is left half made.
func (e *encoder) encodeVarying(c *codec, v mem.Cell) {
	defer func() {
		if r := recover(); r != nil {
			e.values.Fail(fmt.Errorf("a MarshalBinary method in %v has panicked: %v", c.entry, r))
		}
	}()
	e.values.Values(c.plan, v.Ptr, 1)
}
