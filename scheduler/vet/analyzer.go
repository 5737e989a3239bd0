package vet

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
)

// Analyzer reports mistakes in the systems of a package. Its one flag is -inline.
var Analyzer = &analysis.Analyzer{
	Name: "weft",
	Doc: `find mistakes in Weft systems before they run

It reports undeclared access, the world in place of the job, writes to what was only read,
shared Go variables, the clock, global random numbers, map order, stored placeholders and
any as a component's type. The comment "//weft:ignore reason" silences a line.`,
	Requires: []*analysis.Analyzer{inspect.Analyzer, methodsAnalyzer},
	Run:      run,
}

var wantInlining bool

func init() {
	Analyzer.Flags.BoolVar(&wantInlining, "inline", false, "also report the callbacks of queries that the compiler does not inline")
}

// A checker checks one package.
type checker struct {
	*resolver
	*reporter
	methods   methodFacts
	systems   []*system
	scheduled []value // Schedulers are made for these worlds.
}

func newChecker(pass *analysis.Pass, methods methodFacts) *checker {
	root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
	return &checker{resolver: newResolver(newIndex(pass.Pkg, pass.TypesInfo, root)), reporter: newReporter(pass), methods: methods}
}

func run(pass *analysis.Pass) (any, error) {
	if !importsWeft(pass.Pkg) {
		return nil, nil
	}
	c := newChecker(pass, pass.ResultOf[methodsAnalyzer].(methodFacts))
	defer c.flush()

	c.findScheduledWorlds()
	c.findSystems()
	for _, sys := range c.systems {
		c.walkSystem(sys)
	}
	c.walkRasterUpdates()
	c.checkSharing()
	c.checkComponentTypes()
	if wantInlining {
		return nil, c.checkInlining()
	}
	return nil, nil
}

func importsWeft(pkg *types.Package) bool {
	return slices.ContainsFunc(pkg.Imports(), func(p *types.Package) bool { return strings.HasPrefix(p.Path(), module) })
}
