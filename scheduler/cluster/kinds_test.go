package cluster_test

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A Deposit is numbered by its sender, from 1 for each world.
type Deposit struct{ Number int64 }

// A Ledger is a resource that notes the deposits and crates which a world has read.
type Ledger struct {
	Accounts map[string]Account
	// Shipped numbers the crates for each world.
	Shipped            map[string]int64
	Disorder, Returned int
	// Noise depends on the world's random numbers, and on when it got what.
	Noise uint64
}

// An Account has a sender's last number, and the sum of the frames in which its deposits were read.
type Account struct {
	Last   int64
	Frames uint64
}

func (l *Ledger) note(from string, number int64, frame uint64) {
	account := l.Accounts[from]
	if number != account.Last+1 {
		l.Disorder++
	}
	l.Accounts[from] = Account{number, account.Frames + frame}
	l.Noise = l.Noise*31 + frame + uint64(number)
}

func ledgerOf(w *cluster.World) Ledger {
	ledger, _ := resource[Ledger](w)
	return ledger
}

// A Coin is an entity that travels between banks. Its name is unique in the cluster.
type Coin struct{ Name string }

// A Ship tells a bank to send a coin to a world, if it has one.
type Ship struct{ To string }

// A Crate holds a coin.
type Crate struct {
	Number int64
	Parcel []byte
}

const coinsPerBank = 3

func startLedger(job *scheduler.Job) {
	ecs.SetResource(job, Ledger{Accounts: map[string]Account{}, Shipped: map[string]int64{}})
}

// ledgerSystems keep the ledger. They get their deposits through read, which uses some access.
func ledgerSystems(id string, read func(*scheduler.Job, func(string, Deposit) bool), uses ...ecs.Access) []scheduler.System {
	writes := ecs.WriteResource[Ledger]()
	return []scheduler.System{
		{Name: "open", Stage: scheduler.Startup, Uses: []ecs.Access{writes}, Run: func(job *scheduler.Job) error {
			startLedger(job)
			for i := range coinsPerBank {
				commands.Spawn1(job.Commands(), Coin{fmt.Sprint(id, "/", i)})
			}
			return nil
		}},
		{Name: "book", Uses: append(uses, writes), Run: func(job *scheduler.Job) error {
			ledger := ecs.MutResource[Ledger](job)
			ledger.Noise ^= job.Rand(ecs.Entity{}).Uint64()
			read(job, func(from string, d Deposit) bool {
				ledger.note(from, d.Number, job.FrameNumber())
				return true
			})
			return nil
		}},
	}
}

func addLedger(w *cluster.World) error {
	if err := ecs.Register[Coin](w.ECS); err != nil {
		return err
	}
	deposits := cluster.NewInput[Deposit](w)
	read := func(job *scheduler.Job, yield func(string, Deposit) bool) { deposits.Read(job)(yield) }
	return w.Scheduler.Add(ledgerSystems(w.ID, read, deposits)...)
}

// addTrade has a world ship its coins, and unpack those that arrive or come back.
func addTrade(w *cluster.World) error {
	orders, arriving, leaving := cluster.NewInput[Ship](w), cluster.NewInput[Crate](w), cluster.NewOutput[Crate](w)
	coins := ecs.NewQuery1(w.ECS, ecs.Read[Coin]())
	return w.Scheduler.Add(scheduler.System{Name: "trade", Exclusive: true, Uses: []ecs.Access{orders, arriving, leaving}, Run: func(job *scheduler.Job) error {
		ledger := ecs.MutResource[Ledger](job)
		for from, crate := range arriving.Read(job) {
			if _, returned := cluster.Returned(from); returned {
				ledger.Returned++
			} else {
				ledger.note("crates of "+from, crate.Number, job.FrameNumber())
			}
			if _, err := ecs.Unpack(w.ECS, crate.Parcel); err != nil {
				return err
			}
		}
		for _, order := range orders.Read(job) {
			var coin ecs.Entity
			coins.Each(w.ECS, func(e ecs.Entity, _ *Coin) { coin = e })
			if !w.ECS.Alive(coin) {
				continue
			}
			parcel, err := ecs.Pack(w.ECS, nil, coin)
			if err != nil {
				return err
			}
			w.ECS.Despawn(coin)
			ledger.Shipped[order.To]++
			leaving.Send(job, order.To, Crate{ledger.Shipped[order.To], parcel})
		}
		return nil
	}})
}

