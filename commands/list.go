package commands

import (
	"sync"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

// List is a sequence of commands. The zero value is ready. One goroutine at a time may use it, and it must not be copied.
// Once it has grown to its usual size, recording and applying allocate nothing.
type List struct {
	_ [0]sync.Mutex // This makes go vet report copies.
	holder
	skips []Skip
}

type holder = structure.Holder

func (list *List) buffer() *structure.Buffer { return structure.BufferIn(&list.holder) }

func idOf(e ecs.Entity) core.ID      { return core.ID(e.Bits()) }
func entityOf(id core.ID) ecs.Entity { return ecs.EntityFromBits(uint64(id)) }

// Len returns the number of commands that wait to be applied.
func (list *List) Len() int { return list.buffer().Len() }

// Apply does the commands, and empties the list. Entities and values end up as if the commands were done one by one,
// but runs of like commands are done as batches.
//
// A command on an entity that has died is skipped, and is no error. A command that is refused, such as a parent cycle,
// is skipped too; the others are applied, and Apply returns the refusals, joined. [List.Skipped] reports both kinds.
func (list *List) Apply(w *ecs.World) error {
	return list.own("Apply").Apply(&core.ScopeOf(w).World().World)
}

// Reset empties the list without applying it.
func (list *List) Reset() { list.own("Reset").Discard() }

// own returns the buffer of a list that is the caller's to empty.
func (list *List) own(call string) *structure.Buffer {
	b := list.buffer()
	if b.Owned() {
		panic(misuse.Mistake("%s was called on a job's command list: leave it to the scheduler, which applies it after the stage", call))
	}
	return b
}

// Skip is a command that was not applied.
type Skip struct {
	// System is the name of the system that recorded it. Only a scheduler's report has one.
	System string
	// Command is the name of the function that recorded it, such as "Add".
	Command string
	// Component is the name of its type, if it has one.
	Component string
	// Entity is the one that had died, or the subject of a command that was refused.
	Entity ecs.Entity
	// Err says why the command was refused. It is nil if an entity had died.
	Err error
}

// Skipped returns the commands that the last [List.Apply] skipped, in order. The slice is good until the next call.
func (list *List) Skipped() []Skip {
	list.skips = list.skips[:0]
	for _, s := range list.buffer().Skipped() {
		list.skips = append(list.skips, Skip{Command: s.Command, Component: s.Component, Entity: entityOf(s.Entity), Err: s.Err})
	}
	return list.skips
}
