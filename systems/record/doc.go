// Package record writes a query's components and chosen resources as the rows of a table, every so many frames.
// It streams in bounded memory, and changes nothing in the world that a checksum covers.
//
// Make a [Table] with [CSV], or with package [github.com/weft-ecs/weft/systems/record/parquet]. Make a [Recorder] with [New]
// for each run. Call [Recorder.Record] between frames, or add its [Recorder.System]. Close the table after the last run.
//
// # Columns
//
// A table's columns are frame, entity (if there is a query) and run, then the query's terms, and then the resources.
// Each field has a column that is named after its type and its path, such as Position_X. Fields need not be exported,
// and the tag record:"-" leaves one out. A name that is taken, in any letter case, gets _2, _3 and so on.
//
//   - An entity is the integer of its Bits. No entity, an absent component and an absent resource are null.
//   - A type without bytes, such as struct{}, is true where it is present.
//   - A Shared is its value, and a time.Duration its nanoseconds.
//   - A time.Time, and a type with a MarshalText method, is text.
//   - An array of up to 64 elements has columns for each. A longer one, a slice and a map are JSON text.
//   - A pointer, function, channel or interface is refused.
//
// record.go has the recorder, and csv.go the CSV format.
package record
