// Package cluster runs worlds on many machines, and rebuilds them from a
// checkpoint and a journal of inputs when a machine fails.
package cluster
