package clusterkinds

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// An order is a player's input.
type order struct {
	Number uint64  // Number counts a sender's orders to this room, from 1.
	Push   float32 // Push is the new speed of an entity.
	SendTo string  // SendTo, if set, is the room to which that entity goes.
}

// A traveler is an entity on its way to another room.
type traveler struct{ Parcel []byte }

// A ledger is a room's account of each sender.
type ledger struct{ Accounts map[string]account }

type account struct {
	Orders    uint64
	Misplaced uint64 // Misplaced counts the orders whose number was not the next one.
	Frames    uint64 // Frames is the sum of the frames in which the orders were obeyed.
}

func setUpRoom(w *cluster.World) error {
	if err := populate(w); err != nil {
		return err
	}
	ecs.SetResource(w.ECS, ledger{Accounts: map[string]account{}})
	orders, arrivals, departures := cluster.NewInput[order](w), cluster.NewInput[traveler](w), cluster.NewOutput[traveler](w)
	movers := ecs.NewQuery2(w.ECS, ecs.Write[position](), ecs.Write[velocity]())

	// obey is exclusive so that it can pack an entity, despawn it and send it in one step.
	obey := func(job *scheduler.Job) error {
		for sender, o := range orders.Read(job) {
			ecs.MutResource[ledger](job).enter(sender, o, job.FrameNumber())
			var first ecs.Entity
			movers.EachWhile(job, func(e ecs.Entity, _ *position, v *velocity) bool {
				first, v.X = e, o.Push
				return false
			})
			if first == (ecs.Entity{}) || o.SendTo == "" {
				continue
			}
			parcel, err := ecs.Pack(w.ECS, nil, first)
			if err != nil {
				return err
			}
			departures.Send(job, o.SendTo, traveler{parcel})
			w.ECS.Despawn(first)
		}
		return nil
	}
	// A traveler for whom there is no room comes back this way too.
	admit := func(job *scheduler.Job) error {
		for _, t := range arrivals.Read(job) {
			if _, err := commands.Unpack(job.Commands(), t.Parcel); err != nil {
				return err
			}
		}
		return nil
	}
	move := func(job *scheduler.Job) error {
		seconds := float32(job.Frame.Delta.Seconds())
		movers.Each(job, func(_ ecs.Entity, p *position, v *velocity) {
			advance(&p.X, &v.X, seconds)
			advance(&p.Y, &v.Y, seconds)
		})
		return nil
	}
	return w.Scheduler.Add(
		scheduler.System{Name: "obey", Uses: []ecs.Access{orders, departures, movers}, Exclusive: true, Run: obey},
		scheduler.System{Name: "admit", Uses: []ecs.Access{arrivals}, Run: admit},
		scheduler.System{Name: "move", Uses: []ecs.Access{movers}, Run: move},
	)
}

func (l *ledger) enter(sender string, o order, frame uint64) {
	a := l.Accounts[sender]
	if a.Orders++; o.Number != a.Orders {
		a.Misplaced++
	}
	a.Frames += frame
	l.Accounts[sender] = a
}
