package core

import "github.com/weft-ecs/weft/internal/structure"

// A savepoint is what a system that is not split keeps of its run even if it fails later.
type savepoint struct {
	// set says that the current run has a savepoint, and kept that the last run failed after one.
	set, kept bool
	buffer    *structure.Buffer
	commands  structure.Mark
	// events has the length of each outbox.
	events []int
}

// Savepoint has a job keep the commands that it has recorded in its buffer so far and the events that it has sent,
// even if it fails later. Its cursors move only if it succeeds, as ever. Its system must not be split.
func (s *Scope) Savepoint(buffer *structure.Buffer) {
	g := s.grant
	if g.savepoint == nil {
		g.savepoint = new(savepoint)
	}
	p := g.savepoint
	if !p.set || buffer.Len() != p.commands.Len() {
		p.set, p.buffer = true, buffer
		buffer.Mark(&p.commands)
	}
	p.events = p.events[:0]
	for i := range s.outboxes {
		p.events = append(p.events, s.outboxes[i].Len())
	}
	if g.onSavepoint != nil {
		g.onSavepoint()
	}
}

// OnSavepoint has each savepoint of the system call f, for the mail that its scheduler holds.
func (g *Grant) OnSavepoint(f func()) { g.onSavepoint = f }

// MaySend reports whether a job can send events or mail.
func (s *Scope) MaySend() bool {
	return s.exclusive || len(s.outboxes) > 0 || s.grant.onSavepoint != nil
}

// end ends a run, and takes it back to the savepoint if it has failed after one. It reports whether what is left counts.
func (p *savepoint) end(s *Scope, ok bool) bool {
	p.kept = p.set && !ok
	p.set = false
	if !p.kept {
		return ok
	}
	p.buffer.Rewind(&p.commands)
	// An exclusive system may have gained outboxes since.
	for i := range s.outboxes {
		s.outboxes[i].Truncate(elementOrZero(p.events, i))
	}
	return true
}

func elementOrZero[T any](list []T, i int) (v T) {
	if i < len(list) {
		v = list[i]
	}
	return v
}

// KeepsCommands reports whether the last run has failed after a savepoint, so that its buffer holds commands to apply.
func (g *Grant) KeepsCommands() bool { return g.savepoint != nil && g.savepoint.kept }
