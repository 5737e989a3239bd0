package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// checkComponentTypes reports the calls that take any for the type of a component, as when they are given a value of that type.
func (c *checker) checkComponentTypes() {
	isAny := func(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("any").Type()) }
	for call := range inspector.All[*ast.CallExpr](c.root.Inspector()) {
		if !ofComponents(c.callName(call)) {
			continue
		}
		at := call
		for _, f := range append([]*frame{nil}, c.contexts(call)...) {
			if f != nil {
				at = f.call // A generic helper is not to blame.
			}
			if slices.ContainsFunc(c.typeArgs(call.Fun, f), isAny) {
				c.report(at, nil, "the component's type is any, so no query for the value's own type finds it: "+
					"pass the value with that type, or keep it in a struct")
				if f == nil {
					break
				}
			}
		}
	}
}
