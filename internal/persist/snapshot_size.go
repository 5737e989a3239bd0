package persist

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// Holder makes the type that embeds it hold a snapshot, which the other public packages can then reach.
type Holder struct{ state Snapshot }

func (h *Holder) snapshot() *Snapshot { return &h.state }

// SnapshotOf returns the snapshot in an ecs.Snapshot.
func SnapshotOf(holder interface{ snapshot() *Snapshot }) *Snapshot { return holder.snapshot() }

// Bytes returns the memory of a snapshot that has been taken, with the strings, slices and maps in its values.
// A string counts wherever it occurs, and what lies behind a pointer does not count.
func (s *Snapshot) Bytes() int {
	bytes := s.image.EntityBytes()
	for i := range s.image.Components {
		c := &s.image.Components[i]
		bytes += vectorBytes(&c.Values) + vectorBytes(&c.Ticks) + vectorBytes(&c.Flags)
	}
	for i := range s.types {
		for n := range sections {
			p := &s.types[i].parts[n]
			bytes += vectorBytes(&p.values) + cap(p.links)*int(linkKind.Size)
		}
	}
	return bytes
}

func vectorBytes(v *mem.Vector) int {
	if v.Kind == nil {
		return 0
	}
	bytes := v.Bytes()
	// Only the user's function knows what a clone of its making holds, which may even contain itself.
	if v.Kind.HasPointers && v.Kind.Policy.Clone == nil {
		for i := range v.Len() {
			bytes += bytesBehind(v.Kind.Reflected(v.At(i)), 0)
		}
	}
	return bytes
}

// countedDepth is how many slices and maps within each other are counted.
const countedDepth = 32

// bytesBehind returns the memory of the strings, slices and maps in a value.
func bytesBehind(v reflect.Value, depth int) (bytes int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += bytesBehind(v.Field(i), depth)
		}
	case reflect.Array, reflect.Slice:
		element := v.Type().Elem()
		if v.Kind() == reflect.Slice {
			bytes, depth = v.Cap()*int(element.Size()), depth+1
		}
		if v.Len() > 0 && depth < countedDepth && value.Of(element).HasPointers() {
			for i := range v.Len() {
				bytes += bytesBehind(v.Index(i), depth)
			}
		}
	case reflect.Map:
		// A map is between half full and full.
		bytes = 2 * v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size())
		for entry := v.MapRange(); depth < countedDepth && entry.Next(); {
			bytes += bytesBehind(entry.Key(), depth+1) + bytesBehind(entry.Value(), depth+1)
		}
	}
	return bytes
}
