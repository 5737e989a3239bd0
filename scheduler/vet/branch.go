package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// One function may serve several systems, and touch different things for each. So the walk leaves out
// the branches that a call's arguments rule out, and goes gently through those that an option chooses.

func (w *walker) walkIf(n *ast.IfStmt, f *frame) (leaves bool) {
	condition := value{expr: n.Cond, frame: f}
	w.walk(n.Init, f)
	w.walk(n.Cond, f)
	switch outcome, known := w.truth(condition); {
	case known && outcome:
		return w.walk(n.Body, f)
	case known:
		return w.walk(n.Else, f)
	}
	outer := w.optional
	w.decide(condition)
	loop := w.unordered
	if w.picksKey(n.Cond) {
		w.unordered = nil
	}
	bodyLeaves := w.walk(n.Body, f)
	w.unordered = loop
	elseLeaves := w.walk(n.Else, f)
	if !bodyLeaves && !elseLeaves { // Otherwise the rest of the block is a branch too.
		w.optional = outer
	}
	return false
}

func (w *walker) walkSwitch(n *ast.SwitchStmt, f *frame) (leaves bool) {
	w.walk(n.Init, f)
	if n.Tag != nil {
		w.walk(n.Tag, f)
	}
	return w.walkCases(n.Body, f, func(e ast.Expr) (outcome, known bool) {
		w.walk(e, f)
		condition := value{expr: e, frame: f}
		if n.Tag != nil {
			condition.expr = &ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: e}
		}
		if outcome, known = w.truth(condition); !known {
			w.decide(condition)
		}
		return outcome, known
	})
}

func (w *walker) walkTypeSwitch(n *ast.TypeSwitchStmt, f *frame) (leaves bool) {
	w.walk(n.Init, f)
	w.walk(n.Assign, f)
	subject := value{expr: subjectOf(n).X, frame: f}
	held := w.typeOf(w.concrete(subject))
	return w.walkCases(n.Body, f, func(e ast.Expr) (outcome, known bool) {
		wanted := w.typeOf(subject.with(e))
		switch {
		case types.IsInterface(held):
			w.optional = w.optional || w.testsOption(subject)
			return false, false
		case types.Identical(held, wanted):
			return true, true
		case hasTypeParam(held) || hasTypeParam(wanted):
			w.optional = true
			return false, false
		}
		return types.IsInterface(wanted) && !w.isNil(subject) && types.AssignableTo(held, wanted), true
	})
}

// walkCases walks the clauses of a switch that may run. The function matches says whether a case is the one.
func (w *walker) walkCases(body *ast.BlockStmt, f *frame, matches func(ast.Expr) (outcome, known bool)) (leaves bool) {
	outer, all, some := w.optional, true, false
	walkClause := func(statements []ast.Stmt) {
		left := w.walkAll(statements, f) && !slices.ContainsFunc(statements, hasBreak)
		all, some = all && left, some || left
	}
	var otherwise []ast.Stmt
	for _, statement := range body.List {
		clause := statement.(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause.Body
		}
		possible, certain := false, false
		for _, e := range clause.List {
			outcome, known := matches(e)
			possible, certain = possible || !known, certain || outcome && known
		}
		if certain {
			otherwise = clause.Body
			break
		}
		if possible {
			walkClause(clause.Body)
		}
	}
	walkClause(otherwise)
	if !some { // Otherwise the rest of the block is a branch too.
		w.optional = outer
	}
	return all
}

func hasBreak(s ast.Stmt) bool {
	return contains(s, func(n ast.Node) bool {
		branch, ok := n.(*ast.BranchStmt)
		return ok && branch.Tok == token.BREAK
	})
}

func (w *walker) walkBinary(n *ast.BinaryExpr, f *frame) {
	defer func(outer bool) { w.optional = outer }(w.optional)
	w.walk(n.X, f)
	if n.Op == token.LAND || n.Op == token.LOR {
		left := value{expr: n.X, frame: f}
		outcome, known := w.truth(left)
		if known && outcome == (n.Op == token.LOR) {
			return
		}
		w.optional = w.optional || w.testsOption(left)
	}
	w.walk(n.Y, f)
}

// decide notes what follows from a condition whose outcome is unknown.
func (w *walker) decide(condition value) {
	w.guarded = w.guarded || w.picksJobs(condition)
	w.optional = w.optional || w.testsOption(condition)
}

// testsOption reports whether a condition tests an unknown value that was fixed when the system was made.
func (w *walker) testsOption(v value) bool {
	if _, known := w.truth(v); known || w.isOwnCode(v.expr) {
		return false
	}
	switch e := ast.Unparen(v.expr).(type) {
	case *ast.UnaryExpr:
		return w.testsOption(v.with(e.X))
	case *ast.BinaryExpr:
		x, y := v.with(e.X), v.with(e.Y)
		if e.Op == token.LAND || e.Op == token.LOR {
			return w.testsOption(x) || w.testsOption(y)
		}
		return w.info.Types[e.Y].IsNil() && w.isFromSetup(x) || w.constant(y) != nil && w.testsOption(x)
	}
	v = w.origin(v)
	variable := w.variable(v.expr)
	changesLater := func(s setting) bool {
		return s.kind == modified || s.kind == assigned && enclosingFunc(w.cursor(s.target)) != w.homes[variable]
	}
	return w.isFromSetup(v) && !slices.ContainsFunc(w.settings[variable], changesLater)
}

// isOwnCode reports whether no other system runs some code.
func (w *walker) isOwnCode(n ast.Node) bool {
	return w.sys.lit != nil && within(n.Pos(), w.sys.lit) && !w.sys.hasVariants
}

func (w *walker) isFromSetup(v value) bool {
	for p := w.placeOf(v); p != nil; p = p.original {
		if p.variable != nil && levelOf(p.owner) == inSetup {
			return true
		}
	}
	return false
}

// truth returns the outcome of a condition, if its frame decides that.
func (r *resolver) truth(v value) (outcome, known bool) {
	switch e := ast.Unparen(v.expr).(type) {
	case *ast.UnaryExpr:
		outcome, known = r.truth(v.with(e.X))
		return !outcome, known && e.Op == token.NOT
	case *ast.BinaryExpr:
		x, y := v.with(e.X), v.with(e.Y)
		if e.Op.Precedence() == token.EQL.Precedence() {
			return r.compare(x, e.Op, y)
		}
		if e.Op != token.LAND && e.Op != token.LOR {
			return false, false
		}
		decisive := e.Op == token.LOR
		left, leftKnown := r.truth(x)
		right, rightKnown := r.truth(y)
		if leftKnown && left == decisive || rightKnown && right == decisive {
			return decisive, true
		}
		return !decisive, leftKnown && rightKnown
	}
	if c := r.constant(v); c != nil && c.Kind() == constant.Bool {
		return constant.BoolVal(c), true
	}
	return false, false
}

// compare returns the outcome of a comparison, if its frame decides that.
func (r *resolver) compare(x value, op token.Token, y value) (outcome, known bool) {
	if r.info.Types[y.expr].IsNil() && r.isNil(x) {
		return op == token.EQL, true
	}
	a, b := r.constant(x), r.constant(y)
	if a == nil || b == nil || a.Kind() != b.Kind() {
		return false, false
	}
	return constant.Compare(a, op, b), true
}
