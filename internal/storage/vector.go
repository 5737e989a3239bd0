package storage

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
func (v *Vector) Bytes() int { return v.cap * int(v.Kind.size) }

// At returns value i, which must exist.
func (v *Vector) At(i int) Cell { return Cell{v.Kind.offset(v.data, i)} }

// Values returns all values.
func (v *Vector) Values() Values { return Values{v.data, v.Kind.size} }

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
		v.Kind.fill(v.At(v.len).p, src, n)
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
	data := v.Kind.typed.alloc(capacity)
	v.Kind.typed.copy(data, v.data, v.len)
	v.data, v.cap = data, capacity
}

// Truncate keeps the first n values.
func (v *Vector) Truncate(n int) {
	if n < v.len {
		v.Kind.release(v.At(n).p, v.len-n)
		v.len = n
	}
}

// Release frees for the collector what the n values from i on point to. They stay in the vector.
func (v *Vector) Release(i, n int) {
	if n > 0 {
		v.Kind.release(v.At(i).p, n)
	}
}

// DropFront removes the first n values and moves the rest down.
func (v *Vector) DropFront(n int) {
	if n < v.len {
		v.Kind.typed.copy(v.data, v.At(n).p, v.len-n)
	}
	v.Truncate(v.len - n)
}

// Extend appends a value, and returns it for the caller to set.
func (v *Vector) Extend() Cell {
	v.Reserve(v.len + 1)
	v.len++
	return v.At(v.len - 1)
}
