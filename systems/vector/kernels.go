package vector

import "github.com/weft-ecs/weft/internal/misuse"

// Float is a number that the kernels work on.
type Float interface{ ~float32 | ~float64 }

// AddScaled does dst[i] += src[i] * factor for each i, in order. It panics if the lengths differ.
func AddScaled[F Float](dst, src []F, factor F) {
	if len(dst) != len(src) {
		panic(misuse.Mistake("vector.AddScaled was given %d and %d numbers: pass columns of one length and width", len(dst), len(src)))
	}
	done := addScaledBlocks(dst, src, factor)
	dst, src = dst[done:], src[done:]
	for i := range dst {
		dst[i] += F(src[i] * factor) //nolint:unconvert // it forbids a fused multiply-add
	}
}

// Scale does dst[i] *= factor for each i.
func Scale[F Float](dst []F, factor F) {
	dst = dst[scaleBlocks(dst, factor):]
	for i := range dst {
		dst[i] *= factor
	}
}
