package ecsjson

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// Write writes a world's entities and resources as a file that [Spawn] reads back, with their flags, children and links in order.
// The same contents always give the same text: entities are in the order of their indexes, each with its children
// within it, and only those that something refers to have an id.
//
// [ecs.Transient] and [ecs.Local] types are left out, and so are the resources of schedulers and sessions, such as a state.
// So is what the ready-made systems build from the entities: grids, points, cells, and which colliders touch. A raster is written.
//
// A dead entity in a value is written as null, and an entry of a map with one in its key is left out.
// A pointer, function, channel or interface that is not nil gives [ecs.ErrOpaque],
// unless the type that holds it marshals itself. Nothing is written if a value cannot be, or if the file would be too large.
func Write(dst io.Writer, w *ecs.World) error {
	if dst == nil {
		panic(misuse.Mistake("ecsjson.Write was given a nil writer: pass a file or a buffer"))
	}
	text, err := format(structureOf(w))
	if err == nil {
		_, err = dst.Write(text)
	}
	if err != nil {
		return fmt.Errorf("weft: ecsjson.Write: %w", err)
	}
	return nil
}

func format(w *structure.World) ([]byte, error) {
	w.CheckOutsideStage("ecsjson.Write")
	defer w.Thaw(w.Freeze("ecsjson.Write"))
	if w.Store.Len() > maxEntities {
		return nil, fmt.Errorf("the world has %d entities, and the limit of a file is %d: use Save", w.Store.Len(), maxEntities)
	}
	out := &writer{outline: newOutline(w), names: map[*registry.Type][]byte{}}
	out.encoder.Entity = out.idOf
	out.open("{")
	out.key("entities")
	out.open("[")
	for _, id := range out.tops {
		out.entity(id, 1)
	}
	out.close("]")
	out.values("resources", resourcesOf(w), 0)
	out.close("}")
	out.put("\n")
	return out.text, out.err
}

// A writer writes the parts of a file. After an error it writes no more.
type writer struct {
	*outline
	printer
	encoder jsonvalue.Encoder
	names   map[*registry.Type][]byte // These are in quotes.
	draft   structure.Draft
	scratch []byte
}

func (out *writer) entity(id structure.ID, generation int) {
	if out.err != nil {
		return
	}
	out.draft = out.w.Describe(id, out.draft)
	out.item()
	out.open("{")
	if _, has := out.idOf(id); has {
		out.key("id")
		out.reference(id)
	}
	if generation == 1 && out.draft.Parent != 0 {
		out.key("parent")
		out.reference(out.draft.Parent)
	}
	if out.draft.Disabled {
		out.key("disabled")
		out.put("true")
	}
	out.values("components", out.draft.Components, id)
	out.disabledComponents(out.draft.Components)
	out.links(id, out.draft.Links)
	if child := out.w.Hierarchy.FirstChild(id); child != 0 && generation < maxGenerations {
		out.key("children")
		out.open("[")
		for ; child != 0; child = out.w.Hierarchy.NextSibling(child) {
			out.entity(child, generation+1)
		}
		out.close("]")
	}
	out.close("}")
}

func (out *writer) reference(id structure.ID) {
	name, _ := out.idOf(id)
	out.put(`"`, name, `"`)
}

func (out *writer) typeName(t *registry.Type) {
	if out.names[t] == nil {
		name, err := jsonvalue.AppendString(nil, shortestName(&out.w.Types, t))
		out.names[t] = name
		out.fail(err)
	}
	out.put(string(out.names[t]))
}

// values writes an entity's components, or the resources if there is no owner.
func (out *writer) values(key string, values []structure.DraftValue, owner structure.ID) {
	if len(values) == 0 {
		return
	}
	out.key(key)
	out.open("{")
	for _, v := range values {
		out.item()
		out.typeName(v.Type)
		out.put(": ")
		out.value(v, owner)
	}
	out.close("}")
}

func (out *writer) value(v structure.DraftValue, owner structure.ID) {
	if out.err != nil {
		return
	}
	var err error
	kind := v.Type.Kind
	out.scratch, err = out.encoder.Append(out.scratch[:0], kind.Ruled(), kind.Reflected(v.Value))
	switch {
	case err == nil:
		out.wrapped(out.scratch)
	case owner == 0:
		out.fail(fmt.Errorf("the resource %v: %w", v.Type, err))
	default:
		out.fail(fmt.Errorf("the %v of entity %v: %w", v.Type, owner, err))
	}
}

func (out *writer) disabledComponents(components []structure.DraftValue) {
	if !slices.ContainsFunc(components, func(c structure.DraftValue) bool { return c.Disabled }) {
		return
	}
	out.key("disabledComponents")
	out.open("[")
	for _, c := range components {
		if c.Disabled {
			out.item()
			out.typeName(c.Type)
		}
	}
	out.close("]")
}

func (out *writer) links(source structure.ID, links []structure.DraftValue) {
	if len(links) == 0 {
		return
	}
	out.key("links")
	out.open("[")
	for _, l := range links {
		out.item()
		out.put(`{"relation": `)
		out.typeName(l.Type)
		out.put(`, "target": `)
		out.reference(l.Target)
		if order := out.orders[linkEnds{l.Type, source, l.Target}]; order > 0 {
			out.put(`, "order": `, strconv.Itoa(order))
		}
		if l.Type.Kind.Size > 0 {
			out.put(`, "value": `)
			out.value(l, source)
		}
		out.put("}")
	}
	out.close("]")
}
