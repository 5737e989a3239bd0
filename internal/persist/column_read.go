package persist

import (
	"cmp"
	"fmt"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// An input reads what an output saved. It keeps the first failure.
type input struct{ *value.Decoder }

// mismatch fails with ErrMismatch and a reason.
func (in input) mismatch(format string, args ...any) {
	in.Fail(fmt.Errorf("%w: %w", value.ErrMismatch, fmt.Errorf(format, args...)))
}

// column reads what output.column wrote. The vector is empty on failure, and if the values are discarded.
func (in input) column(to target, n uint64) (out mem.Vector) {
	out.Kind = to.kind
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
	reading, m, err := to.choose(schema)
	if err != nil {
		in.mismatch("%q: %w: add a migration with ecs.Migrate", to.name, err)
		return out
	}
	saved := mem.Vector{Kind: m.from}
	in.Values(reading, n, saved.Zeroed)
	if in.Err() != nil {
		return out
	}
	if m.convert == nil {
		return saved
	}
	out.Zeroed(saved.Len())
	for i := range saved.Len() {
		if err := m.convert(out.At(i), saved.At(i)); err != nil {
			in.mismatch("migrating %q from %v: %w", to.name, m.from.Type, err)
			return mem.Vector{Kind: to.kind}
		}
	}
	return out
}

// choose returns the first of today's type and the migrations that has just
// the saved fields, or else the first that can read them at all.
func (t target) choose(schema *value.Schema) (reading *value.Reading, chosen migration, refusal error) {
	candidates := t.migrations
	if !t.renamed {
		candidates = append([]migration{{from: t.kind}}, candidates...)
	}
	for _, m := range candidates {
		r, exact, err := schema.Match(m.from.Plan)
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

// readPlain reads n values of T, whose kind is k, that were written without a description.
func readPlain[T any](in input, k *mem.Kind, n uint64) []T {
	v := mem.Vector{Kind: k}
	in.Plain(k.Plan, n, v.Zeroed)
	return mem.Slice[T](v.Values(), v.Len())
}
