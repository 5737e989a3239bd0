package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// decisions is what the compiler has said about inlining in a package, by "file.go:line:column".
type decisions struct {
	inlinable map[string]string   // inlinable has the name of the function that is declared at each position.
	inlined   map[string][]string // inlined has the functions that are inlined at each position.
	called    map[string]bool     // called has each "file.go:line" at which machine code calls a query's loop.
	own       map[string]bool     // own has the names in inlinable.
}

var (
	inliningLine = regexp.MustCompile(`([^/\\]+\.go:\d+:\d+): (can inline|inlining call to) (.*)`)
	loopCallLine = regexp.MustCompile(`([^/\\(]+\.go:\d+)\)\s+CALL\s.*/ecs\.\(\*Query\d.*\)\.Each\w*\(SB\)`)
)

// checkInlining reports the callbacks of queries that are called for each row. No rule of thumb could
// say which those are, so it asks the compiler.
func (c *checker) checkInlining() error {
	var calls []*ast.CallExpr
	for call := range inspector.All[*ast.CallExpr](c.root.Inspector()) {
		if loops(c.callName(call)) {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 {
		return nil
	}
	d, err := c.askCompiler()
	if err != nil {
		return err
	}
	for _, call := range calls {
		if reason := c.whyNotInlined(d, call); reason != "" {
			c.report(call.Args[len(call.Args)-1], nil, "this callback is not inlined, which costs a call for each row: %s", reason)
		}
	}
	return nil
}

func (c *checker) askCompiler() (*decisions, error) {
	var paths, files []string
	for _, file := range c.pass.Files {
		path := c.pass.Fset.Position(file.Package).Filename
		paths, files = append(paths, path), append(files, filepath.Base(path))
	}
	tests := slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	cmd := exec.Command("go", "list", "-export", fmt.Sprint("-test=", tests), "-gcflags=-m -S", ".")
	cmd.Dir = filepath.Dir(paths[0])
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("-inline could not compile %s (put any build tags into GOFLAGS): %w\n%.2000s", cmd.Dir, err, out)
	}
	d := &decisions{map[string]string{}, map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, "\tCALL\t") {
			if match := loopCallLine.FindStringSubmatch(line); match != nil {
				d.called[match[1]] = true
			}
		} else if strings.Contains(line, " inlin") {
			d.add(inliningLine.FindStringSubmatch(strings.TrimSpace(line)), files)
		}
	}
	return d, nil
}

func (d *decisions) add(match, files []string) {
	if match == nil {
		return
	}
	at, verdict, name := match[1], match[2], match[3]
	if file, _, _ := strings.Cut(at, ":"); !slices.Contains(files, file) {
		return
	}
	if verdict == "can inline" {
		d.inlinable[at], d.own[name] = name, true
	} else {
		d.inlined[at] = append(d.inlined[at], name)
	}
}

// whyNotInlined returns the reason and the cure, or "" if the callback is inlined or the compiler has not said.
func (c *checker) whyNotInlined(d *decisions, call *ast.CallExpr) string {
	at := c.compilerPosition(call.Lparen)
	callback := value{expr: call.Args[len(call.Args)-1]}
	decl, _ := c.enclosingDecl(call).Node().(*ast.FuncDecl)
	if d.called[at[:strings.LastIndex(at, ":")]] {
		if decl != nil && c.isInlinable(d, decl) && enclosingFunc(c.cursor(call)) != decl {
			return fmt.Sprintf("%s is itself inlined, and the copy of its function literal is not optimized; put //go:noinline above it", decl.Name.Name)
		}
		return "the loop itself is not, as within another loop of its arity or in a very large function; move it into a function of its own, with //go:noinline"
	}
	named, _ := c.info.Uses[identOf(uninstantiated(c.origin(callback).expr))].(*types.Func)
	isCallback := func(name string) bool {
		return d.own[name] || named != nil && named.Pkg() != c.pkg && strings.HasPrefix(name, named.Pkg().Name()+"."+named.Name())
	}
	if len(d.inlined[at]) == 0 || slices.ContainsFunc(d.inlined[at], isCallback) {
		return ""
	}
	_, literal := ast.Unparen(callback.expr).(*ast.FuncLit)
	switch variable := c.variable(callback.expr); {
	case named != nil && named.Signature().Recv() != nil:
		return "it is a method value; call the method from a function literal"
	case c.params[variable] && c.isInlinable(d, c.homes[variable]):
		return "" // It depends on the caller.
	case variable != nil && !c.isLocalLiteral(variable):
		return "it is held in a variable; write a function literal in the call"
	case literal || variable != nil || named != nil:
		return "it is too large, or holds a defer, go or recover; move what is rare into a function of its own, or use Chunks"
	}
	return "the compiler cannot tell which function it is; write a function literal in the call"
}

func (c *checker) isLocalLiteral(v *types.Var) bool {
	settings := c.settings[v]
	if len(settings) != 1 || settings[0].kind != declared || c.homes[v] == nil {
		return false
	}
	_, literal := settings[0].expr.(*ast.FuncLit)
	return literal
}

// isInlinable reports whether the compiler can inline a function. It names the line, and a column that varies.
func (c *checker) isInlinable(d *decisions, fn ast.Node) bool {
	for pos := fn.Pos(); pos <= fn.Pos()+token.Pos(len("func ")); pos++ {
		if d.inlinable[c.compilerPosition(pos)] != "" {
			return true
		}
	}
	return false
}

func (c *checker) compilerPosition(pos token.Pos) string {
	p := c.pass.Fset.Position(pos)
	return fmt.Sprintf("%s:%d:%d", filepath.Base(p.Filename), p.Line, p.Column)
}
