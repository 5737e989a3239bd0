package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A missing is a declaration that a system lacks, and that could be added to its Uses.
type missing struct {
	at      ast.Node
	message string
	need    need       // need is the access that typ must be declared with.
	typ     types.Type // typ is nil for a tool.
	tool    value
}

// checkAccess checks a call of one of Weft's functions: its scope, and that the system declares what it touches.
func (w *walker) checkAccess(call *ast.CallExpr, name string, f *frame) {
	signature, ok := w.info.TypeOf(call.Fun).(*types.Signature)
	if !ok {
		return
	}
	var scope *frame
	var tools []value
	visit := func(v value, param types.Type) {
		switch name := typeName(param); {
		case name == "ecs.World":
			w.checkWorld(call, v)
		case name == "scheduler.Scheduler":
			w.checkScheduler(call, v)
		case name == "ecs.Scope" || name == "scheduler.Job":
			scope = w.checkScope(call, v)
		case toolKinds[name].noun != "":
			tools = append(tools, v)
		}
	}
	if receiver, ok := w.receiverOf(call, f); ok && !anyJob(name) {
		visit(receiver, w.typeOf(receiver))
		w.checkLookup(call, receiver)
	}
	for i, arg := range valuesOf(call.Args[:min(len(call.Args), signature.Params().Len())], f) {
		visit(arg, signature.Params().At(i).Type())
	}
	if scope == nil || w.refusedHere(call, name, tools) {
		return
	}
	if need, ok := needs[name]; ok {
		w.checkType(call, name, need, f)
	}
	if need, ok := contestNeeds[name]; ok {
		w.checkContest(call, need, f)
	}
	for _, t := range tools {
		w.checkTool(call, t)
	}
}

// jobOf returns the frame whose job or piece a value is, or nil.
func (w *walker) jobOf(v value) *frame {
	v = w.origin(v)
	if variable := w.variable(v.expr); variable != nil {
		if owner := w.owner(variable, v.frame); owner != nil && owner.scope == variable {
			return owner
		}
	}
	return nil
}

// checkScope reports a scope that is refused where it is used. It returns the frame of one that is the right job.
func (w *walker) checkScope(call *ast.CallExpr, v value) *frame {
	job := w.jobOf(v)
	culprit := w.concrete(v)
	switch {
	case job != nil && job.level == w.level:
		return job
	case job != nil:
		// The mistake is where the job enters the piece, and not in a function that it is passed on to.
		culprit = w.follow(v, func(v value) bool { return levelOf(w.owner(w.variable(v.expr), v.frame)) == inPiece })
		w.report(culprit.expr, w.useScope(culprit), "%s uses its job inside a parallel loop: pass the piece that the loop's body is given", w.label(w.sys))
	case (!w.sys.exclusive || w.level == inPiece) && w.runsOn(w.sys, culprit):
		at, cure := ast.Node(culprit.expr), "pass its job instead"
		if levelOf(culprit.frame) == inSetup {
			at = call
		}
		if w.level == inPiece {
			cure = "pass the piece that the loop's body is given"
		}
		w.report(at, w.useScope(culprit), "%s uses the world as a scope, which is refused while systems run: %s", w.label(w.sys), cure)
	}
	return nil
}

// checkLookup reports a lookup that a piece has from its job.
func (w *walker) checkLookup(call *ast.CallExpr, receiver value) {
	if made, f, maker := w.madeBy(receiver); maker == "ecs.NewLookup" {
		scope := value{expr: made.Args[0], frame: f}
		if job := w.jobOf(scope); job != nil && job.level < w.level {
			w.report(call, nil, "%s uses its job's lookup inside a parallel loop: make the lookup from the piece", w.label(w.sys))
		} else if levelOf(f) == inSetup && !w.sys.exclusive && w.runsOn(w.sys, scope) {
			w.report(call, nil, "%s uses a lookup on the world, which is refused while systems run: make the lookup from the job", w.label(w.sys))
		}
	}
}

// checkWorld reports a call that takes the world itself, and cannot be made while systems run.
func (w *walker) checkWorld(call *ast.CallExpr, world value) {
	name := w.callName(call)
	if betweenFrames(name) && w.runsOn(w.sys, world) {
		w.reportBetweenFrames(call)
	}
	if !recordable(name) && !betweenStages(name) || w.sys.exclusive && w.level != inPiece || !w.runsOn(w.sys, world) {
		return
	}
	called, who := identOf(uninstantiated(call.Fun)).Name, w.label(w.sys)
	switch {
	case w.level == inPiece || w.sys.noun == "condition":
		w.reportReadOnly(call, "calls "+called)
	case betweenStages(name):
		w.report(call, nil, "%s calls %s, which is refused while systems run: call it before or between frames, or make the system Exclusive", who, called)
	case strings.HasPrefix(name, "ecs.World."):
		w.report(call, w.useCommands(call, world), "%s changes the world's structure while systems run: use job.Commands().%s, or make the system Exclusive", who, called)
	default:
		w.report(call, nil, "%s changes the world's structure while systems run: use commands.%s with job.Commands(), or make the system Exclusive", who, called)
	}
}

