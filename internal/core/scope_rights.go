package core

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

// rights are what a scope may do with a type.
type rights uint8

const (
	mayAsk rights = 1 << iota // The scope may ask whether an entity has the type.
	mayRead
	mayWrite
	mayReadResource
	mayWriteResource
	readRights = mayAsk | mayRead | mayReadResource
	allRights  = readRights | mayWrite | mayWriteResource
)

// may reports whether the scope has a right to a type, which is nil if the world does not know it.
func (s *Scope) may(t *structure.Type, need rights) bool {
	return s.free&need != 0 || t != nil && t.Number < len(s.byType) && s.byType[t.Number]&s.mask&need != 0
}

// known returns T's entry, or nil if it has none. It panics unless the scope has a right to T.
func known[T any](s *Scope, need rights) *structure.Type { return s.known(mem.GoTypeOf[T](), need) }

func (s *Scope) known(g mem.GoType, need rights) *structure.Type {
	t := s.Types().ByKey(g.Key())
	if t == nil || !s.may(t, need) {
		s.check(t, g.Reflect(), need)
	}
	return t
}

// check panics unless the scope has a right to a type.
func (s *Scope) check(t *structure.Type, goType reflect.Type, need rights) {
	s.checkOpen()
	structure.CheckNotPointer(goType)
	kind := &mem.Kind{Type: goType} // This only names the type.
	if t == nil {
		s.world.CheckUnsealed(goType)
	} else if t.Defined() {
		kind = t.Kind
	}
	if s.limitedToLocal() && need&readRights == 0 {
		s.checkLocal(t, "writes", kind.String())
		return
	}
	if s.may(t, need) || need == mayWrite && s.inJob() && s.grant.audit.grantWrite(t) {
		return
	}
	if need&readRights == 0 {
		s.checkNotForked("writes " + kind.String())
	}
	verb, declaration := "reads", "Read"
	switch need {
	case mayAsk:
		verb, declaration = "asks for", "With"
	case mayWrite:
		verb, declaration = "writes", "Write"
	case mayReadResource:
		verb, declaration = "reads resource", "ReadResource"
	case mayWriteResource:
		verb, declaration = "writes resource", "WriteResource"
	}
	if s.grant.split != nil && need&readRights == 0 {
		panic(misuse.Mistake("system %q %s %v without declaring it, and is split: write through its Split query or job.Commands(), "+
			"or drop Split and add %s to its Uses", s.grant.name, verb, kind.String(), kind.Declaration(declaration)))
	}
	if need == mayRead && s.grant.splitWrites(t) {
		panic(misuse.Mistake("system %q reads %v by entity, which its other jobs are writing: read a copy that an earlier system made, "+
			"or call Get on a second query that With and Without keep apart from the Split one, "+
			"or drop Split and add %s to its Uses", s.grant.name, kind.String(), kind.Declaration("Read")))
	}
	hint := ""
	if need&(mayRead|mayWrite) != 0 && s.may(t, mayAsk) {
		hint = "; a query or filter with that type grants only itself"
	}
	panic(misuse.Mistake("system %q %s %v without declaring it: add %s to its Uses%s", s.grant.name, verb, kind.String(), kind.Declaration(declaration), hint))
}

func (s *Scope) checkNotForked(deed string) {
	if s.forked() {
		panic(misuse.Mistake("system %q %s inside a parallel loop, where it may only read: "+
			"store the results by index and write them after the loop", s.grant.name, deed))
	}
}

// cursorInLoop is the mistake of a forked scope that would have to move a cursor.
func (s *Scope) cursorInLoop(deed string) error {
	return misuse.Mistake("system %q %s inside a parallel loop, whose pieces have no cursor: "+
		"collect them in a slice before the loop, or use Split", s.grant.name, deed)
}

// checkUndeclared panics unless the scope may use a reader or writer without declaring it.
func (s *Scope) checkUndeclared(owner *World, verb, tool string, t *structure.Type) {
	s.checkOpen()
	if owner != s.world {
		panic(misuse.Mistake("this %s of %v belongs to another world: make one with this world", tool, t))
	}
	if !s.unrestricted() {
		panic(misuse.Mistake("system %q %s %v without declaring it: add the %s to its Uses", s.grant.name, verb, t, tool))
	}
}
