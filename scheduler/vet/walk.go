package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A walker goes through the code of one system in the order of the source, and into what that calls.
type walker struct {
	*checker
	sys   *system
	level level

	budget  int               // budget counts the calls that may still be followed.
	entered map[ast.Node]bool // entered has the functions that have been followed.
	placing int               // placing is the depth of placeOf.

	// optional says that an unknown option decides whether this code runs. It may decide what is declared, too.
	optional bool
	// guarded says that the code so far may have made it safe to use shared variables, as by taking a lock.
	guarded bool
	// detached has the copies that have been given slices or maps of their own.
	detached map[*types.Var]bool
	// unordered is the loop in map order that the walk is in, if any.
	unordered *mapLoop
	// tainted has the variables whose value depends on the order of such a loop.
	tainted map[*types.Var]*mapLoop
	missing []missing
}

// A function is walked again for each call, so budgets bound the time that a walk takes.
const (
	systemBudget = 5000
	methodBudget = 50
)

func (c *checker) newWalker(sys *system, budget int) *walker {
	return &walker{
		checker: c, sys: sys, level: inJob, budget: budget,
		entered: map[ast.Node]bool{}, detached: map[*types.Var]bool{}, tainted: map[*types.Var]*mapLoop{},
	}
}

func (c *checker) walkSystem(sys *system) {
	w := c.newWalker(sys, systemBudget)
	for _, field := range codeFields {
		for _, code := range sys.fields[field] {
			w.walkJob(code, nil, nil, inJob)
		}
	}
	w.reportMissing()
}

// walkJob walks a function whose first parameter is a job or a piece.
func (w *walker) walkJob(code value, call *ast.CallExpr, caller *frame, level level) {
	fn, ok := w.function(code)
	if !ok || !mayEnter(fn, caller) {
		return
	}
	f := w.newFrame(fn, call, caller)
	f.level, f.scope = level, fn.signature.Params().At(0)
	outer, guarded := w.level, w.guarded
	w.level, w.guarded = level, false
	w.walkFrame(f)
	w.level, w.guarded = outer, guarded
}

func (w *walker) walkFrame(f *frame) {
	if f != nil && w.budget > 0 {
		w.budget--
		w.entered[f.node] = true
		w.walk(f.body, f)
	}
}

// walk checks code, and reports whether that certainly leaves its block in this frame.
func (w *walker) walk(code ast.Node, f *frame) (leaves bool) {
	switch n := code.(type) {
	case nil, *ast.FuncLit, *ast.GoStmt: // A literal is walked where it is called.
	case *ast.BlockStmt:
		return w.walkAll(n.List, f)
	case *ast.ReturnStmt:
		w.walkChildren(n, f)
		return true
	case *ast.BranchStmt:
		return n.Tok == token.CONTINUE || n.Tok == token.BREAK
	case *ast.IfStmt:
		return w.walkIf(n, f)
	case *ast.SwitchStmt:
		return w.walkSwitch(n, f)
	case *ast.TypeSwitchStmt:
		return w.walkTypeSwitch(n, f)
	case *ast.RangeStmt:
		w.walkRange(n, f)
	case *ast.AssignStmt:
		w.walkAssign(n, f)
	case *ast.IncDecStmt:
		w.walkOperands(n.X, f)
		w.write(w.placeOf(value{expr: n.X, frame: f}), n.X, f)
	case *ast.SendStmt:
		w.walkChildren(n, f)
		w.guarded = true
	case *ast.CallExpr:
		w.walkCall(n, f)
	case *ast.BinaryExpr:
		w.walkBinary(n, f)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			w.walkOperands(n.X, f)
		} else {
			w.walk(n.X, f)
			w.guarded = w.guarded || n.Op == token.ARROW
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		e := n.(ast.Expr)
		w.walkOperands(e, f)
		if w.info.Types[e].IsValue() {
			w.noteUse(w.placeOf(value{expr: e, frame: f}), e, false)
		}
	default:
		w.walkChildren(n, f)
	}
	return false
}

func (w *walker) walkAll(statements []ast.Stmt, f *frame) (leaves bool) {
	defer func(outer bool) { w.optional = outer }(w.optional)
	var beforeLocks []bool // This says whether the code was guarded before each lock that this block holds.
	for _, s := range statements {
		guarded := w.guarded
		if w.walk(s, f) {
			return true
		}
		if call, ok := s.(*ast.ExprStmt); ok {
			switch name, last := w.callName(call.X), len(beforeLocks)-1; {
			case synchronizing(name):
				beforeLocks = append(beforeLocks, guarded)
			case unlocking(name) && last == 0:
				w.guarded, beforeLocks = beforeLocks[0], nil
			case unlocking(name) && last > 0:
				beforeLocks = beforeLocks[:last]
			}
		}
	}
	return false
}

func (w *walker) walkChildren(parent ast.Node, f *frame) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != parent {
			w.walk(n, f)
		}
		return n == parent
	})
}

