package jsonvalue

import (
	"encoding"
	"encoding/base64"
	"reflect"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// Decoder sets values from nodes.
type Decoder struct {
	// Entity returns the entity that a string or a number names.
	Entity func(Node) (entity.ID, error)
	// Room is how many bytes slices, maps and shared values may still take. A text of a few bytes can ask for large elements.
	Room int64

	shapes shapes
}

// Decode sets v, which must have an address. Fields of structs that the node does not name stay as they are.
// Slices and maps are replaced, and never written to. After an error v may be half set.
func (d *Decoder) Decode(n Node, v reflect.Value) error { return d.decode(n, value.Of(v.Type()), v) }

func (d *Decoder) decode(n Node, p *value.Plan, v reflect.Value) error {
	s := d.shapes.of(p)
	switch s.read {
	case asEntity:
		return d.decodeEntity(n, mem.As[entity.ID](mem.CellIn(v)))
	case asDuration:
		return decodeDuration(n, v)
	case asTime:
		return decodeTime(n, v)
	case asShared:
		if err := d.take(n, 1, p.Held().Type().Size()); err != nil {
			return err
		}
		held := p.CopyHeld(mem.CellIn(v).Ptr)
		if err := d.decode(n, p.Held(), held); err != nil {
			return err
		}
		p.Hold(mem.CellIn(v).Ptr, held)
		return nil
	}
	switch {
	case n.IsNull() && s.read != asOwnJSON && (p.Opaque() != nil || p.MarshalsItself()):
		v.SetZero() // This is how a transient value is written, too.
		return nil
	case s.read == asOwnJSON, s.read != byKind && n.isString():
		return decodeOwn(n, s, v)
	case s.read == asOwnBinary, s.written == asOwnText && (!p.Flat() || p.IsTime()):
		return n.mismatch("a string")
	}
	return d.decodeKind(n, s, v)
}

func (d *Decoder) decodeEntity(n Node, id *entity.ID) (err error) {
	switch {
	case n.IsNull():
		*id = entity.None
	case n.isString() || n.isNumber():
		*id, err = d.Entity(n)
	default:
		err = n.mismatch("an entity's id in quotes, or null")
	}
	return err
}

func decodeOwn(n Node, s *shape, v reflect.Value) (err error) {
	if !s.plan.Flat() {
		v.SetZero() // The method could write to memory that the value shares.
	}
	// Each method gets a copy, which it may keep or change.
	switch target := v.Addr().Interface(); s.read {
	case asOwnJSON:
		err = target.(jsonUnmarshaler).UnmarshalJSON(append([]byte(nil), n.Raw()...))
	case asOwnText:
		err = target.(encoding.TextUnmarshaler).UnmarshalText([]byte(n.Text()))
	default:
		var data []byte
		data, err = base64.StdEncoding.DecodeString(n.Text())
		if err == nil {
			err = target.(encoding.BinaryUnmarshaler).UnmarshalBinary(data)
		}
	}
	if err != nil {
		return n.Errorf("%s is no %v: %w", n, v.Type(), err)
	}
	return nil
}

func (d *Decoder) decodeKind(n Node, s *shape, v reflect.Value) error {
	switch kind := v.Kind(); kind {
	case reflect.Struct:
		return n.Fields("field", s.choices, func(number int, inner Node) error {
			f := &s.fields[number]
			return d.decode(inner, f.plan, f.in(v))
		})
	case reflect.Array:
		if err := checkLength(n, v.Len()); err != nil {
			return err
		}
		return d.decodeElements(n, s.plan.Elem(), v)
	case reflect.Slice:
		return d.decodeSlice(n, s.plan.Elem(), v)
	case reflect.Map:
		return d.decodeMap(n, s.plan, v)
	default:
		if isOpaque(kind) {
			return n.Errorf("a %v cannot be read from JSON: leave it out, and set it in the program", v.Type())
		}
		return decodeScalar(n, v)
	}
}

// checkLength returns an error unless a node is an array of a length.
func checkLength(n Node, want int) error {
	if !n.isArray() {
		return n.mismatch("an array in [ ]")
	}
	count := n.innerCount()
	if count == want {
		return nil
	}
	for element := range n.inner() {
		if count > want && isDecimalComma(n.doc.text, int(element.span().end)) {
			return n.Errorf("expected %d elements, but found %d: perhaps %s", want, count, decimalCommaCure)
		}
	}
	return n.Errorf("expected %d elements, but found %d", want, count)
}

func (d *Decoder) decodeElements(n Node, elem *value.Plan, v reflect.Value) error {
	i := -1
	return n.Elements(func(element Node) error {
		i++
		return d.decode(element, elem, v.Index(i))
	})
}

// take accounts for some values of a size.
func (d *Decoder) take(n Node, count int, size uintptr) error {
	if size > 0 && int64(count) > d.Room/int64(size) {
		return n.Errorf("with these %d bytes, the values pass the limit on the memory that they may take", int64(count)*int64(size))
	}
	d.Room -= int64(count) * int64(size)
	return nil
}

func (d *Decoder) decodeSlice(n Node, elem *value.Plan, v reflect.Value) error {
	v.SetZero()
	if !n.isArray() {
		return n.Elements(nil) // This accepts null, and refuses all else.
	}
	count := n.innerCount()
	if err := d.take(n, count, elem.Type().Size()); err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), count, count))
	return d.decodeElements(n, elem, v)
}

// decodeMap reads an object, or an array of pairs if the keys cannot be those of an object.
func (d *Decoder) decodeMap(n Node, p *value.Plan, v reflect.Value) error {
	v.SetZero()
	if n.IsNull() {
		return nil
	}
	v.Set(reflect.MakeMap(v.Type()))
	key, elem := reflect.New(p.Key().Type()).Elem(), reflect.New(p.Elem().Type()).Elem()
	entry := func(keyNode, elemNode Node) error {
		key.SetZero()
		elem.SetZero()
		if err := d.take(keyNode, 1, key.Type().Size()+elem.Type().Size()); err != nil {
			return err
		}
		if err := d.decode(keyNode, p.Key(), key); err != nil {
			return err
		}
		if v.MapIndex(key).IsValid() {
			return keyNode.Errorf("the key %s is repeated: keep one", keyNode)
		}
		if err := d.decode(elemNode, p.Elem(), elem); err != nil {
			return err
		}
		v.SetMapIndex(key, elem)
		return nil
	}
	if d.shapes.of(p.Key()).isKey() {
		return n.Members(entry)
	}
	return n.Elements(func(pair Node) error {
		if !pair.isArray() || pair.innerCount() != 2 {
			return pair.mismatch("a key and its value, as in [1.5, 7]")
		}
		first := Node{pair.doc, pair.number + 1}
		return entry(first, Node{pair.doc, first.span().next})
	})
}
