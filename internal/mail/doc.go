// Package mail groups values by key, on many goroutines, in linear time, and in the order of a serial run.
// It knows neither systems nor entities.
//
//   - outbox.go: what one job sends.
//   - bag.go: all that has been sent of one type, and where a key's values are.
//   - group.go: the parallel sort that puts them there.
//   - arrange.go: a last step for types that put each key's values in an order of their own.
//   - view.go: what one system reads.
package mail
