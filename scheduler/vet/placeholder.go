package vet

import (
	"go/ast"
	"strings"
)

// checkStored reports a placeholder in a value that goes into the world other than by a command.
func (w *walker) checkStored(v value) {
	if w.holdsPlaceholder(v, maxDepth) {
		w.report(v.expr, nil, "%s stores a placeholder, which becomes an entity only inside the values of commands: "+
			"record the value with commands.Add or commands.SetResource instead", w.label(w.sys))
	}
}

func (w *walker) holdsPlaceholder(v value, depth int) bool {
	if depth == 0 || w.comesFromField(v) {
		return false
	}
	v = w.origin(v)
	var parts []ast.Expr
	switch e := v.expr.(type) {
	case *ast.KeyValueExpr:
		parts = []ast.Expr{e.Value}
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.CallExpr:
		name := w.callName(e)
		if name != "append" {
			return strings.HasPrefix(name, "commands.") && typeName(w.typeOf(v)) == "ecs.Entity"
		}
		parts = e.Args
	}
	for _, part := range parts {
		if w.holdsPlaceholder(v.with(part), depth-1) {
			return true
		}
	}
	return false
}

// comesFromField reports whether a value is read from a field. A field of a component gets its value from
// the world, also if the only code that sets it records a placeholder there.
func (w *walker) comesFromField(v value) bool {
	field := false
	w.follow(v, func(v value) bool {
		field = field || w.variable(v.expr) != nil && w.variable(v.expr).IsField()
		return !field
	})
	return field
}
