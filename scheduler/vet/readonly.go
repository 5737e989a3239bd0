package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// queryOf returns the query that a call is a method of, or nil.
func (w *walker) queryOf(call *ast.CallExpr, f *frame) *tool {
	if receiver, ok := w.receiverOf(call, f); ok && typeName(w.typeOf(receiver)) == "ecs.Query" {
		return w.toolOf(receiver)
	}
	return nil
}

// lend returns what a pointer or a slice that a query hands out refers to. A query has one term of each type.
func lend(query *tool, t types.Type, f *frame) *place {
	var component types.Type
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		component = t.Elem()
	case *types.Slice:
		if component = substitute(t.Elem(), f); typeName(component) == "ecs.Entity" {
			return &place{loan: &loan{frame: f, what: "the entities of a chunk"}}
		}
	default:
		return nil
	}
	for _, term := range query.terms {
		if types.Identical(term.typ, component) {
			return &place{loan: &loan{typ: component, frame: f, writable: term.read == nil, query: query, term: term}}
		}
	}
	return nil
}

// lentResult returns a place that holds the result of a call which hands out a value of the world, or nil.
func (w *walker) lentResult(call *ast.CallExpr, name string, v value) *place {
	t := w.typeOf(v)
	switch {
	case copying(name) && v.result == 0:
		right := mayWrite
		if name == "ecs.GetResource" {
			right = mayWriteResource
		}
		return copyOf(&place{loan: &loan{typ: t, frame: v.frame, copied: true, writable: w.sys.grant.allows(t, right)}})
	case mutating(name):
		return pointingTo(&place{loan: &loan{writable: true}})
	case name == "scheduler.MailReader.For":
		return pointingTo(&place{loan: &loan{frame: v.frame, what: "mail"}})
	}
	if query := w.queryOf(call, v.frame); query != nil {
		return pointingTo(lend(query, t, v.frame))
	}
	return nil
}

// checkWritable reports a write to what the system has only been lent for reading.
func (w *walker) checkWritable(p *place, at ast.Node, f *frame) {
	l := p.loan
	if l == nil || l.writable || l.what == "" && (w.sys.exclusive || w.writesAnyway(l)) || l.copied && w.guarded {
		return
	}
	// The mistake is where the value is handed to a function that writes it, and not in that function.
	for ; !f.sees(l.frame) && f.caller != nil && f.call != nil; f = f.caller {
		at = f.call
	}
	who := w.label(w.sys)
	switch {
	case l.what != "":
		w.report(at, nil, "%s writes into %s, which it may only read: clone the slice first", who, l.what)
	case l.copied:
		w.report(at, nil, "%s writes into a slice or map of %s, which it has only read and which the copy shares with the world: "+
			"clone that first, or declare the write and use ecs.Mut or ecs.MutResource", who, w.typeText(l.typ))
	default:
		w.report(at, w.readToWrite(l), "%s writes %s through a Read term: make that term ecs.Write[%[2]s](), or change a copy", who, w.typeText(l.typ))
	}
}

// writesAnyway reports whether the system has declared a write to the same values, so that no other can overlap it.
func (w *walker) writesAnyway(l *loan) bool {
	read := claim{typ: l.typ, role: asComponent, query: l.query}
	return !w.sys.split && slices.ContainsFunc(w.sys.grant.claims, func(c claim) bool { return c.sure && c.clashes(read) })
}
