// Package mem is typed memory for code that does not know the type at compile time.
//
//   - cell.go: the address of one value, and of a sequence of values.
//   - kind.go, kind_ops.go: how a type's values are allocated, assigned and cleared.
//   - copy_policy.go, policies.go: how they are copied deeply, as the user has chosen for their type and those within it.
//   - reflected.go: values and columns for code that has no type parameter for them.
//   - vector.go, pool.go: a growing array of them, and a pool of buffers for them.
//   - wordmap.go, bitset.go, rowset.go, slices.go: small containers.
//   - footprint.go, prefetch_*: loading many cache lines at once.
//   - point.go: the coordinates of a point of any type.
//
// Nothing here checks a type or a bound. A caller answers for three things: each address leads to values
// of the kind that it is used with, there are as many as the call says, and a type parameter is that kind's type.
package mem
