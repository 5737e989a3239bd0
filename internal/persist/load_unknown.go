package persist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/value"
)

// unknownTypeError is a finder's error for a name that the world does not know.
type unknownTypeError struct{ name string }

func (e unknownTypeError) Error() string { return strconv.Quote(e.name) + " is unknown" }

// An unknownType is what a load has learned of a type that the world does not know. Its values are passed over,
// so that one error can name all such types, and because only its values tell whether it is transient.
type unknownType struct {
	hasValues, transient bool
}

// unknownTypes are those of one load, by name.
type unknownTypes map[string]*unknownType

// resolve takes the result of a finder for a saved name, and returns the target. An unknown type does not fail the input.
func (in input) resolve(name string, to target, err error) target {
	missing, ok := errors.AsType[unknownTypeError](err)
	if !ok {
		in.Fail(err)
		return to
	}
	if in.unknown[missing.name] == nil {
		in.unknown[missing.name] = new(unknownType)
	}
	return target{name: name, unknown: in.unknown[missing.name]}
}

// noteColumn notes that the save has values of the type, which have no schema if it is transient.
func (u *unknownType) noteColumn(schema *value.Schema) {
	if u != nil {
		u.hasValues = true
		u.transient = u.transient || schema == nil
	}
}

// err returns the error that names the types that the world must know before a call, or nil.
func (all unknownTypes) err(call string, saved []counters.Counter) error {
	for _, c := range saved {
		// Events that have all been read leave only their hash, which transient ones do not have.
		if name, ok := strings.CutPrefix(c.Name, "events/"); ok && all[name] != nil {
			all[name].hasValues = true
		}
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if u := all[name]; u.hasValues && !u.transient {
			names = append(names, strconv.Quote(name))
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("%w: it holds %s, which this world does not know: before %s, register each type "+
		"(with ecs.Name if it was renamed), or call ecs.Migrate or ecs.DiscardOnLoad", value.ErrMismatch, strings.Join(names, ", "), call)
}

// withoutCursorsOf returns the counters without the cursors on the events and removals of some types.
// Those would be ahead of a channel that starts afresh, and make its readers miss what it gets.
func withoutCursorsOf(dropped map[string]bool, saved []counters.Counter) []counters.Counter {
	if len(dropped) == 0 {
		return saved
	}
	return slices.DeleteFunc(saved, func(c counters.Counter) bool {
		// A system's second cursor on one channel has a number.
		name := strings.TrimSuffix(strings.TrimRight(c.Name, "0123456789"), "#")
		names := func(marker string) bool {
			return endsInOneOf(c.Name, marker, dropped) || endsInOneOf(name, marker, dropped)
		}
		return !c.Checksummed && (names("/events/") || names("/removals/"))
	})
}

// endsInOneOf reports whether text ends in a marker and one of some names.
// A system's name may hold the marker too. The bound on how often keeps a forged save from taking quadratic time.
func endsInOneOf(text, marker string, names map[string]bool) bool {
	const mostMarkers = 8
	for range mostMarkers {
		_, rest, found := strings.Cut(text, marker)
		if !found {
			break
		}
		if names[rest] {
			return true
		}
		text = "/" + rest
	}
	return false
}
