package inspector

import (
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/links"
)

// maxListed bounds the values and the children of one entity that are listed at a time.
const maxListed = 64

// An entity is what the page shows of one.
type entity struct {
	ID         ecs.Entity   `json:"id"`
	Dead       bool         `json:"dead,omitzero"`
	Disabled   bool         `json:"disabled,omitzero"`
	Parent     ecs.Entity   `json:"parent,omitzero"`
	Children   []ecs.Entity `json:"children,omitzero"`
	ChildCount int          `json:"childCount,omitzero"`
	Values     []value      `json:"values"`
	ValueCount int          `json:"valueCount"`
	// ChildOf is the label of the hierarchy, if the entity has a parent.
	ChildOf string `json:"childOf,omitzero"`
	// Unmatched is set if the entity does not match the request's search.
	Unmatched bool `json:"unmatched,omitzero"`
	// Frame says what the last frame did to the entity, if the request asks and the frame before was recorded.
	Frame *frameChanges `json:"frame,omitzero"`
}

// A value is what the page shows of a component, link or resource.
type value struct {
	Name     string     `json:"name"`
	Label    string     `json:"label,omitzero"`
	Text     string     `json:"text"`
	Fields   []field    `json:"fields,omitzero"`
	Disabled bool       `json:"disabled,omitzero"`
	Target   ecs.Entity `json:"target,omitzero"`
	Note     string     `json:"note,omitzero"`
	Change   string     `json:"change,omitzero"` // Change says what a frame did that no field shows.
}

// A field is one of a struct, or else all of a value and without a name. It has a text or fields of its own.
type field struct {
	Name   string  `json:"name,omitzero"`
	Text   string  `json:"text,omitzero"`
	Fields []field `json:"fields,omitzero"`
	Was    string  `json:"was,omitzero"`
}

func describeField(name string, v reflect.Value, s *shape, depth int) field {
	if !s.hasFields() || depth >= maxDepth {
		return field{Name: name, Text: format(v, s, depth)}
	}
	d := field{Name: name}
	for i, inner := range s.fields {
		d.Fields = append(d.Fields, describeField(inner.name, v.Field(i), inner.shape, depth+1))
	}
	return d
}

// A listing says where the lists of an entity's values and children start.
type listing struct{ values, children int }

func (v view) describeValue(p part, names labels) value {
	d := value{Name: p.Name, Label: names.of(p.Name), Disabled: p.disabled, Target: p.target}
	if v.unrecorded(p.Type) {
		d.Text, d.Note = "{}", "not recorded"
		return d
	}
	if v.past && p.Kind.HasTransient() {
		d.Note = "its transient parts are not recorded"
	}
	held, s := p.reflected(), shapeOf(p.Kind.Type)
	d.Text = format(held, s, 0)
	if s.hasFields() {
		d.Fields = describeField("", held, s, 0).Fields
	} else if d.Text != "{}" {
		d.Fields = []field{{Text: d.Text}}
	}
	return d
}

func (v view) describe(e ecs.Entity, names labels, from listing) entity {
	if !v.Alive(e) {
		return entity{ID: e, Dead: true}
	}
	d := entity{ID: e, Disabled: !ecs.EntityEnabled(v.World, e), Parent: ecs.Parent(v.World, e), Values: []value{}}
	if !d.Parent.IsZero() {
		d.ChildOf = names.of(links.HierarchyName)
	}
	for p := range v.parts(e) {
		if d.ValueCount >= from.values && len(d.Values) < maxListed {
			d.Values = append(d.Values, v.describeValue(p, names))
		}
		d.ValueCount++
	}
	for child := range ecs.Children(v.World, e) {
		if d.ChildCount >= from.children && len(d.Children) < maxListed {
			d.Children = append(d.Children, child)
		}
		d.ChildCount++
	}
	return d
}
