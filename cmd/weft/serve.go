package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/inspector"
)

const megabyte = 1_000_000

type serveCommand struct {
	source
	port, rate, history int
	readOnly            bool
}

func newServe() *cobra.Command {
	var c serveCommand
	cmd := &cobra.Command{
		Use:   "serve [SCENE]",
		Short: "Run a scene in real time, and show it in the browser",
		Long: `Serve runs a scene until Ctrl-C, and prints the address of its inspector: the
moving scene, the schedule, each worker's jobs, memory and every entity's
values, which you can edit and step back through. Only this machine can reach
it, and only as localhost or by a loopback address.`,
		Example: `  weft serve boids
  weft serve particles --entities 1000000 --port 8080
  weft serve --load battle.weft --rate 10`,
		RunE: c.run,
	}
	c.attach(cmd)
	cmd.Flags().Var(numberFlag(&c.port, 7070, 0, 65535), "port", "port on 127.0.0.1, or 0 for any free one")
	cmd.Flags().Var(numberFlag(&c.rate, 60, 1, 1000), "rate", "frames a second")
	cmd.Flags().Var(numberFlag(&c.history, 256, 1, min(math.MaxInt/megabyte, 1_000_000)), "history", "megabytes for the frames that the page records")
	cmd.Flags().BoolVar(&c.readOnly, "read-only", false, "refuse pausing, stepping, editing and switching systems off")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	sim, err := c.open(cmd, args)
	if err != nil {
		return err
	}
	defer sim.Close()
	in, err := inspector.New(sim.World, sim.Scheduler, inspector.Options{
		Title: sim.Scene.Name, Plot: sim.Plot, Bounds: sim.Bounds, Control: !c.readOnly,
		HistoryBytes: c.history * megabyte, HostsOnly: true,
	})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", c.port))
	if err != nil {
		return fmt.Errorf("%w; choose another --port, or 0 for any free one", err)
	}
	defer listener.Close()
	cmd.PrintErrf("Running %s until Ctrl-C. Open the inspector at\n", sim.Scene.Name)
	if err := printText(cmd, fmt.Sprintf("http://%s/\n", listener.Addr())); err != nil {
		return err
	}

	server := &http.Server{Handler: in, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute}
	group, ctx := errgroup.WithContext(cmd.Context())
	group.Go(func() error { return server.Serve(listener) })
	group.Go(func() error {
		<-ctx.Done()
		return server.Close()
	})
	group.Go(func() error {
		return scheduler.Ticker{Interval: time.Second / time.Duration(c.rate)}.Run(ctx, func(scheduler.Frame) error {
			// Staying here while paused keeps the page quick at a low rate.
			for !in.Poll() {
				if ctx.Err() != nil {
					return nil
				}
			}
			return sim.Step()
		})
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) && !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
