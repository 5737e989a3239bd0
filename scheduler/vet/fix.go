package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

func replace(n ast.Node, text, message string) *analysis.SuggestedFix {
	return &analysis.SuggestedFix{Message: message, TextEdits: []analysis.TextEdit{{Pos: n.Pos(), End: n.End(), NewText: []byte(text)}}}
}

// readToWrite returns the fix that makes a Read term a Write term, unless Add would then refuse a system,
// or the same code makes other queries.
func (w *walker) readToWrite(l *loan) *analysis.SuggestedFix {
	isQuery := func(t *tool) bool { return t != nil && t.made == l.query.made }
	mustOnlyRead := func(sys *system) bool {
		uses := sys == w.sys || slices.ContainsFunc(sys.grant.tools, isQuery)
		return uses && (sys.noun == "condition" || sys.split && !isQuery(sys.grant.split))
	}
	if w.level == inPiece || !within(l.term.read.Pos(), l.query.made) || len(w.contexts(l.query.made)) > 1 || slices.ContainsFunc(w.systems, mustOnlyRead) {
		return nil
	}
	return replace(identOf(uninstantiated(l.term.read.Fun)), "Write", "Make it a Write term")
}

// scopeName returns the name by which code can refer to the job or piece that it runs in, or "".
func (w *walker) scopeName(at value) string {
	for f := at.frame; f != nil && f.level == w.level; f = f.outer {
		for param := range f.signature.Params().Variables() {
			job := f
			if arg, ok := f.args[param]; ok {
				job = w.jobOf(arg)
			} else if param != f.scope {
				continue
			}
			if job != nil && job.level == w.level && typeName(param.Type()) == "scheduler.Job" && w.isVisible(param, at.expr.Pos()) {
				return param.Name()
			}
		}
	}
	return ""
}

func (w *walker) isVisible(obj types.Object, pos token.Pos) bool {
	_, found := w.pkg.Scope().Innermost(pos).LookupParent(obj.Name(), pos)
	return found == obj
}

// useScope returns the fix that passes the job or piece in place of another scope.
func (w *walker) useScope(wrong value) *analysis.SuggestedFix {
	name := w.scopeName(wrong)
	if name == "" {
		return nil
	}
	return replace(wrong.expr, name, "Pass "+name)
}

// useCommands returns the fix that records a method of the world, if nothing uses its result.
func (w *walker) useCommands(call *ast.CallExpr, world value) *analysis.SuggestedFix {
	name := w.scopeName(world)
	_, alone := w.cursor(call).Parent().Node().(*ast.ExprStmt)
	if _, isMethodCall := w.receiverOf(call, world.frame); !alone || !isMethodCall || name == "" {
		return nil
	}
	return replace(world.expr, name+".Commands()", "Record it as a command")
}

// reportMissing reports what a system has not declared. All its findings have the same fix, which adds all of it:
// two fixes that each gave the system a Uses field could not both be applied.
func (w *walker) reportMissing() {
	w.missing = slices.DeleteFunc(w.missing, func(m missing) bool { return w.isIgnored(m.at) })
	var texts []string
	for _, m := range w.missing {
		if text := w.declarationText(m); text != "" && !slices.Contains(texts, text) && !slices.ContainsFunc(w.missing, m.isPartOf) {
			texts = append(texts, text)
		}
	}
	fix := w.addToUses(texts)
	for _, m := range w.missing {
		if w.declarationText(m) == "" {
			w.report(m.at, nil, "%s", m.message)
		} else {
			w.report(m.at, fix, "%s", m.message)
		}
	}
}

// isPartOf reports whether the declaration of another would cure m too, and is not the same.
func (m missing) isPartOf(other missing) bool {
	if m.typ == nil || other.typ == nil || !types.Identical(m.typ, other.typ) {
		return false
	}
	switch m.need {
	case asking:
		return other.need == reading || other.need.declaration == "Write"
	case reading:
		return other.need.declaration == "Write"
	}
	return m.need == readingResource && other.need == writingResource
}

