//go:build goexperiment.simd && amd64 && go1.27

package main

import "simd/archsimd"

// Go 1.27 has renamed the loads and stores of arrays.

func load(from *[8]float32) archsimd.Float32x8 { return archsimd.LoadFloat32x8Array(from) }

func store(to *[8]float32, x archsimd.Float32x8) { x.StoreArray(to) }
