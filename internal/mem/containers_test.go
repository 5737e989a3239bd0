package mem

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

func TestPoolNeverLendsOneValueTwice(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(1, 2)), Pool{Kind: *KindOf[int]()}
	pool.AddSlab(1024, 2)
	var lent [][]int
	for step := 1; step < 2000; step++ {
		if i := random.IntN(2 * (len(lent) + 1)); i < len(lent) {
			expectEqual(t, "a buffer's values", slices.Compact(slices.Clone(lent[i])), lent[i][:1])
			pool.Give(unsafe.Pointer(&lent[i][0]), len(lent[i]))
			lent = slices.Delete(lent, i, i+1)
			continue
		}
		n := 1 << random.IntN(poolLevels)
		buffer := unsafe.Slice((*int)(pool.Take(n)), n)
		for _, other := range lent {
			expectEqual(t, "a lent buffer's first value being in a new one", slices.Contains(buffer, other[0]), false)
		}
		for i := range buffer {
			buffer[i] = step
		}
		lent = append(lent, buffer)
	}
}

func TestPoolHalvesASpareBufferBeforeItAllocates(t *testing.T) {
	pool := Pool{Kind: *KindOf[int]()}
	pool.Prepare(64, 2)
	pool.Prepare(16, 100)
	expectEqual(t, "the spare values", pool.SpareValues(), 128)
	pool.Take(16)
	expectEqual(t, "the spare buffers of 16, 32 and 64", []int{pool.Spares(16), pool.Spares(32), pool.Spares(64)}, []int{1, 1, 1})
	pool.DropSpares()
	expectEqual(t, "the spare values after DropSpares", pool.SpareValues(), 0)
}

func TestWordMapAgreesWithAMap(t *testing.T) {
	var m WordMap[int]
	want := map[uintptr]*int{}
	for i := range uintptr(300) {
		key := [...]uintptr{i + 1, i << 12, ^i}[i%3]
		expectEqual(t, "a missing key's value", m.Get(key), nil)
		want[key] = new(int(i))
		m.Put(key, want[key])
	}
	for key, value := range want {
		expectEqual(t, "finding a key's value", m.Get(key) == value, true)
	}
}

func keysOf[T any]() [3]uintptr {
	return [3]uintptr{TypeKey[T](), GoTypeOf[T]().Key(), GoTypeFor(reflect.TypeFor[T]()).Key()}
}

func TestTypeKeysTellTypesApart(t *testing.T) {
	type (
		a           struct{ N int }
		b           struct{ N int }
		alias       = a
		pair[T any] struct{ N int }
	)
	seen := map[uintptr]bool{0: true}
	for i, keys := range [][3]uintptr{
		keysOf[a](), keysOf[b](), keysOf[*a](), keysOf[*b](), keysOf[[]a](), keysOf[pair[a]](), keysOf[pair[b]](),
		keysOf[struct{}](), keysOf[any](), keysOf[error](), keysOf[int](),
	} {
		if seen[keys[0]] || keys[1] != keys[0] || keys[2] != keys[0] {
			t.Errorf("type %d has the keys %v, want one of its own", i, keys)
		}
		seen[keys[0]] = true
	}
	expectEqual(t, "an alias's keys", keysOf[alias](), keysOf[a]())
}

func TestBitsetAgreesWithAMap(t *testing.T) {
	random, want := rand.New(rand.NewPCG(3, 4)), map[uint32]bool{}
	var set Bitset
	for range 1000 {
		n := random.Uint32N(300)
		expectEqual(t, "Has", set.Has(n), want[n])
		if want[n] {
			set.Remove(n)
			delete(want, n)
		} else {
			set.Add(n)
			want[n] = true
		}
	}
	set.Reserve(1000)
	expectEqual(t, "All", slices.Collect(set.All), slices.Sorted(maps.Keys(want)))
}

func TestResizedKeepsTheFrontAndClearsTheRest(t *testing.T) {
	s := []int{1, 2, 3, 4}
	expectEqual(t, "a shorter slice", Resized(s, 2), []int{1, 2})
	expectEqual(t, "its array", s, []int{1, 2, 0, 0})
	s[2] = 9
	expectEqual(t, "a longer slice in the same array", Resized(s[:2], 3), []int{1, 2, 0})
	expectEqual(t, "a longer slice in a new array", Resized(s[:2], 5), []int{1, 2, 0, 0, 0})
	expectEqual(t, "an extended slice that was long enough", Extended(s, 1), s)
	roomy := RoomFor(s[:1], 100)
	expectEqual(t, "a slice with room", slices.Equal(roomy, s[:1]) && cap(roomy) >= 100, true)
}

func TestTrimmedLetsGoOfTheArray(t *testing.T) {
	s := make([]int, 1000)
	expectEqual(t, "a slice of zeros", Trimmed(s), nil)
	s[1] = 5
	expectEqual(t, "the trimmed slice", Trimmed(s), []int{0, 5})
	expectEqual(t, "its capacity being small", cap(Trimmed(s)) < 10, true)
}
