package value

import "reflect"

// Size64 returns the size that the type has on amd64, whatever the platform.
// All that a size decides about a world's results must follow this one.
func (p *Plan) Size64() uint64 { return p.size64 }

// layout64 returns the size and the alignment that the compiler gives t on amd64.
func layout64(t reflect.Type) (size, align uint64) {
	const word = 8
	switch t.Kind() {
	case reflect.Int, reflect.Uint, reflect.Uintptr, reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return word, word
	case reflect.String, reflect.Interface:
		return 2 * word, word
	case reflect.Slice:
		return 3 * word, word
	case reflect.Complex64, reflect.Complex128:
		return uint64(t.Size()), uint64(t.Size()) / 2
	case reflect.Array:
		size, align = layout64(t.Elem())
		return size * uint64(t.Len()), align
	case reflect.Struct:
		return structLayout64(t)
	default:
		return uint64(t.Size()), uint64(t.Size())
	}
}

func structLayout64(t reflect.Type) (size, align uint64) {
	if t.PkgPath() == "sync/atomic" && t.Name() == "align64" {
		// The compiler knows this empty struct by its name.
		return 0, 8
	}
	align = 1
	endsEmpty := false
	for f := range t.Fields() {
		fieldSize, fieldAlign := layout64(f.Type)
		size = roundUp(size, fieldAlign) + fieldSize
		align = max(align, fieldAlign)
		endsEmpty = fieldSize == 0
	}
	if endsEmpty && size > 0 {
		// A byte of padding keeps the last field's address inside the struct.
		size++
	}
	return roundUp(size, align), align
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
