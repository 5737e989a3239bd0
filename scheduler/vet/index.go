package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// An index knows what sets each variable and field of a package, and what calls each function.
// A function is an *ast.FuncDecl or an *ast.FuncLit.
type index struct {
	pkg  *types.Package
	info *types.Info
	root inspector.Cursor

	settings map[*types.Var][]setting
	exposed  map[*types.Var]bool     // A variable is exposed if its address is taken, or one of its elements is set.
	homes    map[*types.Var]ast.Node // homes has the function that declares each local variable or parameter.
	params   map[*types.Var]bool
	decls    map[*types.Func]*ast.FuncDecl
	callers  map[ast.Node][]*ast.CallExpr
}

// A setting is a place in the code that gives a variable or a field a value.
type setting struct {
	kind   settingKind
	target ast.Expr // target is nil in a composite literal and a type switch.
	expr   ast.Expr
	result int // result picks one of expr's results. In a range, it is 0 for the key and 1 for the value.
}

type settingKind uint8

const (
	declared settingKind = iota // It is set in a declaration or a composite literal.
	assigned
	ranged
	modified // It is set by an operator such as +=.
)

func newIndex(pkg *types.Package, info *types.Info, root inspector.Cursor) *index {
	x := &index{
		pkg: pkg, info: info, root: root,
		settings: map[*types.Var][]setting{}, exposed: map[*types.Var]bool{}, homes: map[*types.Var]ast.Node{},
		params: map[*types.Var]bool{}, decls: map[*types.Func]*ast.FuncDecl{}, callers: map[ast.Node][]*ast.CallExpr{},
	}
	for cursor := range root.Preorder() {
		x.add(cursor)
	}
	for call := range inspector.All[*ast.CallExpr](root.Inspector()) {
		if fn := x.directCallee(call); fn != nil {
			x.callers[fn] = append(x.callers[fn], call)
		}
	}
	return x
}

func (x *index) add(cursor inspector.Cursor) {
	switch n := cursor.Node().(type) {
	case *ast.Ident:
		if v, ok := x.info.Defs[n].(*types.Var); ok && !v.IsField() {
			x.homes[v] = enclosingFunc(cursor)
			x.params[v] = v.Kind() == types.ParamVar || v.Kind() == types.RecvVar
		}
	case *ast.FuncDecl:
		if fn, ok := x.info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
			x.decls[fn] = n
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			x.setFrom(name, n.Values, i, len(n.Names))
		}
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				x.setFrom(target, n.Rhs, i, len(n.Lhs))
			} else {
				x.set(setting{kind: modified, target: target})
			}
		}
	case *ast.IncDecStmt:
		x.set(setting{kind: modified, target: n.X})
	case *ast.RangeStmt:
		x.set(setting{ranged, n.Key, n.X, 0})
		x.set(setting{ranged, n.Value, n.X, 1})
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			x.exposed[x.variable(n.X)] = true
		}
	case *ast.SelectorExpr:
		if x.takesAddress(n) {
			x.exposed[x.variable(n.X)] = true
		}
	case *ast.CompositeLit:
		for field, expr := range x.fieldsOf(n) {
			x.settings[field] = append(x.settings[field], setting{expr: expr})
		}
	case *ast.CaseClause:
		if v, ok := x.info.Implicits[n].(*types.Var); ok {
			subject := subjectOf(cursor.Parent().Parent().Node().(*ast.TypeSwitchStmt))
			x.homes[v], x.settings[v] = enclosingFunc(cursor), append(x.settings[v], setting{expr: subject})
		}
	}
}

// subjectOf returns the x.(type) of a type switch.
func subjectOf(n *ast.TypeSwitchStmt) *ast.TypeAssertExpr {
	if assign, ok := n.Assign.(*ast.AssignStmt); ok {
		return ast.Unparen(assign.Rhs[0]).(*ast.TypeAssertExpr)
	}
	return ast.Unparen(n.Assign.(*ast.ExprStmt).X).(*ast.TypeAssertExpr)
}

// takesAddress reports whether a selector names a method with a pointer receiver on a value that is no pointer.
func (x *index) takesAddress(selector *ast.SelectorExpr) bool {
	method, ok := x.info.Uses[selector.Sel].(*types.Func)
	return ok && method.Signature().Recv() != nil &&
		is[*types.Pointer](method.Signature().Recv().Type()) && !is[*types.Pointer](x.info.TypeOf(selector.X))
}

// setFrom notes that the i-th of n targets is set from a list of expressions.
func (x *index) setFrom(target ast.Expr, exprs []ast.Expr, i, n int) {
	if len(exprs) == 0 {
		return
	}
	from := nth(exprs, i, n, nil)
	s := setting{assigned, target, from.expr, from.result}
	if name, ok := target.(*ast.Ident); ok && x.info.Defs[name] != nil {
		s.kind = declared
	}
	x.set(s)
}

func (x *index) set(s setting) {
	if element, ok := s.target.(*ast.IndexExpr); ok {
		x.exposed[x.variable(element.X)] = true
	} else if v := x.variable(s.target); v != nil {
		x.settings[v] = append(x.settings[v], s)
	}
}

// variable returns the variable or field that an expression names, or nil.
func (x *index) variable(e ast.Expr) *types.Var {
	if v, ok := x.info.ObjectOf(identOf(e)).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// identOf returns the name that an expression ends in, or nil.
func identOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// fieldsOf returns the fields that a literal of a struct sets.
func (x *index) fieldsOf(lit *ast.CompositeLit) map[*types.Var]ast.Expr {
	t := x.info.TypeOf(lit)
	if is[*types.Pointer](t) {
		t = t.Underlying().(*types.Pointer).Elem()
	}
	if !is[*types.Struct](t) {
		return nil
	}
	fields := map[*types.Var]ast.Expr{}
	for i, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			fields[x.variable(pair.Key)] = pair.Value
		} else {
			fields[t.Underlying().(*types.Struct).Field(i).Origin()] = element
		}
	}
	return fields
}

// directCallee returns the function of the package that a call names, itself or by a variable that is set once.
func (x *index) directCallee(call *ast.CallExpr) ast.Node {
	if fn := typeutil.StaticCallee(x.info, call); fn != nil && x.decls[fn.Origin()] != nil {
		return x.decls[fn.Origin()]
	}
	if settings := x.settings[x.variable(call.Fun)]; len(settings) == 1 {
		if lit, ok := settings[0].expr.(*ast.FuncLit); ok {
			return lit
		}
	}
	return nil
}

// cursor returns the cursor of a node of the package.
func (x *index) cursor(n ast.Node) inspector.Cursor {
	for file := range x.root.Children() {
		if f := file.Node().(*ast.File); f.FileStart <= n.Pos() && n.Pos() <= f.FileEnd {
			if cursor, ok := file.FindNode(n); ok {
				return cursor
			}
		}
	}
	return x.root
}

// enclosingFunc returns the innermost function around a node, or nil.
func enclosingFunc(cursor inspector.Cursor) ast.Node {
	for fn := range cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return fn.Node()
	}
	return nil
}

// enclosingDecl returns the declaration at the top of a file that holds a node.
func (x *index) enclosingDecl(n ast.Node) inspector.Cursor {
	cursor := x.cursor(n)
	for outer := range cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.GenDecl)(nil)) {
		cursor = outer
	}
	return cursor
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// contains reports whether n or a node inside it passes a test.
func contains(n ast.Node, test func(ast.Node) bool) bool {
	for inner := range ast.Preorder(n) {
		if test(inner) {
			return true
		}
	}
	return false
}
