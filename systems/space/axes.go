package space

// Axes is a set of axes. Along one that wraps, what leaves by one edge enters by the other.
type Axes uint8

const (
	// WrapX joins the left and right edges.
	WrapX Axes = 1 << iota
	// WrapY joins the bottom and top edges.
	WrapY
	// WrapZ joins the front and back edges, if there is a third dimension.
	WrapZ
	// WrapAll makes a torus.
	WrapAll = WrapX | WrapY | WrapZ
)

// modulo returns a remainder that is not negative. It divides only if it must.
func modulo[N int | int64](x, n N) N {
	if uint64(x) < uint64(n) {
		return x
	}
	if x %= n; x < 0 {
		x += n
	}
	return x
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
