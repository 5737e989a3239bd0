package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Scope is where a call is made from: the world, or one job of a system.
// It is closed if it has neither free rights nor a mask.
type Scope struct {
	world     *World
	free      rights // The world and exclusive systems have these rights on every type.
	mask      rights // This limits the rights in byType.
	exclusive bool   // This is the grant's flag, copied so that Open touches one cache line.
	waiting   bool   // The scope's forks are running.
	level     int32  // This was the depth of its walks when the scope opened.
	byType    []rights
	grant     *Grant // This is nil for the world.
	scratch   *Scratch
	walks     *storage.Walks // These are the scratch's, or the world's.
	flipped   flippedType

	part     storage.Range // These are the job's rows of the split query.
	tick     storage.Tick  // The job's writes get this tick.
	moves    []cursorMove  // There is one for each of the grant's cursors.
	outboxes []mem.Vector  // There is one for each channel that the grant sends to.
}

// World returns the scope's world.
func (s *Scope) World() *World { return s.world }

// Open lets a job's scope be used, by one goroutine, until Close.
func (s *Scope) Open(scratch *Scratch) {
	s.mask = allRights
	walks := &scratch.walks
	if s.exclusive {
		// Its walks are the world's, so that they freeze it.
		s.free, scratch, walks = s.world.freeRights(), &s.world.scratch, &s.world.Walks
	}
	s.scratch, s.walks, s.level = scratch, walks, int32(walks.Depth)
}

// Close ends the walks that a panic has left open, and refuses further use.
func (s *Scope) Close() {
	s.mask, s.free = 0, 0
	if s.walks != nil && s.walks.Depth > int(s.level) {
		s.walks.Unwind(int(s.level))
	}
}

// Wait closes a job's scope until Resume, so that its forks can run. An exclusive system's world freezes.
func (s *Scope) Wait() {
	s.mask, s.free, s.waiting = 0, 0, true
	if s.exclusive {
		s.world.freeze()
	}
}

// Resume undoes Wait.
func (s *Scope) Resume() {
	s.mask, s.waiting = allRights, false
	if s.exclusive {
		s.free = s.world.freeRights()
		s.world.unfreeze()
	}
}

// Fork opens child as a scope that may read what s may, on another goroutine, while s waits.
func (s *Scope) Fork(child *Scope, scratch *Scratch) {
	*child = Scope{
		world: s.world, grant: s.grant, byType: s.byType, part: s.part,
		mask: readRights, scratch: scratch, walks: &scratch.walks, level: int32(scratch.walks.Depth),
	}
	if s.exclusive {
		child.free = readRights
	}
}

func (s *Scope) closed() bool { return s.free|s.mask == 0 }

// unrestricted reports whether the scope is open and needs no declarations: it is the world or an exclusive system.
// The world's scope is unrestricted exactly while no other systems run.
func (s *Scope) unrestricted() bool { return s.free != 0 }

// inJob reports whether the scope is that of a running job, and neither the world nor a fork.
func (s *Scope) inJob() bool { return s.mask == allRights }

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

// checkOpen panics if the scope may not be used now.
func (s *Scope) checkOpen() {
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

// now returns the tick of a write made through the scope.
func (s *Scope) now() storage.Tick {
	if s.unrestricted() {
		return s.world.Store.Clock
	}
	return s.tick
}

// advance makes later writes count as later than now, those of the walks that are under way too.
func (s *Scope) advance() {
	if s.unrestricted() {
		s.world.Store.Clock++
	} else {
		s.tick++
	}
	s.walks.Restamp(int(s.level), s.now())
}

// outOfTicks reports whether a job has advanced as often as its run has room for.
func (s *Scope) outOfTicks() bool { return !s.unrestricted() && s.tick == s.grant.tick+ticksPerRun-1 }
