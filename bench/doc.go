// Package bench holds Weft's benchmarks, each beside a baseline that runs in the same process.
// docs/performance.md says how to run and read them.
package bench