// checkScheduler reports a call on the system's own scheduler, which is busy.
func (w *walker) checkScheduler(call *ast.CallExpr, scheduler value) {
	if betweenFrames(w.callName(call)) && w.sys.added != nil && w.sameOrigin(w.origin(scheduler), w.sys.added.scheduler) {
		w.reportBetweenFrames(call)
	}
}

func (w *walker) reportBetweenFrames(call *ast.CallExpr) {
	w.report(call, nil, "%s calls %s, which works only between frames: call it in a function for job.AfterFrame", w.label(w.sys), identOf(call.Fun).Name)
}

// refusedHere reports a call that no declaration allows in a piece or a condition, and returns whether it was one.
func (w *walker) refusedHere(call *ast.CallExpr, name string, tools []value) bool {
	if w.level != inPiece && w.sys.noun != "condition" {
		return false
	}
	switch called := identOf(uninstantiated(call.Fun)).Name; {
	case onlyInRun(name) || needs[name].right&writeRights != 0:
		w.reportReadOnly(call, "calls "+called)
	case len(tools) > 0 && w.toolOf(tools[0]).writes():
		w.reportReadOnly(call, "uses a query that writes")
	case w.level == inPiece && name == "ecs.EventReader.Read":
		w.report(call, nil, "%s reads events inside a parallel loop, whose pieces have no cursor: collect them in a slice before the loop", w.label(w.sys))
	default:
		return false
	}
	return true
}

func (w *walker) reportReadOnly(at ast.Node, deed string) {
	if w.level == inPiece {
		w.report(at, nil, "%s %s inside a parallel loop, where it may only read: store the results by index, and do that after the loop", w.label(w.sys), deed)
	} else {
		w.report(at, nil, "%s %s, but may only read: do that in the system's Run", w.label(w.sys), deed)
	}
}

// checkType reports a type that the system has no right to.
func (w *walker) checkType(call *ast.CallExpr, name string, need need, f *frame) {
	t, g := w.typeArg(call, f), w.sys.grant
	if name == "ecs.Holders" || name == "ecs.Groups" {
		t = instantiate(w.info.Uses[identOf(uninstantiated(call.Fun))].Pkg(), "Shared", []types.Type{t})
	}
	if t == nil || w.sys.exclusive || g.allows(t, need.right) {
		return
	}
	who, typ := w.label(w.sys), w.typeText(t)
	declaration := fmt.Sprintf("ecs.%s[%s]()", need.declaration, typ)
	switch {
	case w.sys.split && need.right&writeRights != 0:
		w.report(call, nil, "%s %s %s without declaring it, and is split: write through its Split query or job.Commands(), or drop Split and add %s to its Uses",
			who, need.verb, typ, declaration)
	case need == reading && g.split != nil && slices.ContainsFunc(g.split.terms, func(s term) bool { return s.write && types.Identical(s.typ, t) }):
		w.report(call, nil, "%s reads %s by entity, which its other jobs are writing: read a copy that an earlier system made, "+
			"or through a query that is disjoint from its own, or drop Split and add %s to its Uses", who, typ, declaration)
	default:
		message := fmt.Sprintf("%s %s %s without declaring it: add %s to its Uses", who, need.verb, typ, declaration)
		if (need == reading || need == writing) && slices.ContainsFunc(g.claims, func(c claim) bool { return c.query != nil && mayEqual(c.typ, t) }) {
			message += "; a query with that type grants only itself"
		}
		w.missing = append(w.missing, missing{at: call, message: message, need: need, typ: t})
	}
}

// checkTool reports a query, reader, writer, reducer or inbox that the system does not declare.
func (w *walker) checkTool(call *ast.CallExpr, v value) {
	t := w.toolOf(v)
	kind := toolKinds[typeName(t.typ)]
	if w.callName(call) == "ecs.Query.Get" && w.sys.split && w.sameOrigin(w.origin(v), w.origin(w.sys.fields["Split"][0])) {
		w.report(call, nil, "%s calls Get on its Split query, which could reach the rows of other jobs: use Each, or a second query that only reads", w.label(w.sys))
	}
	if kind.noun == "" || w.sys.exclusive && !kind.always || w.sys.grant.declares(t) {
		return
	}
	deed := fmt.Sprintf("%s uses the %s %s without declaring it", w.label(w.sys), kind.noun, types.ExprString(v.expr))
	switch {
	case w.sys.split && t.writes():
		w.report(call, nil, "%s, and is split, so it cannot write through it: use job.Commands() or events, or drop Split and add the query to its Uses", deed)
	case w.sys.split && kind.noun == "inbox":
		w.report(call, nil, "%s, and is split: drain the inbox in a system that is not, and has it in its Uses", deed)
	default:
		w.missing = append(w.missing, missing{at: call, message: deed + ": add it to its Uses", tool: v})
	}
}
