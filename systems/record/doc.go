// Package record writes a query's components and chosen resources as the rows of a table, every so many frames.
// It streams in bounded memory, and changes nothing in the world that a checksum covers.
//
// Make a [Table] with [CSV], or with package [github.com/weft-ecs/weft/systems/record/parquet]. Make a [Recorder] with [New]
// for each run. Call [Recorder.Record] between frames, or add its [Recorder.System]. Close the table after the last run.
//
// # Columns
//
// A table's columns are frame, entity (if there is a query) and run, then the query's terms, and then the resources.
// Each field has a column that is named after its type and its path, such as Position_X. An embedded struct adds nothing to the name.
// Fields need not be exported, and the tag record:"-" leaves one out.
// A name that is taken, in any letter case, gets _2, _3 and so on.
//
//   - An entity is the integer of its Bits. No entity, an absent component and an absent resource are null.
//   - A type without bytes, such as struct{}, is true where it is present. As a field it has no column.
//   - A Shared is its value, and a time.Duration its nanoseconds. A complex number has the columns _real and _imag.
//   - A string, and a type with a MarshalText method, is text, with U+FFFD for what is not UTF-8. A time.Time is text in RFC 3339.
//   - An array of up to 64 elements has columns for each, with _0, _1 and so on. A longer one, a slice and a map
//     are JSON text, in which an entity is its integer in quotes. A nil slice or map is null.
//     That text has all fields, whatever their tags, and a string in it that is not UTF-8 is an error.
//   - A pointer, function, channel or interface is refused: [New] returns an error that names the field.
//
// record.go has the recorder, and csv.go the CSV format.
package record
