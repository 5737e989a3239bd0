package tabular

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
)

// Handle is a *Table. A public interface that embeds it can have no other implementation.
type Handle interface{ table() *Table }

// TableOf returns the table of a handle.
func TableOf(h Handle) *Table { return h.table() }

// A Table passes rows on to a format. Goroutines may share it.
type Table struct {
	mu      sync.Mutex
	format  Format
	columns []Column // This is nil until the first Declare.
	err     error    // This is the first failure, after which the file is incomplete.
	closed  bool
}

var (
	errClosed   = fmt.Errorf("weft: cannot record: the table's %w: close it after the last run", fs.ErrClosed)
	errPanicked = errors.New("a panic has cut a frame short")
)

// New returns a table that has no columns yet.
func New(format Format) *Table { return &Table{format: format} }

func (t *Table) table() *Table { return t }

// Declare gives the table its columns, or checks that they are the ones that it has.
func (t *Table) Declare(columns []Column) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.unusable(); err != nil {
		return err
	}
	if t.columns == nil {
		t.columns = columns
		return t.attempt(func() error { return t.format.Begin(columns) })
	}
	for i := range max(len(columns), len(t.columns)) {
		if has, wants := describe(t.columns, i), describe(columns, i); has != wants {
			return fmt.Errorf("weft: cannot record: column %d is %s, but an earlier recorder has made it %s: "+
				"record the same types, or into another table", i+1, wants, has)
		}
	}
	return nil
}

func describe(columns []Column, i int) string {
	if i >= len(columns) {
		return "absent"
	}
	return fmt.Sprintf("%s (%v)", columns[i].Name, columns[i].Kind)
}

// Frame has fill add the rows of one frame, which no others come between.
func (t *Table) Frame(fill func(Format) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.unusable(); err != nil {
		return err
	}
	return t.attempt(func() error {
		if err := fill(t.format); err != nil {
			return err
		}
		return t.format.EndFrame()
	})
}

// Close ends the file, and returns the table's first failure. It may be called again.
func (t *Table) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := !t.closed && t.columns != nil
	t.closed = true
	if open && t.err == nil {
		return t.attempt(t.format.End)
	}
	if _, ofValue := errors.AsType[valueError](t.err); open && ofValue {
		_ = t.format.End() // This saves the earlier rows. The first failure is the one to report.
	}
	return t.failure()
}

// attempt calls write, and fails the table unless that returns nil.
func (t *Table) attempt(write func() error) error {
	t.err = errPanicked
	t.err = write()
	return t.failure()
}

func (t *Table) unusable() error {
	if t.err == nil && t.closed {
		return errClosed
	}
	return t.failure()
}

func (t *Table) failure() error {
	if t.err == nil {
		return nil
	}
	return fmt.Errorf("weft: cannot record: %w", t.err)
}
