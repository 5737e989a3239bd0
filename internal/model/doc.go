// Package model holds one test and no code. The test does random operations on two real worlds, through
// the public API, and on a plain model made of maps. All three must agree on every result. The second world
// registers its types in another order, is reserved and shrunk at random, replays its commands, and runs loops backwards.
// It must still agree with the first on the order of rows and on where chunks begin.
// In half of the runs, hooks and a clone function sometimes panic.
//
// A long run with a new seed:
//
//	go test ./internal/model -v -rapid.seed=0 -rapid.checks=1000 -model.steps=1000
package model
