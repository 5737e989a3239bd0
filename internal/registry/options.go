package registry

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Options are what a user has chosen for a type in one world.
type Options struct {
	Settings
	// Clone, if set, replaces the shallow copy in a cell by a deep one.
	Clone func(mem.Cell)
	// Translate, if set, replaces the entities behind the pointers of a value that Clone has made.
	Translate func(mem.Cell, func(entity.ID) entity.ID)
}

// Settings are the options that can be compared. Package ecs documents them.
type Settings struct {
	storage.Traits
	Name               string
	CloneOf            reflect.Type // This is the type that Options.Clone takes.
	TranslateOf        reflect.Type // This is the type that Options.Translate takes.
	Relation           bool
	DespawnWithTarget  bool
	EventLimit         int // Zero means the default.
	Aliased, Transient bool
	Local              bool
}

// Check panics if the options contradict each other, or do not suit the values of a kind.
func (o *Options) Check(t *mem.Kind) {
	switch {
	case o.CloneOf != nil && o.CloneOf != t.Type:
		panic(misuse.Mistake("%v is registered with a function that clones a %v: pass CloneWith a func(%[3]v) %[3]v", t, o.CloneOf, t.Type))
	case o.TranslateOf != nil && o.TranslateOf != t.Type:
		panic(misuse.Mistake("%v is registered with a function that translates a %v: pass TranslateWith a func(*%v, …)", t, o.TranslateOf, t.Type))
	case o.Translate != nil && o.Clone == nil:
		panic(misuse.Mistake("%v is registered with TranslateWith, which would change the original too: add CloneWith", t))
	case o.Aliased && o.Transient, o.Clone != nil && (o.Aliased || o.Transient):
		panic(misuse.Mistake("%v is registered with more than one of CloneWith, Aliased and Transient: keep one", t))
	case o.Relation && o.Local:
		panic(misuse.Mistake("relation %v cannot be Local, because links decide how entities die: keep the other entity in a Local component", t))
	case o.Relation && o.Toggled:
		panic(misuse.Mistake("relation %v cannot be Toggled: unrelate and relate instead, or keep a flag in its value", t))
	}
}
