// Code generated from internal/generate/query.tmpl. DO NOT EDIT.

package ecs

import (
	"iter"
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Each loop stands in a closure that is called once, which the compiler inlines at ten times
// the cost that it allows a function. The user's callback is then inlined into the loop, as
// long as it is called in one place only. TestCallbacksAreInlined guards this.
//
// An inlined call leaves a no-op in the loop unless its line has another instruction, so the
// calls share lines. A pointer moves only if there is another row, because it must not pass the end.
// The number of spans is read anew for each, because a walk that Recover has ended has none.
// With up to four terms the strides stay in registers. With more there are too few registers,
// and it is cheaper to step each term that is present by its type's size, which is a constant.
//
// A program compiles each method for each of its queries, and each generic function that a method
// calls for each type. So the methods convert the addresses themselves, and call nothing generic for a term.
//
// SAFETY: A term's type is that of its component, an Entity has the layout of an id, and the rows of a span lie side by side.

// Query0 visits the entities that pass its filters, and hands out no components.
type Query0 struct{ query }

// NewQuery0 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery0(w *World, filters ...Filter) *Query0 {
	return &Query0{newQuery(w, filters)}
}

// Each calls fn for each match.
func (q *Query0) Each(scope Scope, fn func(Entity)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span := walk.SpanAt(at)
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{})))); row == last {
						break
					}
					row = row + 1
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query0) EachWhile(scope Scope, fn func(Entity) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span := walk.SpanAt(at)
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{})))) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row = row + 1
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query0) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span := walk.SpanAt(at)
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{})))); row == last {
						break
					}
					row = row + 1
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
func (q *Query0) Chunks(scope Scope, fn func([]Entity)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities := entitiesOf(walk, walk.SpanAt(at))
				fn(entities)
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
func (q *Query0) Single(scope Scope) (Entity, error) {
	var cells [0]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, err
}

// Get reports whether Each would visit an entity. It moves no cursor.
// A job cannot call it on its system's Split query.
func (q *Query0) Get(scope Scope, entity Entity) (ok bool) {
	return q.core.Get(scopeOf(scope), entity.id, nil)
}

// Query1 visits the entities that have an A and pass its filters. [Query] says what all queries share.
type Query1[A any] struct{ query }

// NewQuery1 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery1[A any](w *World, a Term[A], filters ...Filter) *Query1[A] {
	return &Query1[A]{newQuery(w, filters, a.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query1[A]) Each(scope Scope, fn func(Entity, *A)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[1]unsafe.Pointer)(walk.Starts(at*1))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride := starts[0], walk.Strides[0]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a)); row == last {
						break
					}
					row, a = row+1, unsafe.Add(a, aStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query1[A]) EachWhile(scope Scope, fn func(Entity, *A) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[1]unsafe.Pointer)(walk.Starts(at*1))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride := starts[0], walk.Strides[0]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row, a = row+1, unsafe.Add(a, aStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query1[A]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[1]unsafe.Pointer)(walk.Starts(at*1))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride := starts[0], walk.Strides[0]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a)); row == last {
						break
					}
					row, a = row+1, unsafe.Add(a, aStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query1[A]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[1]unsafe.Pointer)(walk.Starts(at*1))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride := starts[0], walk.Strides[0]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a)); row == last {
						break
					}
					row, a = row+1, unsafe.Add(a, aStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query1[A]) Chunks(scope Scope, fn func([]Entity, []A)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[1]unsafe.Pointer)(walk.Starts(at*1))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query1[A]) Single(scope Scope) (Entity, *A, error) {
	var cells [1]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query1[A]) Get(scope Scope, entity Entity) (a *A, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [1]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a = (*A)(cells[0].Ptr)
		} else if p0 := sel.Value(0, at); p0 != nil {
			a, ok = (*A)(p0), true
		}
	}()
	return
}

// Query2 is [Query1] with 2 terms, which must be of different types.
type Query2[A, B any] struct{ query }

