package core

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/value"
)

// migration is the user's word on what becomes of the values saved under a name.
type migration struct {
	name string  // "" for that of the new type
	to   TypeRef // nil discards them
	storage.Migration
}

// Migrate has Load read what was saved under a name as an Old, and convert it.
func Migrate[Old, New any](w *World, name string, convert func(Old) (New, error)) {
	w.CheckOutsideStage("Migrate")
	from := mem.KindOf[Old]()
	if convert == nil {
		panic(misuse.Mistake("Migrate was given a nil function: pass one that converts a %v", from.Type))
	}
	if err := from.Plan.Opaque(); err != nil {
		panic(misuse.Mistake("Migrate cannot read a %v from a save: %w: declare it with the fields that were saved", from.Type, err))
	}
	w.migrations = append(w.migrations, migration{name, TypeFor[New], storage.Migration{From: from, Convert: func(dst, src mem.Cell) (err error) {
		*mem.As[New](dst), err = convert(*mem.As[Old](src))
		return err
	}}})
}

// DiscardOnLoad has Load pass over what was saved under a name.
func (w *World) DiscardOnLoad(name string) {
	w.CheckOutsideStage("DiscardOnLoad")
	if name == "" || strings.HasPrefix(name, hierarchyName) {
		panic(misuse.Mistake("DiscardOnLoad was given %q: pass the name under which one of your types was saved", name))
	}
	w.migrations = append(w.migrations, migration{name: name})
}

// A finder returns the type that takes the values of a name, or nil if they are discarded.
type finder func(name string) (*Type, storage.Target, error)

// ownTarget is the finder that knows no migrations.
func (w *World) ownTarget(name string) (*Type, storage.Target, error) {
	t := w.named[name]
	if t == nil {
		return nil, storage.Target{}, fmt.Errorf("%w: it holds %q, which this world does not know: "+
			"before Load, register the type (with ecs.Name if it was renamed), or call ecs.Migrate or ecs.DiscardOnLoad", value.ErrMismatch, name)
	}
	return t, storage.Target{Name: name, Kind: t.Kind}, nil
}

// savedTarget is the finder for a save.
func (w *World) savedTarget(name string) (*Type, storage.Target, error) {
	var to *Type
	var migrations []storage.Migration
	for _, m := range w.migrations {
		if m.to == nil {
			if m.name == name {
				return nil, storage.Target{Name: name}, nil
			}
		} else if t := m.to(w); cmp.Or(m.name, t.Name) == name {
			if to != nil && t != to {
				panic(misuse.Mistake("%q has migrations to both %v and %v: keep those to one type", name, to.Kind.Type, t.Kind.Type))
			}
			to, migrations = t, append(migrations, m.Migration)
		}
	}
	if to == nil {
		return w.ownTarget(name)
	}
	return to, storage.Target{Name: name, Kind: to.Kind, Renamed: to.Name != name, Migrations: migrations}, nil
}

// componentTarget returns where the rows of a store's component go, be it a user's or one that holds links.
func (w *World) componentTarget(name string, find finder) (storage.Target, error) {
	direct := func(c *storage.Component) (storage.Target, error) {
		return storage.Target{Name: name, Kind: c.Kind(), Component: c}, nil
	}
	switch name {
	case hierarchyName:
		return direct(w.Hierarchy().Siblings)
	case hierarchyName + familiesSuffix:
		return direct(w.Hierarchy().Families)
	}
	t, target, err := find(name)
	for side, suffix := range endSuffixes {
		if relation, ok := strings.CutSuffix(name, suffix); ok && err != nil {
			if t, target, err = find(relation); t == nil {
				return target, err
			}
			if t.Relation == nil {
				return target, notRelation(t)
			}
			return direct(t.Relation.Ends[side])
		}
	}
	switch {
	case t == nil:
	case t.Presence != t.Component:
		err = fmt.Errorf("%w: %q was saved as a component, and is now a relation", value.ErrMismatch, name)
	default:
		target.Component = w.ComponentOf(t)
	}
	return target, err
}

func notRelation(t *Type) error {
	return fmt.Errorf("%w: %q was saved as a relation: register it with ecs.Relation() before Load", value.ErrMismatch, t.Name)
}

// Load replaces the world's state by a save's. All of it is read and checked
// first, so that after an error the state is as it was.
func (w *World) Load(src io.Reader) error {
	if err := w.checkIdle("Load"); err != nil {
		return err
	}
	in := storage.Input{Decoder: value.NewDecoder(stream.NewReader(src))}
	image := in.Image(func(name string) storage.Target {
		target, err := w.componentTarget(name, w.savedTarget)
		in.Fail(err)
		return target
	})
	types := w.readTypes(in)
	counters := readCounters(in)
	if in.Close() == nil {
		w.checkLinks(in, image, types)
	}
	if err := in.Err(); err != nil {
		return err
	}
	if err := w.workspace().restorer.Prepare(image, false, func(c *storage.Component) *storage.Component { return c }); err != nil {
		return err
	}
	w.forgetHistory()
	w.commit(image, types, counters)
	return nil
}

func (w *World) readTypes(in storage.Input) (types []typeState) {
	taken := map[*Type]string{}
	for roles, previous := in.Uint(), ""; roles != 0; roles = in.Uint() {
		name := in.Text()
		if roles >= savedRemovals<<1 || name <= previous {
			in.Corrupt("%q is out of order or has an unknown role", name)
		}
		previous = name
		if name == hierarchyName {
			w.Hierarchy()
			if roles != savedRemovals {
				in.Corrupt("the hierarchy has values")
			}
		}
		t, target, err := w.savedTarget(name)
		in.Fail(err)
		if other, repeated := taken[t]; t != nil && repeated {
			in.Mismatch("it holds both %q and %q, which would both become %v", other, name, t.Kind.Type)
		} else if t != nil && roles&savedLinks != 0 && t.Relation == nil {
			in.Fail(notRelation(t))
		}
		if state := readType(in, target, roles); t != nil {
			state.t, taken[t] = t, name
			types = append(types, state)
		}
	}
	return types
}

func readType(in storage.Input, target storage.Target, roles uint64) (s typeState) {
	if roles&savedResource != 0 {
		s.resource = in.Column(target, 1)
	}
	if roles&savedLinks != 0 {
		n := in.Uint()
		links := in.Column(storage.Target{Name: target.Name, Kind: linkKind}, n)
		s.links, s.values = mem.Slice[Link](links.Values(), links.Len()), in.Column(target, n)
	}
	if roles&savedEvents != 0 {
		s.events = readChannel(in, target)
	}
	if roles&savedRemovals != 0 {
		s.removals = readChannel(in, storage.Target{Name: target.Name, Kind: idKind})
	}
	return s
}

func readChannel(in storage.Input, target storage.Target) (s channelState) {
	s.first = in.Uint()
	if s.first > storage.MaxTick {
		in.Corrupt("it counts %d events of %q", s.first, target.Name)
	}
	if n := in.Uint(); n > 0 {
		s.items = in.Column(target, n)
		if target.Kind != nil && target.Kind.Policy.Transient {
			return channelState{first: s.first + n}
		}
	}
	return s
}

func readCounters(in storage.Input) (counters []counterState) {
	for count := in.Uint(); count != 0; count = in.Uint() {
		name, checksummed := in.Text(), in.Uint()
		if last := len(counters) - 1; checksummed > 1 || last >= 0 && name <= counters[last].name {
			in.Corrupt("counter %q is out of order or has unknown flags", name)
		}
		counters = append(counters, counterState{name, Counter{count, checksummed == 1}})
	}
	return counters
}
