package mem

import "unsafe"

// TypeKey returns a word, never zero, that identifies T within this process.
// Looking it up in a WordMap is several times faster than a map keyed by reflect.Type.
func TypeKey[T any]() uintptr {
	boxed := any((*T)(nil))
	// SAFETY: The first word of an empty interface is the address of its type's
	// descriptor, which never moves. TestTypeKeysTellTypesApart guards this.
	return *(*uintptr)(unsafe.Pointer(&boxed))
}

// WordMap is a small open-addressed map from non-zero words. The zero value is empty.
type WordMap[V any] struct {
	entries []wordEntry[V] // There is a power of two of them, and at most half are used.
	used    int
}

type wordEntry[V any] struct {
	key   uintptr
	value *V
}

func hashKey(key uintptr) uint { return uint(uint64(key) * 0x9E3779B97F4A7C15 >> 40) }

// Get returns the value for key, or nil.
func (m *WordMap[V]) Get(key uintptr) *V {
	if len(m.entries) == 0 {
		return nil
	}
	for i := hashKey(key); ; i++ {
		if e := m.entries[i&uint(len(m.entries)-1)]; e.key == key || e.key == 0 {
			return e.value
		}
	}
}

// Put adds a key that is not yet in the map.
func (m *WordMap[V]) Put(key uintptr, v *V) {
	if 2*(m.used+1) > len(m.entries) {
		old := m.entries
		*m = WordMap[V]{entries: make([]wordEntry[V], max(4, 2*len(old)))}
		for _, e := range old {
			if e.key != 0 {
				m.Put(e.key, e.value)
			}
		}
	}
	mask := uint(len(m.entries) - 1)
	i := hashKey(key) & mask
	for m.entries[i].key != 0 {
		i = (i + 1) & mask
	}
	m.entries[i] = wordEntry[V]{key, v}
	m.used++
}
