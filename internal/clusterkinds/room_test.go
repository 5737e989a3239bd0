package clusterkinds

import (
	"fmt"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// openRooms returns rooms that have run their first frames.
func openRooms(tb testing.TB, count int) []*room.Room {
	kinds, err := room.KindsOf(All())
	if err != nil {
		tb.Fatal(err)
	}
	rooms := make([]*room.Room, count)
	for i := range rooms {
		if rooms[i], err = kinds.Open(wire.SavedWorld{ID: RoomID(i), Kind: Room, Args: entitiesArg(32)}, 1); err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(rooms[i].Scheduler.Close)
		step(tb, rooms[i])
		step(tb, rooms[i])
	}
	return rooms
}

func step(tb testing.TB, r *room.Room) {
	if _, err := r.Step(time.Second/60, nil); err != nil {
		tb.Fatal(err)
	}
}

func TestARoomWithoutInputAllocatesNothing(t *testing.T) {
	r := openRooms(t, 1)[0]
	frames := func() {
		for range 1000 {
			step(t, r)
		}
	}
	// Go allocates a cache for a type assertion once, in a random call of about a thousand. That must be over first.
	for range 30 {
		frames()
	}
	if n := testing.AllocsPerRun(1, frames); n > 0 {
		t.Errorf("1,000 frames allocate %v times", n)
	}
}

// BenchmarkRoomFrame shows what a frame costs once there are so many rooms that each has left the cache by its turn.
func BenchmarkRoomFrame(b *testing.B) {
	for _, count := range []int{1, 1008} {
		b.Run(fmt.Sprint("rooms=", count), func(b *testing.B) {
			rooms := openRooms(b, count)
			for i := 0; b.Loop(); i++ {
				step(b, rooms[i%count])
			}
		})
	}
}
