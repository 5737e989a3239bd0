package space

import (
	"math"
	"math/rand/v2"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// Products are converted before they are added, throughout this package. That keeps the
// compiler from fusing the two, which would give other bits on other processors.

// Position is a type of two or three coordinates: systems.Position2, systems.Position3, or one of yours like them.
type Position interface {
	~struct{ X, Y float64 } | ~struct{ X, Y, Z float64 }
}

// A Box is a continuous space from the origin up to Size, whose coordinates must be above 0 and finite.
// Its type of position gives it two or three dimensions.
type Box[P Position] struct {
	_    struct{} // Fields may be added, so literals must name theirs.
	Size P
	// Wrap has the axes that wrap around.
	Wrap Axes
}

// Confine returns p brought into the box: around it along an axis that wraps, and onto the edge along the others.
// A coordinate that is NaN stays so, and an infinite one becomes NaN if its axis wraps.
func (b Box[P]) Confine(p P) P {
	for axis := range dimensions[P]() {
		x, size := coordinate(&p, axis), b.size(axis)
		if b.wraps(axis) {
			*x = wrap(*x, size)
		} else {
			*x = min(max(*x, 0), size)
		}
	}
	return p
}

// Offset returns the shortest way from one position to another, which may cross the edges that wrap.
func (b Box[P]) Offset(from, to P) P {
	for axis := range dimensions[P]() {
		start, x := *coordinate(&from, axis), coordinate(&to, axis)
		if size := b.size(axis); b.wraps(axis) {
			*x = shortest(wrap(*x, size)-wrap(start, size), size)
		} else {
			*x -= start
		}
	}
	return to
}

// Random returns a position in the box, all being equally likely. It draws one Float64 for each axis.
func (b Box[P]) Random(random *rand.Rand) (p P) {
	for axis := range dimensions[P]() {
		*coordinate(&p, axis) = float64(float64(random.Float64()) * b.size(axis))
	}
	return p
}

// Confine returns the system "space.Confine[P]", which applies [Box.Confine] to the component P. Add it after those that move things.
func Confine[P Position](w *ecs.World, box Box[P], filters ...ecs.Filter) scheduler.System {
	box.check()
	placed := ecs.NewQuery1(w, ecs.Write[P](), filters...)
	return scheduler.System{Name: readymade.Name[P]("space.Confine"), Split: placed, Run: func(job *scheduler.Job) error {
		placed.Each(job, func(_ ecs.Entity, p *P) { *p = box.Confine(*p) })
		return nil
	}}
}

func (b *Box[P]) wraps(axis int) bool { return b.Wrap>>axis&1 != 0 }

// size returns the length of an axis, and panics if that is not valid.
func (b *Box[P]) size(axis int) float64 {
	size := *coordinate(&b.Size, axis)
	if !(size > 0 && size <= math.MaxFloat64) {
		panic(misuse.Mistake("a space.Box has the Size %+v: make each coordinate above 0 and finite", b.Size))
	}
	return size
}

func (b *Box[P]) check() {
	for axis := range dimensions[P]() {
		b.size(axis)
	}
}

func dimensions[P Position]() int {
	var p P
	if mem.Z(&p) == nil {
		return 2
	}
	return 3
}

func coordinate[P Position](p *P, axis int) *float64 {
	if axis == 2 {
		return mem.Z(p)
	}
	return &mem.XY(p)[axis]
}

// wrap returns x plus the multiple of size that brings it to at least 0 and below size. It is NaN unless x is finite.
func wrap(x, size float64) float64 {
	if x >= 0 && x < size {
		return x
	}
	return wrapFromOutside(x, size)
}

func wrapFromOutside(x, size float64) float64 {
	if x = math.Mod(x, size); x < 0 {
		x += size
	}
	if x == size { // The sum was rounded up.
		return 0
	}
	return x
}

// shortest returns the difference of two wrapped coordinates, or the way around if that is shorter.
// An infinite size leaves it as it is.
func shortest(d, size float64) float64 {
	if math.Abs(d) > size/2 {
		return d - math.Copysign(size, d)
	}
	return d
}
