package room

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

// Input is the event that carries a T into a world. As an event it waits for each system that reads it, also in a save.
type Input[T any] struct {
	From  string
	Value T
}

// Output is the event that carries a value of any type out of a world. There is one type, so that all keep their order.
// It is local, since it never outlasts its frame.
type Output struct{ message wire.Message }

// A port is an InputPort of any type.
type port interface {
	deliver(r *Room, m *wire.Message) error
}

// An InputPort turns messages into events.
type InputPort[T any] struct {
	Reader *core.Reader
	writer *core.Writer
	log    *events.Log
	values *wire.Values[T]
}

func eventName(typeName string) string { return "cluster.Input[" + typeName + "]" }

func valuesFor[T any](r *Room, call string) *wire.Values[T] {
	if r.core.Hosted {
		panic(misuse.Mistake("%s[%v] is called after Setup: call it there", call, reflect.TypeFor[T]()))
	}
	values, err := wire.ValuesOf[T]()
	if err != nil {
		panic(misuse.Mistake("%s cannot carry its type: %w", call, err))
	}
	return values
}

// InputOf returns the room's port for T, and makes it if need be.
func InputOf[T any](r *Room) *InputPort[T] {
	values := valuesFor[T](r, "NewInput")
	name := values.Type.Value().Name
	if known, ok := r.inputs[name].(*InputPort[T]); ok {
		return known
	}
	if err := ecs.Register[Input[T]](r.ECS, ecs.Name(eventName(name))); err != nil {
		panic(misuse.Mistake("NewInput is given two types that are named %s: rename one", name))
	}
	// The first claim decides. This one keeps the events' digest out of the checksum,
	// which is then that of a world that gets the same values in any other way.
	r.core.Counters.Claim("events/"+eventName(name), false)
	ref := structure.TypeFor[Input[T]]
	in := &InputPort[T]{Reader: core.NewReader(r.core, ref, false), writer: core.NewWriter(r.core, ref), values: values}
	in.Reader.SetName("input")
	in.log = &r.core.EventsOf(ref(&r.core.World)).Log
	r.inputs[name] = in
	return in
}

func (in *InputPort[T]) deliver(r *Room, m *wire.Message) error {
	if in.log.End()-in.log.First() >= events.DefaultLimit {
		return fmt.Errorf("%w: world %q has %d unread inputs of type %s", wire.ErrFull, r.ID, events.DefaultLimit, m.Type.Value().Name)
	}
	var v T
	err := contain(func() (err error) {
		v, err = in.values.Decode(m.Type, m.Data)
		return err
	})
	if err != nil {
		return fmt.Errorf("%w input of type %s for world %q: %w", wire.ErrInvalid, m.Type.Value().Name, r.ID, err)
	}
	// Only the digest can panic, in a marshaler, and the event is sent all the same.
	_ = contain(func() error {
		core.Send(in.writer, r.ECS, Input[T]{m.From, v})
		return nil
	})
	return nil
}

// Deliver gives the world a value for its next frame. After an error nothing has changed.
func (r *Room) Deliver(m *wire.Message) error {
	name := m.Type.Value().Name
	if in := r.inputs[name]; in != nil {
		return in.deliver(r, m)
	}
	return fmt.Errorf("%w input of type %.200s: world %q of kind %q takes %q; call NewInput in its Setup",
		wire.ErrInvalid, name, r.ID, r.Kind.Name, slices.Sorted(maps.Keys(r.inputs)))
}

// outputs are the two ends of a room's Output events.
type outputs struct {
	writer *core.Writer
	reader *core.Reader
}

func (o *outputs) drain(r *Room, sent []wire.Message) []wire.Message {
	core.Read(o.reader, r.ECS, false, func(out Output) bool {
		sent = append(sent, out.message)
		return true
	})
	return sent
}

// An OutputPort turns values into events.
type OutputPort[T any] struct {
	Writer *core.Writer
	room   *Room
	values *wire.Values[T]
}

// OutputOf returns a port for T.
func OutputOf[T any](r *Room) *OutputPort[T] {
	values := valuesFor[T](r, "NewOutput")
	if r.outputs == nil {
		if err := ecs.Register[Output](r.ECS, ecs.Local()); err != nil {
			panic(err) // No other package can name the type.
		}
		ref := structure.TypeFor[Output]
		r.outputs = &outputs{core.NewWriter(r.core, ref), core.NewReader(r.core, ref, false)}
	}
	return &OutputPort[T]{r.outputs.writer, r, values}
}

// Send encodes v at once, and sends it when the scope's system succeeds.
func (out *OutputPort[T]) Send(scope ecs.Scope, to string, v T) {
	if !out.room.stepping {
		panic(misuse.Mistake("an Output is used outside the frames that the host runs, which a replay would miss: send from a system of the world's scheduler"))
	}
	data, err := out.values.Append(nil, v)
	if err != nil {
		panic(misuse.Mistake("a %v cannot be sent: %w", reflect.TypeFor[T](), err))
	}
	if len(data) > wire.MaxOutput {
		panic(misuse.Mistake("a %v of %d bytes cannot be sent: cut it into values of at most %d", reflect.TypeFor[T](), len(data), wire.MaxOutput))
	}
	core.Send(out.Writer, scope, Output{wire.Message{Op: wire.Input, From: out.room.ID, To: to, Type: out.values.Type, Data: data}})
}
