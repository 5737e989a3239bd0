package core

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Scoped is a world or a job. Only types that embed a Handle have its method.
type Scoped interface{ scope() *Scope }

// Handle makes the type that embeds it Scoped, and exports nothing.
type Handle struct{ s *Scope }

// NewHandle returns the handle of a scope.
func NewHandle(s *Scope) Handle { return Handle{s} }

func (h Handle) scope() *Scope {
	if h.s == nil {
		panic(noScopeMistake())
	}
	return h.s
}

// ScopeOf returns the scope of a world or a job.
func ScopeOf(scoped Scoped) *Scope {
	if scoped == nil {
		scoped = noScope
	}
	return scoped.scope()
}

// noScope stands in for a nil scope, so that ScopeOf has one call and can be inlined.
var noScope Scoped = Handle{}

func noScopeMistake() error {
	return misuse.Mistake("the scope is nil or a zero value: pass a world from ecs.NewWorld, or the job that Run was given")
}

// rights are what a scope may do with a type.
type rights uint8

const (
	mayAsk rights = 1 << iota // whether an entity has it
	mayRead
	mayWrite
	mayReadResource
	mayWriteResource
	readRights = mayAsk | mayRead | mayReadResource
	allRights  = readRights | mayWrite | mayWriteResource
)

// Scope is where a call is made from: the world, or one job of a system.
// It is closed if it has neither free rights nor a mask.
type Scope struct {
	world     *World
	free      rights // on every type: for the world and exclusive systems
	mask      rights // limits byType
	exclusive bool   // the grant's, copied so that Open touches one cache line
	waiting   bool   // for its forks
	level     int32  // of the scratch's walks, when the scope opened
	byType    []rights
	grant     *Grant // nil for the world
	scratch   *Scratch
	flipped   recentType // the last type that SetEnabled found the scope may write everywhere

	part     storage.Range // of the split query
	tick     storage.Tick  // for this job's writes
	moved    []uint64      // by the grant's cursor: where to, or 0
	outboxes []mem.Vector  // by the grant's sent channel
}

// World returns the scope's world.
func (s *Scope) World() *World { return s.world }

// Open lets a job's scope be used, by one goroutine, until Close.
func (s *Scope) Open(scratch *Scratch) {
	s.mask = allRights
	if s.exclusive {
		// Its walks are the world's, so that they freeze it.
		s.free, scratch = allRights, &s.world.scratch
	}
	s.scratch, s.level = scratch, int32(scratch.walks.Depth)
}

// Close ends the walks that a panic has left open, and refuses further use.
func (s *Scope) Close() {
	s.mask, s.free = 0, 0
	if s.scratch != nil && s.scratch.walks.Depth > int(s.level) {
		s.scratch.walks.Unwind(int(s.level))
	}
}

// Wait closes a job's scope until Resume, so that its forks can run. An exclusive system's world freezes.
func (s *Scope) Wait() {
	s.mask, s.free, s.waiting = 0, 0, true
	if s.exclusive {
		s.world.Scope.free = 0
	}
}

// Resume undoes Wait.
func (s *Scope) Resume() {
	s.mask, s.waiting = allRights, false
	if s.exclusive {
		s.free, s.world.Scope.free = allRights, allRights
	}
}

// Fork opens child as a scope that may read what s may, on another goroutine, while s waits.
func (s *Scope) Fork(child *Scope, scratch *Scratch) {
	*child = Scope{
		world: s.world, grant: s.grant, byType: s.byType, part: s.part,
		mask: readRights, scratch: scratch, level: int32(scratch.walks.Depth),
	}
	if s.exclusive {
		child.free = readRights
	}
}

func (s *Scope) closed() bool { return s.free|s.mask == 0 }

// Gate is a scope's openness in one byte, for loops that check it for each entity.
type Gate struct {
	rights *rights
	scope  *Scope
}