// NewQuery2 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery2[A, B any](w *World, a Term[A], b Term[B], filters ...Filter) *Query2[A, B] {
	return &Query2[A, B]{newQuery(w, filters, a.term, b.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query2[A, B]) Each(scope Scope, fn func(Entity, *A, *B)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[2]unsafe.Pointer)(walk.Starts(at*2))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b)); row == last {
						break
					}
					row, a, b = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query2[A, B]) EachWhile(scope Scope, fn func(Entity, *A, *B) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[2]unsafe.Pointer)(walk.Starts(at*2))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row, a, b = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query2[A, B]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[2]unsafe.Pointer)(walk.Starts(at*2))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b)); row == last {
						break
					}
					row, a, b = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query2[A, B]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[2]unsafe.Pointer)(walk.Starts(at*2))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b)); row == last {
						break
					}
					row, a, b = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query2[A, B]) Chunks(scope Scope, fn func([]Entity, []A, []B)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[2]unsafe.Pointer)(walk.Starts(at*2))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query2[A, B]) Single(scope Scope) (Entity, *A, *B, error) {
	var cells [2]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query2[A, B]) Get(scope Scope, entity Entity) (a *A, b *B, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [2]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr)
		} else if p0, p1 := sel.Value(0, at), sel.Value(1, at); p0 != nil && p1 != nil {
			a, b, ok = (*A)(p0), (*B)(p1), true
		}
	}()
	return
}

// Query3 is [Query1] with 3 terms, which must be of different types.
type Query3[A, B, C any] struct{ query }

// NewQuery3 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery3[A, B, C any](w *World, a Term[A], b Term[B], c Term[C], filters ...Filter) *Query3[A, B, C] {
	return &Query3[A, B, C]{newQuery(w, filters, a.term, b.term, c.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query3[A, B, C]) Each(scope Scope, fn func(Entity, *A, *B, *C)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[3]unsafe.Pointer)(walk.Starts(at*3))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c)); row == last {
						break
					}
					row, a, b, c = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query3[A, B, C]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[3]unsafe.Pointer)(walk.Starts(at*3))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row, a, b, c = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query3[A, B, C]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[3]unsafe.Pointer)(walk.Starts(at*3))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c)); row == last {
						break
					}
					row, a, b, c = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query3[A, B, C]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[3]unsafe.Pointer)(walk.Starts(at*3))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c)); row == last {
						break
					}
					row, a, b, c = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query3[A, B, C]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[3]unsafe.Pointer)(walk.Starts(at*3))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query3[A, B, C]) Single(scope Scope) (Entity, *A, *B, *C, error) {
	var cells [3]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query3[A, B, C]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [3]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr)
		} else if p0, p1, p2 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at); p0 != nil && p1 != nil && p2 != nil {
			a, b, c, ok = (*A)(p0), (*B)(p1), (*C)(p2), true
		}
	}()
	return
}

// Query4 is [Query1] with 4 terms, which must be of different types.
type Query4[A, B, C, D any] struct{ query }

