package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// A system is a literal of a System, a Condition or a Behavior, in one call of the function around it.
type system struct {
	lit   *ast.CompositeLit
	frame *frame
	noun  string // noun names its kind in messages.
	// hasVariants says that other calls make other systems from the same literal.
	hasVariants bool
	// fields has what each field may be: what the literal says, and what is assigned to it later.
	fields map[string][]value
	// unsure names the fields that may also be set in ways that cannot be followed.
	unsure map[string]bool

	grant     *grant
	split     bool // split says that it is certainly split.
	exclusive bool // exclusive says that it may be exclusive.
	switched  bool // switched says that SetEnabled, Remove or SetCondition may stop it.
	gated     bool // gated says that the condition of a group may stop it.
	added     *addition
	uses      []variableUse
}

var (
	systemNouns = map[string]string{"scheduler.System": "system", "scheduler.Condition": "condition", "systems.Behavior": "behavior"}
	// codeFields hold the functions whose first parameter is a job.
	codeFields = []string{"Run", "Test", "Start", "Update"}
)

func (c *checker) findSystems() {
	for lit := range inspector.All[*ast.CompositeLit](c.root.Inspector()) {
		noun := systemNouns[typeName(c.info.TypeOf(lit))]
		if noun == "" {
			continue
		}
		frames := c.contexts(lit)
		for _, f := range frames {
			sys := c.newSystem(lit, f, noun)
			sys.hasVariants = len(frames) > 1
			c.systems = append(c.systems, sys)
		}
	}
	for n := range c.root.Inspector().PreorderSeq((*ast.AssignStmt)(nil), (*ast.UnaryExpr)(nil), (*ast.CallExpr)(nil)) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			c.amend(n)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				c.noteExposed(n.X)
			}
		case *ast.CallExpr:
			c.noteWrapping(n)
			c.noteAddition(n)
			c.noteSwitching(n)
		}
	}
	c.noteBorrowedCode()
	for _, sys := range c.systems {
		c.finish(sys)
	}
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
