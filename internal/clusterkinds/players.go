package clusterkinds

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	travelOdds    = 20   // One order in so many sends an entity to another room.
	createsAtOnce = 1024 // Each waits for a commit.
)

// Players send orders to rooms through one client, and remember what was acknowledged.
type Players struct {
	client   *cluster.Client
	rooms    []string
	entities int // All rooms together began with so many.
	random   *rand.Rand
	posted   []uint64 // This counts each room's orders.

	mu           sync.Mutex
	acknowledged []account // This has an account for each room.
	waits        Waits
}

// RoomID returns the id of a room. The first is number 1.
func RoomID(number int) string { return fmt.Sprint("room-", number) }

// NewPlayers returns players without rooms. The seed decides their orders.
func NewPlayers(client *cluster.Client, seed uint64) *Players {
	return &Players{client: client, random: rand.New(rand.NewPCG(seed, 0))}
}

// AddRooms joins the next rooms, and creates those that do not exist with so many entities each.
func (p *Players) AddRooms(ctx context.Context, count, entities int) error {
	for range count {
		p.rooms = append(p.rooms, RoomID(len(p.rooms)+1))
		p.posted, p.acknowledged = append(p.posted, 0), append(p.acknowledged, account{})
	}
	p.entities += count * entities
	return createAll(ctx, p.client, p.rooms[len(p.rooms)-count:], Room, entities)
}

func createAll(ctx context.Context, client *cluster.Client, ids []string, kind string, entities int) error {
	creations, ctx := errgroup.WithContext(ctx)
	creations.SetLimit(createsAtOnce)
	for _, id := range ids {
		creations.Go(func() error {
			if err := client.Create(ctx, id, kind, entitiesArg(entities)); !errors.Is(err, cluster.ErrExists) {
				return err
			}
			return nil
		})
	}
	return creations.Wait()
}

// Play sends each room so many orders a second, without waiting for answers, until stop is called.
// That waits, within ctx, until all are acknowledged. Play may then be called again.
func (p *Players) Play(ctx context.Context, rate int) (stop func() (Waits, error)) {
	receipts, ctx := errgroup.WithContext(ctx)
	stopped := make(chan struct{})
	receipts.Go(func() error {
		ticker := time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		for begin, sent := time.Now(), 0; ; {
			for due := int(time.Since(begin).Seconds() * float64(rate*len(p.rooms))); sent < due && ctx.Err() == nil; sent++ {
				receipts.Go(p.post(ctx, sent%len(p.rooms)))
			}
			select {
			case <-ticker.C:
			case <-stopped:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	})
	return func() (Waits, error) {
		close(stopped)
		err := receipts.Wait()
		waits := p.waits
		p.waits = nil
		slices.Sort(waits)
		return waits, err
	}
}

// post sends a room its next order, and returns the function that waits for the acknowledgement.
func (p *Players) post(ctx context.Context, room int) func() error {
	p.posted[room]++
	o := order{Number: p.posted[room], Push: p.random.Float32() - 0.5}
	if p.random.IntN(travelOdds) == 0 {
		o.SendTo = p.rooms[p.random.IntN(len(p.rooms))]
	}
	begin, receipt := time.Now(), cluster.Post(p.client, p.rooms[room], o)
	return func() error {
		frame, err := receipt.Wait(ctx)
		if err != nil {
			return fmt.Errorf("order %d to %s: %w", o.Number, p.rooms[room], err)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.waits = append(p.waits, time.Since(begin))
		p.acknowledged[room].Orders++
		p.acknowledged[room].Frames += frame
		return nil
	}
}

// Waits are the times from orders to their acknowledgements, shortest first.
type Waits []time.Duration

// Quantile returns the wait that a fraction of the orders did not exceed, or 0 if there were none.
func (w Waits) Quantile(fraction float64) time.Duration {
	if len(w) == 0 {
		return 0
	}
	return w[int(fraction*float64(len(w)-1))]
}

func (w Waits) String() string {
	brief := func(fraction float64) time.Duration { return w.Quantile(fraction).Round(time.Millisecond) }
	return fmt.Sprintf("%d inputs acknowledged: median wait %v, 99%% within %v, longest %v", len(w), brief(0.5), brief(0.99), brief(1))
}
