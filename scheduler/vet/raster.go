package vet

import (
	"go/ast"

	"golang.org/x/tools/go/ast/inspector"
)

// walkRasterUpdates checks the functions that are given to UpdateRaster, which run as pieces of a parallel loop.
// Their systems have no literal that changes could be followed to, so they may have declared anything.
func (c *checker) walkRasterUpdates() {
	for call := range inspector.All[*ast.CallExpr](c.root.Inspector()) {
		if c.callName(call) != "systems/space.UpdateRaster" {
			continue
		}
		for _, f := range c.contexts(call) {
			sys := &system{noun: "raster's system", frame: f, grant: &grant{open: true}}
			c.newWalker(sys, systemBudget).walkJob(value{expr: call.Args[0], frame: f}, nil, nil, inPiece)
		}
	}
}
