package mem

import "unsafe"

// Point is a type of two or three coordinates. Generic code cannot select their fields, and uses these functions instead.
type Point interface {
	~struct{ X, Y float64 } | ~struct{ X, Y, Z float64 }
}

// XY returns the first two coordinates of a point.
func XY[P Point](p *P) *[2]float64 { return (*[2]float64)(unsafe.Pointer(p)) } // SAFETY: Every Point starts with two.

// Z returns the third coordinate of a point, or nil if it has none. Which of these is known when it is compiled.
func Z[P Point](p *P) *float64 {
	if unsafe.Sizeof(*p) < unsafe.Sizeof([3]float64{}) {
		return nil
	}
	return &(*[3]float64)(unsafe.Pointer(p))[2] // SAFETY: A Point of this size has three.
}
