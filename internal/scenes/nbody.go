package scenes

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// Lengths are in astronomical units, and a second of a frame's delta stands for a year.
var nbody = Scene{
	Name: "nbody", Summary: "the Sun and the four giant planets, as in the Computer Language Benchmarks Game",
	Entities: len(solarSystem), MinEntities: len(solarSystem), MaxEntities: len(solarSystem), Delta: time.Second / 100,
	install: installNBody,
	recorded: func(w *ecs.World) ecs.Query {
		return ecs.NewQuery3(w, ecs.Read[systems.Position3](), ecs.Read[systems.Velocity3](), ecs.Read[mass]())
	},
}

// mass is multiplied by the constant of gravitation.
type mass float64

type look struct {
	Size  float64
	Color uint32
}

var solarSystem = [...]struct {
	at, perDay [3]float64
	suns       float64
	look       look
}{
	{suns: 1, look: look{2.6, 0xffd95e}},
	{ // Jupiter
		[3]float64{4.84143144246472082945e+00, -1.16032004402742839362e+00, -1.03622044471123109494e-01},
		[3]float64{1.66007664274403694959e-03, 7.69901118419740425025e-03, -6.90460016972063023554e-05},
		9.54791938424326609124e-04, look{1.4, 0xe8a56b},
	},
	{ // Saturn
		[3]float64{8.34336671824457987790e+00, 4.12479856412430479374e+00, -4.03523417114321381099e-01},
		[3]float64{-2.76742510726862411081e-03, 4.99852801234917238946e-03, 2.30417297573763929463e-05},
		2.85885980666130812119e-04, look{1.2, 0xead9a6},
	},
	{ // Uranus
		[3]float64{1.28943695621391310164e+01, -1.51111514016986312525e+01, -2.23307578892655734386e-01},
		[3]float64{2.96460137564761601579e-03, 2.37847173959480950187e-03, -2.96589568540237556131e-05},
		4.36624404335156298062e-05, look{0.9, 0x9be7ee},
	},
	{ // Neptune
		[3]float64{1.53796971148509165498e+01, -2.59193146099879641146e+01, 1.79258772950371181757e-01},
		[3]float64{2.68067772490389322511e-03, 1.62824170038242295431e-03, -9.51592254519715870971e-05},
		5.15138902046611451304e-05, look{0.9, 0x5b8cff},
	},
}

func installNBody(w *ecs.World) (program, error) {
	bodies := ecs.NewQuery3(w, ecs.Read[systems.Position3](), ecs.Read[systems.Velocity3](), ecs.Read[mass]())
	looks := ecs.NewQuery2(w, ecs.Read[systems.Position3](), ecs.Read[look]())
	return program{
		systems:  []scheduler.System{gravitate(w), systems.Accelerate3(w), systems.Move3(w)},
		populate: func(int, *rand.Rand) error { return spawnSolarSystem(w) },
		results:  func() map[string]float64 { return map[string]float64{"energy": energy(w, bodies)} },
		bounds:   func(int) box { return box{-33, -33, 33, 33} },
		plot: func(c canvas) {
			looks.Each(w, func(e ecs.Entity, p *systems.Position3, l *look) {
				if c.shows(e) {
					c.draw(e, systems.Vec2{X: p.X, Y: p.Y}, l.Size, l.Color)
				}
			})
		},
	}, nil
}

func spawnSolarSystem(w *ecs.World) error {
	const solarMass, daysPerYear = 4 * math.Pi * math.Pi, 365.24
	var spawned []ecs.Entity
	var momentum systems.Vec3
	for _, b := range solarSystem {
		velocity := systems.Vec3{X: b.perDay[0], Y: b.perDay[1], Z: b.perDay[2]}.Scale(daysPerYear)
		momentum = momentum.Add(velocity.Scale(b.suns))
		spawned = append(spawned, ecs.Spawn5(w, systems.Position3{X: b.at[0], Y: b.at[1], Z: b.at[2]},
			systems.Velocity3(velocity), systems.Acceleration3{}, mass(b.suns*solarMass), b.look))
	}
	// The Sun balances the planets, so that the whole stays in place.
	return ecs.Add(w, spawned[0], systems.Velocity3(momentum.Scale(-1)))
}

func gravitate(w *ecs.World) scheduler.System {
	pulled := ecs.NewQuery2(w, ecs.Read[systems.Position3](), ecs.Write[systems.Acceleration3]())
	pulling := ecs.NewQuery2(w, ecs.Read[systems.Position3](), ecs.Read[mass]())
	return scheduler.System{Name: "gravitate", Split: pulled, Uses: []ecs.Access{pulling}, Run: func(job *scheduler.Job) error {
		pulled.Each(job, func(e ecs.Entity, p *systems.Position3, a *systems.Acceleration3) {
			var pull systems.Vec3
			pulling.Each(job, func(other ecs.Entity, q *systems.Position3, m *mass) {
				if d := systems.Vec3(*q).Sub(systems.Vec3(*p)); other != e {
					pull = pull.Add(d.Scale(float64(*m) / (d.Dot(d) * d.Len())))
				}
			})
			*a = systems.Acceleration3(pull)
		})
		return nil
	}}
}

// energy returns the kinetic and potential energy of all bodies.
func energy(w *ecs.World, bodies *ecs.Query3[systems.Position3, systems.Velocity3, mass]) (sum float64) {
	bodies.Each(w, func(e ecs.Entity, p *systems.Position3, v *systems.Velocity3, m *mass) {
		sum += float64(float64(*m) / 2 * systems.Vec3(*v).Dot(systems.Vec3(*v)))
		bodies.Each(w, func(other ecs.Entity, q *systems.Position3, _ *systems.Velocity3, n *mass) {
			if e.Compare(other) < 0 {
				sum -= float64(*m**n) / systems.Vec3(*q).Sub(systems.Vec3(*p)).Len()
			}
		})
	})
	return sum
}
