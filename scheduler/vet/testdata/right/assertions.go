package right

import (
	"unsafe"

	"github.com/weft-ecs/weft/ecs"
)

// callAny runs a callback of one of several forms.
func callAny(job *Job, callback any) {
	switch f := callback.(type) {
	case func():
		f()
	case func(*Job):
		f(job)
	case func(*Job, int, int):
		job.Parallel(1, 1, f)
	}
	if f, ok := callback.(func()); ok {
		f()
	}
	if s, ok := callback.(interface{ Step() }); ok {
		s.Step()
	}
}

type stepper struct{}

func (stepper) Step(*Job) {}

func less(a, b any) bool {
	x, xIsInt := a.(int)
	y, yIsInt := b.(int)
	return x < y && xIsInt && yIsInt
}

func callbacks() System {
	return System{Run: func(job *Job) error {
		callAny(job, func() {})
		callAny(job, func(*Job) {})
		callAny(job, stepper{})
		less(false, true)
		ignoring := func(*Job) {}
		(*(*func())(unsafe.Pointer(&ignoring)))()
		return nil
	}}
}

func touch(job *Job, example any) {
	switch example.(type) {
	case Health:
		ecs.Mut[Health](job, e)
	case Position, *Position:
		ecs.Mut[Position](job, e)
	case nil:
		ecs.Mut[Target](job, e)
	default:
		ecs.Mut[Velocity](job, e)
	}
}

func touchZero[T any](job *Job) error {
	var zero T
	touch(job, zero)
	return nil
}

func byType(unknown any) []System {
	return []System{
		{Uses: Uses{ecs.Write[Health]()}, Run: touchZero[Health]},
		{Uses: Uses{ecs.Write[Position]()}, Run: touchZero[*Position]},
		{Uses: Uses{ecs.Write[Velocity]()}, Run: touchZero[int]},
		{Uses: Uses{ecs.Write[Target]()}, Run: func(job *Job) error { touch(job, nil); return nil }},
		{Uses: Uses{ecs.Write[Health]()}, Run: func(job *Job) error { touch(job, unknown); return nil }},
	}
}
