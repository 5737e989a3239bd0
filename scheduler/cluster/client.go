package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/internal/cluster/client"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A Client creates worlds, sends them inputs and looks after a cluster. It is safe for concurrent use.
//
// Its calls wait through a failover, and while no host is running, until their context ends.
// What they have sent by then may still take effect, unless the client is closed first.
type Client struct{ client *client.Client }

// Dial returns a client of the cluster with a name, or of "weft" for none. It waits, within ctx, until a host has made the cluster.
func Dial(ctx context.Context, engine *Engine, name string) (*Client, error) {
	name = cmp.Or(name, wire.DefaultCluster)
	if err := cmp.Or(engine.check("Dial"), wire.CheckCluster(name)); err != nil {
		return nil, err
	}
	inner, err := client.Dial(ctx, engine.driver(), name)
	if err != nil {
		return nil, err
	}
	return &Client{inner}, nil
}

func (c *Client) inner() *client.Client {
	if c == nil || c.client == nil {
		panic(misuse.Mistake("the client is nil or a zero value: make it with cluster.Dial"))
	}
	return c.client
}

// Sender returns the name that worlds see with the client's inputs. It is new for each [Dial], and no world has it.
func (c *Client) Sender() string { return wire.ClientPrefix + c.inner().ID }

// Close stops sending, and fails the receipts that are open with [ErrClosed]. It leaves the engine open, and may be called more than once.
func (c *Client) Close() error {
	c.inner().Close()
	return nil
}

// Create makes a world of a kind, and returns once that is durable. It returns [ErrExists] if its id is taken,
// and [ErrSetup] with the cause if the kind's Setup fails.
//
// A world's id is 1 to 256 bytes of UTF-8 without control characters, and does not begin with "weft:". The arguments take up to 512 KiB.
func (c *Client) Create(ctx context.Context, world, kind string, args []byte) error {
	if err := wire.CheckName("kind name", kind); err != nil {
		return err
	}
	return c.do(ctx, wire.Message{Op: wire.Create, To: world, Type: wire.KindType(kind), Data: bytes.Clone(args)})
}

// Delete ends a world for good, with any inputs that it has not read, and returns once that is durable. Its id is free again.
// The neighbors of a region then wait for ever, so delete them too.
func (c *Client) Delete(ctx context.Context, world string) error {
	return c.do(ctx, wire.Message{Op: wire.Delete, To: world})
}

func (c *Client) do(ctx context.Context, m wire.Message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := c.inner().Submit(m).Wait(ctx)
	return err
}

// Post copies v, which may take up to 512 KiB, and sends it to the world's [Input] of T. It never blocks.
// A client's inputs for one world are applied in the order of its calls, each once. But within one frame,
// systems read each type by itself: where the order of two inputs matters, make them one type.
//
// While 65,536 inputs or 256 MiB await their acknowledgement, the receipt fails with [ErrFull].
func Post[T any](client *Client, world string, v T) *Receipt {
	m, err := encodeInput(world, v)
	if err != nil {
		return refuse(err)
	}
	return (*Receipt)(client.inner().Submit(m))
}

func encodeInput[T any](world string, v T) (wire.Message, error) {
	if t := reflect.TypeFor[T](); t.Kind() == reflect.Pointer {
		return wire.Message{}, fmt.Errorf("%w input for world %.80q: %v is a pointer type; post the %v itself, without &", ErrInvalid, world, t, t.Elem())
	}
	values, err := wire.ValuesOf[T]()
	if err != nil {
		return wire.Message{}, err
	}
	data, err := values.Append(nil, v)
	if err != nil {
		return wire.Message{}, fmt.Errorf("%w input for world %.80q: %w", ErrInvalid, world, err)
	}
	return wire.Message{Op: wire.Input, To: world, Type: values.Type, Data: data}, nil
}

func refuse(err error) *Receipt { return (*Receipt)(client.Refuse(err)) }

// A Receipt says what has become of an input. Nobody need wait for it.
type Receipt client.Receipt

// Wait returns once the input is durable, with the number of the world's first frame in which systems can read it.
// It returns [ErrNoWorld], or [ErrInvalid] if the world does not take the type or cannot decode the value.
// If ctx ends first, the error wraps that of ctx: the input is still on its way, and Wait may be called again.
func (r *Receipt) Wait(ctx context.Context) (frame uint64, err error) {
	return (*client.Receipt)(r).Wait(ctx)
}
