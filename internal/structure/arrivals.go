package structure

import (
	"reflect"
	"strings"
)

// A script's value says whether it has started, and a copy of the value says the same. So a script that has just come
// to its entity is told from a running one by the tick at which it was added. That is in snapshots and saves but not in
// checksums, and unlike a hook it changes no order of rows.

// scriptPackage is the path of the package that declares Script.
var scriptPackage = PublicPackage("systems")

// isScript reports whether a type is a systems.Script, which can have neither a field nor a public method to say so.
func isScript(t reflect.Type) bool {
	return t.PkgPath() == scriptPackage && strings.HasPrefix(t.Name(), "Script[")
}

// countArrivals gives a new type its Unseen counter, if it is a script.
func (w *World) countArrivals(t *Type) {
	if !isScript(t.Kind.Type) {
		return
	}
	if name := "arrivals/" + t.Name; t.Options.Local {
		t.Unseen = w.Counters.ClaimLocal(name)
	} else {
		t.Unseen = w.Counters.Claim(name, false)
	}
	*t.Unseen = 1
	w.scripts = append(w.scripts, t)
}

// AdoptScripts must follow a change of the counters. In a state that does not say
// which scripts have just arrived, such as a save of the first release, none has.
// Nor has a local one if the clock has gone back past its counter.
func (w *World) AdoptScripts() {
	for _, t := range w.scripts {
		if *t.Unseen == 0 || t.Options.Local && *t.Unseen > uint64(w.Store.Clock) {
			w.Store.Clock++
			*t.Unseen = uint64(w.Store.Clock)
		}
	}
}