// NewQuery4 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery4[A, B, C, D any](w *World, a Term[A], b Term[B], c Term[C], d Term[D], filters ...Filter) *Query4[A, B, C, D] {
	return &Query4[A, B, C, D]{newQuery(w, filters, a.term, b.term, c.term, d.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query4[A, B, C, D]) Each(scope Scope, fn func(Entity, *A, *B, *C, *D)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[4]unsafe.Pointer)(walk.Starts(at*4))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride, d, dStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2], starts[3], walk.Strides[3]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d)); row == last {
						break
					}
					row, a, b, c, d = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride), unsafe.Add(d, dStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query4[A, B, C, D]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C, *D) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[4]unsafe.Pointer)(walk.Starts(at*4))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride, d, dStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2], starts[3], walk.Strides[3]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row, a, b, c, d = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride), unsafe.Add(d, dStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query4[A, B, C, D]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C, *D)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[4]unsafe.Pointer)(walk.Starts(at*4))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride, d, dStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2], starts[3], walk.Strides[3]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d)); row == last {
						break
					}
					row, a, b, c, d = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride), unsafe.Add(d, dStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query4[A, B, C, D]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C, *D)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[4]unsafe.Pointer)(walk.Starts(at*4))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, aStride, b, bStride, c, cStride, d, dStride := starts[0], walk.Strides[0], starts[1], walk.Strides[1], starts[2], walk.Strides[2], starts[3], walk.Strides[3]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d)); row == last {
						break
					}
					row, a, b, c, d = row+1, unsafe.Add(a, aStride), unsafe.Add(b, bStride), unsafe.Add(c, cStride), unsafe.Add(d, dStride)
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query4[A, B, C, D]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C, []D)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[4]unsafe.Pointer)(walk.Starts(at*4))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))), unsafe.Slice((*D)(starts[3]), storage.LenAt(starts[3], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query4[A, B, C, D]) Single(scope Scope) (Entity, *A, *B, *C, *D, error) {
	var cells [4]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query4[A, B, C, D]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, d *D, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [4]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c, d = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr)
		} else if p0, p1, p2, p3 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at), sel.Value(3, at); p0 != nil && p1 != nil && p2 != nil && p3 != nil {
			a, b, c, d, ok = (*A)(p0), (*B)(p1), (*C)(p2), (*D)(p3), true
		}
	}()
	return
}

// Query5 is [Query1] with 5 terms, which must be of different types.
type Query5[A, B, C, D, E any] struct{ query }

// NewQuery5 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery5[A, B, C, D, E any](w *World, a Term[A], b Term[B], c Term[C], d Term[D], e Term[E], filters ...Filter) *Query5[A, B, C, D, E] {
	return &Query5[A, B, C, D, E]{newQuery(w, filters, a.term, b.term, c.term, d.term, e.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query5[A, B, C, D, E]) Each(scope Scope, fn func(Entity, *A, *B, *C, *D, *E)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[5]unsafe.Pointer)(walk.Starts(at*5))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e := starts[0], starts[1], starts[2], starts[3], starts[4]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query5[A, B, C, D, E]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C, *D, *E) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[5]unsafe.Pointer)(walk.Starts(at*5))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e := starts[0], starts[1], starts[2], starts[3], starts[4]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query5[A, B, C, D, E]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C, *D, *E)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[5]unsafe.Pointer)(walk.Starts(at*5))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e := starts[0], starts[1], starts[2], starts[3], starts[4]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query5[A, B, C, D, E]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C, *D, *E)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[5]unsafe.Pointer)(walk.Starts(at*5))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e := starts[0], starts[1], starts[2], starts[3], starts[4]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query5[A, B, C, D, E]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C, []D, []E)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[5]unsafe.Pointer)(walk.Starts(at*5))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))), unsafe.Slice((*D)(starts[3]), storage.LenAt(starts[3], len(entities))), unsafe.Slice((*E)(starts[4]), storage.LenAt(starts[4], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query5[A, B, C, D, E]) Single(scope Scope) (Entity, *A, *B, *C, *D, *E, error) {
	var cells [5]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query5[A, B, C, D, E]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, d *D, e *E, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [5]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c, d, e = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr)
		} else if p0, p1, p2, p3, p4 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at), sel.Value(3, at), sel.Value(4, at); p0 != nil && p1 != nil && p2 != nil && p3 != nil && p4 != nil {
			a, b, c, d, e, ok = (*A)(p0), (*B)(p1), (*C)(p2), (*D)(p3), (*E)(p4), true
		}
	}()
	return
}

// Query6 is [Query1] with 6 terms, which must be of different types.
type Query6[A, B, C, D, E, F any] struct{ query }

