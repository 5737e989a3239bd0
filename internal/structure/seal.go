package structure

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/misuse"
)

// Seal makes the first use of an unknown type a mistake from now on.
func (w *World) Seal() {
	w.CheckOutsideStage("Seal")
	w.sealed = true
}

// Sealed reports whether Seal has been called.
func (w *World) Sealed() bool { return w.sealed }

// CheckUnsealed is for a call that names a type which the world does not know. It panics if the world is sealed.
// The hierarchy is no such type, because every world can load it.
func (w *World) CheckUnsealed(t reflect.Type) {
	if w.sealed && !MarksHierarchy(t) {
		panic(misuse.Mistake("%v is first used after the world was sealed: call ecs.Register[%[1]v](w) before w.Seal()", t))
	}
}
