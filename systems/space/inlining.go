package space

// Generic code is compiled in the user's package, where the compiler can inline only those plain functions that this
// package has inlined itself. So this function, which nothing calls and the linker drops, uses all that runs for each entity.
func inlineHotPaths(p *Points[int, struct{ X, Y, Z float64 }], c *Cells[int], part Part[int]) { //nolint:unused // see above
	for range p.Within(struct{ X, Y, Z float64 }{}, 0) {
	}
	for range c.Around(Cell{}, 0) {
	}
	for at, v := range part.All() {
		*v = part.Before.At(at)
	}
}
