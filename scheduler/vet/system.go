package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// A system is a literal of a System, a Condition or a Behavior, in one call of the function around it.
type system struct {
	lit   *ast.CompositeLit
	frame *frame
	noun  string // "system", "condition" or "behavior"
	// fields has what each field may be: what the literal says, and what is assigned to it later.
	fields map[string][]value
	// unsure names the fields that may also be set in ways that cannot be followed.
	unsure map[string]bool

	grant     *grant
	split     bool // certainly
	exclusive bool // possibly
	added     *addition
	uses      []variableUse
}

var (
	systemNouns = map[string]string{"scheduler.System": "system", "scheduler.Condition": "condition", "systems.Behavior": "behavior"}
	// codeFields hold the functions whose first parameter is a job.
	codeFields = []string{"Run", "Test", "Start", "Update"}
)

func (c *checker) findSystems() []*system {
	var all []*system
	for lit := range inspector.All[*ast.CompositeLit](c.root.Inspector()) {
		noun := systemNouns[typeName(c.info.TypeOf(lit))]
		if noun == "" {
			continue
		}
		for _, f := range c.contexts(lit) {
			all = append(all, c.newSystem(lit, f, noun))
		}
	}
	for n := range c.root.Inspector().PreorderSeq((*ast.AssignStmt)(nil), (*ast.CallExpr)(nil)) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			c.amend(all, n)
		case *ast.CallExpr:
			c.noteWrapping(all, n)
			c.noteAddition(all, n)
		}
	}
	c.noteBorrowedCode(all)
	for _, sys := range all {
		c.finish(sys)
	}
	return all
}

func (c *checker) newSystem(lit *ast.CompositeLit, f *frame, noun string) *system {
	sys := &system{lit: lit, frame: f, noun: noun, fields: map[string][]value{}, unsure: map[string]bool{}}
	for field, expr := range c.fieldsOf(lit) {
		sys.fields[field.Name()] = []value{{expr: expr, frame: f}}
	}
	return sys
}

func (c *checker) finish(sys *system) {
	splits := sys.fields["Split"]
	sys.split = len(splits) == 1 && len(sys.fields["Run"]) == 1 && !sys.unsure["Split"] &&
		!types.IsInterface(c.typeOf(c.concrete(splits[0]))) && !c.isNil(splits[0])
	sys.exclusive = sys.noun != "condition" && c.mayBeTrue(sys, "Exclusive")
	sys.grant = c.grantOf(sys)
}

func (c *checker) mayBeTrue(sys *system, field string) bool {
	return sys.unsure[field] || slices.ContainsFunc(sys.fields[field], func(v value) bool {
		outcome, known := c.truth(v)
		return outcome || !known
	})
}

// text returns a field that is a string, if it is always the same.
func (c *checker) text(sys *system, field string) (text string, known bool) {
	values := sys.fields[field]
	if len(values) != 1 || sys.unsure[field] {
		return "", len(values) == 0 && !sys.unsure[field]
	}
	return c.stringOf(values[0])
}

func (c *checker) stringOf(v value) (text string, known bool) {
	if s := c.constant(v); s != nil && s.Kind() == constant.String {
		return constant.StringVal(s), true
	}
	return "", false
}

// label names a system in a message.
func (c *checker) label(sys *system) string {
	if name, _ := c.text(sys, "Name"); name != "" {
		return fmt.Sprintf("system %q", name)
	}
	return "the " + sys.noun
}

// systemsIn returns the systems that a value may be, and whether it could be followed to them.
// If not, it returns all.
func (c *checker) systemsIn(all []*system, v value) (found []*system, followed bool) {
	v = c.origin(v)
	switch e := v.expr.(type) {
	case *ast.CompositeLit:
		for _, sys := range all {
			if sys.lit == e && (sys.frame == nil || v.frame == nil || sys.frame.call == v.frame.call) {
				found = append(found, sys)
			}
		}
		return found, true
	case *ast.CallExpr:
		if c.callName(e) == "" || c.directCallee(e) != nil {
			break
		}
		// Another package makes the system, perhaps from one of these.
		for _, arg := range valuesOf(e.Args, v.frame) {
			if systemNouns[typeName(c.typeOf(arg))] != "" && !within(v.expr.Pos(), c.origin(arg).expr) && c.origin(arg).expr != v.expr {
				inner, _ := c.systemsIn(all, arg)
				found = append(found, inner...)
			}
		}
		return found, true
	}
	return all, false
}

// systemField returns the system and the name of the field that an expression selects, if it is such a one.
func (c *checker) systemField(e ast.Expr) (whole ast.Expr, field string, ok bool) {
	selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok || c.variable(selector) == nil || systemNouns[typeName(c.info.TypeOf(selector.X))] == "" {
		return nil, "", false
	}
	return selector.X, selector.Sel.Name, true
}

// amend notes the assignments to fields of systems, such as sys.Uses = append(sys.Uses, q).
func (c *checker) amend(all []*system, assign *ast.AssignStmt) {
	for i, target := range assign.Lhs {
		whole, field, ok := c.systemField(target)
		if !ok {
			continue
		}
		for _, f := range c.contexts(assign) {
			systems, followed := c.systemsIn(all, value{expr: whole, frame: f})
			for _, sys := range systems {
				if followed || field == "Uses" {
					sys.fields[field] = append(sys.fields[field], nth(assign.Rhs, i, len(assign.Lhs), f))
				} else {
					sys.unsure[field] = true
				}
			}
		}
	}
}

// noteWrapping notes the systems that another package is given and may declare more for.
func (c *checker) noteWrapping(all []*system, call *ast.CallExpr) {
	name := c.callName(call)
	if name == "" || name == "append" || name == "len" || name == "scheduler.Scheduler.Add" || name == "scheduler.RunOnce" ||
		name == "systems.RunScripts" || c.directCallee(call) != nil {
		return
	}
	for _, arg := range call.Args {
		if systemNouns[typeName(c.info.TypeOf(arg))] == "" {
			continue
		}
		for _, f := range c.contexts(call) {
			systems, followed := c.systemsIn(all, value{expr: arg, frame: f})
			for _, sys := range systems {
				sys.unsure["Uses"] = sys.unsure["Uses"] || followed && !inWeft(name)
				sys.unsure["After"] = sys.unsure["After"] || followed
			}
		}
	}
}

// noteBorrowedCode notes the systems whose function becomes part of another system, which has other Uses.
func (c *checker) noteBorrowedCode(all []*system) {
	for selector := range inspector.All[*ast.SelectorExpr](c.root.Inspector()) {
		whole, field, ok := c.systemField(selector)
		if !ok || !slices.Contains(codeFields, field) {
			continue
		}
		decl := c.enclosingDecl(selector).Node()
		for _, f := range c.contexts(selector) {
			systems, _ := c.systemsIn(all, value{expr: whole, frame: f})
			isAnother := func(sys *system) bool { return within(sys.lit.Pos(), decl) && (len(systems) != 1 || sys != systems[0]) }
			if slices.ContainsFunc(all, isAnother) {
				for _, sys := range systems {
					sys.unsure["Uses"] = true
				}
			}
		}
	}
}