// NewQuery6 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery6[A, B, C, D, E, F any](w *World, a Term[A], b Term[B], c Term[C], d Term[D], e Term[E], f Term[F], filters ...Filter) *Query6[A, B, C, D, E, F] {
	return &Query6[A, B, C, D, E, F]{newQuery(w, filters, a.term, b.term, c.term, d.term, e.term, f.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query6[A, B, C, D, E, F]) Each(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[6]unsafe.Pointer)(walk.Starts(at*6))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query6[A, B, C, D, E, F]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[6]unsafe.Pointer)(walk.Starts(at*6))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query6[A, B, C, D, E, F]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C, *D, *E, *F)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[6]unsafe.Pointer)(walk.Starts(at*6))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query6[A, B, C, D, E, F]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C, *D, *E, *F)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[6]unsafe.Pointer)(walk.Starts(at*6))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query6[A, B, C, D, E, F]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C, []D, []E, []F)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[6]unsafe.Pointer)(walk.Starts(at*6))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))), unsafe.Slice((*D)(starts[3]), storage.LenAt(starts[3], len(entities))), unsafe.Slice((*E)(starts[4]), storage.LenAt(starts[4], len(entities))), unsafe.Slice((*F)(starts[5]), storage.LenAt(starts[5], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query6[A, B, C, D, E, F]) Single(scope Scope) (Entity, *A, *B, *C, *D, *E, *F, error) {
	var cells [6]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query6[A, B, C, D, E, F]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, d *D, e *E, f *F, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [6]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c, d, e, f = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr)
		} else if p0, p1, p2, p3, p4, p5 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at), sel.Value(3, at), sel.Value(4, at), sel.Value(5, at); p0 != nil && p1 != nil && p2 != nil && p3 != nil && p4 != nil && p5 != nil {
			a, b, c, d, e, f, ok = (*A)(p0), (*B)(p1), (*C)(p2), (*D)(p3), (*E)(p4), (*F)(p5), true
		}
	}()
	return
}

// Query7 is [Query1] with 7 terms, which must be of different types.
type Query7[A, B, C, D, E, F, G any] struct{ query }

// NewQuery7 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery7[A, B, C, D, E, F, G any](w *World, a Term[A], b Term[B], c Term[C], d Term[D], e Term[E], f Term[F], g Term[G], filters ...Filter) *Query7[A, B, C, D, E, F, G] {
	return &Query7[A, B, C, D, E, F, G]{newQuery(w, filters, a.term, b.term, c.term, d.term, e.term, f.term, g.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query7[A, B, C, D, E, F, G]) Each(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F, *G)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[7]unsafe.Pointer)(walk.Starts(at*7))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query7[A, B, C, D, E, F, G]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F, *G) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[7]unsafe.Pointer)(walk.Starts(at*7))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query7[A, B, C, D, E, F, G]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C, *D, *E, *F, *G)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[7]unsafe.Pointer)(walk.Starts(at*7))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query7[A, B, C, D, E, F, G]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C, *D, *E, *F, *G)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[7]unsafe.Pointer)(walk.Starts(at*7))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query7[A, B, C, D, E, F, G]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C, []D, []E, []F, []G)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[7]unsafe.Pointer)(walk.Starts(at*7))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))), unsafe.Slice((*D)(starts[3]), storage.LenAt(starts[3], len(entities))), unsafe.Slice((*E)(starts[4]), storage.LenAt(starts[4], len(entities))), unsafe.Slice((*F)(starts[5]), storage.LenAt(starts[5], len(entities))), unsafe.Slice((*G)(starts[6]), storage.LenAt(starts[6], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query7[A, B, C, D, E, F, G]) Single(scope Scope) (Entity, *A, *B, *C, *D, *E, *F, *G, error) {
	var cells [7]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr), (*G)(cells[6].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query7[A, B, C, D, E, F, G]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, d *D, e *E, f *F, g *G, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [7]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c, d, e, f, g = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr), (*G)(cells[6].Ptr)
		} else if p0, p1, p2, p3, p4, p5, p6 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at), sel.Value(3, at), sel.Value(4, at), sel.Value(5, at), sel.Value(6, at); p0 != nil && p1 != nil && p2 != nil && p3 != nil && p4 != nil && p5 != nil && p6 != nil {
			a, b, c, d, e, f, g, ok = (*A)(p0), (*B)(p1), (*C)(p2), (*D)(p3), (*E)(p4), (*F)(p5), (*G)(p6), true
		}
	}()
	return
}

// Query8 is [Query1] with 8 terms, which must be of different types.
type Query8[A, B, C, D, E, F, G, H any] struct{ query }

