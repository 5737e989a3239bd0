package clusterkinds

import (
	"context"
	"fmt"
	"iter"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A field is a row of regions, each a unit square. Entities drift from one to
// the next, and a crowd beyond a border pushes those near it away.
const (
	regionFormat = "field-%d-of-%d"
	fieldStep    = 1.0 / 600 // A frame lasts so many seconds, whatever the cluster's interval.
	margin       = 0.05      // So near a border, an entity counts as part of its crowd.
)

// A border is what a region tells a neighbor in each frame.
type border struct {
	Crowd  uint32
	Parcel []byte // Parcel has the entities that have crossed, if any.
}

// RegionID returns the id of a field's region. The first is number 1.
func RegionID(number, regions int) string { return fmt.Sprintf(regionFormat, number, regions) }

// CreateField creates the regions of a field, each with so many entities.
func CreateField(ctx context.Context, client *cluster.Client, regions, entities int) error {
	return createAll(ctx, client, regionIDs(regions), Field, entities)
}

func regionIDs(regions int) (ids []string) {
	for i := range regions {
		ids = append(ids, RegionID(i+1, regions))
	}
	return ids
}

// sidesOf returns the regions to the left and to the right of one, or "" where the field ends.
func sidesOf(id string) (sides [2]string, err error) {
	var number, regions int
	if _, err := fmt.Sscanf(id, regionFormat, &number, &regions); err != nil || number < 1 || number > regions || id != RegionID(number, regions) {
		return sides, fmt.Errorf("the id of a field's region is like %q", RegionID(2, 6))
	}
	if number > 1 {
		sides[0] = RegionID(number-1, regions)
	}
	if number < regions {
		sides[1] = RegionID(number+1, regions)
	}
	return sides, nil
}

func fieldNeighbors(id string) (neighbors []string) {
	sides, _ := sidesOf(id) // Setup refuses a wrong id.
	for _, side := range sides {
		if side != "" {
			neighbors = append(neighbors, side)
		}
	}
	return neighbors
}

// fieldOptions names the seed, so that a run without a cluster has the same.
func fieldOptions(id string, _ []byte) []scheduler.Option {
	var seed uint64
	for _, c := range id {
		seed = seed*31 + uint64(c)
	}
	return []scheduler.Option{scheduler.Workers(1), scheduler.Seed(seed)}
}

func setUpField(w *cluster.World) error {
	in, out := cluster.NewInput[border](w), cluster.NewOutput[border](w)
	return setUpRegion(w, borderPorts{read: in.Read, send: out.Send, uses: []ecs.Access{in, out}})
}

// The borderPorts of a region are a cluster's, or those of a run without one.
type borderPorts struct {
	read func(*scheduler.Job) iter.Seq2[string, border]
	send func(job *scheduler.Job, to string, b border)
	uses []ecs.Access
}

func setUpRegion(w *cluster.World, ports borderPorts) error {
	sides, err := sidesOf(w.ID)
	if err != nil {
		return err
	}
	if err := populate(w); err != nil {
		return err
	}
	r := &region{world: w.ECS, sides: sides, ports: ports, movers: ecs.NewQuery2(w.ECS, ecs.Write[position](), ecs.Write[velocity]())}
	return w.Scheduler.Add(scheduler.System{Name: "drift", Uses: append(ports.uses, r.movers), Exclusive: true, Run: r.step})
}

// A region holds nothing from one frame to the next: that is all in its world.
type region struct {
	world  *ecs.World
	sides  [2]string
	ports  borderPorts
	movers *ecs.Query2[position, velocity]
}

func (r *region) step(job *scheduler.Job) error {
	var pressure [2]float32
	for sender, b := range r.ports.read(job) {
		side := 0
		if sender == r.sides[1] {
			side = 1
		}
		if pressure[side] = float32(b.Crowd) / (1 << 20); len(b.Parcel) > 0 {
			if _, err := ecs.Unpack(r.world, b.Parcel); err != nil {
				return err
			}
		}
	}
	crowds, leavers := r.drift(job, pressure)
	for side, neighbor := range r.sides {
		if neighbor == "" {
			continue
		}
		b := border{Crowd: crowds[side]}
		if len(leavers[side]) > 0 {
			var err error
			if b.Parcel, err = ecs.Pack(r.world, nil, leavers[side]...); err != nil {
				return err
			}
			r.world.DespawnBatch(leavers[side])
		}
		r.ports.send(job, neighbor, b)
	}
	return nil
}

// drift moves the entities. One that crosses a border gets its position in the neighbor.
func (r *region) drift(job *scheduler.Job, pressure [2]float32) (crowds [2]uint32, leavers [2][]ecs.Entity) {
	r.movers.Each(job, func(e ecs.Entity, p *position, v *velocity) {
		advance(&p.X, &v.X, fieldStep)
		advance(&p.Y, &v.Y, fieldStep)
		if margin <= p.X && p.X <= 1-margin {
			return
		}
		side, inward := 0, float32(1)
		if p.X > margin {
			side, inward = 1, -1
		}
		crowds[side]++
		v.X += float32(inward * pressure[side])
		if r.sides[side] != "" && (p.X < 0 || p.X > 1) {
			p.X, v.X = p.X+inward, -v.X // It was turned back as if at a wall.
			leavers[side] = append(leavers[side], e)
		}
	})
	return crowds, leavers
}
