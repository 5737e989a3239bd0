package structure

// A Mark is a point in the recording of a buffer, to which it can go back. The zero value is ready.
type Mark struct {
	targets, runs, others, extras int
	lastKey                       uintptr
	lastColumn                    *valueColumn
	// values has the length of each of the buffer's columns.
	values []int
}

// Len returns the number of commands before the mark.
func (m *Mark) Len() int { return m.targets }

// Mark sets m to the present end of the buffer.
func (b *Buffer) Mark(m *Mark) {
	m.targets, m.runs, m.others, m.extras = len(b.targets), len(b.runs), len(b.others), len(b.extras)
	m.lastKey, m.lastColumn, m.values = b.lastKey, b.lastColumn, m.values[:0]
	for _, column := range b.columns {
		m.values = append(m.values, column.values.Len())
	}
}

// Rewind drops the commands that were recorded after a mark. The buffer must not have been emptied since.
func (b *Buffer) Rewind(m *Mark) {
	clear(b.extras[m.extras:])
	b.targets, b.runs, b.others, b.extras = b.targets[:m.targets], b.runs[:m.runs], b.others[:m.others], b.extras[:m.extras]
	b.lastKey, b.lastColumn = m.lastKey, m.lastColumn // Like commands before and after still make one batch.
	for i, column := range b.columns {
		kept := 0
		if i < len(m.values) {
			kept = m.values[i]
		}
		column.values.Truncate(kept)
		column.ops = 0
	}
	// A dropped command must not make its type known to the world, nor be checked against it.
	for _, r := range b.runs {
		if r.column != nil {
			r.column.ops |= 1 << r.op
		}
	}
}
