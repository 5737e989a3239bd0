package scheduler

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/weft-ecs/weft/internal/misuse"
)

// The errors of a scheduler wrap these, for [errors.Is].
var (
	// ErrClosed means that the scheduler has been closed.
	ErrClosed = errors.New("weft: the scheduler is closed")
	// ErrBusy means that a call that belongs between frames came during one.
	ErrBusy = errors.New("weft: a frame is running")
	// ErrInvalid means that a system, a stage or an argument cannot be used as it is.
	ErrInvalid = errors.New("weft: invalid")
	// ErrDuplicate means that a name is taken.
	ErrDuplicate = errors.New("weft: duplicate name")
	// ErrUnknown means that no system, group or stage has a name.
	ErrUnknown = errors.New("weft: unknown name")
	// ErrOrder means that After and Before form a cycle or contradict the order of the stages,
	// or that no sender of some mail can reach one of its readers.
	ErrOrder = errors.New("weft: impossible order")
	// ErrInboxFull means that an [Inbox] holds all the messages that it may.
	ErrInboxFull = errors.New("weft: the inbox is full")
)

// classified is an error from the world, which keeps its message and also matches one of the above.
type classified struct{ class, cause error }

func (e classified) Error() string   { return e.cause.Error() }
func (e classified) Unwrap() []error { return []error{e.class, e.cause} }

// A SystemError is what went wrong in one system. Err is the error that it returned,
// a [*PanicError], or the reason why some of its commands were refused.
// Of a split system, it is the error of the first job that failed.
type SystemError struct {
	System string
	Err    error
}

func (e *SystemError) Error() string { return fmt.Sprintf("weft: system %q: %v", e.System, e.Err) }

// Unwrap returns e.Err.
func (e *SystemError) Unwrap() error { return e.Err }

// A PanicError is a panic that the scheduler has contained.
type PanicError struct {
	Value any    // Value was passed to panic.
	Stack []byte // Stack is that of the goroutine that panicked, at that moment.

	mistake string // This is the message, if Weft refused a call.
}

// Error gives the value and the stack. If Weft refused a call, it gives the reason and the call's
// file and line instead, so that the cure is not buried.
func (e *PanicError) Error() string {
	if e.mistake != "" {
		return "panic: " + e.mistake
	}
	return fmt.Sprintf("panic: %v\n\n%s", e.Value, e.Stack)
}

// Unwrap returns e.Value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// errGoexit stands for a call of runtime.Goexit until Run can pass it on.
var errGoexit = errors.New("runtime.Goexit was called")

// A relayed panic is that of a parallel loop's piece, raised again in the job that started the loop.
type relayed struct{ *PanicError }

// interruption says why a function did not return, given what its deferred call recovered.
// That call must make this one, while the stack still shows the cause.
func interruption(recovered any) error {
	switch r := recovered.(type) {
	case nil:
		return errGoexit
	case relayed:
		return r.PanicError
	}
	err := &PanicError{Value: recovered, Stack: debug.Stack()}
	if misuse.IsMistake(recovered) {
		err.mistake = fmt.Sprint(recovered)
	}
	return err
}

// contain calls f, and tells fail if it panics or calls runtime.Goexit.
func contain(f func(), fail func(error)) {
	returned := false
	defer func() {
		if !returned {
			fail(interruption(recover()))
		}
	}()
	f()
	returned = true
}
