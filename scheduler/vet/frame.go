package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// A frame is one call of a function, with what is known of its arguments. A nil frame stands for any call.
type frame struct {
	function
	call   *ast.CallExpr // call is nil for a system's own function.
	caller *frame
	level  level

	args  map[*types.Var]value
	rest  map[*types.Var][]value // rest has the arguments of a variadic parameter.
	lent  map[*types.Var]*place  // lent has what the parameters of a query's callback point to.
	scope *types.Var             // scope is the parameter that is a job or a piece, if this call starts one.
}

// A level says how often a function's variables exist: once, once for each job, or once for each piece.
type level uint8

const (
	inSetup level = iota
	inJob
	inPiece
)

func levelOf(f *frame) level {
	if f == nil {
		return inSetup
	}
	return f.level
}

// newFrame returns a frame with no arguments but the receiver.
func (r *resolver) newFrame(fn function, call *ast.CallExpr, caller *frame) *frame {
	f := &frame{
		function: fn, call: call, caller: caller, level: levelOf(caller),
		args: map[*types.Var]value{}, rest: map[*types.Var][]value{}, lent: map[*types.Var]*place{},
	}
	if fn.method != nil {
		f.args[fn.signature.Recv()] = fn.receiver
	}
	return f
}

// maxDepth is the longest chain of calls that is followed.
const maxDepth = 16

// enter returns the frame of a call, which is the same each time. It returns nil if the function is
// not in the package, or is running already.
func (r *resolver) enter(call *ast.CallExpr, caller *frame) *frame {
	key := value{expr: call, frame: caller}
	if f, ok := r.frames[key]; ok {
		return f
	}
	r.frames[key] = nil // Finding the function may lead back here.
	fn, ok := r.function(value{expr: call.Fun, frame: caller})
	if !ok || !mayEnter(fn, caller) {
		return nil
	}
	f := r.newFrame(fn, call, caller)
	params := slices.Collect(fn.signature.Params().Variables())
	args := valuesOf(call.Args, caller)
	if len(args) == 1 && is[*types.Tuple](r.info.TypeOf(call.Args[0])) {
		params = nil
	}
	for i, param := range params {
		if fn.signature.Variadic() && i == len(params)-1 && !call.Ellipsis.IsValid() {
			f.rest[param] = args[i:]
		} else {
			f.args[param] = args[i]
		}
	}
	r.frames[key] = f
	return f
}

func mayEnter(fn function, caller *frame) bool {
	for depth := 0; caller != nil; depth, caller = depth+1, caller.caller {
		if caller.node == fn.node || depth == maxDepth {
			return false
		}
	}
	return true
}

// owner returns the frame that holds a variable, as seen from f. If a function has only one call, that is its frame.
func (r *resolver) owner(v *types.Var, f *frame) *frame {
	home := r.homes[v]
	for ; f != nil; f = f.outer {
		if f.node == home {
			return f
		}
	}
	if calls := r.callers[home]; len(calls) == 1 {
		return r.enter(calls[0], nil)
	}
	return nil
}

// contexts returns a frame for each call of the function around a node, or else the nil frame alone.
func (r *resolver) contexts(n ast.Node) []*frame {
	var frames []*frame
	for _, call := range r.callers[enclosingFunc(r.cursor(n))] {
		if f := r.enter(call, nil); f != nil {
			frames = append(frames, f)
		}
	}
	if len(frames) == 0 {
		return []*frame{nil}
	}
	return frames
}

// sees reports whether code in f is written inside the function of another frame, or is that function's.
func (f *frame) sees(other *frame) bool {
	for ; f != nil; f = f.outer {
		if f == other {
			return true
		}
	}
	return false
}
