package mail

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
)

// AnyView is a View of any type.
type AnyView interface {
	// Open shows the letters that have been posted, and groups them if need be. None may be posted until Close.
	// A guarded view shows copies, so that a write to them harms nobody else and has one suspect.
	Open(looper Looper, worker int, guarded bool)
	// Close undoes Open. If a guarded view's values have been written, it returns the least key of those.
	Close() (key uint64, written bool)
	// Kind returns the kind of the values.
	Kind() *mem.Kind
}

// A View is how one system reads a bag. Any number of goroutines may call For at once.
type View[V any] struct {
	bag     *Bag[V]
	values  []V // These are the bag's or the copies, and none while the view is closed.
	copies  []V
	digests []uint64 // There is one for each of the copies.
}

// For returns the values that were sent under a key, in their order. Appending to them makes a copy.
func (v *View[V]) For(key uint64) []V {
	if len(v.values) == 0 {
		return nil
	}
	b := v.bag
	bucket := b.bucket(key)
	lo, hi := b.starts[bucket], b.starts[bucket+1]
	if lo < hi && (b.keys[lo] != key || b.keys[hi-1] != key) {
		lo, hi = b.narrow(lo, hi, key)
	}
	if lo == hi {
		return nil
	}
	return v.values[lo:hi:hi]
}

// Open implements AnyView.
func (v *View[V]) Open(looper Looper, worker int, guarded bool) {
	v.bag.group(looper, worker)
	v.values = v.bag.values
	if guarded && len(v.values) > 0 {
		v.guard()
	}
}

func (v *View[V]) guard() {
	kind := v.bag.kind
	v.copies = append(v.copies, v.values...)
	if kind.Plan.Opaque() == nil {
		_ = kind.Separate(mem.CellOf(&v.copies[0]), len(v.copies)) // What cannot be copied stays shared.
	}
	for i := range v.copies {
		v.digests = append(v.digests, kind.Digest(0, mem.CellOf(&v.copies[i])))
	}
	v.values = v.copies
}

// Close implements AnyView.
func (v *View[V]) Close() (key uint64, written bool) {
	var keys []uint64
	for i := range v.copies {
		if v.written(i) {
			keys = append(keys, v.bag.keys[i])
		}
	}
	clear(v.copies)
	v.values, v.copies, v.digests = nil, v.copies[:0], v.digests[:0]
	if keys == nil {
		return 0, false
	}
	return slices.Min(keys), true
}

func (v *View[V]) written(i int) bool {
	kind, shown, sent := v.bag.kind, mem.CellOf(&v.copies[i]), mem.CellOf(&v.bag.values[i])
	if kind.Digest(0, shown) != v.digests[i] {
		return true
	}
	// A digest leaves out pointers and the like.
	return kind.Plan.Opaque() != nil && mem.BytesAt(shown.Ptr, kind.Size) != mem.BytesAt(sent.Ptr, kind.Size)
}

// Kind implements AnyView.
func (v *View[V]) Kind() *mem.Kind { return v.bag.kind }
