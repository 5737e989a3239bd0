package cluster

import (
	"iter"
	"strings"

	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
)

type declaration = core.Declaration

// An Input gives a world the values of type T that clients and worlds have sent to it. It is an [ecs.Access], which systems may share.
//
// T is found by its package's path and its name, and is encoded as in a save. So its fields are found by name, and a sender's
// may differ from the world's: new ones stay zero, and missing ones are dropped.
type Input[T any] struct {
	declaration
	reader *core.Reader
}

// NewInput has the world take values of T. Call it in [Kind.Setup]. It panics if T cannot be saved.
func NewInput[T any](w *World) *Input[T] {
	reader := room.InputOf[T](w.inner("NewInput")).Reader
	return &Input[T]{reader.Declaration(), reader}
}

// Read yields the values that the job's system has not seen, oldest first, each with its sender: a world's id or a [Client.Sender].
// What a value refers to is read-only, since other systems get it too.
//
// Those that the loop reaches count as read even if the system then fails, so one bad input cannot block the rest for ever.
// The others wait for the system's next run, also across a failover. Each job of a split system sees all of them.
func (in *Input[T]) Read(job *scheduler.Job) iter.Seq2[string, T] {
	// Only if this is inlined does the caller's loop allocate nothing.
	return func(yield func(string, T) bool) { in.read(job, yield) }
}

func (in *Input[T]) read(job *scheduler.Job, yield func(string, T) bool) {
	if in == nil || in.reader == nil || job == nil {
		panic(misuse.Mistake("Input.Read needs an input from cluster.NewInput, and the job that the system's Run was given"))
	}
	core.Read(in.reader, job, true, func(e room.Input[T]) bool { return yield(e.From, e.Value) })
}

// An Output sends values of type T to worlds. It is an [ecs.Access], and systems that send do not conflict with each other.
type Output[T any] struct {
	declaration
	port *room.OutputPort[T]
}

// NewOutput lets the world send values of T. Call it in [Kind.Setup]. It panics if T cannot be saved.
func NewOutput[T any](w *World) *Output[T] {
	port := room.OutputOf[T](w.inner("NewOutput"))
	return &Output[T]{port.Writer.Declaration(), port}
}

// Send copies v, which may take up to 64 MiB, and sends it when the job's system has succeeded. It arrives once at the
// [Input] of T of the world with that id, which may be the sender itself, in a later frame and in the order of a serial run.
// To move entities, send a parcel from [ecs.Pack] and despawn them in the same system.
//
// If there is no such world, or it does not take the value, that comes back to the sender's own Input of T: see [Returned].
func (out *Output[T]) Send(job *scheduler.Job, to string, v T) {
	if out == nil || out.port == nil || job == nil {
		panic(misuse.Mistake("Output.Send needs an output from cluster.NewOutput, and the job that the system's Run was given"))
	}
	out.port.Send(job, to, v)
}

// Returned reports, given a value's sender from [Input.Read], whether this world has itself sent the value and it has come back.
// If so, to is the world that it was meant for. An answer to such a sender is dropped.
func Returned(sender string) (to string, ok bool) {
	if to, ok = strings.CutPrefix(sender, wire.ReturnedPrefix); !ok {
		return "", false
	}
	return to, true
}

func (w *World) inner(call string) *room.Room {
	if w == nil || w.room == nil {
		panic(misuse.Mistake("cluster.%s needs a hosted world: pass the one that the kind's Setup was given", call))
	}
	return w.room
}