func bankKind() cluster.Kind {
	return cluster.Kind{Name: "bank", Setup: func(w *cluster.World) error {
		if err := addLedger(w); err != nil {
			return err
		}
		return addTrade(w)
	}}
}

// A purse counts the coins of all worlds.
type purse map[string]int

func (p purse) add(w *cluster.World) {
	ecs.NewQuery1(w.ECS, ecs.Read[Coin]()).Each(w.ECS, func(_ ecs.Entity, coin *Coin) { p[coin.Name]++ })
}

func (p purse) check(r *rig, worlds int) {
	r.Helper()
	for name, n := range p {
		if n != 1 {
			r.Errorf("there are %d of coin %s", n, name)
		}
	}
	if len(p) != worlds*coinsPerBank {
		r.Errorf("there are %d coins, want %d", len(p), worlds*coinsPerBank)
	}
}

// A Wave is what a region tells its neighbors in each frame.
type Wave struct{ Frame, Height uint64 }

// A Tide is a region's resource. It has the height after each frame, and counts the waves that came at a wrong time.
type Tide struct {
	Heights  []uint64
	Mistimed int
}

func ringNeighbors(id string, n int) []string {
	i, _ := strconv.Atoi(strings.TrimPrefix(id, "ring"))
	return []string{fmt.Sprint("ring", (i+1)%n), fmt.Sprint("ring", (i+n-1)%n)}
}

func firstHeight(id string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return hash.Sum64()
}

func mix(height, other uint64) uint64 { return (height^other)*0x9e3779b97f4a7c15 + 1 }

// ringKind is n banks that are regions in a ring. A height depends on the neighbors' heights, and on the deposits.
func ringKind(n int) cluster.Kind {
	return cluster.Kind{
		Name: "ring", Neighbors: func(id string) []string { return ringNeighbors(id, n) },
		Setup: func(w *cluster.World) error {
			if err := bankKind().Setup(w); err != nil {
				return err
			}
			waves, spread, deposits := cluster.NewInput[Wave](w), cluster.NewOutput[Wave](w), cluster.NewInput[Deposit](w)
			ecs.SetResource(w.ECS, Tide{})
			uses := []ecs.Access{waves, spread, deposits, ecs.WriteResource[Tide]()}
			return w.Scheduler.Add(scheduler.System{Name: "tide", Uses: uses, Run: func(job *scheduler.Job) error {
				tide, frame, height, heard := ecs.MutResource[Tide](job), job.FrameNumber(), firstHeight(w.ID), 0
				if frame > 0 {
					height = tide.Heights[frame-1]
				}
				for _, wave := range waves.Read(job) {
					if height = mix(height, wave.Height); wave.Frame+1 == frame {
						heard++
					}
				}
				if frame > 0 && heard != 2 {
					tide.Mistimed++
				}
				for _, d := range deposits.Read(job) {
					height = mix(height, uint64(d.Number))
				}
				tide.Heights = append(tide.Heights, height)
				for _, to := range ringNeighbors(w.ID, n) {
					spread.Send(job, to, Wave{frame, height})
				}
				return nil
			}})
		},
	}
}

// resource is ecs.GetResource for a world that may not know the type, and is sealed.
func resource[T any](w *cluster.World) (v T, ok bool) {
	if _, known := w.ECS.Type(reflect.TypeFor[T]().Name()); !known {
		return v, false
	}
	return ecs.GetResource[T](w.ECS)
}
