package systems

import "math"

// Products are converted before they are added, throughout this package. That keeps the
// compiler from fusing the two, which would give other bits on other processors.

// Vec2 is a vector in the plane. Its methods give the same bits on every platform.
type Vec2 struct{ X, Y float64 }

// Add returns v + u.
func (v Vec2) Add(u Vec2) Vec2 { return Vec2{v.X + u.X, v.Y + u.Y} }

// Sub returns v - u.
func (v Vec2) Sub(u Vec2) Vec2 { return Vec2{v.X - u.X, v.Y - u.Y} }

// Scale returns v times k.
func (v Vec2) Scale(k float64) Vec2 { return Vec2{float64(v.X * k), float64(v.Y * k)} }

// Dot returns the dot product.
func (v Vec2) Dot(u Vec2) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v scaled to length 1, or the zero vector if it has no length.
func (v Vec2) Unit() Vec2 { return v.Scale(inverse(v.Len())) }

// Vec3 is a vector in space. Its methods give the same bits on every platform.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + u.
func (v Vec3) Add(u Vec3) Vec3 { return Vec3{v.X + u.X, v.Y + u.Y, v.Z + u.Z} }

// Sub returns v - u.
func (v Vec3) Sub(u Vec3) Vec3 { return Vec3{v.X - u.X, v.Y - u.Y, v.Z - u.Z} }

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Dot returns the dot product.
func (v Vec3) Dot(u Vec3) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) + float64(v.Z*u.Z) }

// Cross returns the cross product.
func (v Vec3) Cross(u Vec3) Vec3 {
	return Vec3{
		float64(v.Y*u.Z) - float64(v.Z*u.Y),
		float64(v.Z*u.X) - float64(v.X*u.Z),
		float64(v.X*u.Y) - float64(v.Y*u.X),
	}
}

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v scaled to length 1, or the zero vector if it has no length.
func (v Vec3) Unit() Vec3 { return v.Scale(inverse(v.Len())) }

func inverse(length float64) float64 {
	if length == 0 {
		return 0
	}
	return 1 / length
}
