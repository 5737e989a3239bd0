package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// A literal need not say all about its system: code may change it before it is added.

// systemsIn returns the systems that a value may be, and whether it could be followed to them.
// If not, it returns all of its type.
func (c *checker) systemsIn(v value) (found []*system, followed bool) {
	followed = true
	noun := systemNouns[typeName(c.typeOf(v))]
	candidates := []value{c.origin(v)}
	for i := 0; i < len(candidates) && followed; i++ {
		var inner []value
		if lit, ok := candidates[i].expr.(*ast.CompositeLit); ok {
			f := candidates[i].frame
			for _, sys := range c.systems {
				if sys.lit == lit && (sys.frame == nil || f == nil || sys.frame.call == f.call) {
					found = append(found, sys)
				}
			}
		} else {
			inner, followed = c.systemSources(candidates[i])
		}
		for _, v := range inner {
			if v = c.origin(v); !slices.Contains(candidates, v) {
				candidates = append(candidates, v)
			}
		}
	}
	if !followed {
		found = slices.DeleteFunc(slices.Clone(c.systems), func(sys *system) bool { return sys.noun != noun })
	}
	return found, followed
}

// systemSources returns the values that a system which is no literal may come from, and whether those are all.
func (c *checker) systemSources(v value) (sources []value, complete bool) {
	elementsOf := func(slice value) ([]value, bool) {
		l := c.listOf(slice)
		return l.elements, !l.open
	}
	switch e := v.expr.(type) {
	case *ast.IndexExpr:
		return elementsOf(v.with(e.X))
	case *ast.CallExpr:
		if c.callName(e) != "" && c.directCallee(e) == nil { // Another package makes it, perhaps from its arguments.
			return slices.DeleteFunc(valuesOf(e.Args, v.frame), func(arg value) bool { return !isSystem(c.typeOf(arg)) }), true
		}
	}
	variable := c.variable(v.expr)
	if settings := c.settings[variable]; len(settings) == 1 && settings[0].kind == ranged {
		return elementsOf(value{expr: settings[0].expr, frame: c.owner(variable, v.frame)})
	}
	return c.sources(v)
}

func isSystem(t types.Type) bool { return systemNouns[typeName(t)] != "" }

// systemField returns the system and the name of the field that an expression selects, if it is such a one.
func (c *checker) systemField(e ast.Expr) (whole ast.Expr, field string, ok bool) {
	selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok || c.variable(selector) == nil || !isSystem(c.info.TypeOf(selector.X)) {
		return nil, "", false
	}
	return selector.X, selector.Sel.Name, true
}

// amend notes the assignments to fields of systems, such as sys.Uses = append(sys.Uses, q).
func (c *checker) amend(assign *ast.AssignStmt) {
	for i, target := range assign.Lhs {
		whole, field, ok := c.systemField(target)
		if !ok {
			continue
		}
		for _, f := range c.contexts(assign) {
			systems, followed := c.systemsIn(value{expr: whole, frame: f})
			for _, sys := range systems {
				if followed && len(systems) == 1 || field == "Uses" {
					sys.fields[field] = append(sys.fields[field], nth(assign.Rhs, i, len(assign.Lhs), f))
				} else {
					sys.unsure[field] = true
				}
			}
		}
	}
}

// noteWrapping notes the systems that a function of another package is given, and may change.
func (c *checker) noteWrapping(call *ast.CallExpr) {
	name := c.callName(call)
	if name == "" || name == "systems.RunScripts" || c.directCallee(call) != nil {
		return
	}
	for _, arg := range call.Args {
		t := c.info.TypeOf(arg)
		if !isSystem(t) || !is[*types.Pointer](t) && !isSystem(c.typeOf(value{expr: call})) {
			continue
		}
		for _, f := range c.contexts(call) {
			systems, _ := c.systemsIn(value{expr: arg, frame: f})
			for _, sys := range systems {
				sys.unsure["Stage"] = true
				if !inWeft(name) {
					sys.unsure["Uses"], sys.unsure["Exclusive"] = true, true
				}
			}
		}
	}
}

// noteBorrowedCode notes the systems whose function becomes part of another system, which has other Uses.
func (c *checker) noteBorrowedCode() {
	for selector := range inspector.All[*ast.SelectorExpr](c.root.Inspector()) {
		whole, field, ok := c.systemField(selector)
		if !ok || !slices.Contains(codeFields, field) {
			continue
		}
		decl := c.enclosingDecl(selector).Node()
		for _, f := range c.contexts(selector) {
			systems, _ := c.systemsIn(value{expr: whole, frame: f})
			for _, borrower := range c.systems {
				for _, sys := range systems {
					if sys != borrower && within(borrower.lit.Pos(), decl) {
						sys.unsure["Uses"], sys.unsure["Stage"] = true, true
						sys.unsure["Exclusive"] = sys.unsure["Exclusive"] || c.mayBeTrue(borrower, "Exclusive")
					}
				}
			}
		}
	}
}
