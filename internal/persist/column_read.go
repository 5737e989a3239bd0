package persist

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// An input reads what an output saved. It keeps the first failure.
type input struct {
	*value.Decoder
	nested  value.Migrations
	unknown unknownTypes
}

// mismatch fails with ErrMismatch and a reason.
func (in input) mismatch(format string, args ...any) {
	in.Fail(fmt.Errorf("%w: %w", value.ErrMismatch, fmt.Errorf(format, args...)))
}

// column reads what output.column wrote. The vector is empty on failure, and if the values are discarded.
func (in input) column(to target, n uint64) (out mem.Vector) {
	out.Kind = to.kind
	schema := in.Schema()
	to.unknown.noteColumn(schema)
	switch {
	case to.kept != nil:
		in.Keep(to.kept, schema, n)
		return out
	case schema == nil:
		rows := in.Claim(n, 1)
		in.Skip(n)
		if out.Kind != nil && in.Err() == nil {
			if out.Kind.Policy.Transient || in.Afford(out.Kind.Plan, rows) {
				out.Zeroed(rows)
			}
		}
		return out
	}
	in.values(in.readingOf(to, schema), n, &out)
	return out
}

// A columnReading says how the values of one schema reach their target.
type columnReading struct {
	name string
	*value.Reading
	// migration has no kind if the values are passed over.
	migration
}

// readingOf returns the reading of a schema for a target, or fails the input.
func (in input) readingOf(to target, schema *value.Schema) columnReading {
	if to.kind == nil || to.kind.Policy.Transient {
		passOver, _, _ := schema.Match(nil)
		return columnReading{name: to.name, Reading: passOver}
	}
	reading, m, err := to.choose(schema, in.nested)
	if err != nil {
		in.mismatch("%q: %w: add a migration with ecs.Migrate", to.name, err)
	}
	return columnReading{to.name, reading, m}
}

// values reads n values into an empty vector of the target's kind, which is nil if they are discarded.
func (in input) values(r columnReading, n uint64, out *mem.Vector) {
	switch {
	case in.Err() != nil:
	case r.from == nil:
		in.Values(r.Reading, n, nil)
		if out.Kind != nil && in.Err() == nil {
			out.Zeroed(int(n))
		}
	case r.convert == nil:
		in.Values(r.Reading, n, out.Zeroed)
	default:
		in.migrated(r, n, out)
	}
	if in.Err() != nil {
		*out = mem.Vector{Kind: out.Kind}
	}
}

func (in input) migrated(r columnReading, n uint64, out *mem.Vector) {
	saved := mem.Vector{Kind: r.from}
	in.Values(r.Reading, n, saved.Zeroed)
	if in.Err() != nil {
		return
	}
	out.Zeroed(saved.Len())
	for i := range saved.Len() {
		if err := r.convert(out.At(i), saved.At(i)); err != nil {
			in.mismatch("migrating %q from %v: %w", r.name, r.from.Type, err)
			return
		}
	}
}

// choose returns the one of today's type and its migrations that fits a schema best.
func (t target) choose(schema *value.Schema, nested value.Migrations) (*value.Reading, migration, error) {
	candidates := t.migrations
	if !t.renamed {
		candidates = append([]migration{{from: t.kind}}, candidates...)
	}
	plans := make([]*value.Plan, len(candidates))
	for i, m := range candidates {
		plans[i] = m.from.Ruled()
	}
	reading, chosen, err := schema.Choose(plans, nested)
	return reading, candidates[chosen], err
}

// readPlain reads n values of T, whose kind is k, that were written without a description.
func readPlain[T any](in input, k *mem.Kind, n uint64) []T {
	v := mem.Vector{Kind: k}
	in.Plain(k.Plan, n, v.Zeroed)
	return mem.Slice[T](v.Values(), v.Len())
}
