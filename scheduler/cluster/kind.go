package cluster

import (
	"bytes"
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/scheduler"
)

// A Kind says how a sort of world is made. Only Name and Setup are required. All hosts of a [Config.Build] must serve the same kinds.
//
// The functions are called for different worlds at once, and for the worlds of one shard one at a time:
// one that blocks holds up the others. A panic in one is contained.
type Kind struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Name is what [Client.Create] asks for. Checkpoints hold it, so keep it stable.
	Name string
	// Options returns those of the world's scheduler. Unless they say otherwise,
	// it has one worker, and the seed is a hash of the id.
	Options func(id string, args []byte) []scheduler.Option
	// Setup registers types, makes inputs and outputs, and adds systems. [Client.Create] returns its error.
	// Afterwards the world is sealed, its schedule cannot change, and it refuses Restore and Load.
	//
	// It runs on every host that takes the world. What it spawns is the world's first state, which on a later host
	// a checkpoint replaces, whereas a Startup system runs on the first host alone. So make here what no save holds,
	// such as prefabs and a replica.Server.
	Setup func(*World) error
	// After is called after each live frame, and never in a replay. Send deltas to players here.
	// It may change only local types, such as a resource with its own state: to change the world, post an input.
	// What it sees is provisional, since a failover undoes the frames that were not committed: see [World.Epoch].
	After func(*World)
	// Close is called when a world whose Setup has succeeded leaves this host: it was moved, deleted or lost.
	Close func(*World)
	// Neighbors, if set, makes these worlds regions. Each has a shard of its own, and runs a frame only once all its
	// neighbors have run the one before. What they sent it in that frame arrives in this one, in the order of their ids.
	// So a region waits for a neighbor that is recovering or does not exist. If a is a neighbor of b, b must be one of a.
	Neighbors func(id string) []string
}

// A World is a world on the host that runs it.
type World struct {
	// ID and Args are those of [Client.Create].
	ID   string
	Args []byte
	// Epoch rises whenever a host takes the world's shard. Players must then resync, because frames that they have seen may have
	// been undone, and because the world counts its versions anew. Package replica does that by itself. Systems must not depend on it.
	Epoch     uint64
	ECS       *ecs.World
	Scheduler *scheduler.Scheduler

	room *room.Room
}

func init() {
	room.KindsOf = func(kinds any) (room.Kinds, error) { return convertKinds(kinds.([]Kind)) }
}

func convertKinds(kinds []Kind) (room.Kinds, error) {
	if len(kinds) == 0 {
		return nil, fmt.Errorf("%w call: Serve needs at least one kind", ErrInvalid)
	}
	converted := room.Kinds{}
	for _, k := range kinds {
		switch err := wire.CheckName("kind name", k.Name); {
		case err != nil:
			return nil, err
		case k.Setup == nil:
			return nil, fmt.Errorf("%w kind %q: it has no function; set Setup", ErrInvalid, k.Name)
		case converted[k.Name] != nil:
			return nil, fmt.Errorf("%w kind %q: there are two of that name; rename one", ErrInvalid, k.Name)
		}
		converted[k.Name] = &room.Kind{
			Name: k.Name, Options: k.Options, Setup: k.setUp, After: onRoom(k.After), Close: onRoom(k.Close), Neighbors: k.Neighbors,
		}
	}
	return converted, nil
}

func (k Kind) setUp(r *room.Room) error {
	w := &World{ID: r.ID, Args: bytes.Clone(r.Args), Epoch: r.Epoch, ECS: r.ECS, Scheduler: r.Scheduler, room: r}
	r.Public = w
	return k.Setup(w)
}

func onRoom(f func(*World)) func(*room.Room) {
	if f == nil {
		return nil
	}
	return func(r *room.Room) { f(r.Public.(*World)) }
}
