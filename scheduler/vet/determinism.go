package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A mapLoop is a loop whose order is that of a map.
type mapLoop struct {
	node  ast.Node // node is the loop.
	frame *frame
	over  ast.Expr // over is the map or its iterator, where the finding goes.
}

// checkDeterministic checks a call for the clock, global random numbers and map order.
func (w *walker) checkDeterministic(call *ast.CallExpr, name string, f *frame) {
	args := valuesOf(call.Args, f)
	switch {
	case clock(name):
		w.report(call, nil, "%s reads the clock, so its result differs from run to run: use job.Frame.Delta or job.FrameNumber()", w.label(w.sys))
	case anyRandom(name) && !newRandom(name):
		w.report(call, nil, "%s draws global random numbers, so its result differs from run to run: use job.Rand(entity)", w.label(w.sys))
	case drawing(name):
		if generator, ok := w.receiverOf(call, f); ok && w.unordered != nil && w.predatesLoop(w.origin(generator)) {
			w.reportOrder(w.unordered, "the random numbers that it draws")
		}
	case ordered(name) || storing(name) || name == "commands.SetResource":
		called := identOf(uninstantiated(call.Fun)).Name
		if ordered(name) || w.isAppendReducer(call, f) {
			w.reportOrder(w.unordered, called)
		}
		for _, arg := range args {
			w.reportOrder(w.taintOf(arg), called)
		}
	case name != "len" && name != "append" && !strings.HasPrefix(name, "fmt."):
		// Any other function may sort what it is given.
		for n := range ast.Preorder(call) {
			if e, ok := n.(*ast.Ident); ok && is[*types.Slice](w.info.TypeOf(e)) {
				delete(w.tainted, w.variable(e))
			}
		}
	}
}

func (w *walker) isAppendReducer(call *ast.CallExpr, f *frame) bool {
	receiver, ok := w.receiverOf(call, f)
	if !ok {
		return false
	}
	_, _, maker := w.madeBy(receiver)
	return maker == "scheduler.NewAppend"
}

// predatesLoop reports whether a value certainly comes from before the loop in map order that the walk is in.
func (w *walker) predatesLoop(v value) bool {
	_, made := v.expr.(*ast.CallExpr)
	return made && (levelOf(v.frame) == inSetup || w.unordered.frame.sees(v.frame)) && !within(v.expr.Pos(), w.unordered.node)
}

func (w *walker) reportOrder(loop *mapLoop, through string) {
	if loop != nil {
		w.report(loop.over, nil, "%s ranges over a map, whose order differs from run to run and reaches the world through %s: "+
			"range over its sorted keys, or keep a slice", w.label(w.sys), through)
	}
}

// inOrderOf walks the body of a loop over a value.
func (w *walker) inOrderOf(over value, loop ast.Node, f *frame, walkBody func()) {
	outer := w.unordered
	if is[*types.Map](w.typeOf(over)) {
		w.unordered = &mapLoop{loop, f, over.expr}
	} else if cause := w.taintOf(over); cause != nil {
		w.unordered = &mapLoop{loop, f, cause.over}
	}
	walkBody()
	w.unordered = outer
}

// picksKey reports whether a condition holds in at most one round of the loop in map order.
func (w *walker) picksKey(condition ast.Expr) bool {
	test, ok := condition.(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL || w.unordered == nil {
		return false
	}
	loop, ok := w.unordered.node.(*ast.RangeStmt)
	if !ok {
		return false
	}
	key := w.variable(loop.Key)
	return key != nil && (w.variable(test.X) == key || w.variable(test.Y) == key)
}

// taintOf returns the loop on whose order a value depends, or nil.
func (w *walker) taintOf(v value) *mapLoop {
	var parts []ast.Expr
	switch e := ast.Unparen(v.expr).(type) {
	case *ast.Ident:
		if loop := w.tainted[w.variable(e)]; loop != w.unordered { // Within the loop, it may be set in each round.
			return loop
		}
	case *ast.BinaryExpr:
		parts = []ast.Expr{e.X, e.Y}
	case *ast.IndexExpr:
		parts = []ast.Expr{e.X}
	case *ast.SliceExpr:
		parts = []ast.Expr{e.X}
	case *ast.KeyValueExpr:
		parts = []ast.Expr{e.Value}
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.CallExpr:
		switch name := w.callName(e); {
		case name == "maps.Keys" || name == "maps.Values" || name == "maps.All":
			return &mapLoop{over: e}
		case name == "append" || name == "slices.Collect" || name == "slices.AppendSeq" || name == "slices.Values" || w.info.Types[e.Fun].IsType():
			parts = e.Args
		}
	}
	for _, part := range parts {
		if loop := w.taintOf(v.with(part)); loop != nil {
			return loop
		}
	}
	return nil
}

// checkOrderOfAssignment follows map order into a variable, and reports it if the target is in the world.
func (w *walker) checkOrderOfAssignment(assign *ast.AssignStmt, target ast.Expr, p *place, from value) {
	cause := w.taintOf(from)
	if w.keepsOrder(assign, target, from) {
		cause = w.unordered
	}
	if p != nil && p.loan != nil {
		// A slice in the world may still be sorted there.
		if !is[*types.Slice](w.info.TypeOf(target)) || !w.sortsLater(assign, from.frame) {
			w.reportOrder(cause, types.ExprString(target))
		}
		return
	}
	switch e := target.(type) {
	case *ast.IndexExpr: // It may be sorted by hand.
		delete(w.tainted, w.variable(e.X))
	case *ast.Ident:
		if v := w.variable(e); v != nil && (cause != nil || w.unordered == nil && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE)) {
			w.tainted[v] = cause
		}
	}
}

func (w *walker) sortsLater(after ast.Node, f *frame) bool {
	return contains(f.body, func(n ast.Node) bool {
		return n.Pos() > after.Pos() && strings.Contains(strings.ToLower(w.callName(n)), "sort")
	})
}

// keepsOrder reports whether an assignment in a loop in map order leaves a result that depends on that order:
// it appends, adds floats or strings, or overwrites, and its target is the same in each round.
func (w *walker) keepsOrder(assign *ast.AssignStmt, target ast.Expr, from value) bool {
	loop := w.unordered
	if loop == nil || !within(assign.Pos(), loop.node) {
		return false
	}
	varies := func(n ast.Node) bool {
		e, ok := n.(*ast.Ident)
		return ok && w.variable(e) != nil && within(w.variable(e).Pos(), loop.node)
	}
	if contains(target, varies) || !contains(from.expr, varies) {
		return false
	}
	if assign.Tok != token.ASSIGN {
		return hasInfo(w.info.TypeOf(target), types.IsFloat|types.IsString)
	}
	if w.callName(from.expr) == "append" {
		return true
	}
	// A search for the greatest, or for the one match, has a condition or mentions its target.
	statement, ok := loop.node.(*ast.RangeStmt)
	isTarget := func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && types.ExprString(e) == types.ExprString(target)
	}
	if !ok || contains(from.expr, isTarget) {
		return false
	}
	i := slices.Index(statement.Body.List, ast.Stmt(assign))
	return i >= 0 && !slices.ContainsFunc(statement.Body.List[:i], func(s ast.Stmt) bool { _, branches := s.(*ast.IfStmt); return branches })
}
