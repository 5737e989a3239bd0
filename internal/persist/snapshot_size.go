package persist

import "github.com/weft-ecs/weft/internal/mem"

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
	// Only the user's function knows what a clone of its making holds.
	if v.Len() == 0 || v.Kind.Policy.Clone != nil {
		return v.Bytes()
	}
	return v.Bytes() + v.Kind.Ruled().BytesBehind(v.Values().Ptr, v.Len())
}
