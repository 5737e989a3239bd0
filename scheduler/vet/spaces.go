package vet

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
)

// contestOf returns the type of the contest whose method is called, or nil, which stands for any.
// All contests of one type share their claims.
func (c *checker) contestOf(call *ast.CallExpr, f *frame) types.Type {
	if contest, ok := c.receiverOf(call, f); ok && typeName(c.typeOf(contest)) == "systems.Contest" {
		return namedOf(c.typeOf(contest))
	}
	return nil
}

// checkContest reports a call on a contest that the system has no right to.
func (w *walker) checkContest(call *ast.CallExpr, need need, f *frame) {
	t := w.contestOf(call, f)
	if t == nil || w.sys.exclusive || w.sys.grant.allows(t, need.right) {
		return
	}
	contest, _ := w.receiverOf(call, f)
	name := types.ExprString(contest.expr)
	w.report(call, nil, "%s %s the contest %s without declaring it: add %s.%s() to its Uses", w.label(w.sys), need.verb, name, name, need.declaration)
}

// walkRasterUpdates checks the functions that are given to UpdateRaster, which run as pieces of a parallel loop.
// Their systems have no literal that changes could be followed to, so they may have declared anything.
func (c *checker) walkRasterUpdates() {
	for call := range inspector.All[*ast.CallExpr](c.root.Inspector()) {
		if c.callName(call) != "systems/space.UpdateRaster" {
			continue
		}
		for _, f := range c.contexts(call) {
			sys := &system{noun: "raster's system", frame: f, grant: &grant{open: true}}
			c.newWalker(sys, systemBudget).walkJob(value{expr: call.Args[0], frame: f}, nil, nil, inPiece)
		}
	}
}
