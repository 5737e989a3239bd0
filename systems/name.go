package systems

import (
	"fmt"
	"reflect"
)

// nameFor returns the name of a system that a generic function makes for T.
func nameFor[T any](function string) string {
	return fmt.Sprintf("systems.%s[%v]", function, reflect.TypeFor[T]())
}
