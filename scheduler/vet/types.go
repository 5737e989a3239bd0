package vet

import (
	"go/types"
	"slices"
)

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// typeArgsOf returns the type arguments of the named type that t is or points to.
func typeArgsOf(t types.Type) []types.Type {
	if named := namedOf(t); named != nil {
		return slices.Collect(named.TypeArgs().Types())
	}
	return nil
}

// is reports whether t's underlying type is a T.
func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

// refers reports whether values of t refer to other memory.
func refers(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Slice](t) || is[*types.Map](t)
}

// holdsReferences reports whether a value of t refers to other memory, or has a part that does.
func holdsReferences(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holdsReferences(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsReferences(f.Type()) })
	}
	return refers(t)
}

// hasInfo reports whether t is a basic type of one of some kinds.
func hasInfo(t types.Type, kinds types.BasicInfo) bool {
	return is[*types.Basic](t) && t.Underlying().(*types.Basic).Info()&kinds != 0
}

// substitute replaces the type parameters in t that a frame knows the arguments of.
func substitute(t types.Type, f *frame) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		for ; f != nil; f = f.outer {
			if arg, ok := f.typeArgs[t]; ok {
				return arg
			}
		}
	case *types.Pointer:
		return types.NewPointer(substitute(t.Elem(), f))
	case *types.Named:
		args := typeArgsOf(t)
		if len(args) == 0 {
			break
		}
		for i := range args {
			args[i] = substitute(args[i], f)
		}
		if instance, err := types.Instantiate(nil, t.Origin(), args, false); err == nil {
			return instance
		}
	}
	return t
}

// hasTypeParam reports whether a type is a type parameter, or is built from one.
func hasTypeParam(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(typeArgsOf(t), hasTypeParam)
	case *types.Map:
		return hasTypeParam(t.Key()) || hasTypeParam(t.Elem())
	case interface{ Elem() types.Type }:
		return hasTypeParam(t.Elem())
	case *types.Signature:
		return hasTypeParam(t.Params()) || hasTypeParam(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return hasTypeParam(v.Type()) })
	}
	return false
}

// mayEqual reports whether two types are the same for some choice of their type parameters. Nil stands for any type.
func mayEqual(a, b types.Type) bool {
	a, b = types.Unalias(a), types.Unalias(b)
	_, aOpen := a.(*types.TypeParam)
	_, bOpen := b.(*types.TypeParam)
	if a == nil || b == nil || aOpen || bOpen || types.Identical(a, b) {
		return true
	}
	x, y := namedOf(a), namedOf(b)
	if x != nil && y != nil {
		return x.Origin() == y.Origin() && slices.EqualFunc(typeArgsOf(x), typeArgsOf(y), mayEqual)
	}
	// Unnamed types, such as []T, are rare enough not to be taken apart.
	return x == nil && y == nil && !is[*types.Basic](a) && !is[*types.Basic](b)
}
