package scheduler

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
)

type declaration = core.Declaration

// A Reducer combines values from all jobs of a system into one resource. Each job's values
// are combined in the order in which it adds them, and then the jobs' in job order, so even a
// floating-point sum is the same at any number of workers. It may differ with Grain.
//
// A reducer is an [ecs.Access]: put it in Uses, where it counts as writing the resource.
// Each successful run of the system replaces the resource, before the systems that follow
// start; they read it with ecs.ReadResource and ecs.GetResource. Give the resource a type of
// its own, as in "type TotalEnergy float64".
type Reducer[V any] struct {
	declaration
	parts folder[V]
	steps *reduction
}

// A reduction is what a system needs of a Reducer of any type. Its address identifies the reducer.
type reduction struct {
	result      reflect.Type
	begin       func(jobs int)
	fold, store func()
}

// A folder keeps one part of the result for each job.
type folder[V any] interface {
	begin(jobs int)
	add(job int, v V)
	fold()
	store()
}

// Number is a type that [NewSum] can add up.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// NewSum returns a reducer that sets the resource T to the sum of the values: 0 if there are none.
func NewSum[T Number](w *ecs.World) *Reducer[T] {
	result := newResult[T](w)
	return newReducer[T, T](result.Declaration(), &combiner[T]{result: result, zeroIfEmpty: true, combine: func(a, b T) T { return a + b }})
}

// NewMin returns a reducer that sets the resource T to the least value, or removes it if there are none.
func NewMin[T cmp.Ordered](w *ecs.World) *Reducer[T] {
	return NewReducer(w, func(a, b T) T { return min(a, b) })
}

// NewMax returns a reducer that sets the resource T to the greatest value, or removes it if there are none.
func NewMax[T cmp.Ordered](w *ecs.World) *Reducer[T] {
	return NewReducer(w, func(a, b T) T { return max(a, b) })
}

// NewReducer returns a reducer that sets the resource T to all values combined, or removes it
// if there are none. Combine gets the earlier value first, and is called from several goroutines at once.
func NewReducer[T any](w *ecs.World, combine func(a, b T) T) *Reducer[T] {
	if combine == nil {
		panic(misuse.Mistake("scheduler.NewReducer was given a nil function: pass one that combines two values"))
	}
	result := newResult[T](w)
	return newReducer[T, T](result.Declaration(), &combiner[T]{result: result, combine: combine})
}

// NewAppend returns a reducer that sets the resource S to all values, in order. It reuses the
// resource's memory, so whoever keeps the slice beyond the system's next run must clone it.
func NewAppend[S ~[]E, E any](w *ecs.World) *Reducer[E] {
	result := newResult[S](w)
	return newReducer[S, E](result.Declaration(), &appender[S, E]{result: result, all: S{}})
}

func newReducer[Result, V any](d declaration, parts folder[V]) *Reducer[V] {
	return &Reducer[V]{d, parts, &reduction{reflect.TypeFor[Result](), parts.begin, parts.fold, parts.store}}
}

func newResult[T any](w *ecs.World) core.Result[T] {
	if w == nil {
		panic(misuse.Mistake("a reducer needs a world: make one with ecs.NewWorld"))
	}
	return core.NewResult[T](core.ScopeOf(w).World())
}

// Add adds a value to the job's part of the result.
func (r *Reducer[V]) Add(job *Job, v V) {
	job.mustWork("Reducer.Add")
	if !slices.Contains(job.sys.reducers, r.steps) {
		panic(misuse.Mistake("system %q adds to a reducer of %T that it does not declare: add the reducer to its Uses", job.sys.Name, v))
	}
	r.parts.add(job.index, v)
}

func (r *Reducer[V]) reduction() *reduction { return r.steps }

func (sys *system) addReducer(r *reduction) error {
	switch i := slices.IndexFunc(sys.reducers, func(other *reduction) bool { return other.result == r.result }); {
	case i < 0:
		sys.reducers = append(sys.reducers, r)
	case sys.reducers[i] != r:
		return fmt.Errorf("%w system %q: two of its reducers set the resource %v, and one result would be lost; define a type for each",
			ErrInvalid, sys.Name, r.result)
	}
	return nil
}

// A part is one job's share of a result, on a cache line of its own.
type part[T any] struct {
	value T
	some  bool
	_     [64]byte
}

type combiner[T any] struct {
	result      core.Result[T]
	combine     func(a, b T) T
	zeroIfEmpty bool
	parts       []part[T]
	total       part[T]
}

func (c *combiner[T]) begin(jobs int) {
	c.parts = slices.Grow(c.parts[:0], jobs)[:jobs]
	clear(c.parts)
}

func (c *combiner[T]) add(job int, v T) { c.merge(&c.parts[job], v) }

func (c *combiner[T]) merge(into *part[T], v T) {
	if into.some {
		v = c.combine(into.value, v)
	}
	into.value, into.some = v, true
}

func (c *combiner[T]) fold() {
	c.total = part[T]{}
	for i := range c.parts {
		if c.parts[i].some {
			c.merge(&c.total, c.parts[i].value)
		}
	}
}

func (c *combiner[T]) store() {
	if c.total.some || c.zeroIfEmpty {
		c.result.Set(c.total.value)
	} else {
		c.result.Remove()
	}
}

type appender[S ~[]E, E any] struct {
	result core.Result[S]
	parts  []part[S]
	all    S // all is never nil, so that an empty result does not depend on earlier ones.
}

func (a *appender[S, E]) begin(jobs int) {
	a.parts = slices.Grow(a.parts[:0], jobs)[:jobs]
	for i := range a.parts {
		clear(a.parts[i].value)
		a.parts[i].value = a.parts[i].value[:0]
	}
}

func (a *appender[S, E]) add(job int, v E) { a.parts[job].value = append(a.parts[job].value, v) }

func (a *appender[S, E]) fold() {}

func (a *appender[S, E]) store() {
	clear(a.all)
	a.all = a.all[:0]
	for i := range a.parts {
		a.all = append(a.all, a.parts[i].value...)
	}
	a.result.Set(a.all)
}
