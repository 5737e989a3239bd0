package scenes

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

var battle = Scene{
	Name: "battle", Summary: "two armies of tanks under scripted commanders; red has three for every two of blue",
	Entities: 2000, MinEntities: 4, MaxEntities: mostEntities, Delta: time.Second / 60,
	install: installBattle,
	recorded: func(w *ecs.World) ecs.Query {
		return ecs.NewQuery6(w, ecs.Optional(ecs.Read[systems.Position2]()), ecs.Optional(ecs.Read[systems.Velocity2]()),
			ecs.Optional(ecs.Read[tank]()), ecs.Optional(ecs.Read[turret]()), ecs.Optional(ecs.Read[shell]()),
			ecs.Optional(ecs.Read[placement]()), ecs.IncludeDisabled())
	},
}

const (
	tankHealth  = 100
	tankSpeed   = 6.0
	tankSpacing = 2.0
	gunRange    = 16.0
	reloadTime  = time.Second / 2
	noMansLand  = 22.0 // The armies start so far apart.
)

type team uint8

const (
	red team = iota
	blue
)

// index returns 0 or 1, whatever number the inspector has been given for a team.
func (t team) index() int { return int(t & 1) }

// Each team has a layer of colliders for its tanks, and shells have one of their own.
const shellLayer = 1 << 2

func (t team) layer() uint32 { return 1 << t }

type (
	// A tank is an entity with a turret as its child.
	tank struct {
		Team   team
		Health int
	}
	turret struct{ Team team }
	shell  struct{ Team team }
	// target is the relation from a turret to the tank that it aims at.
	target struct{}
	// damage is the event that a shell has hit.
	damage struct {
		Tank   ecs.Entity
		Points int
	}
	// reload and stun are the kinds of timer.
	reload struct{}
	stun   struct{}

	// field is the grid of all tanks.
	field = systems.Grid[tank]
	// placement is where a tank or a turret is in the world.
	placement = systems.Global[systems.Transform2]
)

func installBattle(w *ecs.World) (program, error) {
	propagate, err := systems.Propagate[systems.Transform2](w)
	if err = errors.Join(err, ecs.Register[target](w, ecs.Relation())); err != nil {
		return program{}, err
	}
	shooting, err := fire(w)
	if err != nil {
		return program{}, err
	}
	// A stunned tank is disabled, and so neither drives nor shoots, but can still be found and hit.
	stunnedToo := ecs.IncludeDisabled()
	tanks := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Read[tank](), stunnedToo)
	return program{
		systems: []scheduler.System{
			systems.BuildGrid[tank](w, 2*tankSpacing, stunnedToo), command(w, tanks), drive(w), systems.Move2(w),
			systems.Place2(w), aim(w), propagate, acquire(w), systems.Countdown[reload](w), shooting,
			systems.BuildGrid[systems.Collider](w, 1, stunnedToo), systems.DetectOverlaps(w), strike(w), suffer(w),
			systems.Countdown[stun](w, stunnedToo), revive(w), systems.Expire(w),
		},
		populate: func(n int, random *rand.Rand) error {
			blues := max(n/2*2/5, 1)
			return deploy(w, random, [2]int{red: n/2 - blues, blue: blues})
		},
		results: func() map[string]float64 {
			var survivors [2]float64
			tanks.Each(w, func(_ ecs.Entity, _ *systems.Position2, t *tank) { survivors[t.Team.index()]++ })
			return map[string]float64{"red": survivors[red], "blue": survivors[blue]}
		},
		bounds: func(n int) box {
			half := float64(files(n/2))*tankSpacing/2 + noMansLand/2
			return box{-half * 4 / 3, -half, half * 4 / 3, half}
		},
		plot: plotBattle(w, tanks),
	}, nil
}

// files returns how many tanks stand abreast in a battle of so many.
func files(tanks int) int { return int(math.Sqrt(float64(tanks))) + 1 }

// deploy lines up armies of the given sizes, red on the left, each with its commander at the rear.
func deploy(w *ecs.World, random *rand.Rand, sizes [2]int) error {
	ecs.SetResource(w, orders{})
	abreast := files(sizes[red] + sizes[blue])
	for _, side := range []team{red, blue} {
		var last ecs.Entity
		for i := range sizes[side] {
			at := systems.Vec2{X: float64(i / abreast), Y: float64(i%abreast - abreast/2)}.Scale(tankSpacing)
			at = at.Add(systems.Vec2{X: noMansLand/2 + between(random, -0.5, 0.5), Y: between(random, -0.5, 0.5)})
			if side == red {
				at.X = -at.X
			}
			upright := systems.NewTransform2(systems.Vec2{}, 0, 1)
			last = ecs.Spawn7(w, tank{side, tankHealth}, systems.Position2(at), systems.Velocity2{}, upright, placement{},
				systems.Collider{Radius: 0.6, Layers: side.layer(), Ignores: red.layer() | blue.layer()}, systems.Timer[stun]{})
			loading := systems.Timer[reload]{Left: time.Duration(random.Int64N(int64(reloadTime))), Period: reloadTime}
			if err := ecs.SetParent(w, ecs.Spawn4(w, turret{side}, upright, placement{}, loading), last); err != nil {
				return err
			}
		}
		if err := ecs.Add(w, last, systems.Script[commander]{State: commander{Team: side}}); err != nil {
			return err
		}
	}
	return nil
}

func plotBattle(w *ecs.World, tanks *ecs.Query2[systems.Position2, tank]) func(canvas) {
	turrets := ecs.NewQuery2(w, ecs.Read[placement](), ecs.Read[turret](), ecs.With[target]())
	shells := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Read[shell]())
	dark, bright, pale := [2]uint32{0x6e2230, 0x1d3f78}, [2]uint32{0xff5a5f, 0x3fa9ff}, [2]uint32{0xffd98a, 0xc4f5ff}
	return func(c canvas) {
		tanks.Each(w, func(e ecs.Entity, p *systems.Position2, t *tank) {
			switch {
			case !c.shows(e):
			case !ecs.EntityEnabled(w, e):
				c.draw(e, systems.Vec2(*p), 1.2, 0x8a8fa3)
			case ecs.Has[systems.Script[commander]](w, e):
				c.draw(e, systems.Vec2(*p), 2, pale[t.Team.index()])
			default:
				c.draw(e, systems.Vec2(*p), 1.2, shade(float64(t.Health)/tankHealth, dark[t.Team.index()], bright[t.Team.index()]))
			}
		})
		turrets.Each(w, func(e ecs.Entity, p *placement, t *turret) {
			if c.shows(e) {
				c.draw(e, p.Value.Apply(muzzle), 0.5, bright[t.Team.index()])
			}
		})
		shells.Each(w, func(e ecs.Entity, p *systems.Position2, s *shell) {
			if c.shows(e) {
				c.draw(e, systems.Vec2(*p), 0.5, pale[s.Team.index()])
			}
		})
	}
}
