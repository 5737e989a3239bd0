package mail

import (
	"cmp"
	"iter"

	"github.com/weft-ecs/weft/internal/mem"
)

// A letter is a value and the key that it was sent under.
type letter[V any] struct {
	key   uint64
	value V
}

// Order is the position of a job in a serial run.
type Order struct {
	Stage       uint64
	System, Job int
}

func (a Order) compare(b Order) int {
	return cmp.Or(cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.System, b.System), cmp.Compare(a.Job, b.Job))
}

// AnyOutbox is an Outbox of any type.
type AnyOutbox interface {
	// Savepoint makes the letters so far count even if the job's system fails.
	Savepoint()
	// Post ends a run, and hands the letters that count to the bag. No view of the bag may be in use by another system.
	Post(order Order, succeeded bool)
	// Letters yields the key and the value of each letter.
	Letters() iter.Seq2[uint64, mem.Cell]
	// Kind returns the kind of the values.
	Kind() *mem.Kind
}

// An Outbox holds what one job sends to a bag. After Post it belongs to the bag, until that is emptied.
type Outbox[V any] struct {
	letters []letter[V]
	bag     *Bag[V]
	saved   int
	order   Order
	_       [64]byte // Each Send writes the outbox, so no two may share a cache line.
}

// Send adds a letter.
func (o *Outbox[V]) Send(key uint64, v V) { o.letters = append(o.letters, letter[V]{key, v}) }

// Savepoint implements AnyOutbox.
func (o *Outbox[V]) Savepoint() { o.saved = len(o.letters) }

// Post implements AnyOutbox.
func (o *Outbox[V]) Post(order Order, succeeded bool) {
	if !succeeded {
		o.truncate(o.saved)
	}
	o.saved, o.order = 0, order
	if len(o.letters) > 0 {
		o.bag.mu.Lock()
		defer o.bag.mu.Unlock()
		o.bag.posted = append(o.bag.posted, o)
	}
}

func (o *Outbox[V]) truncate(n int) {
	if o.bag.kind.HasPointers {
		clear(o.letters[n:])
	}
	o.letters = o.letters[:n]
}

// Letters implements AnyOutbox.
func (o *Outbox[V]) Letters() iter.Seq2[uint64, mem.Cell] {
	return func(yield func(uint64, mem.Cell) bool) {
		for i := range o.letters {
			if l := &o.letters[i]; !yield(l.key, mem.CellOf(&l.value)) {
				return
			}
		}
	}
}

// Kind implements AnyOutbox.
func (o *Outbox[V]) Kind() *mem.Kind { return o.bag.kind }
