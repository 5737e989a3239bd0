// Package replay applies spawns, despawns, adds and removes with most of the work in parallel loops.
// The result is that of applying them in order on one core, down to the ids and the order of rows.
//
// It works on a window of commands at a time, each of which is a [Step]:
//
//  1. Any goroutines resolve the steps: they look up where each entity is (step.go).
//  2. One goroutine plays the steps on places alone. Each archetype has a planned end (table.go), and each row that
//     moves has one record of where it is and where it will be (play.go). What lies outside archetypes, such as sparse
//     sets, is changed at once (prepare.go).
//  3. Any goroutines move the rows, chain by chain, and report the removals (commit.go).
//     A record's shape says what to copy (shape.go).
//
// Until the last of these, an entity that was alive at the start keeps its slot and its row in the store.
// The package knows nothing of command lists or of what hooks do.
package replay
