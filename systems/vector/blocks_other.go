//go:build !amd64 || purego

package vector

func addScaledBlocks[F Float](_, _ []F, _ F) (done int) { return 0 }

func scaleBlocks[F Float](_ []F, _ F) (done int) { return 0 }
