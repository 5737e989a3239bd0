package ecsjson

import (
	"strings"

	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// resourcesOf returns the resources that are written, by name.
func resourcesOf(w *structure.World) (all []structure.DraftValue) {
	for _, t := range w.Types.Sorted() {
		if t.Resource.Len() > 0 && !t.Transient() && !ofScheduler(t) && !builtFromEntities(t) {
			all = append(all, structure.DraftValue{Type: t, Value: t.Resource.At(0)})
		}
	}
	return all
}

// ofScheduler reports whether a type is of package scheduler or of one below it. Such a resource says how far a run has come.
// A level that held a state would put that back without a transition, even while the one that spawns the level is under way.
func ofScheduler(t *registry.Type) bool {
	return strings.HasPrefix(t.Kind.Type.PkgPath()+"/", structure.PublicPackage("scheduler")+"/")
}

// builtFromEntities reports whether a ready-made system computes a resource from the entities in each run.
// The types are given by name, since their packages stand above this one. The others there, such as a raster, are content.
func builtFromEntities(t *registry.Type) bool {
	name, _, _ := strings.Cut(t.Kind.Type.Name(), "[")
	switch t.Kind.Type.PkgPath() {
	case structure.PublicPackage("systems"):
		return name == "Grid" || name == "contacts"
	case structure.PublicPackage("systems/space"):
		return name == "Points" || name == "Cells"
	}
	return false
}
