package structure

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/misuse"
)

// Package ecs documents these errors, which data can cause.
var (
	ErrDead        = errors.New("entity is not alive")
	ErrPlaceholder = errors.New("a placeholder stands for an entity only in the list that made it, until that is applied")
	ErrCycle       = errors.New("an entity cannot be its own ancestor")
	ErrMissing     = errors.New("entity lacks the component")
	ErrNoMatch     = errors.New("weft: no entity matches the query")
	ErrManyMatches = errors.New("weft: more than one entity matches the query")
	ErrVersion     = errors.New("version is not in the world's history")
)

// notAlive returns the error for a call on an entity that is not alive.
func notAlive(call string, id ID) error {
	if id.IsPlaceholder() {
		return fmt.Errorf("weft: %s: %v: %w: %w", call, id, ErrDead, ErrPlaceholder)
	}
	return fmt.Errorf("weft: %s: %v: %w", call, id, ErrDead)
}

// callOf names a generic call for a message, as in "Add[main.Position]".
func callOf(name string, t fmt.Stringer) string {
	if t == nil {
		return name
	}
	return name + "[" + t.String() + "]"
}

// CheckCount panics if a call was given a negative count.
func CheckCount(call string, n int) {
	if n < 0 {
		panic(misuse.Mistake("%s was given %d: pass a count of zero or more", call, n))
	}
}
