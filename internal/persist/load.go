package persist

import (
	"errors"
	"io"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// Load replaces a world's state by a save's. All of it is read and checked
// first, so that after an error the state is as it was.
func (p *State) Load(w *core.World, src io.Reader) error {
	if err := checkReplaceable(w, "Load"); err != nil {
		return err
	}
	defer w.Thaw(w.Freeze("Load"))
	in := input{value.NewDecoder(stream.NewReader(src)), p.nestedMigrations(w), unknownTypes{}}
	image := in.image(func(name string) target {
		to, err := componentTarget(w, name, p.savedTarget)
		return in.resolve(name, to, err)
	})
	types, dropped := p.readTypes(w, in)
	state := readCounters(in)
	if in.Close() == nil {
		checkLinks(w, in, image, types)
	}
	// A damaged save may name anything, so its unknown types mean nothing.
	if err := in.Err(); err != nil && !errors.Is(err, value.ErrMismatch) {
		return err
	}
	if err := errors.Join(in.unknown.err("Load", state), in.Err()); err != nil {
		return err
	}
	work := p.takeWorkspace()
	if err := work.restorer.Prepare(image, false, func(c *storage.Component) *storage.Component { return c }); err != nil {
		return err
	}
	work.commit(w, image, types, withoutCursorsOf(dropped, state), 0)
	p.work = work
	return nil
}

// readTypes reads the sections of all types, and returns those that are kept and the names of the others.
func (p *State) readTypes(w *core.World, in input) (types []typeState, dropped map[string]bool) {
	dropped = map[string]bool{}
	takenFrom := map[*structure.Type]string{}
	for name, present := range in.typeList {
		if name == links.HierarchyName {
			w.ChildOf()
		}
		to, err := p.savedTarget(w, name)
		to = in.resolve(name, to, err)
		if other, repeated := takenFrom[to.t]; repeated {
			in.mismatch(twoForOne, other, name, to.kind.Type)
		}
		if state := readType(in, to, present); to.t != nil {
			takenFrom[to.t] = name
			types = append(types, state)
		} else {
			dropped[name] = true
		}
	}
	return types, dropped
}

// typeList yields the name of each type that has sections, and a bit for each of those, which the caller must read.
func (in input) typeList(yield func(name string, present uint64) bool) {
	previous := ""
	for present := in.Uint(); present != 0; present = in.Uint() {
		name := in.Text()
		if present >= 1<<len(sections) || name <= previous {
			in.Corrupt("%q is out of order or has an unknown role", name)
		}
		if name == links.HierarchyName && present != 1<<positionOf(removalSection{}) {
			in.Corrupt("the hierarchy has values")
		}
		previous = name
		if !yield(name, present) {
			return
		}
	}
}

// readType reads the sections that have a bit in present.
func readType(in input, to target, present uint64) typeState {
	state := typeState{t: to.t}
	for n, s := range sections {
		if present&(1<<n) != 0 {
			state.parts[n] = s.read(in, to)
		}
	}
	return state
}

func readCounters(in input) (all []counters.Counter) {
	for count := in.Uint(); count != 0; count = in.Uint() {
		name, checksummed := in.Text(), in.Uint()
		if last := len(all) - 1; checksummed > 1 || last >= 0 && name <= all[last].Name {
			in.Corrupt("counter %q is out of order or has unknown flags", name)
		}
		all = append(all, counters.Counter{Name: name, Value: count, Checksummed: checksummed == 1})
	}
	return all
}
