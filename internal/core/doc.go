// Package core says who may touch what in a world, and when. It adds scopes, systems' grants,
// queries and event readers to the world of package structure.
//
//   - world.go, bridge.go: the whole world, and how the public packages hold a scope.
//   - scope.go, scope_rights.go, scratch.go: where a call is made from, what it may do, and the memory that it borrows.
//   - declare.go, grant*.go: what a system declares, its cursors, its runs and its conflicts.
//   - audit*.go: what the checked mode looks at before and after a run.
//   - schedule.go: a scheduler's hold on the world, and its frames.
//   - query*.go: queries and their filters, over the walks of package storage.
//   - access.go, enable.go, links.go, resource.go: reading and writing single values.
//   - named.go: likewise for a type that is given by its entry, and not as a type parameter.
//   - writer.go, outlet.go, reader*.go: events, over package events.
//   - condition.go: what conditions need of queries and cursors.
//   - arrivals.go: the scripts that have just come to their entities.
//   - local.go: the limits on hooks and systems that belong to one process.
//   - versions.go: changes since a version, over package history.
//   - footprint.go: the memory that a hosted world prefetches for its frame.
package core
