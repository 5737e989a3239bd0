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

// systemField returns the selector of a system's field that an expression is, or nil.
func (c *checker) systemField(e ast.Expr) *ast.SelectorExpr {
	selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok || c.variable(selector) == nil {
		return nil
	}
	holder := c.info.TypeOf(selector.X)
	if embedded := c.embeddedHolder(selector); embedded != nil {
		holder = embedded.Type()
	}
	if !isSystem(holder) {
		return nil
	}
	return selector
}

// embeddedHolder returns the embedded field from which a selector's field is promoted, or nil.
func (c *checker) embeddedHolder(selector *ast.SelectorExpr) (holder *types.Var) {
	selection := c.info.Selections[selector]
	if selection == nil {
		return nil
	}
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		holder = t.Underlying().(*types.Struct).Field(i).Origin()
		t = holder.Type()
	}
	return holder
}

// systemsOf is systemsIn for the value whose field a selector names. An embedded system may be any that its field is set to.
func (c *checker) systemsOf(selector *ast.SelectorExpr, f *frame) (found []*system, followed bool) {
	embedded := c.embeddedHolder(selector)
	if embedded == nil {
		return c.systemsIn(value{expr: selector.X, frame: f})
	}
	followed = true
	for _, s := range c.settings[embedded] {
		systems, ok := c.systemsIn(value{expr: s.expr, result: s.result})
		found, followed = append(found, systems...), followed && ok
	}
	return found, followed
}

// amend notes the assignments to fields of systems, such as sys.Uses = append(sys.Uses, q).
func (c *checker) amend(assign *ast.AssignStmt) {
	for i, target := range assign.Lhs {
		if element, ok := ast.Unparen(target).(*ast.IndexExpr); ok {
			c.noteExposed(element.X)
		}
		selector := c.systemField(target)
		if selector == nil {
			continue
		}
		field := selector.Sel.Name
		for _, f := range c.contexts(assign) {
			systems, followed := c.systemsOf(selector, f)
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

// noteExposed notes a field of a system whose address is taken, or one of whose elements is set.
func (c *checker) noteExposed(e ast.Expr) {
	selector := c.systemField(e)
	if selector == nil {
		return
	}
	for _, f := range c.contexts(selector) {
		systems, _ := c.systemsOf(selector, f)
		for _, sys := range systems {
			sys.unsure[selector.Sel.Name] = true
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
		if c.systemField(selector) == nil || !slices.Contains(codeFields, selector.Sel.Name) {
			continue
		}
		decl := c.enclosingDecl(selector).Node()
		for _, f := range c.contexts(selector) {
			systems, _ := c.systemsOf(selector, f)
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
