package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A variableUse is a system's use of a Go variable that outlives its jobs.
type variableUse struct {
	*place
	at    ast.Expr
	write bool
}

// checkNotShared reports a write to a variable that the other jobs of a split system, or the other pieces, write too.
func (w *walker) checkNotShared(p *place, at ast.Expr) {
	if p.variable == nil || p.own || w.guarded {
		return
	}
	switch level := levelOf(p.owner); {
	case w.level == inPiece && level < inPiece:
		w.report(at, nil, "the pieces of a parallel loop of %s race to write %s: give each its own part of a slice, from lo up to hi or by piece.Index()",
			w.label(w.sys), describe(p))
	case w.sys.split && level == inSetup:
		w.report(at, nil, "%s is split, so its jobs race to write %s: keep that in a component, use a reducer, events or commands, or drop Split",
			w.label(w.sys), describe(p))
	}
}

// describe names a variable, and the fields that lead from it to a place.
func describe(p *place) string {
	name := p.variable.Name()
	for _, step := range p.path {
		if isIndex(step) {
			break
		}
		if step != indirection {
			name += "." + step
		}
	}
	return name
}

// picksJobs reports whether a condition may hold in only one job or piece.
func (w *walker) picksJobs(condition value) bool {
	return contains(condition.expr, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || !hasInfo(w.info.TypeOf(e), types.IsInteger|types.IsBoolean) {
			return false
		}
		v := w.origin(condition.with(e))
		variable := w.variable(v.expr)
		owner := w.owner(variable, v.frame)
		isBound := w.params[variable] && owner != nil && owner.scope != nil && owner.level == inPiece
		return isBound || contains(v.expr, func(n ast.Node) bool { return w.callName(n) == "scheduler.Job.Index" })
	})
}

func (w *walker) noteUse(p *place, at ast.Expr, write bool) {
	if p != nil && p.variable != nil && levelOf(p.owner) == inSetup && !w.guarded {
		w.sys.uses = append(w.sys.uses, variableUse{p, at, write})
	}
}

// checkSharing reports each write to a variable that another system may use at the same time.
func (c *checker) checkSharing() {
	for _, writer := range c.systems {
		for _, other := range c.systems {
			var writes []variableUse
			for _, use := range writer.uses {
				if use.write && other != writer && slices.ContainsFunc(other.uses, use.changes) {
					writes = append(writes, use)
				}
			}
			if len(writes) == 0 || !c.mayOverlap(writer, other) {
				continue
			}
			for _, use := range writes {
				c.report(use.at, nil, "%s writes %s, which %s uses too, and nothing orders the two: keep it in a resource, and declare that in both",
					c.label(writer), describe(use.place), strings.Replace(c.label(other), "the ", "another ", 1))
			}
		}
	}
}

// changes reports whether a write changes what another use reads or writes.
func (write variableUse) changes(other variableUse) bool {
	if write.variable != other.variable || write.owner != other.owner {
		return false
	}
	common := min(len(write.path), len(other.path))
	if !slices.EqualFunc(write.path[:common], other.path[:common], sameStep) {
		return false
	}
	// Using a pointer, slice or map does not touch what it refers to.
	return !slices.Contains(write.path[common:], indirection)
}

func sameStep(a, b string) bool {
	return a == b || a == anyIndex && isIndex(b) || b == anyIndex && isIndex(a)
}
