package shard

import (
	"fmt"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/scheduler"
)

type position struct{ X, Y, DX, DY float32 }

type quiet struct{}

func (quiet) Failed(string, error)         {}
func (quiet) Refused(*wire.Message, error) {}

func newShard(tb testing.TB, worlds, entities int) *State {
	kind := &room.Kind{Name: "drift", Setup: func(r *room.Room) error {
		room.InputOf[position](r)
		room.OutputOf[position](r)
		for range entities {
			ecs.Spawn1(r.ECS, position{DX: 1})
		}
		q := ecs.NewQuery1(r.ECS, ecs.Write[position]())
		return r.Scheduler.Add(scheduler.System{Name: "move", Uses: []ecs.Access{q}, Run: func(job *scheduler.Job) error {
			q.Each(job, func(_ ecs.Entity, p *position) { p.X += p.DX })
			return nil
		}})
	}}
	s := New(Config{Settings: wire.Settings{Shards: 1, Interval: time.Second / 60}, Key: "s0", Kinds: room.Kinds{kind.Name: kind}})
	tb.Cleanup(s.Close)
	for i := range worlds {
		if err := s.open(wire.SavedWorld{ID: fmt.Sprint(i), Kind: kind.Name}); err != nil {
			tb.Fatal(err)
		}
	}
	s.GoLive(quiet{})
	s.Step()
	return s
}

func TestAFrameWithoutMessagesAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(100, newShard(t, 4, 32).Step); n > 0 {
		t.Errorf("it allocates %v times", n)
	}
}

// The frames of a shard pause for as long as Save takes.
func BenchmarkShard(b *testing.B) {
	for _, size := range [][2]int{{64, 32}, {1, 1_000_000}} {
		s := newShard(b, size[0], size[1])
		name := fmt.Sprintf("%dx%d/", size[0], size[1])
		b.Run(name+"Step", func(b *testing.B) {
			for b.Loop() {
				s.Step()
			}
		})
		b.Run(name+"Save", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.Save(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