// NewQuery8 makes a query. Keep it and use it again: it remembers which archetypes match.
func NewQuery8[A, B, C, D, E, F, G, H any](w *World, a Term[A], b Term[B], c Term[C], d Term[D], e Term[E], f Term[F], g Term[G], h Term[H], filters ...Filter) *Query8[A, B, C, D, E, F, G, H] {
	return &Query8[A, B, C, D, E, F, G, H]{newQuery(w, filters, a.term, b.term, c.term, d.term, e.term, f.term, g.term, h.term)}
}

// Each calls fn for each match. The pointers are good until fn returns.
func (q *Query8[A, B, C, D, E, F, G, H]) Each(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F, *G, *H)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[8]unsafe.Pointer)(walk.Starts(at*8))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g, h := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6], starts[7]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g), (*H)(h)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
					if h != nil {
						h = unsafe.Add(h, unsafe.Sizeof(*(*H)(h)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachWhile is Each, but stops when fn returns false.
func (q *Query8[A, B, C, D, E, F, G, H]) EachWhile(scope Scope, fn func(Entity, *A, *B, *C, *D, *E, *F, *G, *H) bool) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[8]unsafe.Pointer)(walk.Starts(at*8))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g, h := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6], starts[7]
				for {
					if !fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g), (*H)(h)) {
						walk.Stop(int(row))
						return
					}
					if row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
					if h != nil {
						h = unsafe.Add(h, unsafe.Sizeof(*(*H)(h)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachOf is Each for the matches among some entities, in their order, such as those from [Sources],
// [Children] or [Holders]. It skips the dead. A job cannot call it on its system's Split query.
func (q *Query8[A, B, C, D, E, F, G, H]) EachOf(scope Scope, entities iter.Seq[Entity], fn func(Entity, *A, *B, *C, *D, *E, *F, *G, *H)) {
	func() {
		for walk := beginOver(q.core, scope, entities); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[8]unsafe.Pointer)(walk.Starts(at*8))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g, h := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6], starts[7]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g), (*H)(h)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
					if h != nil {
						h = unsafe.Add(h, unsafe.Sizeof(*(*H)(h)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// EachSorted is Each in the order that compare gives the values of the first term, as in [slices.SortFunc].
// Matches that compare equal keep the order of Each. It sorts anew at each call.
func (q *Query8[A, B, C, D, E, F, G, H]) EachSorted(scope Scope, compare func(x, y *A) int, fn func(Entity, *A, *B, *C, *D, *E, *F, *G, *H)) {
	func() {
		for walk := beginSorted(q.core, scope, compare); walk.Next(); {
			for at := 0; ; at += storage.SpanBytes {
				span, starts := walk.SpanAt(at), (*[8]unsafe.Pointer)(walk.Starts(at*8))
				ids, row, last := walk.IDs(span), uint32(span.Lo), uint32(span.Hi)-1
				a, b, c, d, e, f, g, h := starts[0], starts[1], starts[2], starts[3], starts[4], starts[5], starts[6], starts[7]
				for {
					if fn(*(*Entity)(unsafe.Add(ids, uintptr(row)*unsafe.Sizeof(Entity{}))), (*A)(a), (*B)(b), (*C)(c), (*D)(d), (*E)(e), (*F)(f), (*G)(g), (*H)(h)); row == last {
						break
					}
					row++
					if a != nil {
						a = unsafe.Add(a, unsafe.Sizeof(*(*A)(a)))
					}
					if b != nil {
						b = unsafe.Add(b, unsafe.Sizeof(*(*B)(b)))
					}
					if c != nil {
						c = unsafe.Add(c, unsafe.Sizeof(*(*C)(c)))
					}
					if d != nil {
						d = unsafe.Add(d, unsafe.Sizeof(*(*D)(d)))
					}
					if e != nil {
						e = unsafe.Add(e, unsafe.Sizeof(*(*E)(e)))
					}
					if f != nil {
						f = unsafe.Add(f, unsafe.Sizeof(*(*F)(f)))
					}
					if g != nil {
						g = unsafe.Add(g, unsafe.Sizeof(*(*G)(g)))
					}
					if h != nil {
						h = unsafe.Add(h, unsafe.Sizeof(*(*H)(h)))
					}
				}
				if at+storage.SpanBytes >= len(walk.Spans)*storage.SpanBytes {
					break
				}
			}
		}
	}()
}

// Chunks calls fn for each run of matches that lie side by side, in the order of Each.
// The slices have one length, never zero. Do not change the entities. They are good until fn returns or,
// if a system only reads through the query, until its job ends.
// The slice of an absent optional term is nil.
func (q *Query8[A, B, C, D, E, F, G, H]) Chunks(scope Scope, fn func([]Entity, []A, []B, []C, []D, []E, []F, []G, []H)) {
	func() {
		for walk := begin(q.core, scope); walk.Next(); {
			for at := 0; at < len(walk.Spans)*storage.SpanBytes; at += storage.SpanBytes {
				entities, starts := entitiesOf(walk, walk.SpanAt(at)), (*[8]unsafe.Pointer)(walk.Starts(at*8))
				fn(entities, unsafe.Slice((*A)(starts[0]), storage.LenAt(starts[0], len(entities))), unsafe.Slice((*B)(starts[1]), storage.LenAt(starts[1], len(entities))), unsafe.Slice((*C)(starts[2]), storage.LenAt(starts[2], len(entities))), unsafe.Slice((*D)(starts[3]), storage.LenAt(starts[3], len(entities))), unsafe.Slice((*E)(starts[4]), storage.LenAt(starts[4], len(entities))), unsafe.Slice((*F)(starts[5]), storage.LenAt(starts[5], len(entities))), unsafe.Slice((*G)(starts[6]), storage.LenAt(starts[6], len(entities))), unsafe.Slice((*H)(starts[7]), storage.LenAt(starts[7], len(entities))))
			}
		}
	}()
}

// Single returns the only match, or else [ErrNoMatch] or [ErrManyMatches].
// The pointers are good until the next structural change, and Write terms count as changed.
func (q *Query8[A, B, C, D, E, F, G, H]) Single(scope Scope) (Entity, *A, *B, *C, *D, *E, *F, *G, *H, error) {
	var cells [8]mem.Cell
	e, err := single(q.core, scope, cells[:])
	return e, (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr), (*G)(cells[6].Ptr), (*H)(cells[7].Ptr), err
}

// Get returns an entity's components if Each would visit it, and otherwise nil and false. It moves no cursor.
// The pointers are good until the next structural change, and Write terms count as changed, as with [Mut].
// A job cannot call it on its system's Split query.
func (q *Query8[A, B, C, D, E, F, G, H]) Get(scope Scope, entity Entity) (a *A, b *B, c *C, d *D, e *E, f *F, g *G, h *H, ok bool) {
	func() {
		s, sel := scopeOf(scope), q.core.Selector()
		if at, open := q.core.Locate(s, entity.id); !open {
			var cells [8]mem.Cell
			ok = q.core.Get(s, entity.id, cells[:])
			a, b, c, d, e, f, g, h = (*A)(cells[0].Ptr), (*B)(cells[1].Ptr), (*C)(cells[2].Ptr), (*D)(cells[3].Ptr), (*E)(cells[4].Ptr), (*F)(cells[5].Ptr), (*G)(cells[6].Ptr), (*H)(cells[7].Ptr)
		} else if p0, p1, p2, p3, p4, p5, p6, p7 := sel.Value(0, at), sel.Value(1, at), sel.Value(2, at), sel.Value(3, at), sel.Value(4, at), sel.Value(5, at), sel.Value(6, at), sel.Value(7, at); p0 != nil && p1 != nil && p2 != nil && p3 != nil && p4 != nil && p5 != nil && p6 != nil && p7 != nil {
			a, b, c, d, e, f, g, h, ok = (*A)(p0), (*B)(p1), (*C)(p2), (*D)(p3), (*E)(p4), (*F)(p5), (*G)(p6), (*H)(p7), true
		}
	}()
	return
}