// declarationText returns a declaration as it would be written in the system's literal, or "" if it cannot be.
func (w *walker) declarationText(m missing) string {
	pos := w.sys.lit.Pos()
	if m.typ == nil {
		return w.toolText(m.tool, pos)
	}
	prefix, ok := w.importPrefix(module+"ecs", pos)
	typ := types.TypeString(m.typ, func(p *types.Package) string {
		name, imported := w.importPrefix(p.Path(), pos)
		ok = ok && (imported || p == w.pkg)
		return strings.TrimSuffix(name, ".")
	})
	// A type parameter or a local type may be out of reach there.
	there, err := types.Eval(w.pass.Fset, w.pkg, pos, typ)
	if !ok || err != nil || !types.Identical(there.Type, m.typ) {
		return ""
	}
	return fmt.Sprintf("%s%s[%s]()", prefix, m.need.declaration, typ)
}

// toolText returns an expression for a tool that is valid at a position, or "".
func (w *walker) toolText(v value, pos token.Pos) (text string) {
	w.follow(v, func(v value) bool {
		if w.isSetAfterLiteral(w.variable(v.expr)) {
			return false
		}
		root, fields := v.expr, ""
		for selector, ok := root.(*ast.SelectorExpr); ok; selector, ok = root.(*ast.SelectorExpr) {
			root, fields = selector.X, "."+selector.Sel.Name+fields
		}
		// The variable may be a method's receiver or a parameter, and have another name there.
		w.follow(v.with(root), func(root value) bool {
			name, ok := root.expr.(*ast.Ident)
			if ok && w.variable(name) != nil && w.isVisible(w.variable(name), pos) && !w.isSetAfterLiteral(w.variable(name)) {
				text = name.Name + fields
			}
			return ok && text == ""
		})
		return text == ""
	})
	return text
}

// isSetAfterLiteral reports whether a variable may still be nil when the system's literal is evaluated.
func (w *walker) isSetAfterLiteral(v *types.Var) bool {
	decl := w.enclosingDecl(w.sys.lit).Node()
	_, inFunction := decl.(*ast.FuncDecl)
	return slices.ContainsFunc(w.settings[v], func(s setting) bool {
		return s.kind == assigned && (!inFunction || s.target.Pos() > w.sys.lit.Pos() && within(s.target.Pos(), decl))
	})
}

// importPrefix returns what goes before the names of a package in the file of a position, if that imports it.
func (w *walker) importPrefix(path string, pos token.Pos) (prefix string, imported bool) {
	for _, file := range w.pass.Files {
		for _, spec := range file.Imports {
			name := w.info.PkgNameOf(spec)
			if within(pos, file) && name != nil && name.Imported().Path() == path && name.Name() != "_" {
				return strings.TrimPrefix(name.Name()+".", ".."), name.Name() == "." || w.isVisible(name, pos)
			}
		}
	}
	return "", false
}

// addToUses returns the fix that adds declarations to the literal of a system that is made in one way only.
func (w *walker) addToUses(texts []string) *analysis.SuggestedFix {
	lit, uses := w.sys.lit, w.sys.fields["Uses"]
	prefix, imported := w.importPrefix(module+"ecs", lit.Pos())
	if len(texts) == 0 || len(uses) > 1 || len(lit.Elts) == 0 || w.sys.hasVariants {
		return nil
	}
	text := strings.Join(texts, ", ")
	message := "Add " + text + " to Uses"
	insert := func(pos token.Pos, text string) *analysis.SuggestedFix {
		return &analysis.SuggestedFix{Message: message, TextEdits: []analysis.TextEdit{{Pos: pos, End: pos, NewText: []byte(text)}}}
	}
	if len(uses) == 0 {
		if !imported {
			return nil
		}
		last, gap := lit.Elts[len(lit.Elts)-1].Pos(), " "
		if w.lineOf(last) != w.lineOf(lit.Lbrace) {
			gap = "\n"
		}
		return insert(last, fmt.Sprintf("Uses: []%sAccess{%s},%s", prefix, text, gap))
	}
	list, ok := uses[0].expr.(*ast.CompositeLit)
	switch {
	case !ok || !within(list.Pos(), lit):
		return nil
	case len(list.Elts) == 0:
		return insert(list.Rbrace, text)
	}
	return insert(list.Elts[len(list.Elts)-1].End(), ", "+text)
}
