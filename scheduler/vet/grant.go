package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// A grant is all that a system may have declared. It errs towards more.
type grant struct {
	open   bool // open says that it may hold anything.
	tools  []*tool
	claims []claim
	split  *tool
}

// A claim is what one declaration allows for a type, and how it conflicts with others.
type claim struct {
	typ    types.Type // typ is nil if it may be any type.
	rights rights
	role   role
	write  bool // write says that it may write.
	sure   bool // sure says that write is known.
	query  *tool
}

// A role is the way in which a claim uses its type. Only claims of one role conflict.
type role uint8

const (
	asFilter role = iota
	asComponent
	asResource
	asMessage
)

func (c *checker) grantOf(sys *system) *grant {
	g := &grant{open: sys.unsure["Uses"] || sys.unsure["Split"]}
	uses := c.listOf()
	c.skipOwnUses(uses, sys)
	for _, v := range sys.fields["Uses"] {
		c.gather(uses, v)
	}
	g.open = g.open || uses.open
	for _, v := range sys.fields["Split"] {
		c.declare(g, v)
	}
	if sys.split && len(g.tools) == 1 {
		g.split = g.tools[0]
	}
	for _, v := range uses.elements {
		c.declare(g, v)
	}
	if sys.noun == "behavior" {
		script := instantiate(namedOf(c.info.TypeOf(sys.lit)).Obj().Pkg(), "Script", typeArgsOf(c.typeOf(value{expr: sys.lit, frame: sys.frame})))
		g.claims = append(g.claims, claim{typ: script, rights: mayAsk | mayToggle})
	}
	return g
}

// skipOwnUses keeps the first argument of sys.Uses = append(sys.Uses, …) from counting as unknown.
func (c *checker) skipOwnUses(uses *list, sys *system) {
	for _, v := range sys.fields["Uses"] {
		assign, ok := c.cursor(v.expr).Parent().Node().(*ast.AssignStmt)
		if !ok {
			continue
		}
		for cursor := range c.cursor(v.expr).Preorder((*ast.SelectorExpr)(nil)) {
			if e := cursor.Node().(ast.Expr); types.ExprString(e) == types.ExprString(assign.Lhs[0]) {
				uses.seen[v.with(e)] = true
			}
		}
	}
}

// instantiate returns a generic type of a package with some arguments, or nil, which stands for any type.
func instantiate(pkg *types.Package, name string, args []types.Type) types.Type {
	generic := pkg.Scope().Lookup(name)
	if generic == nil {
		return nil
	}
	t, _ := types.Instantiate(nil, generic.Type(), args, false)
	return t
}

// declare adds an Access to a grant.
func (c *checker) declare(g *grant, v value) {
	v = c.concrete(v)
	t := c.typeOf(v)
	call, f, maker := c.madeBy(v)
	name := typeName(t)
	_, isTool := toolKinds[name]
	switch {
	case c.isNil(v):
	case maker == "ecs.ReadResource":
		g.claims = append(g.claims, claim{typ: c.typeArg(call, f), rights: mayReadResource, role: asResource})
	case maker == "ecs.WriteResource":
		g.claims = append(g.claims, claim{typ: c.typeArg(call, f), rights: mayReadResource | mayWriteResource, role: asResource, write: true, sure: true})
	case maker == "systems.Contest.Writer" || maker == "systems.Contest.Reader":
		cl := claim{typ: c.contestOf(call, f), rights: mayRank, role: asMessage}
		if maker == "systems.Contest.Writer" {
			cl.rights, cl.write = mayClaim, true
		}
		g.claims = append(g.claims, cl)
	case name == "ecs.Term":
		term := c.termOf(v, typeArgsOf(t)[0])
		cl := claim{typ: term.typ, rights: mayAsk | mayRead, role: asComponent, write: term.read == nil, sure: term.write}
		if cl.write {
			cl.rights |= mayWrite | mayToggle
		}
		g.claims = append(g.claims, cl)
	case name == "ecs.Filter":
		filter := new(tool)
		c.addFilter(filter, v, false)
		g.addFilters(filter)
	case isTool && !types.IsInterface(t):
		c.addTool(g, c.toolOf(v))
	case isTool: // It is some query.
		g.tools = append(g.tools, &tool{typ: t})
		g.claims = append(g.claims, claim{rights: mayAsk | mayToggle, role: asComponent, write: true})
	default:
		g.open = true
	}
}

func (c *checker) addTool(g *grant, t *tool) {
	g.tools = append(g.tools, t)
	switch name := typeName(t.typ); name {
	case "ecs.Query":
		for _, term := range t.terms {
			cl := claim{typ: term.typ, rights: mayAsk, role: asComponent, write: term.read == nil, sure: term.write, query: t}
			if cl.write {
				cl.rights |= mayToggle
			}
			g.claims = append(g.claims, cl)
		}
		g.addFilters(t)
	case "scheduler.Reducer":
		result := claim{role: asResource, write: true}
		if t.made != nil {
			result.typ = c.typeArg(t.made, t.world.frame)
		}
		g.claims = append(g.claims, result)
	case "scheduler.Inbox", "scheduler/cluster.Input", "scheduler/cluster.Output":
	default:
		g.claims = append(g.claims, claim{typ: typeArgsOf(t.typ)[0], role: asMessage, write: toolKinds[name].sends})
	}
}

func (g *grant) addFilters(t *tool) {
	for _, typ := range slices.Concat(t.with, t.without, t.asked) {
		g.claims = append(g.claims, claim{typ: typ, rights: mayAsk})
	}
	for _, typ := range t.watched {
		g.claims = append(g.claims, claim{typ: typ, rights: mayAsk, role: asComponent, query: t})
	}
}

// allows reports whether the system may have a right to a type.
func (g *grant) allows(t types.Type, right rights) bool {
	return g.open || slices.ContainsFunc(g.claims, func(c claim) bool { return c.rights&right != 0 && mayEqual(c.typ, t) })
}

// declares reports whether the system may have declared a tool.
func (g *grant) declares(used *tool) bool {
	return g.open || slices.ContainsFunc(g.tools, func(t *tool) bool {
		switch {
		case types.IsInterface(t.typ) || types.IsInterface(used.typ):
			return typeName(t.typ) == typeName(used.typ)
		case t.made != nil && used.made != nil && !toolKinds[typeName(t.typ)].byType:
			return t.made == used.made
		}
		return mayEqual(t.typ, used.typ)
	})
}

// conflicts reports whether two systems may conflict, so that they never overlap.
func (g *grant) conflicts(other *grant) bool {
	return g.open || other.open || slices.ContainsFunc(g.claims, func(a claim) bool { return slices.ContainsFunc(other.claims, a.clashes) })
}

func (a claim) clashes(b claim) bool {
	switch {
	case a.role != b.role || !a.write && !b.write || !mayEqual(a.typ, b.typ):
		return false
	case a.role == asMessage:
		return a.write != b.write
	}
	return !a.query.excludes(b.query) && !b.query.excludes(a.query)
}
