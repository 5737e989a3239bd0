package events

// hash continues the digest with an item. One whose marshaler does not return counts as an event without content.
func (l *Log) hash(item int) {
	*l.digest++
	*l.digest = l.items.Kind.Digest(*l.digest, l.items.At(item))
}

// hashFrom continues the digest with the items from one on.
func (l *Log) hashFrom(item int) {
	if l.marshals {
		l.hashAside(item)
		return
	}
	for ; item < l.items.Len(); item++ {
		l.hash(item)
	}
}

// hashAside is hashFrom on other goroutines, because a marshaler may call runtime.Goexit.
// Which worker publishes a system's events depends on timing, so no worker may be ended by that.
func (l *Log) hashAside(next int) {
	for next < l.items.Len() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			for next < l.items.Len() {
				next++
				l.hash(next - 1)
			}
		}()
		<-done
	}
}
