package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// A tool is a query, a reader, a writer, a reducer or an inbox.
type tool struct {
	typ   types.Type
	made  *ast.CallExpr // made is nil if the call that made it is unknown.
	world value         // world is that call's first argument.
	terms []term

	// These are the types of a query's filters. Those that are watched are read; those that are only asked for may be nil, for any.
	with, without, watched, asked []types.Type
}

// A term is a component that a query hands out.
type term struct {
	typ      types.Type
	read     *ast.CallExpr // read is the call of ecs.Read, if it is certainly that.
	write    bool          // write says that it certainly writes.
	optional bool          // optional says that it may be optional.
}

// toolOf returns what is known of a value whose type is one of toolKinds.
func (c *checker) toolOf(v value) *tool {
	v = c.concrete(v)
	t := &tool{typ: c.typeOf(v)}
	call, f, maker := c.madeBy(v)
	if inWeft(maker) && len(call.Args) > 0 && typeName(c.info.TypeOf(call)) == typeName(t.typ) {
		t.made, t.world = call, value{expr: call.Args[0], frame: f}
	}
	if typeName(t.typ) != "ecs.Query" {
		return t
	}
	components := typeArgsOf(t.typ)
	if maker != "ecs.NewQuery" || t.made == nil || len(call.Args) <= len(components) {
		for _, typ := range components {
			t.terms = append(t.terms, term{typ: typ, optional: true})
		}
		t.asked = append(t.asked, nil)
		return t
	}
	for i, typ := range components {
		t.terms = append(t.terms, c.termOf(value{expr: call.Args[1+i], frame: f}, typ))
	}
	c.addFilters(t, c.variadic(call, 1+len(components), f), false)
	return t
}

func (c *checker) termOf(v value, typ types.Type) term {
	t := term{typ: typ}
	call, f, maker := c.madeBy(v)
	if maker == "ecs.Optional" {
		t.optional = true
		call, _, maker = c.madeBy(value{expr: call.Args[0], frame: f})
	}
	switch maker {
	case "ecs.Read":
		t.read = call
	case "ecs.Write":
		t.write = true
	default:
		t.optional = true
	}
	return t
}

func (c *checker) addFilters(t *tool, filters *list, alternative bool) {
	if filters.open {
		t.asked = append(t.asked, nil)
	}
	for _, v := range filters.elements {
		c.addFilter(t, v, alternative)
	}
}

// addFilter notes a query's filter, which is an alternative if it is part of AnyOf.
func (c *checker) addFilter(t *tool, v value, alternative bool) {
	call, f, maker := c.madeBy(v)
	switch {
	case maker == "ecs.IncludeDisabled":
	case maker == "ecs.AnyOf" && !alternative:
		c.addFilters(t, c.variadic(call, 0, f), true)
	case typeFilters(maker):
		t.watched = append(t.watched, nil)
	case !filterFuncs(maker):
		t.asked = append(t.asked, nil)
	case maker == "ecs.Added" || maker == "ecs.Changed" || maker == "ecs.WithDisabled":
		t.watched = append(t.watched, c.typeArg(call, f))
	case alternative:
		t.asked = append(t.asked, c.typeArg(call, f))
	case maker == "ecs.With":
		t.with = append(t.with, c.typeArg(call, f))
	default:
		t.without = append(t.without, c.typeArg(call, f))
	}
}

// excludes reports whether a query certainly leaves out all that another matches.
func (t *tool) excludes(other *tool) bool {
	return t != nil && other != nil && slices.ContainsFunc(t.without, func(lacked types.Type) bool {
		return slices.ContainsFunc(other.with, func(had types.Type) bool { return types.Identical(had, lacked) }) ||
			slices.ContainsFunc(other.terms, func(had term) bool { return !had.optional && types.Identical(had.typ, lacked) })
	})
}

func (t *tool) writes() bool {
	return slices.ContainsFunc(t.terms, func(t term) bool { return t.write })
}
