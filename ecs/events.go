package ecs

import (
	"iter"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
)

// EventWriter sends events of type T. It is an [Access]; systems that send do not conflict with each other.
type EventWriter[T any] struct {
	declaration
	core *core.Writer
}

// NewEventWriter returns a writer, which systems may share.
func NewEventWriter[T any](w *World) *EventWriter[T] {
	writer := core.NewWriter(&w.core, structure.TypeFor[T])
	return &EventWriter[T]{writer.Declaration(), writer}
}

// Send sends v to every reader of T. From a job, it is sent when the system succeeds,
// in the order of a serial run. An event that no reader waits for is dropped.
func (w *EventWriter[T]) Send(scope Scope, v T) { core.Send(w.core, scope, v) }

// EventReader reads the events of type T that are sent after it is made. It is an [Access].
//
// It has a cursor for each system that declares it, which moves when that system succeeds, and one for the world.
// Events wait for every cursor, up to the [EventLimit]; if a system has the reader, they wait for the world's
// only from the first Read on the world. A system that comes after a sender sees its events in the same frame.
type EventReader[T any] struct {
	declaration
	core *core.Reader
}

// NewEventReader returns a reader, which systems may share.
func NewEventReader[T any](w *World) *EventReader[T] {
	reader := core.NewReader(&w.core, structure.TypeFor[T], false)
	return &EventReader[T]{reader.Declaration(), reader}
}

// NewRemovalReader returns a reader of the entities that lose their T, by removal or by being despawned.
// T need not be tracked. A system that declares the reader conflicts with none for it.
// It is not told of what [World.Restore] or [World.Load] takes away, unless T is [Local]: see [OnRestore].
func NewRemovalReader[T any](w *World) *EventReader[Entity] {
	reader := core.NewReader(&w.core, structure.TypeFor[T], true)
	return &EventReader[Entity]{reader.Declaration(), reader}
}

// Read yields the events that the scope has not yet seen, oldest first. Those that the loop does not reach stay unread.
// Each job of a split system sees all of them. A system that fails gets them again: see [EventReader.Take].
func (r *EventReader[T]) Read(scope Scope) iter.Seq[T] {
	return func(yield func(T) bool) { core.Read(r.core, scope, false, yield) }
}

// Take is Read for events that must not be handled twice. Those that the loop reaches count as read
// even if the system then fails. With Read it would get them again, although it keeps what it wrote to components.
func (r *EventReader[T]) Take(scope Scope) iter.Seq[T] {
	return func(yield func(T) bool) { core.Read(r.core, scope, true, yield) }
}

// Named gives a new reader a name, which no other open reader of the same events may have, and returns the reader.
//
// [World.Load] finds the cursors of a reader on the world, or in an exclusive system that does not declare it, by that name.
// Without one it goes by the line that made the reader, which an edit of the program can move.
// Where that leaves a doubt, a reader gets no cursor rather than another's, and starts with the oldest event kept.
// If it is made after Load, it starts with the next. Readers whose lines have moved go by their order, if their number is the same.
func (r *EventReader[T]) Named(name string) *EventReader[T] {
	r.core.SetName(name)
	return r
}

// Close has events stop waiting for the reader, and frees its cursor on the world. Call it when the reader's work is done,
// for example when a player leaves. Systems that declare the reader keep their own cursors until they are removed;
// any other use of a closed reader is a mistake. Close may be called more than once, but not while systems run in parallel.
func (r *EventReader[T]) Close() { r.core.Close() }

// Missed returns how many events were dropped at the [EventLimit] before the scope could read them.
// The number is the same just before and just after Read.
func (r *EventReader[T]) Missed(scope Scope) int { return r.core.Missed(scope) }
