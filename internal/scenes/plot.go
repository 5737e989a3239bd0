package scenes

import (
	"math"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
)

type box struct{ minX, minY, maxX, maxY float64 }

// Bounds returns the part of the plane that is worth showing, which does not change. Y points up.
func (s *Sim) Bounds() (minX, minY, maxX, maxY float64) {
	b := s.program.bounds(s.Entities)
	return b.minX, b.minY, b.maxX, b.maxY
}

// Plot calls dot for an even sample of at most limit entities, in the order of drawing. An entity
// stays in the sample from frame to frame. Size is a diameter in the units of [Sim.Bounds], and may be
// less than a pixel; rgb is 0xRRGGBB, chosen for a dark background.
func (s *Sim) Plot(limit int, dot func(e ecs.Entity, x, y, size float64, rgb uint32)) {
	share := 1.0
	if n := s.World.Len(); n > limit {
		// Aim three standard deviations low, so that the limit seldom cuts off the last rows.
		aim := float64(max(limit, 0))
		share = max(aim-3*math.Sqrt(aim), aim/2) / float64(n)
	}
	s.program.plot(canvas{threshold: uint64(share * (1 << 32)), room: &limit, dot: dot})
}

// A canvas takes a scene's dots.
type canvas struct {
	threshold uint64 // An entity is in the sample if its hash is below this.
	room      *int
	dot       func(e ecs.Entity, x, y, size float64, rgb uint32)
}

// shows reports whether e is in the sample.
func (c canvas) shows(e ecs.Entity) bool {
	const golden = 0x9e3779b97f4a7c15
	hash := e.Bits() * golden
	return (hash^hash>>32)*golden>>32 < c.threshold && *c.room > 0
}

func (c canvas) draw(e ecs.Entity, at systems.Vec2, size float64, rgb uint32) {
	*c.room--
	c.dot(e, at.X, at.Y, size, rgb)
}

// shade returns the color at t, from 0 to 1, of a gradient through two or more colors.
func shade(t float64, colors ...uint32) (rgb uint32) {
	if !(t > 0) {
		return colors[0]
	}
	t = min(t, 1) * float64(len(colors)-1)
	i := min(int(t), len(colors)-2)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(colors[i]>>shift&0xff), float64(colors[i+1]>>shift&0xff)
		rgb |= uint32(from+(to-from)*(t-float64(i))) << shift
	}
	return rgb
}
