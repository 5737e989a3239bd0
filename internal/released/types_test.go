package released

import (
	"math"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
)

// The components. A chunk has 1,024 rows unless a comment says otherwise.
type (
	position struct{ X, Y int32 }
	velocity struct{ X, Y, Z, W int32 }
	health   uint16
	color    [3]uint8
	burning  struct{}
	frozen   struct{}
	matrix   [16]uint32   // This is the largest size with full chunks.
	wide     [25]uint32   // A chunk has 512 rows.
	vast     [300]uint32  // A chunk has 32 rows.
	huge     [1100]uint32 // A chunk has 8 rows.
	giant    [2100]uint32 // A chunk has 4 rows, which is too few for a shortcut.
	aim      struct{ Target ecs.Entity }
	label    struct{ Text string }
	bag      struct{ Items []ecs.Entity }
	team     = ecs.Shared[uint32]

	// A padded takes 72 bytes on amd64, where a chunk has 512 rows, and 64 bytes on 386.
	padded struct {
		Team  int32
		State [7]uint64
		Flags int32
	}

	local  = systems.Transform2
	global = systems.Global[local]
)

// The relations, the event and the resources.
type (
	likes    uint32
	dockedAt uint32
	signal   struct {
		From  ecs.Entity
		Value uint64
	}
	weather struct {
		Wind uint32
		Eye  ecs.Entity
	}
	total uint64
	blend uint64
	trail []ecs.Entity
)

// addComponents registers the components that the program's features call for.
func (p *program) addComponents(r *random) {
	addComponent(p, r, "position", unlimited,
		func(n uint64, _ ecs.Entity) position { return newPosition(n) },
		func(v *position) uint64 { return uint64(v.X)<<32 ^ uint64(v.Y) })
	addComponent(p, r, "velocity", unlimited,
		func(n uint64, _ ecs.Entity) velocity { return newVelocity(n) },
		func(v *velocity) uint64 { return uint64(v.X)<<32 ^ uint64(v.W) })
	addComponent(p, r, "burning", unlimited,
		func(uint64, ecs.Entity) burning { return burning{} },
		func(*burning) uint64 { return 0 })
	addComponent(p, r, "health", unlimited,
		func(n uint64, _ ecs.Entity) health { return health(n % 4) }, // Many writes leave the value as it was.
		func(v *health) uint64 { return uint64(*v) })
	if p.has(manyTypes) {
		addComponent(p, r, "frozen", unlimited,
			func(uint64, ecs.Entity) frozen { return frozen{} },
			func(*frozen) uint64 { return 0 })
		addComponent(p, r, "color", unlimited,
			func(n uint64, _ ecs.Entity) color { return color{uint8(n), 1, uint8(n >> 8)} },
			func(v *color) uint64 { return uint64(v[0])<<8 | uint64(v[2]) })
		addComponent(p, r, "matrix", unlimited,
			func(n uint64, _ ecs.Entity) matrix { return matrix{0: uint32(n), 15: uint32(n >> 32)} },
			func(v *matrix) uint64 { return ends(v[:]) })
	}
	if p.has(wideTypes) {
		addComponent(p, r, "wide", unlimited,
			func(n uint64, _ ecs.Entity) wide { return wide{0: uint32(n), 24: uint32(n >> 32)} },
			func(v *wide) uint64 { return ends(v[:]) })
		addComponent(p, r, "vast", 200,
			func(n uint64, _ ecs.Entity) vast { return vast{0: uint32(n), 299: uint32(n >> 32)} },
			func(v *vast) uint64 { return ends(v[:]) })
		addComponent(p, r, "huge", 50,
			func(n uint64, _ ecs.Entity) huge { return huge{0: uint32(n), 1099: uint32(n >> 32)} },
			func(v *huge) uint64 { return ends(v[:]) })
		addComponent(p, r, "giant", 30,
			func(n uint64, _ ecs.Entity) giant { return giant{0: uint32(n), 2099: uint32(n >> 32)} },
			func(v *giant) uint64 { return ends(v[:]) })
	}
	if p.has(padding) {
		addComponent(p, r, "padded", unlimited,
			func(n uint64, _ ecs.Entity) padded { return padded{Team: 1, State: [7]uint64{6: n}, Flags: 2} },
			func(v *padded) uint64 { return v.State[6] })
	}
	if p.has(placeholders) {
		addComponent(p, r, "aim", unlimited,
			func(_ uint64, other ecs.Entity) aim { return aim{other} },
			func(v *aim) uint64 { return v.Target.Bits() })
	}
	if p.has(pointers) {
		addComponent(p, r, "label", unlimited,
			func(n uint64, _ ecs.Entity) label { return label{strconv.FormatUint(n%100, 10)} },
			func(v *label) uint64 { return must(strconv.ParseUint(v.Text, 10, 64)) })
		addComponent(p, r, "bag", unlimited,
			func(_ uint64, other ecs.Entity) bag { return bag{[]ecs.Entity{other}} },
			func(v *bag) uint64 { return v.Items[0].Bits() })
		addComponent(p, r, "team", unlimited,
			func(n uint64, _ ecs.Entity) team { return ecs.Share(uint32(n % 5)) },
			func(v *team) uint64 { return uint64(v.Value()) })
	}
}

func newPosition(n uint64) position { return position{int32(n), int32(n >> 32)} }

func newVelocity(n uint64) velocity { return velocity{X: int32(n >> 8), W: int32(n >> 24)} }

func ends(words []uint32) uint64 { return uint64(words[0])<<32 | uint64(words[len(words)-1]) }

// newLocal returns a transform of small whole numbers, whose products are exact on every platform.
func newLocal(n uint64, _ ecs.Entity) local {
	origin := systems.Vec2{X: float64(n >> 8 % 16), Y: float64(n >> 16 % 16)}
	if n%2 == 0 {
		return local{X: systems.Vec2{X: 1}, Y: systems.Vec2{Y: 1}, Origin: origin}
	}
	return local{X: systems.Vec2{Y: 1}, Y: systems.Vec2{X: -1}, Origin: origin}
}

func hashLocal(v *local) uint64 {
	return mix(math.Float64bits(v.Origin.X)) ^ math.Float64bits(v.Origin.Y) ^ math.Float64bits(v.X.Y)>>32
}
