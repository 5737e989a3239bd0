package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

func newStatus() *cobra.Command {
	var c connection
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List a cluster's hosts and shards",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.withClient(cmd.Context(), 0, func(ctx context.Context, client *cluster.Client) error {
				status, err := client.Status(ctx)
				if err != nil {
					return err
				}
				if asJSON {
					encoder := json.NewEncoder(cmd.OutOrStdout())
					encoder.SetIndent("", "  ")
					return encoder.Encode(status)
				}
				return printStatus(cmd.OutOrStdout(), status)
			})
		},
	}
	c.addClientFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printStatus(out io.Writer, status *cluster.Status) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	row := func(cells ...any) {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cmp.Or(printable(fmt.Sprint(cell)), "-")
		}
		fmt.Fprintln(table, strings.Join(texts, "\t"))
	}
	row("HOST", "ADDRESS", "BUILD", "STATE", "SHARDS", "WORLDS")
	for _, h := range status.Hosts {
		state := "serving"
		if h.Draining {
			state = "draining"
		}
		row(h.ID, h.Address, h.Build, state, h.Shards, h.Worlds)
	}
	row()
	row("SHARD", "REGION", "STATE", "HOST", "BUILD", "EPOCH", "FRAME", "WORLDS")
	for _, s := range status.Shards {
		row(s.Name, s.Region, s.State, cmp.Or(s.Address, s.Host), s.Build, s.Epoch, s.Frame, s.Worlds)
	}
	table.Flush()
	for _, s := range status.Shards {
		if s.Failure != "" {
			fmt.Fprintf(&text, "\n%s has failed: %s\n", s.Name, printable(s.Failure))
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}
