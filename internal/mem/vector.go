package mem

import "unsafe"

// Vector is a growing array of one kind's values. Values past its length hold no pointers.
type Vector struct {
	data     unsafe.Pointer
	len, cap int
	Kind     *Kind
}

// Len returns the number of values.
func (v *Vector) Len() int { return v.len }

// Bytes returns the memory that v holds.
func (v *Vector) Bytes() int { return v.cap * int(v.Kind.Size) }

// At returns value i, which must exist.
func (v *Vector) At(i int) Cell { return Cell{v.Kind.Offset(v.data, i)} }

// Top returns the last value, which must exist.
func (v *Vector) Top() Cell { return v.At(v.len - 1) }

// Values returns all values.
func (v *Vector) Values() Values { return Values{v.data, v.Kind.Size} }

// Push appends x to a vector of T.
func Push[T any](v *Vector, x T) { *Grow[T](v) = x }

// Grow appends a value to a vector of T, and returns it for the caller to set.
func Grow[T any](v *Vector) *T {
	if v.len == v.cap {
		v.Reserve(v.len + 1)
	}
	v.len++
	var zero T
	return (*T)(unsafe.Add(v.data, uintptr(v.len-1)*unsafe.Sizeof(zero))) // SAFETY: len <= cap, and T is the kind's type.
}

// Append appends the first n values of src.
func (v *Vector) Append(src Values, n int) {
	if n > 0 {
		v.Reserve(v.len + n)
		v.Kind.Fill(v.At(v.len).Ptr, src, n)
		v.len += n
	}
}

// Reserve makes room for n values in all.
func (v *Vector) Reserve(n int) {
	if n > v.cap {
		v.reallocate(max(n, 2*v.cap))
	}
}

// Shrink frees the room that no value uses.
func (v *Vector) Shrink() {
	if v.cap > v.len {
		v.reallocate(v.len)
	}
}

func (v *Vector) reallocate(capacity int) {
	data := v.Kind.Alloc(capacity)
	v.Kind.Copy(data, v.data, v.len)
	v.data, v.cap = data, capacity
}

// Truncate keeps the first n values.
func (v *Vector) Truncate(n int) {
	if n < v.len {
		v.Kind.Release(v.At(n).Ptr, v.len-n)
		v.len = n
	}
}

// Release frees for the collector what the n values from i on point to. They stay in the vector.
func (v *Vector) Release(i, n int) {
	if n > 0 {
		v.Kind.Release(v.At(i).Ptr, n)
	}
}

// DropFront removes the first n values and moves the rest down.
func (v *Vector) DropFront(n int) {
	if n < v.len {
		v.Kind.Copy(v.data, v.At(n).Ptr, v.len-n)
	}
	v.Truncate(v.len - n)
}

// Extend appends a value, and returns it for the caller to set.
func (v *Vector) Extend() Cell {
	v.Reserve(v.len + 1)
	v.len++
	return v.At(v.len - 1)
}

// Zeroed gives an empty vector n zero values, and returns the first.
func (v *Vector) Zeroed(n int) unsafe.Pointer {
	if n > 0 && n <= v.cap {
		v.Kind.Clear(v.data, n)
	}
	v.Reserve(n)
	v.len = n
	return v.data
}

// VectorOf returns a view of some values, whose kind is k.
func VectorOf[T any](k *Kind, values []T) Vector {
	return Vector{unsafe.Pointer(unsafe.SliceData(values)), len(values), len(values), k} // SAFETY: k is T's kind.
}

// Reset empties v for values of a kind. It keeps its memory if the type stays the same.
func (v *Vector) Reset(k *Kind) {
	if v.Kind == nil || v.Kind.Type != k.Type {
		*v = Vector{}
	}
	v.Truncate(0)
	v.Kind = k
}

// Take moves src's values to the end of v.
func (v *Vector) Take(src *Vector) {
	if src.len > 0 {
		v.Append(src.Values(), src.len)
		src.Truncate(0)
	}
}

// Tail returns a view of the values from i on, for reading.
func (v *Vector) Tail(i int) Vector {
	if i == v.len {
		return Vector{Kind: v.Kind}
	}
	return Vector{v.At(i).Ptr, v.len - i, v.len - i, v.Kind}
}
