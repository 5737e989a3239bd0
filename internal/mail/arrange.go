package mail

// A Group is the values that were sent under one key, in the order of a serial run.
type Group[V any] []V

// An Arranger is a type of value whose groups are worked on once, in parallel, before anyone reads them.
// Users cannot name a Group, so none of their types is one.
type Arranger[V any] interface {
	// Arrange may change a group of two or more values in any way. It is called on the zero value.
	Arrange(Group[V])
}

// arrange hands each group of a band to the bag's arranger.
func (b *Bag[V]) arrange(band int) {
	buckets := 1 << (b.bucketBits - b.bandBits)
	keys := b.keys[:b.starts[(band+1)*buckets]]
	for lo := b.starts[band*buckets]; lo < len(keys); {
		hi := lo + 1
		for hi < len(keys) && keys[hi] == keys[lo] {
			hi++
		}
		if hi-lo > 1 {
			b.arranger.Arrange(b.values[lo:hi])
		}
		lo = hi
	}
}
