package vet

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
)

// Components are often declared in a package of their own. So that p.Move(1) counts as a write there too,
// each package of the user's module leaves facts about its methods for those that import it.

// receiverWrites is the fact that a method writes to what its pointer receiver points to.
type receiverWrites struct{ Writes []receiverWrite }

// A receiverWrite has the path and ownership of a place, from what the receiver points to.
type receiverWrite struct {
	Path []string
	Own  bool
}

func (*receiverWrites) AFact() {}

// methodFacts has the facts of the methods that a package can call.
type methodFacts map[types.Object]*receiverWrites

var methodsAnalyzer = &analysis.Analyzer{
	Name:       "weftmethods",
	Doc:        "find the methods that write to their receivers",
	Requires:   []*analysis.Analyzer{inspect.Analyzer},
	FactTypes:  []analysis.Fact{new(receiverWrites)},
	ResultType: reflect.TypeFor[methodFacts](),
	Run:        findMethodFacts,
}

func findMethodFacts(pass *analysis.Pass) (any, error) {
	facts := methodFacts{}
	for _, imported := range pass.AllObjectFacts() {
		facts[imported.Object] = imported.Fact.(*receiverWrites)
	}
	if !isUsers(pass) {
		return facts, nil
	}
	c := newChecker(pass, facts) // This checker's findings are dropped.
	for method := range c.decls {
		receiver := method.Signature().Recv()
		if method.Exported() && receiver != nil && is[*types.Pointer](receiver.Type()) {
			if writes := c.writesOf(method); len(writes) > 0 {
				pass.ExportObjectFact(method, &receiverWrites{writes})
			}
		}
	}
	return facts, nil
}

// isUsers reports whether a package is in a module that is being worked on, and is not one that api.go describes.
func isUsers(pass *analysis.Pass) bool {
	path, ours := strings.CutPrefix(pass.Pkg.Path(), module)
	if ours && (inWeft(path) || strings.HasPrefix(path, "internal/")) {
		return false
	}
	return pass.Module != nil && pass.Module.Path != "" && pass.Module.Version == ""
}

// writesOf walks a method as if it were a job that shares the receiver with others.
func (c *checker) writesOf(method *types.Func) (writes []receiverWrite) {
	fn, _ := c.declaration(method)
	receiver := fn.signature.Recv()
	f := c.newFrame(fn, nil, nil)
	f.level, f.lent[receiver] = inJob, &place{variable: receiver}
	w := c.newWalker(&system{grant: &grant{open: true}, exclusive: true}, methodBudget)
	w.walkFrame(f)
	for _, use := range w.sys.uses {
		same := func(other receiverWrite) bool { return other.Own == use.own && slices.Equal(other.Path, use.path) }
		if use.write && use.variable == receiver && !crossesPointer(use.path) && !slices.ContainsFunc(writes, same) {
			writes = append(writes, receiverWrite{use.path, use.own})
		}
	}
	return writes
}

// crossesPointer reports whether a path has an indirection that is not that of a slice or a map.
func crossesPointer(path []string) bool {
	for i, step := range path {
		if step == indirection && (i == len(path)-1 || !isIndex(path[i+1])) {
			return true
		}
	}
	return false
}

// walkImportedMethod checks the writes of a method of another package.
func (w *walker) walkImportedMethod(call *ast.CallExpr, f *frame) {
	receiver, ok := w.receiverOf(call, f)
	if !ok {
		return
	}
	selection := w.info.Selections[ast.Unparen(call.Fun).(*ast.SelectorExpr)]
	fact := w.methods[selection.Obj().(*types.Func).Origin()]
	if fact == nil {
		return
	}
	whole := w.target(w.receiverPlace(receiver, selection), nil)
	for _, write := range fact.Writes {
		p := whole
		for _, step := range write.Path {
			if step == indirection {
				p = w.target(p, nil)
			} else {
				p = p.child(step)
			}
		}
		if p != nil && write.Own {
			p = p.owned()
		}
		w.write(p, receiver.expr, f)
	}
}