// walkOperands walks what it takes to find a place, which is not itself read.
func (w *walker) walkOperands(e ast.Expr, f *frame) {
	var whole ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return
	case *ast.SelectorExpr:
		whole = e.X
	case *ast.StarExpr:
		whole = e.X
	case *ast.IndexExpr:
		w.walk(e.Index, f)
		whole = e.X
	default:
		w.walk(e, f)
		return
	}
	if refers(w.info.TypeOf(whole)) {
		w.walk(whole, f)
	} else {
		w.walkOperands(whole, f)
	}
}

func (w *walker) walkRange(n *ast.RangeStmt, f *frame) {
	over := value{expr: n.X, frame: f}
	w.walk(n.X, f)
	if is[*types.Signature](w.typeOf(over)) {
		w.walkCallback(over, nil, f, nil)
	} else if n.Value != nil || is[*types.Map](w.typeOf(over)) {
		w.noteUse(w.contentsOf(over).child(anyIndex), n.X, false)
	}
	if n.Key == nil { // All rounds are alike.
		w.walk(n.Body, f)
	} else {
		w.inOrderOf(over, n, f, func() { w.walk(n.Body, f) })
	}
}

func (w *walker) walkAssign(n *ast.AssignStmt, f *frame) {
	for _, e := range n.Rhs {
		w.walk(e, f)
	}
	for i, target := range n.Lhs {
		from := nth(n.Rhs, i, len(n.Lhs), f)
		p := w.placeOf(value{expr: target, frame: f})
		w.checkOrderOfAssignment(n, target, p, from)
		if name, ok := target.(*ast.Ident); ok && w.info.Uses[name] == nil {
			continue // It is declared here, or blank.
		}
		w.walkOperands(target, f)
		w.write(p, target, f)
		if p != nil && p.loan != nil {
			w.checkStored(from)
		}
	}
}

// write checks a write to a place.
func (w *walker) write(p *place, at ast.Expr, f *frame) {
	if p == nil {
		return
	}
	w.checkWritable(p, at, f)
	w.checkNotShared(p, at)
	w.noteUse(p, at, true)
	if p.original != nil && holdsReferences(w.info.TypeOf(at)) {
		w.detached[p.variable] = true
	}
}

func (w *walker) walkCall(call *ast.CallExpr, f *frame) {
	name := w.callName(call)
	args := valuesOf(call.Args, f)
	w.walk(call.Fun, f)
	for _, arg := range call.Args {
		w.walk(arg, f)
	}
	w.guarded = w.guarded || synchronizing(name)
	w.checkDeterministic(call, name, f)
	if inWeft(name) && !w.optional {
		w.checkAccess(call, name, f)
	}
	if storing(name) {
		w.checkStored(args[len(args)-1])
	}
	w.walkLibraryWrite(call, name, f)
	w.walkImportedMethod(call, f)

	switch {
	case name == "scheduler.Job.Parallel":
		w.walkJob(args[len(args)-1], call, f, inPiece)
	case name == "ecs.Query.EachOf" && len(args) == 3:
		w.inOrderOf(args[1], call, f, func() { w.walkCallback(args[2], call, f, w.queryOf(call, f)) })
	case callsBack(name):
		for _, arg := range args {
			if is[*types.Signature](w.typeOf(arg)) {
				w.walkCallback(arg, call, f, w.queryOf(call, f))
			}
		}
	default:
		w.walkFrame(w.enter(call, f))
	}
}

// walkLibraryWrite checks the write that a function of another package is known to make.
func (w *walker) walkLibraryWrite(call *ast.CallExpr, name string, f *frame) {
	written, isMethod := w.receiverOf(call, f)
	if !isMethod && len(call.Args) > 0 {
		written = value{expr: call.Args[0], frame: f}
	}
	// Appending to the start of a slice overwrites what follows.
	start, _ := written.expr.(*ast.SliceExpr)
	overwrites := name == "append" && start != nil && start.High != nil && !start.Slice3
	if !writesFirst(name) && !writesSlices(name) && !overwrites {
		return
	}
	switch t := w.typeOf(written); {
	case is[*types.Pointer](t):
		w.write(w.targetOf(written), written.expr, f)
	case refers(t), writesSlices(name):
		w.write(w.targetOf(written).child(anyIndex), written.expr, f)
	case isMethod:
		w.write(w.placeOf(written), written.expr, f)
	}
}

// walkCallback walks a function that another package calls. If that is a query, it lends its terms.
func (w *walker) walkCallback(code value, call *ast.CallExpr, caller *frame, query *tool) {
	fn, ok := w.function(code)
	if !ok || !mayEnter(fn, caller) {
		return
	}
	f := w.newFrame(fn, call, caller)
	if query != nil {
		for param := range fn.signature.Params().Variables() {
			f.lent[param] = lend(query, substitute(param.Type(), f), f)
		}
	}
	w.walkFrame(f)
}
