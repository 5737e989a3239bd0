package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// A value is an expression in one call of its function.
type value struct {
	expr   ast.Expr
	result int // result picks one of the expression's results.
	frame  *frame
}

func valuesOf(exprs []ast.Expr, f *frame) []value {
	all := make([]value, len(exprs))
	for i, e := range exprs {
		all[i] = value{expr: e, frame: f}
	}
	return all
}

// nth returns the i-th of the n values that a list of expressions has.
func nth(exprs []ast.Expr, i, n int, f *frame) value {
	if len(exprs) == n {
		return value{expr: exprs[i], frame: f}
	}
	return value{exprs[0], i, f}
}

// with returns a part of v's expression as a value.
func (v value) with(e ast.Expr) value { return value{expr: e, frame: v.frame} }

// A resolver follows values back to where they were made.
type resolver struct {
	*index
	frames map[value]*frame // Each call has a frame.

	// Definitions can form cycles, so each question has a limited number of steps, those of its inner questions included.
	nesting, steps int
}

const maxSteps = 500

func newResolver(x *index) *resolver { return &resolver{index: x, frames: map[value]*frame{}} }

// origin follows a value as far as it can. It makes no difference between a pointer and what that points to.
func (r *resolver) origin(v value) value { return r.follow(v, func(value) bool { return true }) }

// concrete follows a value of an interface to the expression that was converted to it, as far as it can.
func (r *resolver) concrete(v value) value {
	return r.follow(v, func(v value) bool { return types.IsInterface(r.typeOf(v)) })
}

func (r *resolver) follow(v value, further func(value) bool) value {
	if r.nesting == 0 {
		r.steps = 0
	}
	r.nesting++
	defer func() { r.nesting-- }()
	for r.steps < maxSteps && further(v) {
		r.steps++
		next, ok := r.step(v)
		if !ok {
			break
		}
		v = next
	}
	return v
}

// step returns the one value that v comes from, if there is one.
func (r *resolver) step(v value) (value, bool) {
	switch e := v.expr.(type) {
	case *ast.ParenExpr:
		return value{e.X, v.result, v.frame}, true
	case *ast.StarExpr:
		return v.with(e.X), true
	case *ast.UnaryExpr:
		return v.with(e.X), e.Op == token.AND
	case *ast.TypeAssertExpr:
		return v.with(e.X), v.result == 0 && r.mayHold(v.with(e.X), r.typeOf(v))
	case *ast.CallExpr:
		if r.info.Types[e.Fun].IsType() {
			// An unsafe pointer may be read as any other type.
			return v.with(e.Args[0]), !types.Identical(r.typeOf(v).Underlying(), types.Typ[types.UnsafePointer])
		}
	}
	all, complete := r.sources(v)
	if !complete || len(all) != 1 {
		return v, false
	}
	if subject, ok := all[0].expr.(*ast.TypeAssertExpr); ok && subject.Type == nil { // v is the variable of a type switch.
		held := all[0].with(subject.X)
		return held, r.mayHold(held, r.typeOf(v))
	}
	return all[0], true
}

// mayHold reports whether an assertion that an interface holds a type can succeed.
func (r *resolver) mayHold(v value, t types.Type) bool {
	held := r.typeOf(r.concrete(v))
	return types.IsInterface(held) || types.AssignableTo(held, t)
}

// sources returns the values that a variable, a field or a call may have, and whether those are all.
func (r *resolver) sources(v value) (all []value, complete bool) {
	if call, ok := v.expr.(*ast.CallExpr); ok {
		if f := r.enter(call, v.frame); f != nil {
			return r.results(f, v.result), true
		}
		return nil, false
	}
	variable := r.variable(v.expr)
	if variable == nil || variable.Pkg() != r.pkg || r.exposed[variable] && !is[*types.Struct](variable.Type()) {
		return nil, false
	}
	if element, ok := r.element(v); ok {
		return []value{element}, true
	}
	// The zero value counts only for numbers and their kin: a nil query or function would not work at all.
	basic := is[*types.Basic](variable.Type())
	if basic && (variable.IsField() || r.homes[variable] == nil && variable.Exported()) {
		return nil, false
	}
	owner := r.owner(variable, v.frame)
	if r.params[variable] {
		if owner == nil || owner.args[variable].expr == nil {
			return nil, false
		}
		all = append(all, owner.args[variable])
	}
	for _, s := range r.settings[variable] {
		if s.kind == ranged || s.kind == modified || s.kind == assigned && basic {
			return nil, false
		}
		all = append(all, value{s.expr, s.result, owner})
	}
	return all, len(all) > 0
}

// element returns the value of a field in the very literal that made its struct, if nothing assigns that field.
func (r *resolver) element(v value) (value, bool) {
	selector, ok := v.expr.(*ast.SelectorExpr)
	field := r.variable(v.expr)
	if !ok || field == nil || !field.IsField() || r.exposed[field] && is[*types.Basic](field.Type()) {
		return v, false
	}
	for _, s := range r.settings[field] {
		if s.kind != declared {
			return v, false
		}
	}
	whole := r.origin(v.with(selector.X))
	if lit, ok := whole.expr.(*ast.CompositeLit); ok {
		element := r.fieldsOf(lit)[field]
		return whole.with(element), element != nil
	}
	return v, false
}

// typeOf returns the static type of a value, with the type arguments of its frame.
func (r *resolver) typeOf(v value) types.Type {
	t := r.info.TypeOf(v.expr)
	if results, ok := t.(*types.Tuple); ok && v.result < results.Len() {
		t = results.At(v.result).Type()
	}
	if t == nil {
		return types.Typ[types.Invalid]
	}
	return substitute(t, v.frame)
}

// madeBy returns the call that a value comes from, and the name of its function, which is "" if there is none.
func (r *resolver) madeBy(v value) (call *ast.CallExpr, f *frame, name string) {
	v = r.origin(v)
	call, _ = v.expr.(*ast.CallExpr)
	return call, v.frame, r.callName(v.expr)
}

// isNil reports whether a value is certainly nil.
func (r *resolver) isNil(v value) bool { return r.info.Types[r.origin(v).expr].IsNil() }

// constant returns what a value always is in its frame, or nil.
func (r *resolver) constant(v value) constant.Value {
	if known := r.info.Types[v.expr].Value; known != nil {
		return known
	}
	return r.info.Types[r.origin(v).expr].Value
}
