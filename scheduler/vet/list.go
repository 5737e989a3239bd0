package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// A list is all that a slice may hold.
type list struct {
	elements []value
	open     bool // open says that it may hold others too.

	seen map[value]bool
}

// listOf returns all that some slices may hold, whichever way the code that builds them takes.
func (r *resolver) listOf(slices ...value) *list {
	l := &list{seen: map[value]bool{}}
	for _, v := range slices {
		r.gather(l, v)
	}
	return l
}

// variadic returns the arguments of a call from one on.
func (r *resolver) variadic(call *ast.CallExpr, first int, f *frame) *list {
	l := r.listOf()
	r.gatherArgs(l, call, first, f)
	return l
}

func (r *resolver) gatherArgs(l *list, call *ast.CallExpr, first int, f *frame) {
	args := valuesOf(call.Args[min(first, len(call.Args)):], f)
	if call.Ellipsis.IsValid() && len(args) == 1 {
		r.gather(l, args[0])
	} else {
		l.elements = append(l.elements, args...)
	}
}

func (r *resolver) gather(l *list, v value) {
	if l.seen[v] {
		return
	}
	l.seen[v] = true
	v = r.origin(v)
	switch e := v.expr.(type) {
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			l.elements = append(l.elements, v.with(element))
		}
		return
	case *ast.SliceExpr:
		r.gather(l, v.with(e.X))
		return
	case *ast.CallExpr:
		if r.gatherCall(l, e, v.frame) {
			return
		}
	}
	if r.info.Types[v.expr].IsNil() {
		return
	}
	variable := r.variable(v.expr)
	if owner := r.owner(variable, v.frame); owner != nil && len(r.settings[variable]) == 0 {
		if rest, ok := owner.rest[variable]; ok {
			l.elements = append(l.elements, rest...)
			return
		}
	}
	sources, complete := r.sources(v)
	l.open = l.open || !complete
	for _, source := range sources {
		r.gather(l, source)
	}
}

// gatherCall handles the standard functions that build slices, and reports whether the call was one of those.
func (r *resolver) gatherCall(l *list, call *ast.CallExpr, f *frame) bool {
	args := valuesOf(call.Args, f)
	switch r.callName(call) {
	case "append":
		r.gather(l, args[0])
		r.gatherArgs(l, call, 1, f)
	case "slices.Concat", "slices.Clone", "slices.Clip":
		l.open = l.open || call.Ellipsis.IsValid()
		for _, arg := range args {
			r.gather(l, arg)
		}
	case "make":
		if !is[*types.Slice](r.info.TypeOf(call)) {
			return false
		}
		length := r.constant(args[1])
		l.open = l.open || length == nil || constant.Sign(length) != 0
	default:
		return false
	}
	return true
}
