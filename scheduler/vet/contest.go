package vet

import (
	"go/ast"
	"go/types"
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
