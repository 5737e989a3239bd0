package systems

import "github.com/weft-ecs/weft/internal/mem"

// A product is the order to compute one Global from a T and from the Global that it inherits, which may be none.
// A Global has the layout of its value, so each cell holds a T.
type product struct{ global, inherited, local mem.Cell }

// multiplierOf returns the function that computes products of T. The transforms have their own,
// because passing them to Mul and back takes longer than its arithmetic.
func multiplierOf[T Composable[T]]() func([]product) {
	switch any((*T)(nil)).(type) {
	case *Transform2:
		return multiplyTransforms2
	case *Transform3:
		return multiplyTransforms3
	}
	return func(products []product) {
		multiply(products, func(global, inherited, local *T) { *global = (*inherited).Mul(*local) })
	}
}

func multiplyTransforms2(products []product) { multiply(products, (*Transform2).setProduct) }

func multiplyTransforms3(products []product) { multiply(products, (*Transform3).setProduct) }

func multiply[T any](products []product, setProduct func(global, inherited, local *T)) {
	for i := range products {
		p := &products[i]
		if p.inherited.IsZero() {
			*mem.As[T](p.global) = *mem.As[T](p.local)
		} else {
			setProduct(mem.As[T](p.global), mem.As[T](p.inherited), mem.As[T](p.local))
		}
	}
}
