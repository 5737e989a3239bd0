//go:build !purego

package vector

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// blockSize is the bytes that one turn of an assembly loop works on: four registers.
const blockSize = 128

// addScaledBlocks does AddScaled for the whole blocks, and returns how many numbers that was.
func addScaledBlocks[F Float](dst, src []F, factor F) (done int) {
	size := unsafe.Sizeof(factor)
	blocks := uintptr(len(dst)) * size / blockSize
	if blocks == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	// SAFETY: the slices have one length, and hold at least so many blocks of numbers of that size.
	to, from := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0])
	switch lead := uintptr(to) - uintptr(from); {
	case 0 < lead && lead < blockSize: // A block would read what it has yet to write.
		return 0
	case size == 8:
		addScaled64(to, from, blocks, float64(factor))
	default:
		addScaled32(to, from, blocks, float32(factor))
	}
	return int(blocks * blockSize / size)
}

// scaleBlocks does Scale for the whole blocks, and returns how many numbers that was.
func scaleBlocks[F Float](dst []F, factor F) (done int) {
	size := unsafe.Sizeof(factor)
	blocks := uintptr(len(dst)) * size / blockSize
	if blocks == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	// SAFETY: dst holds at least so many blocks of numbers of that size.
	if to := unsafe.Pointer(&dst[0]); size == 8 {
		scale64(to, blocks, float64(factor))
	} else {
		scale32(to, blocks, float32(factor))
	}
	return int(blocks * blockSize / size)
}

// These need AVX2 and at least one block.

//go:noescape
func addScaled64(dst, src unsafe.Pointer, blocks uintptr, factor float64)

//go:noescape
func addScaled32(dst, src unsafe.Pointer, blocks uintptr, factor float32)

//go:noescape
func scale64(dst unsafe.Pointer, blocks uintptr, factor float64)

//go:noescape
func scale32(dst unsafe.Pointer, blocks uintptr, factor float32)
