package savetool

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/internal/value"
)

// A keyedEntry is an entry with the digest of its key.
type keyedEntry struct {
	entry
	ofKey, ofElem digest
}

func (e keyedEntry) compare(other keyedEntry) int { return bytes.Compare(e.ofKey[:], other.ofKey[:]) }

// byKey returns a map's entries in an order that depends on neither the order of fields nor the names of zones.
// Those with equal keys, as NaNs may be, are ordered by their elements.
func (c *comparer) byKey(v value.Saved) []keyedEntry {
	parts := v.Parts()
	entries := make([]keyedEntry, parts.Len)
	for i := range entries {
		entries[i].entry = entry{parts.Next(), parts.Next()}
		entries[i].ofKey = c.digest(entries[i].key)
	}
	slices.SortFunc(entries, keyedEntry.compare)
	repeated := false
	for i, e := range entries {
		if i > 0 && e.ofKey == entries[i-1].ofKey || i+1 < len(entries) && e.ofKey == entries[i+1].ofKey {
			entries[i].ofElem, repeated = c.digest(e.elem), true
		}
	}
	if repeated {
		slices.SortFunc(entries, func(a, b keyedEntry) int { return cmp.Or(a.compare(b), bytes.Compare(a.ofElem[:], b.ofElem[:])) })
	}
	return entries
}

// A digest is equal for values in which a comparer finds no difference.
type digest [16]byte

func digestOf(tag string, data []byte) digest {
	return xxh3.Hash128Seed(data, xxh3.HashString(tag)).Bytes()
}

// plus combines digests in a way that does not depend on their order.
func (d digest) plus(other digest) digest {
	for i := 0; i < len(d); i += 8 {
		binary.LittleEndian.PutUint64(d[i:], binary.LittleEndian.Uint64(d[i:])+binary.LittleEndian.Uint64(other[i:]))
	}
	return d
}

// then combines digests in their order.
func (d digest) then(next digest) digest {
	var both [2 * len(d)]byte
	copy(both[copy(both[:], d[:]):], next[:])
	return digestOf("", both[:])
}

func (c *comparer) digest(v value.Saved) (sum digest) {
	if !c.spend(1, 0) || v.Empty() {
		return sum
	}
	kind, parts := v.Kind(), v.Parts()
	switch kind {
	case value.ShapeStruct:
		for i := 0; i < parts.Len && c.spend(1, len(v.FieldName(i))); i++ {
			if field := parts.Next(); !field.Empty() {
				ofField := c.digest(field)
				sum = sum.plus(digestOf(v.FieldName(i), ofField[:]))
			}
		}
	case value.ShapeArray, value.ShapeSlice:
		for range parts.Len {
			sum = sum.then(c.digest(parts.Next()))
		}
	case value.ShapeMap:
		for range parts.Len {
			sum = sum.plus(c.digest(parts.Next()).then(c.digest(parts.Next())))
		}
	case value.ShapeShared:
		held, _ := v.Held()
		if _, known := c.digests[held]; !known {
			c.digests[held] = c.digest(held)
		}
		sum = c.digests[held]
	default:
		c.spend(0, len(v.Bytes()))
		sum = digestOf("", v.Bytes())
	}
	if (kind == value.ShapeSlice || kind == value.ShapeMap || kind == value.ShapeBinary) && v.IsNil() {
		kind = "nil"
	}
	return digestOf(kind, sum[:])
}
