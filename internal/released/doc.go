// Package released holds no code. Its tests check that programs still give the results that they gave
// with the first release, commit afa0edd, because users keep replays, golden checksums and lockstep peers.
//
// The files in testdata hold what that commit gave on amd64, for some hundreds of seeded random programs and for the scenes.
// The results are entity ids, the order of rows, random numbers, checksums, events, removals, the order of hooks,
// skipped commands, changes, and the cuts between jobs.
//
// # The record and the programs are frozen
//
// Nothing regenerates the record. The programs' source is frozen with it: one more random draw, or another name
// for a type or a field, makes other programs. So a failure means that the library has changed a result. Undo that,
// or make it opt-in. Test new features elsewhere.
//
// The programs use the public API alone, and leave out what the first release got wrong.
//
// # Finding the cause of a failure
//
// A failure names the seed, its features and a range of steps. With -v, a program logs one digest for each kind
// of result after each step:
//
//	go test ./internal/released -v -run 'TestPrograms/^17$'
//
// Copy this directory into a checkout of the first release and run the same there. The first line that differs
// gives the step and the kind of result.
package released
