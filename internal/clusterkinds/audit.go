package clusterkinds

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// ErrMissing reports entities that are in no room. While hosts run, they may only be on their way.
var ErrMissing = errors.New("entities are in no room")

// Audit replays the cluster's journals, and so checks their owners and checksums. It then checks that each room
// has obeyed just the acknowledged orders, in order and in the acknowledged frames, and that each entity is in
// just one room. The players have stopped, and are the only ones of the cluster.
func (p *Players) Audit(ctx context.Context, engine *cluster.Engine, name string) (*audit.Report, error) {
	c := census{sender: p.client.Sender(), accounts: map[string]account{}, places: map[badge]string{}}
	report, err := audit.Run(ctx, engine, audit.Config{Name: name, Kinds: All(), Visit: c.visit})
	if err != nil {
		return nil, err
	}
	return report, p.compare(&c)
}

// AuditRunning is [Players.Audit] for hosts that run and keep their journals. It gives travelers time to arrive.
func (p *Players) AuditRunning(ctx context.Context, engine *cluster.Engine, name string) (report *audit.Report, err error) {
	for err = ErrMissing; errors.Is(err, ErrMissing); report, err = p.Audit(ctx, engine, name) {
		select {
		case <-ctx.Done():
			return report, fmt.Errorf("%w: %w", ctx.Err(), err)
		case <-time.After(300 * time.Millisecond):
		}
	}
	return report, err
}

// A census is what the rooms hold.
type census struct {
	sender   string
	accounts map[string]account // These are the sender's, by room.
	places   map[badge]string
	doubled  error
}

func (c *census) visit(w *cluster.World) {
	if _, err := sidesOf(w.ID); err == nil {
		return // It is a region.
	}
	l, _ := ecs.GetResource[ledger](w.ECS)
	c.accounts[w.ID] = l.Accounts[c.sender]
	ecs.NewQuery1(w.ECS, ecs.Read[badge]()).Each(w.ECS, func(_ ecs.Entity, b *badge) {
		if other, seen := c.places[*b]; seen {
			c.doubled = fmt.Errorf("the entity %+v is in %s and in %s", *b, other, w.ID)
		}
		c.places[*b] = w.ID
	})
}

func (p *Players) compare(c *census) error {
	for i, room := range p.rooms {
		if obeyed, exists := c.accounts[room]; !exists {
			return fmt.Errorf("%s is gone", room)
		} else if obeyed != p.acknowledged[i] {
			return fmt.Errorf("%s has obeyed %+v, but acknowledged %+v", room, obeyed, p.acknowledged[i])
		}
	}
	switch want := p.entities; {
	case c.doubled != nil:
		return c.doubled
	case len(c.places) < want:
		return fmt.Errorf("%d of %d %w", want-len(c.places), want, ErrMissing)
	case len(c.places) > want:
		return fmt.Errorf("the rooms began with %d entities, and have %d", want, len(c.places))
	}
	return nil
}
