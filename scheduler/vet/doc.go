// Package vet finds mistakes in systems before they run. The program weft-vet runs its [Analyzer] under go vet.
//
// In the functions of systems, conditions and behaviors, and in what they call within their package, it reports:
//
//   - access that Uses does not declare, the world in place of the job, and the job in place of a piece;
//   - a write through a Read term, or into a slice or map of a value that was only read;
//   - a write to a Go variable that other jobs, pieces or systems use at the same time;
//   - the clock, global random numbers, and a range over a map whose order reaches the world;
//   - a placeholder that is stored where nothing replaces it.
//
// In all code it reports any as a component's type and, with the flag -inline, a query's callback that the
// compiler does not inline. Where it cannot follow a value it says nothing. The comment "//weft:ignore reason"
// silences the findings of its line or, if it stands alone, of the next.
package vet

// The package has three parts.
//
// Following values: index.go notes what sets each variable, frame.go is one call of a function, value.go
// follows an expression to where it was made, function.go and list.go do so for functions and slices, and
// place.go for memory. api.go is all that the analyzer knows of Weft's functions.
//
// Systems: system.go and amend.go find them, grant.go and tool.go read their Uses, world.go tells their world from others,
// and order.go says which may overlap.
//
// Checks: walk.go and branch.go go through a system's code, and call access.go, readonly.go, shared.go,
// determinism.go, placeholder.go and contest.go. raster.go starts walks of its own, and methods.go stands in for the methods
// of other packages. anytype.go and inline.go need no walk. fix.go writes the fixes, and report.go the findings.
