package structure

import (
	"cmp"
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/replay"
)

// play plays a span as far as it can, moves its list on, and returns the number of commands.
func (win *window) play(s *span) int {
	b, end := s.list, s.step+s.resolved
	if s.first == 0 {
		b.skipped = b.skipped[:0]
	}
	batchStart := s.first // Applied in order, a batch would start here too.
	for step := s.step; ; {
		var halt replay.Halt
		step, halt = win.Play(step, end)
		command := s.first + step - s.step
		switch {
		case halt == replay.Done && command == b.Len():
			b.command = command
			return s.resolved
		case halt == replay.Skip:
			r := &b.runs[b.runOf(command)]
			b.skipDead(win.Steps[step].ID, r.op, r.typeOf())
			step, batchStart = step+1, command+1
			continue
		}

		win.advance(s, command)
		switch {
		case halt == replay.Done && !s.blocked:
			return s.resolved
		case halt == replay.NeedsValue && b.translateValues(b.runs[b.run].column, 1) == 1:
			win.ValueIsFinal(step)
		case halt == replay.Other && win.applyOther(s):
			step++
		default:
			b.markBarrier(batchStart)
			return step - s.step
		}
	}
}

// runOf returns the number of a command's run.
func (b *Buffer) runOf(command int) int {
	i, starts := slices.BinarySearchFunc(b.runs, command, func(r run, command int) int { return r.start - command })
	if starts {
		return i
	}
	return i - 1
}

// endOf returns the command after the last of a run.
func (b *Buffer) endOf(run int) int {
	if run+1 < len(b.runs) {
		return b.runs[run+1].start
	}
	return len(b.targets)
}

func (r *run) typeOf() *Type {
	if r.column == nil {
		return nil
	}
	return r.column.t
}

// advance moves a span's list on to a command, as if it had applied those before.
func (win *window) advance(s *span, command int) {
	for b := s.list; b.command < command; {
		r, end := &b.runs[b.run], b.endOf(b.run)
		n, info := min(end, command)-b.command, &ops[r.op]
		if r.op == opSpawn {
			for i := b.command; i < b.command+n; i++ {
				b.targets[i] = win.Steps[s.stepOf(i)].ID
			}
		}
		if info.hasValue {
			r.column.next += n
		}
		if info.other != absent {
			b.other += n
		}
		b.command += n
		if b.command == end {
			b.run++
		}
	}
}

// markBarrier has the next command applied in order, with the rest of the batch that it would have been in without a replay.
func (b *Buffer) markBarrier(batchStart int) {
	b.barrier = math.MaxInt
	if r := &b.runs[b.run]; r.op == opAdd && r.column.t.Kind.Plan.HasEntities() {
		b.barrier = maxTranslated - (b.command-max(batchStart, r.start))%maxTranslated
	}
}

// stepAtBarrier is step, within the limit that a replay may have left.
func (b *Buffer) stepAtBarrier(w *World) {
	limit := cmp.Or(b.barrier, math.MaxInt)
	b.barrier = 0
	b.step(w, limit)
}

// applyOther applies the next command of a span's list, which changes no archetype, and reports whether it could.
// The store has the old rows of the entities until the commit, so the command's usual code does it.
func (win *window) applyOther(s *span) bool {
	w, b := win.world, s.list
	r := &b.runs[b.run]
	var entities [2]ID
	operands := entities[:0]
	if ops[r.op].target != absent {
		operands = append(operands, b.resolve(b.targets[b.command]))
	}
	if other := ops[r.op].other; other != absent && (other != liveOrNone || b.others[b.other] != entity.None) {
		operands = append(operands, b.resolve(b.others[b.other]))
	}
	for _, id := range operands {
		switch win.StatusOf(id) {
		case replay.Unknown:
			return false
		case replay.Dead:
			b.skipDead(id, r.op, r.typeOf())
			win.advance(s, b.command+1)
			return true
		case replay.Alive:
		}
	}
	switch r.op {
	case opEnable, opDisable:
		if !win.Untouched(operands[0], w.ComponentOf(r.column.t)) {
			return false
		}
	case opSetParent, opRelate, opDisableEntity:
		for _, id := range operands {
			win.NoteExtras(id)
		}
	}
	b.step(w, 1)
	return true
}
