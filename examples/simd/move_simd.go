//go:build goexperiment.simd && amd64

package main

import "simd/archsimd"

// moveByVectors does the work of step for as many numbers as fill whole vectors, and returns how many that is.
func moveByVectors(p, v []float32, drag, dt float32) (done int) {
	if !archsimd.X86.AVX2() {
		return 0
	}
	drags, dts := archsimd.BroadcastFloat32x8(drag), archsimd.BroadcastFloat32x8(dt)
	for v = v[:len(p)]; done <= len(p)-8; done += 8 {
		ps, vs := (*[8]float32)(p[done:done+8]), (*[8]float32)(v[done:done+8])
		slowed := load(vs).Mul(drags)
		store(vs, slowed)
		store(ps, load(ps).Add(slowed.Mul(dts)))
	}
	archsimd.ClearAVXUpperBits() // Without this, the plain arithmetic that follows is slow on some processors.
	return done
}
