package vet

import (
	"go/ast"
	"go/token"
	"slices"
)

// An addition is a call that gives a system to a scheduler.
type addition struct {
	call      *ast.CallExpr
	position  int   // position counts among the call's systems.
	scheduler value // scheduler is where that was made, or the call of RunOnce.
	world     value // world is where that was made, if known.
}

// noteAddition notes the systems of a call of Scheduler.Add or RunOnce.
func (c *checker) noteAddition(call *ast.CallExpr) {
	name := c.callName(call)
	if name != "scheduler.Scheduler.Add" && name != "scheduler.RunOnce" {
		return
	}
	for _, f := range c.contexts(call) {
		added := addition{call: call, scheduler: value{expr: call, frame: f}}
		if receiver, ok := c.receiverOf(call, f); ok {
			added.scheduler = c.origin(receiver)
		}
		if made, f, maker := c.madeBy(added.scheduler); maker == "scheduler.New" || maker == "scheduler.RunOnce" {
			added.world = c.origin(value{expr: made.Args[0], frame: f})
		}
		for _, v := range c.variadic(call, 0, f).elements {
			if systems, followed := c.systemsIn(v); followed {
				for _, sys := range systems {
					sys.added = new(added)
					added.position++
				}
			}
		}
	}
}

// noteSwitching notes the systems that a call of Scheduler.SetEnabled, Remove or SetCondition may name.
func (c *checker) noteSwitching(call *ast.CallExpr) {
	name := c.callName(call)
	gates := name == "scheduler.Scheduler.SetCondition"
	if name != "scheduler.Scheduler.SetEnabled" && name != "scheduler.Scheduler.Remove" && !gates {
		return
	}
	named := &system{fields: map[string][]value{"Name": {{expr: call.Args[0]}}}}
	for _, sys := range c.systems {
		sys.switched = sys.switched || c.meet(named, "Name", sys, "Name") || c.meet(named, "Name", sys, "Groups")
		sys.gated = sys.gated || gates && c.meet(named, "Name", sys, "Groups")
	}
}

// mayOverlap reports whether, for all that can be seen, nothing keeps two systems from running at the same time.
func (c *checker) mayOverlap(a, b *system) bool {
	switch {
	case !c.inOneStage(a, b) || a.exclusive || b.exclusive:
		return false
	case c.mayBeTrue(a, "Pinned") && c.mayBeTrue(b, "Pinned"):
		return false
	case a.mayRest() && b.mayRest(): // They may take turns.
		return false
	case c.alternatives(a.site(), b.site()) || c.alternatives(a.lit, b.lit) && a.frame == b.frame:
		return false
	}
	return !c.precedes(a, b) && !c.precedes(b, a)
}

func (sys *system) mayRest() bool {
	return len(sys.fields["If"]) > 0 || sys.unsure["If"] || sys.switched
}

func (c *checker) inOneStage(a, b *system) bool {
	if a.noun != "system" || b.noun != "system" || (a.added == nil) != (b.added == nil) {
		return false
	}
	if a.added != nil && !c.sameOrigin(a.added.scheduler, b.added.scheduler) {
		return false
	}
	x, xKnown := c.text(a, "Stage")
	y, yKnown := c.text(b, "Stage")
	return xKnown && yKnown && x == y
}

// site returns the code that adds a system, or else that which makes it.
func (sys *system) site() ast.Node {
	switch {
	case sys.added != nil:
		return sys.added.call
	case sys.frame != nil:
		return sys.frame.call
	}
	return sys.lit
}

// alternatives reports whether one call of a function runs at most one of two pieces of its code.
func (c *checker) alternatives(a, b ast.Node) bool {
	if a.Pos() > b.Pos() {
		a, b = b, a
	}
	for cursor := range c.cursor(a).Enclosing() {
		n := cursor.Node()
		if within(b.Pos(), n) {
			branch, ok := n.(*ast.IfStmt)
			return ok && within(a.Pos(), branch.Body)
		}
		switch n.(type) {
		case *ast.CaseClause, *ast.ReturnStmt:
			if fn := enclosingFunc(cursor); within(b.Pos(), fn) && enclosingFunc(c.cursor(b)) == fn {
				_, returns := n.(*ast.ReturnStmt)
				if returns || within(b.Pos(), cursor.Parent().Node()) {
					return true
				}
			}
		}
	}
	return false
}

// precedes reports whether a chain of constraints and conflicts may lead from one system to another.
func (c *checker) precedes(from, to *system) bool {
	reached := []*system{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range c.systems {
			if !slices.Contains(reached, next) && c.inOneStage(from, next) && c.leadsTo(reached[i], next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached, to)
}

func (c *checker) leadsTo(a, b *system) bool {
	if c.meet(a, "Before", b, "Name") || c.meet(a, "Before", b, "Groups") || c.meet(a, "Before", b, "After") ||
		c.meet(a, "Name", b, "After") || c.meet(a, "Groups", b, "After") {
		return true
	}
	if !addedBefore(a, b) {
		return false
	}
	return a.exclusive || b.exclusive || slices.ContainsFunc(c.grantsOf(a), func(g *grant) bool {
		return slices.ContainsFunc(c.grantsOf(b), g.conflicts)
	})
}

func addedBefore(a, b *system) bool {
	order := func(sys *system) []token.Pos {
		if sys.added != nil {
			return []token.Pos{sys.added.call.Pos(), token.Pos(sys.added.position)}
		}
		return []token.Pos{sys.site().Pos(), sys.lit.Pos()}
	}
	return slices.Compare(order(a), order(b)) <= 0
}

// grantsOf returns a system's grant and those of its conditions.
func (c *checker) grantsOf(sys *system) []*grant {
	if sys.gated {
		return []*grant{{open: true}}
	}
	grants := []*grant{sys.grant}
	for _, v := range sys.fields["If"] {
		conditions, followed := c.systemsIn(v)
		if _, literal := c.origin(v).expr.(*ast.CompositeLit); !followed || !literal {
			return []*grant{{open: true}}
		}
		for _, condition := range conditions {
			grants = append(grants, condition.grant)
		}
	}
	return grants
}

// meet reports whether a field of one system and a field of another may have a name in common.
func (c *checker) meet(a *system, aField string, b *system, bField string) bool {
	x, xOpen := c.namesIn(a, aField)
	y, yOpen := c.namesIn(b, bField)
	return xOpen && (yOpen || len(y) > 0) || yOpen && len(x) > 0 ||
		slices.ContainsFunc(x, func(name string) bool { return slices.Contains(y, name) })
}

// namesIn returns the strings in a field, and whether there may be others.
func (c *checker) namesIn(sys *system, field string) (all []string, open bool) {
	l := &list{elements: sys.fields[field]}
	if field != "Name" {
		l = c.listOf(sys.fields[field]...)
	}
	open = l.open || sys.unsure[field]
	for _, v := range l.elements {
		name, known := c.stringOf(v)
		if known {
			all = append(all, name)
		}
		open = open || !known
	}
	return all, open
}
