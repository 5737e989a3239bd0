package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/systems/record"
)

func (c *runCommand) checkRecordFlags(cmd *cobra.Command) error {
	if c.record == "" && cmd.Flags().Changed("every") {
		return cli.Usagef("--every says how often to record: add --record FILE")
	}
	if strings.EqualFold(filepath.Ext(string(c.record)), ".parquet") {
		return cli.Usagef("bad --record %q: this program writes CSV; name a .csv file, or use the package systems/record/parquet", c.record)
	}
	return nil
}

// recording calls simulate, and records the world into out before the first frame and after each. Out may be nil.
// If the file cannot be written, the simulation stops after the present frame, and that is the first result.
// The second is the error of simulate.
func (c *runCommand) recording(ctx context.Context, sim *scenes.Sim, out *output,
	simulate func(ctx context.Context, afterEach func()) error,
) (fileErr, simErr error) {
	if out == nil {
		return nil, simulate(ctx, func() {})
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	fileErr = out.write(func(w io.Writer) error {
		table := record.CSV(w)
		recorder, err := record.New(sim.World, table, record.Config{Query: sim.Recorded(), Every: c.every, Run: sim.Seed})
		if err != nil {
			return err
		}
		recordFrame := func() {
			if recorder.Record(sim.Scheduler.FrameNumber()) != nil {
				stop() // Close returns the error.
			}
		}
		recordFrame()
		simErr = simulate(ctx, recordFrame)
		return cmp.Or(simErr, table.Close())
	})
	return fileErr, simErr
}
