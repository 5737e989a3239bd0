package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// A function is a function of the package, with what it captures.
type function struct {
	node      ast.Node
	body      *ast.BlockStmt
	signature *types.Signature
	outer     *frame // outer is where a literal was evaluated.
	typeArgs  map[*types.TypeParam]types.Type

	// A method has a receiver, and may be promoted from a field that is embedded in that.
	receiver value
	method   *types.Selection
}

// function returns the function that a value holds, if that is in the package.
func (r *resolver) function(v value) (function, bool) {
	v = r.origin(v)
	if lit, ok := v.expr.(*ast.FuncLit); ok {
		return function{node: lit, body: lit.Body, signature: r.info.TypeOf(lit).(*types.Signature), outer: v.frame}, true
	}
	name := uninstantiated(v.expr)
	if selector, ok := name.(*ast.SelectorExpr); ok && r.info.Selections[selector] != nil {
		return r.method(value{expr: selector.X, frame: v.frame}, r.info.Selections[selector])
	}
	obj, _ := r.info.Uses[identOf(name)].(*types.Func)
	fn, ok := r.declaration(obj)
	if ok {
		fn.bindTypes(fn.signature.TypeParams(), r.typeArgs(v.expr, v.frame))
	}
	return fn, ok
}

func (r *resolver) method(receiver value, selection *types.Selection) (function, bool) {
	if selection.Kind() != types.MethodVal {
		return function{}, false
	}
	if types.IsInterface(selection.Recv()) {
		receiver = r.concrete(receiver)
		found, ok := types.LookupSelection(r.typeOf(receiver), true, r.pkg, selection.Obj().Name())
		if !ok {
			return function{}, false
		}
		selection = &found
	}
	obj, _ := selection.Obj().(*types.Func)
	fn, ok := r.declaration(obj)
	if ok {
		fn.receiver, fn.method = receiver, selection
		fn.bindTypes(fn.signature.RecvTypeParams(), typeArgsOf(substitute(obj.Signature().Recv().Type(), receiver.frame)))
	}
	return fn, ok
}

func (r *resolver) declaration(obj *types.Func) (function, bool) {
	if obj == nil || r.decls[obj.Origin()] == nil {
		return function{}, false
	}
	decl := r.decls[obj.Origin()]
	return function{node: decl, body: decl.Body, signature: obj.Origin().Signature()}, true
}

func (fn *function) bindTypes(params *types.TypeParamList, args []types.Type) {
	fn.typeArgs = map[*types.TypeParam]types.Type{}
	for i := range min(params.Len(), len(args)) {
		fn.typeArgs[params.At(i)] = args[i]
	}
}

// typeArgs returns the type arguments, written or inferred, of the generic function that an expression names.
func (r *resolver) typeArgs(fun ast.Expr, f *frame) []types.Type {
	args := slices.Collect(r.info.Instances[identOf(uninstantiated(fun))].TypeArgs.Types())
	for i := range args {
		args[i] = substitute(args[i], f)
	}
	return args
}

// typeArg returns the first type argument of a call, or nil.
func (r *resolver) typeArg(call *ast.CallExpr, f *frame) types.Type {
	if args := r.typeArgs(call.Fun, f); len(args) > 0 {
		return args[0]
	}
	return nil
}

func uninstantiated(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	}
	return ast.Unparen(e)
}

// receiverOf returns the receiver of a call of a method.
func (r *resolver) receiverOf(call *ast.CallExpr, f *frame) (value, bool) {
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || r.info.Selections[selector] == nil || r.info.Selections[selector].Kind() != types.MethodVal {
		return value{}, false
	}
	return value{expr: selector.X, frame: f}, true
}

// results returns what a call may give as one of its results. It leaves out nil, which goes with an error.
func (r *resolver) results(f *frame, i int) []value {
	var all []value
	results := f.signature.Results()
	ast.Inspect(f.body, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok && i < results.Len() {
			if len(ret.Results) == 0 {
				all = append(all, value{expr: resultNames(f.node)[i], frame: f})
			} else if v := nth(ret.Results, i, results.Len(), f); !r.isZero(v.expr) || results.Len() == 1 && !r.info.Types[v.expr].IsNil() {
				all = append(all, v)
			}
		}
		_, nested := n.(*ast.FuncLit)
		return !nested
	})
	return slices.Compact(all)
}

func (r *resolver) isZero(e ast.Expr) bool {
	lit, ok := e.(*ast.CompositeLit)
	return ok && len(lit.Elts) == 0 || r.info.Types[e].IsNil()
}

func resultNames(fn ast.Node) (all []*ast.Ident) {
	var results *ast.FieldList
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		results = fn.Type.Results
	case *ast.FuncLit:
		results = fn.Type.Results
	}
	for _, field := range results.List {
		all = append(all, field.Names...)
	}
	return all
}