// Gate returns the gate of an open scope.
func (s *Scope) Gate() Gate {
	if s.grant == nil {
		return Gate{&s.free, s}
	}
	return Gate{&s.mask, s}
}

// CheckOpen panics if the scope may not be used now.
func (g Gate) CheckOpen() {
	if *g.rights == 0 {
		panic(g.scope.closedMistake())
	}
}

// forked reports whether an open scope is read-only.
func (s *Scope) forked() bool { return s.mask == readRights }

// CheckOpen panics if the scope may not be used now.
func (s *Scope) CheckOpen() {
	if s.closed() {
		panic(s.closedMistake())
	}
}

func (s *Scope) closedMistake() error {
	if s.world == nil {
		return noScopeMistake()
	}
	if s.grant == nil {
		return misuse.Mistake("the world was used as a scope while systems run: pass the system's job instead")
	}
	if s.waiting {
		return misuse.Mistake("system %q uses its job inside a parallel loop: pass the piece that the loop's body is given, to lookups too", s.grant.name)
	}
	return misuse.Mistake("a job of system %q was used after it had ended: use the job that Run is given, and only until Run returns", s.grant.name)
}

// may reports whether the scope has a right to a type, which is nil if the world does not know it.
func (s *Scope) may(t *Type, need rights) bool {
	return s.free&need != 0 || t != nil && t.number < len(s.byType) && s.byType[t.number]&s.mask&need != 0
}

// known returns T's entry, or nil if it has none. It panics unless the scope has a right to T.
func known[T any](s *Scope, need rights) *Type {
	t := s.world.types.Get(mem.TypeKey[T]())
	if t == nil || !s.may(t, need) {
		s.check(t, reflect.TypeFor[T](), need)
	}
	return t
}

// check panics unless the scope has a right to a type.
func (s *Scope) check(t *Type, goType reflect.Type, need rights) {
	s.CheckOpen()
	checkNotPointer(goType)
	if s.may(t, need) {
		return
	}
	if need&readRights == 0 {
		s.checkNotForked("writes " + goType.String())
	}
	verb, declaration := "reads", "ecs.Read"
	switch need {
	case mayAsk:
		verb, declaration = "asks for", "ecs.With"
	case mayWrite:
		verb, declaration = "writes", "ecs.Write"
	case mayReadResource:
		verb, declaration = "reads resource", "ecs.ReadResource"
	case mayWriteResource:
		verb, declaration = "writes resource", "ecs.WriteResource"
	}
	if s.grant.split != nil && need&readRights == 0 {
		panic(misuse.Mistake("system %q %s %v without declaring it, and is split: write through its Split query or job.Commands(), "+
			"or drop Split and add %s[%[3]v]() to its Uses", s.grant.name, verb, goType, declaration))
	}
	if need == mayRead && s.grant.splitWrites(t) {
		panic(misuse.Mistake("system %q reads %v by entity, which its other jobs are writing: read a copy that an earlier system made, "+
			"or drop Split and add ecs.Read[%[2]v]() to its Uses", s.grant.name, goType))
	}
	hint := ""
	if need&(mayRead|mayWrite) != 0 && s.may(t, mayAsk) {
		hint = "; a query or filter with that type grants only itself"
	}
	panic(misuse.Mistake("system %q %s %v without declaring it: add %s[%[3]v]() to its Uses%[5]s", s.grant.name, verb, goType, declaration, hint))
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

// now returns the tick of a write made through the scope.
func (s *Scope) now() storage.Tick {
	if s.free != 0 {
		return s.world.Store.Clock
	}
	return s.tick
}

// advance makes later writes count as later than now, those of the walks that are under way too.
func (s *Scope) advance() {
	if s.free != 0 {
		s.world.Store.Clock++
	} else {
		s.tick++
	}
	s.scratch.walks.Restamp(int(s.level), s.now())
}

// outOfTicks reports whether a job has advanced as often as its run has room for.
func (s *Scope) outOfTicks() bool { return s.free == 0 && s.tick == s.grant.tick+ticksPerRun-1 }
