// Package vector does arithmetic on whole columns with the processor's vector instructions.
//
// The kernels, [AddScaled] and [Scale], work on slices of float32 or float64. A [View] presents
// a column of components, as a query's Chunks hands it out, as such a slice.
//
// On amd64 the kernels use AVX2 if the processor has it. Elsewhere, and under the build tag
// purego, they are plain Go. Every product is rounded before it is added, so all of these give
// the same bits, except that a NaN's sign and payload are the processor's choice.
package vector
