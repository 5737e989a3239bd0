// Package registry is what one world knows of its types. It knows nothing of entities or of how a type comes to be known.
//
//   - type.go, options.go: one type, with all its state outside the store, and what a user has chosen for it.
//   - registry.go, spelling.go: all types, and finding one by its Go type, its name or a shorter spelling.
package registry
