package vet

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const ignoreDirective = "//weft:ignore"

// A reporter keeps the first finding for each piece of code, since many systems may lead there.
type reporter struct {
	pass     *analysis.Pass
	findings map[ast.Node]analysis.Diagnostic
	ignored  map[line]bool
}

type line struct {
	file   *token.File
	number int
}

func newReporter(pass *analysis.Pass) *reporter {
	r := &reporter{pass: pass, findings: map[ast.Node]analysis.Diagnostic{}, ignored: map[line]bool{}}
	for _, file := range pass.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if comment.Text == ignoreDirective || strings.HasPrefix(comment.Text, ignoreDirective+" ") {
					r.ignore(comment, group)
				}
			}
		}
	}
	return r
}

// ignore silences the line that a comment ends or, if it stands alone, the line after its group.
func (r *reporter) ignore(comment *ast.Comment, group *ast.CommentGroup) {
	at := r.lineOf(comment.Pos())
	source, err := r.pass.ReadFile(at.file.Name())
	if err == nil && len(bytes.TrimSpace(source[at.file.Offset(at.file.LineStart(at.number)):at.file.Offset(comment.Pos())])) == 0 {
		at.number = r.lineOf(group.End()).number + 1
	}
	r.ignored[at] = true
}

func (r *reporter) lineOf(pos token.Pos) line {
	file := r.pass.Fset.File(pos)
	return line{file, file.PositionFor(pos, false).Line}
}

func (r *reporter) isIgnored(at ast.Node) bool { return r.ignored[r.lineOf(at.Pos())] }

// report adds a finding. Its fix may be nil.
func (r *reporter) report(at ast.Node, fix *analysis.SuggestedFix, format string, args ...any) {
	if _, found := r.findings[at]; found || r.isIgnored(at) {
		return
	}
	finding := analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Message: fmt.Sprintf(format, args...)}
	if fix != nil {
		finding.SuggestedFixes = []analysis.SuggestedFix{*fix}
	}
	r.findings[at] = finding
}

// flush reports the findings in the order of the source.
func (r *reporter) flush() {
	r.keepNamesInUse()
	for _, finding := range slices.SortedFunc(maps.Values(r.findings), func(a, b analysis.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	}) {
		r.pass.Report(finding)
	}
}

// keepNamesInUse drops the fixes that together would leave a variable or an import unused, which does not compile.
func (r *reporter) keepNamesInUse() {
	replacedIn := map[*ast.Ident]ast.Node{} // This has the finding whose fix replaces each name.
	for at, finding := range r.findings {
		for _, fix := range finding.SuggestedFixes {
			for name := range r.pass.TypesInfo.Uses {
				if edit := fix.TextEdits[0]; edit.Pos <= name.Pos() && name.Pos() < edit.End {
					replacedIn[name] = at
				}
			}
		}
	}
	stillUsed := map[types.Object]bool{}
	for name, obj := range r.pass.TypesInfo.Uses {
		stillUsed[obj] = stillUsed[obj] || replacedIn[name] == nil
	}
	for name, at := range replacedIn {
		if obj := r.pass.TypesInfo.Uses[name]; mustBeUsed(obj) && !stillUsed[obj] {
			finding := r.findings[at]
			finding.SuggestedFixes = nil
			r.findings[at] = finding
		}
	}
}

func mustBeUsed(obj types.Object) bool {
	v, isVariable := obj.(*types.Var)
	_, isImport := obj.(*types.PkgName)
	return isImport || isVariable && v.Kind() == types.LocalVar
}

// typeText names a type in a message.
func (r *reporter) typeText(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == r.pass.Pkg {
			return ""
		}
		return p.Name()
	})
}
