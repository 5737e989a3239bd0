// Package clusterkinds has the kinds of world that weft-cluster hosts. They are
// made so that a lost, repeated or reordered input shows, as does a lost or
// doubled entity.
//
//   - room.go is a room, which takes orders and sends entities to others.
//   - players.go sends orders to rooms, and times the acknowledgements.
//   - audit.go checks the journals against what the players were told.
//   - field.go is a simulation that is cut into regions.
//   - field_plain.go runs the same without a cluster, for comparison.
package clusterkinds

import (
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// The names of the kinds. The argument of either is its number of entities, in decimal.
const (
	Room  = "room"
	Field = "field"
)

// MaxEntities is the most entities with which a world starts.
const MaxEntities = 2_000_000

// All returns the kinds.
func All() []cluster.Kind {
	return []cluster.Kind{
		{Name: Room, Setup: setUpRoom},
		{Name: Field, Setup: setUpField, Options: fieldOptions, Neighbors: fieldNeighbors},
	}
}

type position struct{ X, Y float32 }
type velocity struct{ X, Y float32 }

// A badge names an entity in whichever world it is.
type badge struct {
	Home   uint64 // Home is a hash of the id of the world that spawned it.
	Number uint32
}

func entitiesArg(count int) []byte { return strconv.AppendInt(nil, int64(count), 10) }

// populate registers the components, and adds the system that spawns a world's first entities in the unit square.
func populate(w *cluster.World) error {
	count, err := strconv.Atoi(string(w.Args))
	if err != nil || count < 0 || count > MaxEntities {
		return fmt.Errorf("the argument %.20q is not a number of entities from 0 to %d", w.Args, MaxEntities)
	}
	home := fnv.New64a()
	home.Write([]byte(w.ID))
	spawn := func(job *scheduler.Job) error {
		random := job.Rand(ecs.Entity{})
		for i := range count {
			ecs.Spawn3(w.ECS, badge{home.Sum64(), uint32(i)}, position{random.Float32(), random.Float32()},
				velocity{random.Float32() - 0.5, random.Float32() - 0.5})
		}
		return nil
	}
	return errors.Join(ecs.Register[badge](w.ECS), ecs.Register[position](w.ECS), ecs.Register[velocity](w.ECS),
		w.Scheduler.Add(scheduler.System{Name: "populate", Stage: scheduler.Startup, Exclusive: true, Run: spawn}))
}

// advance moves a coordinate, and turns it back at 0 and 1. The conversion keeps the bits the same on all CPUs.
func advance(at, speed *float32, seconds float32) {
	if *at += float32(*speed * seconds); *at < 0 && *speed < 0 || *at > 1 && *speed > 0 {
		*speed = -*speed
	}
}
