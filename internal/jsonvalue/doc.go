// Package jsonvalue turns the values of components into JSON that people edit, and back.
// It knows no world: its callers say how entities are named.
//
//   - document.go, syntax.go: a parsed text, whose nodes know their lines, and what its reader forgives or explains.
//   - errors.go, names.go: messages with a line and a path, and names in any letter case.
//   - shape.go: the form that each Go type takes.
//   - decode.go, encode.go, scalars.go: the two directions.
package jsonvalue
