package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

// An order does something to a cluster, and returns the line that says what.
type order func(ctx context.Context, client *cluster.Client, args []string) (done string, err error)

// withOrder makes a command carry out an order.
func withOrder(cmd *cobra.Command, give order) *cobra.Command {
	var c connection
	c.addClientFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return c.withClient(cmd.Context(), 0, func(ctx context.Context, client *cluster.Client) error {
			done, err := give(ctx, client, args)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), done)
			}
			return err
		})
	}
	return cmd
}

func newMove() *cobra.Command {
	return withOrder(&cobra.Command{
		Use:   "move WORLD HOST",
		Short: "Move a world, with the rest of its shard, to a host",
		Long:  "Move a world, with the rest of its shard, to a host. HOST is an id or an address that status shows.",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, client *cluster.Client, args []string) (string, error) {
		return fmt.Sprintf("%s runs on %s", args[0], args[1]), client.Move(ctx, args[0], args[1])
	})
}

func newDrain() *cobra.Command {
	return withOrder(&cobra.Command{
		Use:   "drain HOST",
		Short: "Have a host hand over its worlds and stop",
		Long:  "Have a host hand over its worlds and stop. HOST is an id or an address that status shows.",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *cluster.Client, args []string) (string, error) {
		return args[0] + " is drained", client.Drain(ctx, args[0])
	})
}

func newAdopt() *cobra.Command {
	return withOrder(&cobra.Command{
		Use:   "adopt SHARD HOST",
		Short: "Have a host replay a shard that no host of its own build can recover",
		Long: `Have a host replay a shard that no host of its own build can recover. The host accepts wrong
checksums, so the worlds may differ from what their players saw. If you can, start the old build instead.`,
		Args: cobra.ExactArgs(2),
	}, func(ctx context.Context, client *cluster.Client, args []string) (string, error) {
		return fmt.Sprintf("%s runs on %s", args[0], args[1]), client.Adopt(ctx, args[0], args[1])
	})
}
