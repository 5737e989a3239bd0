// Package parquet writes the tables of package [record] as Apache Parquet files.
// It is a package of its own so that only those who use it compile and link parquet-go.
package parquet

import (
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/tabular"
	"github.com/weft-ecs/weft/systems/record"
)

// New returns a table that writes a Parquet file, compressed with Snappy. The file can be read only after Close.
//
// Rows wait in memory until they make a row group, at 32 MiB before compression, so a full disk is reported
// by a later Record or by Close. Integers are INT64, and unsigned if their Go type can pass that; floats keep their width.
// Every column can hold null.
func New(w io.Writer) record.Table {
	if w == nil {
		panic(misuse.Mistake("parquet.New was given no writer: pass a file or another io.Writer"))
	}
	return tabular.New(&format{out: w})
}

const (
	// groupBytes is the size of a row group, with valueBytes for each value and the length of its text.
	groupBytes = 32 << 20
	valueBytes = 8
	// batchBytes is how much is handed to the library at once, since it takes a column's values faster together.
	batchBytes = 32 << 10
)

type format struct {
	out     io.Writer
	writer  *parquet.GenericWriter[any]
	columns []tabular.Column

	batch [][]parquet.Value // There is one slice for each column.
	text  []byte            // The batch's text values point into this.

	batchSize, groupSize int
}

func (f *format) Begin(columns []tabular.Column) error {
	f.columns, f.batch = columns, make([][]parquet.Value, len(columns))
	// The writer keeps an index entry for each page until the end, so pages are as large as a group's share of memory allows.
	pageBytes := min(groupBytes/2/len(columns), 1<<20)
	f.writer = parquet.NewGenericWriter[any](f.out, schemaOf(columns), parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(pageBytes))
	return nil
}

func (f *format) Row(values []tabular.Value) error {
	for i := range values {
		const absent, present = 0, 1 // These are definition levels.
		if values[i].Null {
			f.batch[i] = append(f.batch[i], parquet.NullValue().Level(0, absent, i))
		} else {
			f.batch[i] = append(f.batch[i], f.convert(f.columns[i].Kind, &values[i]).Level(0, present, i))
		}
	}
	if f.batchSize += len(values) * valueBytes; f.batchSize < batchBytes {
		return nil
	}
	return f.writeBatch()
}

func (f *format) convert(kind tabular.Kind, v *tabular.Value) parquet.Value {
	switch kind {
	case tabular.Bool:
		return parquet.BooleanValue(v.Bits != 0)
	case tabular.Int, tabular.Uint:
		return parquet.Int64Value(int64(v.Bits))
	case tabular.Float32:
		return parquet.FloatValue(math.Float32frombits(uint32(v.Bits)))
	case tabular.Float64:
		return parquet.DoubleValue(math.Float64frombits(v.Bits))
	}
	start := len(f.text)
	f.text = append(f.text, v.Text...)
	f.batchSize += len(v.Text)
	return parquet.ByteArrayValue(f.text[start:])
}

func (f *format) writeBatch() error {
	for i, column := range f.writer.ColumnWriters() {
		if _, err := column.WriteRowValues(f.batch[i]); err != nil {
			return err
		}
		f.batch[i] = f.batch[i][:0]
	}
	f.groupSize += f.batchSize
	f.batchSize, f.text = 0, f.text[:0]
	if f.groupSize < groupBytes {
		return nil
	}
	f.groupSize = 0
	return f.writer.Flush()
}

func (f *format) EndFrame() error { return nil }

func (f *format) End() error {
	if err := f.writeBatch(); err != nil {
		return err
	}
	return f.writer.Close()
}

var nodes = [...]parquet.Node{
	tabular.Bool:    parquet.Leaf(parquet.BooleanType),
	tabular.Int:     parquet.Int(64),
	tabular.Uint:    parquet.Uint(64),
	tabular.Float32: parquet.Leaf(parquet.FloatType),
	tabular.Float64: parquet.Leaf(parquet.DoubleType),
	tabular.Text:    parquet.String(),
}

// orderedGroup keeps the order of its fields, which a parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func schemaOf(columns []tabular.Column) *parquet.Schema {
	group, position := parquet.Group{}, map[string]int{}
	for i, column := range columns {
		group[column.Name], position[column.Name] = parquet.Optional(nodes[column.Kind]), i
	}
	fields := group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int { return position[a.Name()] - position[b.Name()] })
	return parquet.NewSchema("record", orderedGroup{group, fields})
}
