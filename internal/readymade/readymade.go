// Package readymade has what the ready-made systems of packages systems and space have in common.
package readymade

import (
	"fmt"
	"math"
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Name returns the name of a system that a generic function, such as "space.BuildCells", makes for T.
func Name[T any](function string) string {
	return fmt.Sprintf("%s[%v]", function, reflect.TypeFor[T]())
}

// Resource returns the resource T, which it first sets to zero if the world has none.
func Resource[T any](scope ecs.Scope) *T {
	if ecs.MutResource[T](scope) == nil {
		ecs.SetResource(scope, *new(T))
	}
	return ecs.MutResource[T](scope)
}

// Members returns the query from which a function builds a space: the entities with a position P and a T.
func Members[P, T any](function string, w *ecs.World, filters []ecs.Filter) *ecs.Query2[P, T] {
	if t := reflect.TypeFor[T](); t == reflect.TypeFor[P]() {
		panic(misuse.Mistake("%s was given %v, which is the position itself: name another component of the entities to find, or a tag", function, t))
	}
	return ecs.NewQuery2(w, ecs.Read[P](), ecs.Read[T](), filters...)
}

// CheckCellSize panics unless the cell size that a function was given and its inverse are above 0 and finite.
func CheckCellSize(function string, cellSize float64) {
	if cellsPerUnit := 1 / cellSize; !(cellsPerUnit > 0) || math.IsInf(cellsPerUnit, 1) {
		panic(misuse.Mistake("%s was given the cell size %v: pass about the radius that you search with", function, cellSize))
	}
}
