package mem

import (
	"maps"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

// Policies applies the CopyPolicy of each of a world's types wherever that type occurs inside another,
// in whatever order they are added. The zero value is ready.
type Policies struct {
	rules value.Rules
	// kinds lists those that a later rule could affect.
	kinds []*Kind
}

// A ruledPlan is a kind's plan under the policies of its world. All copies of the Kind share it.
type ruledPlan struct{ plan *value.Plan }

// Follow has a new kind follow the rules for the types within it, from now on.
func (ps *Policies) Follow(k *Kind) {
	k.ruled = nil
	if !k.Plan.Flat() && !k.Policy.Transient {
		k.ruled = &ruledPlan{ps.planOf(k)}
		ps.kinds = append(ps.kinds, k)
	}
}

// Decide makes a kind's policy the rule for its Go type.
func (ps *Policies) Decide(k *Kind) {
	if k.Plan.Flat() || !k.Policy.decided() {
		return
	}
	if ps.rules == nil {
		ps.rules = value.Rules{}
	}
	ps.rules[k.Type] = k.Policy.rule()
	for _, outer := range ps.kinds {
		if outer.Plan.Contains(k.Plan) {
			outer.ruled.plan = ps.planOf(outer)
		}
	}
}

func (ps *Policies) planOf(k *Kind) *value.Plan {
	if !k.Policy.decided() {
		return k.Plan.With(ps.rules)
	}
	rules := value.Rules{}
	maps.Copy(rules, ps.rules)
	rules[k.Type] = k.Policy.rule()
	return k.Plan.With(rules)
}

func (p CopyPolicy) decided() bool { return p.Clone != nil || p.Aliased || p.Transient }

// rule returns the policy in the terms of package value.
// SAFETY: A plan calls a rule's functions only with values of the rule's type.
func (p CopyPolicy) rule() value.Rule {
	rule := value.Rule{Aliased: p.Aliased, Transient: p.Transient}
	if p.Clone != nil {
		rule.Clone = func(at unsafe.Pointer) { p.Clone(Cell{at}) }
	}
	if p.Translate != nil {
		rule.MapEntities = func(at unsafe.Pointer, f func(entity.ID) entity.ID) { p.Translate(Cell{at}, f) }
	}
	return rule
}

// Ruled returns the plan by which the kind's values are copied, compared and saved:
// Plan, under the policies of the types within.
func (k *Kind) Ruled() *value.Plan {
	if k.ruled == nil {
		return k.Plan
	}
	return k.ruled.plan
}

// Migration returns the migration that reads a saved value as one of kind k, and then converts it.
// SAFETY: A decoder calls Convert with a value of each of the migration's two types.
func (k *Kind) Migration(convert func(dst, src Cell) error) value.Migration {
	return value.Migration{From: k.Plan, Convert: func(dst, src unsafe.Pointer) error { return convert(Cell{dst}, Cell{src}) }}
}
