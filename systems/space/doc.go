// Package space holds the spaces of games and agent-based models, in two or three dimensions, with edges or wrapping around.
//
// A [Box] is a continuous geometry and a [Lattice] a discrete one. Both are plain values. Three resources are laid over them:
//
//   - [Points] finds the entities near a position in a box. [BuildPoints] fills it.
//   - [Cells] finds the entities in and around a cell of a lattice, and empty cells. [BuildCells] fills it.
//   - [Raster] has a value for each cell of a lattice. [UpdateRaster] splits a system over it.
//
// Split systems read them with ecs.GetResource. A system that takes one with ecs.MutResource can also change it,
// so that each agent sees what those before it have done. To settle who gets a cell in parallel, see systems.Contest.
//
// Snapshots, saves and checksums include all three. No result depends on the number of workers or on the platform,
// and frames in steady state allocate nothing.
//
// Each type has files of its name. A tiling (tiling.go) maps positions to cells.
// Points and Cells keep their entries in a table (table.go), which a walk searches (walk.go).
package space
