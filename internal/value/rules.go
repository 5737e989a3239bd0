package value

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

// A Rule is what one world has decided about a type's opaque parts. At most one of its first three fields is set.
type Rule struct {
	// Clone replaces a shallow copy by a full one.
	Clone func(at unsafe.Pointer)
	// Aliased lets copies share the opaque parts.
	Aliased bool
	// Transient leaves the whole value out of copies, hashes and saves.
	Transient bool
	// MapEntities replaces the entities behind the opaque parts. It needs Clone.
	MapEntities func(at unsafe.Pointer, f func(entity.ID) entity.ID)
}

func (r Rule) decides() bool { return r.Clone != nil || r.Aliased || r.Transient }

// Rules are one world's rules, by type.
type Rules map[reflect.Type]Rule

// With returns a plan of the same type that follows rules, wherever their types occur in it.
// The outermost rule or marshaler covers all that lies within. If no rule applies, it returns p.
func (p *Plan) With(rules Rules) *Plan {
	if p.flat || len(rules) == 0 {
		return p
	}
	d := deriver{rules: rules, made: map[*Plan]*Plan{}}
	root := d.derive(p)
	for _, q := range d.made {
		q.classify()
		q.transient = q.reaches(func(part *Plan) bool { return part.rule.Transient }, map[*Plan]bool{})
		q.custom = q.transient || q.reaches(func(part *Plan) bool { return part.rule.Clone != nil }, map[*Plan]bool{})
		q.translates = q.reaches(func(part *Plan) bool { return part.rule.MapEntities != nil }, map[*Plan]bool{})
	}
	for _, q := range d.made {
		q.compile()
	}
	return root
}

// Contains reports whether part is p, or occurs in it at any depth.
func (p *Plan) Contains(part *Plan) bool {
	return p.reaches(func(q *Plan) bool { return q == part }, map[*Plan]bool{})
}

// A deriver makes the plans that follow some rules.
type deriver struct {
	rules Rules
	// made maps each plan that the rules affect to its replacement.
	made map[*Plan]*Plan
}

// ruleFor returns the rule that applies to a value inside another. A type that needs no decision is taken
// field by field whatever its rule, so that its hash does not depend on where its options were given.
func (d *deriver) ruleFor(p *Plan) Rule {
	rule := d.rules[p.typ]
	if p.opaque != nil || rule.Clone != nil && (p.marshalsWithin || p.recursive) {
		return rule
	}
	return Rule{}
}

func (d *deriver) derive(p *Plan) *Plan {
	if q := d.made[p]; q != nil {
		return q
	}
	if rule := d.ruleFor(p); rule.decides() {
		d.made[p] = p.ruledBy(rule)
		return d.made[p]
	}
	if p.marshals || !p.reaches(func(part *Plan) bool { return d.ruleFor(part).decides() }, map[*Plan]bool{}) {
		return p
	}
	q := &Plan{typ: p.typ, size: p.size, kind: p.kind, key: p.key, elem: p.elem, interner: p.interner, zero: p.zero, base: p}
	q.chained, q.endless = p.chained, p.endless
	d.made[p] = q
	for _, f := range p.fields {
		q.fields = append(q.fields, field{f.name, f.offset, d.derive(f.plan)})
	}
	// Keys without their transient parts could be equal, and so stay opaque.
	if p.key != nil && d.mustCopy(p.key) && !p.key.With(d.rules).transient {
		q.key = d.derive(p.key)
	}
	if p.elem != nil && (p.kind != kindInterned || d.mustCopy(p.elem)) {
		q.elem = d.derive(p.elem)
	}
	return q
}

// mustCopy reports whether a map's key or what an Interned holds follows the rules. Such values are compared
// by their pointers, so they do only if they cannot be copied otherwise, or have entities behind those.
func (d *deriver) mustCopy(p *Plan) bool {
	return p.opaque != nil || p.reaches(func(part *Plan) bool { return d.ruleFor(part).MapEntities != nil }, map[*Plan]bool{})
}

// ruledBy returns the plan of p's type under its own rule. A transient value counts as a struct without fields.
func (p *Plan) ruledBy(rule Rule) *Plan {
	if rule.Transient {
		return &Plan{typ: p.typ, size: p.size, kind: kindStruct, base: p, rule: rule}
	}
	q := *p
	q.base, q.rule = p, rule
	if rule.MapEntities != nil {
		q.entitySteps = []step{{op: opPart, size: p.size, plan: &q}}
	}
	return &q
}

// HasTransient reports whether a rule leaves a part of the values out.
func (p *Plan) HasTransient() bool { return p.transient }

// KeepTransient gives the value at dst the transient parts of the one at src. It passes over slices and maps,
// whose elements have nothing by which to be matched.
func (p *Plan) KeepTransient(dst, src unsafe.Pointer) {
	switch {
	case !p.transient, p.endsChain(src):
	case p.rule.Transient:
		p.reflected(dst).Set(p.reflected(src))
	case p.kind == kindStruct:
		for _, f := range p.fields {
			f.plan.KeepTransient(advance(dst, f.offset), advance(src, f.offset))
		}
	case p.kind == kindArray:
		for i := range p.typ.Len() {
			p.elem.KeepTransient(p.elem.nth(dst, i), p.elem.nth(src, i))
		}
	case p.kind == kindInterned:
		held := p.elem.duplicate(p.held(dst))
		p.elem.KeepTransient(held, p.held(src))
		p.interner.intern(dst, held)
	}
}

// mapEntitiesByRule is mapEntities for a plan whose rule has a function for that.
func (p *Plan) mapEntitiesByRule(at unsafe.Pointer, m mapping, t trail) (bool, error) {
	// What the function changes lies behind pointers, so the value itself stays the same.
	p.rule.MapEntities(at, m.f)
	return p.base.mapEntities(at, m, t)
}
