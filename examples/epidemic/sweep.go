package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/record"
)

// maxTowns refuses a count with a few zeros too many.
const maxTowns = 100_000

// A sweep runs each contact rate with the seeds from 0 to below replicates.
type sweep struct {
	dir                              string
	contacts                         []float64
	replicates, towns, days, workers int
}

// run makes the runs that have no file yet, and then prints the summary of all.
func (x sweep) run(out, progress io.Writer) error {
	if x.towns < 1 || x.towns > maxTowns || x.days < 1 || x.replicates < 1 || x.workers < 0 || x.workers > scheduler.MaxWorkers {
		return errors.New("give 1 to 100000 towns, at least 1 day and 1 replicate, and 0 to 4096 workers")
	}
	if err := os.MkdirAll(x.dir, 0o777); err != nil {
		return err
	}
	for _, contacts := range x.contacts {
		for seed := range uint64(x.replicates) {
			path := x.file(contacts, seed)
			if _, err := os.Stat(path); err == nil {
				continue
			}
			if err := writeWhole(path, func(w io.Writer) error { return x.simulate(w, contacts, seed) }); err != nil {
				return err
			}
			fmt.Fprintln(progress, "wrote", path)
		}
	}
	return x.summarize(out)
}

// file names a run after all that decides its result, so that no run is taken for another.
func (x sweep) file(contacts float64, seed uint64) string {
	return filepath.Join(x.dir, fmt.Sprintf("contacts%v-towns%d-days%d-seed%d.csv", contacts, x.towns, x.days, seed))
}

// writeWhole gives a file its name only once it is complete. What a kill leaves behind, the next attempt overwrites.
func writeWhole(path string, fill func(io.Writer) error) error {
	f, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	if err := cmp.Or(fill(f), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), path)
}

// simulate makes one run, and writes a row for its start and for each day.
func (x sweep) simulate(out io.Writer, contacts float64, seed uint64) error {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Seed(seed), scheduler.Workers(x.workers))
	defer s.Close()
	if err := setup(w, s, scenario{Contacts: contacts, Towns: x.towns}); err != nil {
		return err
	}
	table := record.CSV(out)
	recorder, err := record.New(w, table, record.Config{
		Resources: []ecs.Access{ecs.ReadResource[scenario](), ecs.ReadResource[census]()},
		Run:       seed,
	})
	if err != nil {
		return err
	}
	takeCensus := newCensus(w)
	for day := 0; ; day++ {
		takeCensus()
		if err := recorder.Record(s.FrameNumber()); err != nil {
			return err
		}
		if day == x.days {
			return table.Close()
		}
		if err := s.Run(scheduler.Frame{}); err != nil {
			return err
		}
	}
}
