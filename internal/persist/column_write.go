package persist

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// An output writes a world's state in an order that depends on nothing else,
// for a save or for a checksum. It keeps its working memory between uses.
type output struct {
	*value.Encoder
	// saving adds what a checksum leaves out: ticks, cursors, unread events and the descriptions of types.
	saving bool
	live   part // This is the section being written, which on the stack would escape.
	storeSurvey
}

var idKind = mem.KindOf[entity.ID]()

func (o *output) flag(set bool) {
	if set {
		o.Uint(1)
	} else {
		o.Uint(0)
	}
}

// column writes the description of a vector's kind and its values, but not their number.
func (o *output) column(v *mem.Vector) {
	o.describe(v.Kind)
	o.values(v.Kind, v.Values(), v.Len())
}

func (o *output) describe(k *mem.Kind) {
	switch {
	case !o.saving:
	case k.Policy.Transient:
		o.Describe(nil)
	default:
		o.Describe(k.Ruled())
	}
}

// values writes n values that lie side by side.
func (o *output) values(k *mem.Kind, values mem.Values, n int) {
	switch {
	case !k.Policy.Transient && !k.Ruled().Empty():
		o.Values(k.Ruled(), values.Ptr, n)
	case o.saving:
		// A byte for each value keeps every count in proportion to the file.
		o.Pad(n)
	}
}
