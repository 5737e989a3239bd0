// Package tabular turns Go values into the rows of a table, for package record. It knows no world and no file format.
//
//   - tabular.go: columns, values, and what a file format implements.
//   - table.go: a table that several recorders fill, and that remembers its first failure.
//   - layout.go: which columns a Go type has, and their names.
//   - read.go: how a column's value is read from memory.
package tabular

// A Kind is the type of a column.
type Kind uint8

// The kinds of column.
const (
	Bool Kind = iota
	Int
	Uint
	Float32
	Float64
	Text
)

// String names the kind in a message.
func (k Kind) String() string {
	return [...]string{"bool", "int64", "uint64", "float32", "float64", "text"}[k]
}

// A Column has a name of letters, digits and underscores, which no other in its table has in any letter case.
type Column struct {
	Name string
	Kind Kind
}

// A Value is one cell of a row.
type Value struct {
	Null bool
	// Bits holds a Bool as 0 or 1, an Int in two's complement, and a float as the bits of its own width.
	Bits uint64
	// Text is valid UTF-8.
	Text []byte
}

// A Format writes a table as a file. After an error it is not called again.
type Format interface {
	// Begin is called once, first.
	Begin(columns []Column) error
	// Row adds a row, and keeps none of its memory.
	Row(values []Value) error
	// EndFrame follows the rows of one frame.
	EndFrame() error
	// End is called last, if Begin has been.
	End() error
}
