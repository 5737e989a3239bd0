package storage

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// An Input reads what an Output saved. Its Reader keeps the first failure.
type Input struct{ *value.Decoder }

// A Migration turns values of an earlier type into today's.
type Migration struct {
	From    *mem.Kind
	Convert func(dst, src mem.Cell) error
}

// A Target says what becomes of the values saved under one name.
type Target struct {
	Name       string
	Kind       *mem.Kind  // nil discards them
	Component  *Component // if they are components
	Renamed    bool       // only a migration may read them
	Migrations []Migration
}

// Mismatch fails with ErrMismatch and a reason.
func (in Input) Mismatch(format string, args ...any) {
	in.Fail(fmt.Errorf("%w: %w", value.ErrMismatch, fmt.Errorf(format, args...)))
}

// Column reads what Output.Column wrote. The vector is empty on failure, and if the values are discarded.
func (in Input) Column(target Target, n uint64) (out mem.Vector) {
	out.Kind = target.Kind
	schema := in.Schema()
	switch {
	case schema == nil:
		rows := in.Claim(n, 1)
		in.Skip(n)
		if out.Kind != nil && in.Err() == nil {
			if out.Kind.Policy.Transient || in.Afford(out.Kind.Plan, rows) {
				out.Zeroed(rows)
			}
		}
		return out
	case out.Kind == nil || out.Kind.Policy.Transient:
		passOver, _, _ := schema.Match(nil)
		in.Values(passOver, n, nil)
		if out.Kind != nil && in.Err() == nil {
			out.Zeroed(int(n))
		}
		return out
	}
	reading, migration, err := target.choose(schema)
	if err != nil {
		in.Mismatch("%q: %w: add a migration with ecs.Migrate", target.Name, err)
		return out
	}
	saved := mem.Vector{Kind: migration.From}
	in.Values(reading, n, saved.Zeroed)
	if in.Err() != nil {
		return out
	}
	if migration.Convert == nil {
		return saved
	}
	out.Zeroed(saved.Len())
	for i := range saved.Len() {
		if err := migration.Convert(out.At(i), saved.At(i)); err != nil {
			in.Mismatch("migrating %q from %v: %w", target.Name, migration.From.Type, err)
			return mem.Vector{Kind: target.Kind}
		}
	}
	return out
}

// choose returns the first of today's type and the migrations that has just
// the saved fields, or else the first that can read them at all.
func (t Target) choose(schema *value.Schema) (reading *value.Reading, chosen Migration, refusal error) {
	candidates := t.Migrations
	if !t.Renamed {
		candidates = append([]Migration{{From: t.Kind}}, candidates...)
	}
	for _, m := range candidates {
		r, exact, err := schema.Match(m.From.Plan)
		switch {
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case exact:
			return r, m, nil
		case reading == nil:
			reading, chosen = r, m
		}
	}
	if reading != nil {
		refusal = nil
	}
	return reading, chosen, refusal
}

// readPlain reads n values that were written without a description.
func readPlain[T entity.ID | Ticks | byte](in Input, n uint64) (values []T) {
	in.Plain(value.Of(reflect.TypeFor[T]()), n, func(n int) unsafe.Pointer {
		values = make([]T, n)
		return unsafe.Pointer(unsafe.SliceData(values)) // SAFETY: n values of the plan's type.
	})
	return values
}
