package inspector

import (
	"errors"
	"net/url"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// eachField calls f with the path of each field that can be clicked.
func eachField(fields []field, path []string, f func(path []string)) {
	for _, inner := range fields {
		longer := path
		if inner.Name != "" {
			longer = append(slices.Clone(path), inner.Name)
		}
		if inner.Fields == nil {
			f(longer)
		}
		eachField(inner.Fields, longer, f)
	}
}

// editsOf returns edits, many of them odd, of each resource and of one value of each component.
func editsOf(in *Inspector) (edits []url.Values) {
	seen := map[string]bool{}
	collect := func(v value, id []string) {
		if seen[v.Name] || !v.Target.IsZero() {
			return
		}
		seen[v.Name] = true
		add := func(edit url.Values) {
			if edit["type"] = []string{v.Name}; id != nil {
				edit["id"] = id
			}
			edits = append(edits, edit)
		}
		add(url.Values{"action": {"remove"}})
		add(url.Values{"action": {"despawn"}})
		eachField(v.Fields, nil, func(path []string) {
			for _, text := range []string{"0", "77", "-1", `"+Inf"`, "[]"} {
				add(url.Values{"action": {"set"}, "field": path, "value": {text}})
			}
		})
	}
	names, store := in.typeLabels(), &in.present.core.Store
	for p := range in.present.resources {
		collect(in.present.describeValue(p, names), nil)
	}
	for i := range store.Slots() {
		e := entityOf(store.Occupant(i))
		for _, v := range in.present.describe(e, names, listing{}).Values {
			collect(v, []string{e.String()})
		}
	}
	return edits
}

// A failed frame would end weft serve.
func TestTheScenesSurviveOddEdits(t *testing.T) {
	for _, name := range []string{"particles", "boids", "battle", "nbody"} {
		scene, _ := scenes.Find(name)
		sim, err := scene.New(scenes.Config{Entities: min(40, scene.MaxEntities), Options: []scheduler.Option{scheduler.Workers(1)}})
		must(t, err)
		t.Cleanup(sim.Close)
		for range 150 {
			must(t, sim.Step())
		}
		in, err := New(sim.World, sim.Scheduler, Options{Plot: sim.Plot, Bounds: sim.Bounds})
		must(t, err)
		var before ecs.Snapshot
		must(t, sim.World.Snapshot(&before))
		made := 0
		for _, edit := range editsOf(in) {
			if in.control(edit) != nil {
				continue
			}
			made++
			in.appendDots(nil)
			if err := errors.Join(sim.Step(), sim.Step()); err != nil {
				t.Errorf("%s after %v: %v", name, edit, err)
			}
			must(t, sim.World.Restore(&before))
		}
		if made < 10 {
			t.Errorf("%s took only %d edits", name, made)
		}
	}
}
