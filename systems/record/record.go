package record

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/tabular"
	"github.com/weft-ecs/weft/scheduler"
)

// A Table is one file of rows. Many recorders may fill it, of any worlds and on any goroutines, if their columns are the same.
// The rows of one call of Record stay together.
//
// After a failure, such as a full disk, the file is incomplete, and each later call returns that error.
// If a value could not be written, Close still ends the file with the rows before it.
type Table interface {
	// Close writes what is left, and returns the table's first failure. It does not close the writer.
	Close() error
	tableHandle
}

type tableHandle = tabular.Handle

// Config says what to record. It needs a query, resources or both.
type Config struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Query gives a row for each match, with the components of its terms. Without one, each frame is one row.
	// With Added or Changed it gives what is new since its last visit on the world, so give the recorder one of its own.
	Query ecs.Query
	// Resources are repeated in each row. Name them with [ecs.ReadResource] or [ecs.Type.ReadResource].
	Resources []ecs.Access
	// Every, if above 1, records only the frames whose number is a multiple of it.
	Every int
	// Run is the value of the column "run", such as a replicate's number or its seed.
	Run uint64
}

// A Recorder writes one run of one world into a table.
type Recorder struct {
	scope *core.Scope
	table *tabular.Table
	every uint64

	query     ecs.Query
	terms     []*tabular.Source
	resources []resource
	row       []tabular.Value
}

type resource struct {
	values *mem.Vector
	source *tabular.Source
}

// These are the indexes of the first columns.
const (
	frameColumn = iota
	entityColumn
)

// New returns a recorder. It is an error if a field cannot be a column, or if the table has other columns already.
func New(w *ecs.World, table Table, config Config) (*Recorder, error) {
	if err := config.validate(table); err != nil {
		return nil, fmt.Errorf("weft: cannot record: %w", err)
	}
	r := &Recorder{scope: core.ScopeOf(w), table: tabular.TableOf(table), every: uint64(max(config.Every, 1)), query: config.Query}
	r.scope.CheckOutsideStage("record.New")
	var layout tabular.Layout
	layout.Add("frame", tabular.Int)
	if r.query != nil {
		r.query.Count(w) // This refuses a query of another world.
		layout.Add("entity", tabular.Int)
	}
	runColumn := layout.Add("run", tabular.Uint)
	if err := r.addTypes(&layout, config.Resources); err != nil {
		return nil, fmt.Errorf("weft: cannot record: %w", err)
	}
	if err := r.table.Declare(layout.Columns); err != nil {
		return nil, err
	}
	r.row = make([]tabular.Value, len(layout.Columns))
	r.row[runColumn].Bits = config.Run
	return r, nil
}

func (c *Config) validate(table Table) error {
	switch {
	case table == nil:
		return errors.New("the table is nil: make one with record.CSV or parquet.New")
	case c.Query == nil && len(c.Resources) == 0:
		return errors.New("nothing is chosen: set Query, Resources or both")
	case c.Every < 0:
		return fmt.Errorf("the value of Every is %d: set a number of frames, or 0 for all", c.Every)
	}
	return nil
}

func (r *Recorder) addTypes(layout *tabular.Layout, resources []ecs.Access) error {
	if r.query != nil {
		for _, term := range core.SelectorOf(r.query).Terms() {
			source, err := layout.AddType(term.Component.Name, term.Component.Kind().Type)
			if err != nil {
				return err
			}
			r.terms = append(r.terms, source)
		}
	}
	for i, access := range resources {
		name, values := core.DeclaredResource(r.scope, access)
		if values == nil {
			return fmt.Errorf("element %d of Resources is no resource: name one with ecs.ReadResource, and components in Query", i)
		}
		source, err := layout.AddType(name, values.Kind.Type)
		if err != nil {
			return err
		}
		r.resources = append(r.resources, resource{values, source})
	}
	return nil
}

// Record writes the world as it is now, if frame is a multiple of Every. Call it between frames, or from an exclusive system.
// With the scheduler's FrameNumber, frame 0 is the world as it starts, and frame n the world after n frames.
//
// Rows stay written after a rollback. An error wraps the writer's, so [errors.Is] finds a full disk in it.
func (r *Recorder) Record(frame uint64) error {
	r.checkMade()
	r.scope.CheckOutsideStage("Record")
	if frame%r.every != 0 {
		return nil
	}
	r.row[frameColumn].Bits = frame
	return r.table.Frame(r.writeFrame)
}

// System returns the system "record", which calls [Recorder.Record] when each frame has ended and its commands are applied.
// Its first frame is thus 1. It belongs in a stage that runs once a frame, and conflicts with no other system.
func (r *Recorder) System() scheduler.System {
	r.checkMade()
	var frames uint64
	record := func() error { return r.Record(frames) }
	return scheduler.System{Name: "record", Stage: scheduler.PostUpdate, Run: func(job *scheduler.Job) error {
		if core.ScopeOf(job).World() != r.scope.World() {
			panic(misuse.Mistake("the system comes from a recorder of another world: make one for each world with record.New"))
		}
		frames = job.FrameNumber() + 1
		job.AfterFrame(record)
		return nil
	}}
}

func (r *Recorder) checkMade() {
	if r == nil || r.table == nil {
		panic(misuse.Mistake("this Recorder is nil or a zero value: make it with record.New, and check the error"))
	}
}

func (r *Recorder) writeFrame(out tabular.Format) error {
	for _, res := range r.resources {
		var cell mem.Cell
		if res.values.Len() > 0 {
			cell = res.values.At(0)
		}
		if err := res.source.Read(cell, r.row); err != nil {
			return err
		}
	}
	if r.query == nil {
		return out.Row(r.row)
	}
	for walk := core.Look(r.query, r.scope); walk.Next(); {
		for span := range walk.Spans {
			if err := r.writeSpan(out, walk, span); err != nil {
				walk.Stop(0)
				return err
			}
		}
	}
	return nil
}

func (r *Recorder) writeSpan(out tabular.Format, walk *storage.Walk, span int) error {
	for i, e := range storage.Rows[ecs.Entity](walk, walk.Spans[span]) {
		r.row[entityColumn].Bits = e.Bits()
		for term, source := range r.terms {
			var cell mem.Cell
			if values := walk.Values(term, span); values.Ptr != nil {
				cell = values.At(i)
			}
			if err := source.Read(cell, r.row); err != nil {
				return fmt.Errorf("entity %v: %w", e, err)
			}
		}
		if err := out.Row(r.row); err != nil {
			return err
		}
	}
	return nil
}
