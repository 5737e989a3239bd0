package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// These refuse a number with a few zeros too many.
const (
	maxRooms  = 1_000_000
	maxInputs = 1_000_000 // This many are sent in a second.
)

// A load holds the flags that say what the players do.
type load struct {
	rooms, entities, rate int
	duration              time.Duration
}

func (l *load) addFlags(cmd *cobra.Command, duration time.Duration) {
	flags := cmd.Flags()
	flags.IntVar(&l.rooms, "rooms", 100, "the number of rooms")
	flags.IntVar(&l.entities, "entities", 32, "the entities of a new room")
	flags.IntVar(&l.rate, "rate", 10, "the inputs that each room gets in a second")
	flags.DurationVar(&l.duration, "for", duration, "how long the players play")
}

func (l *load) check() error {
	switch {
	case l.rooms < 1 || l.rooms > maxRooms:
		return cli.Usagef("--rooms must be from 1 to %d", maxRooms)
	case l.entities < 0 || l.entities > clusterkinds.MaxEntities:
		return cli.Usagef("--entities must be from 0 to %d", clusterkinds.MaxEntities)
	case l.rate < 1 || l.rate > maxInputs/l.rooms:
		return cli.Usagef("--rate must be from 1 to %d for so many rooms", maxInputs/l.rooms)
	case l.duration <= 0:
		return cli.Usagef("--for must be above 0")
	}
	return nil
}

func newPlay() *cobra.Command {
	var c connection
	var l load
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Send input to example rooms, and time the acknowledgements",
		Long: `Create the rooms room-1, room-2 and so on where they do not exist, send them input, and time the
acknowledgements. The cluster needs hosts of the example kinds. The rooms stay.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := l.check(); err != nil {
				return err
			}
			return c.withClient(cmd.Context(), l.duration, func(ctx context.Context, client *cluster.Client) error {
				players := clusterkinds.NewPlayers(client, 1)
				if err := players.AddRooms(ctx, l.rooms, l.entities); err != nil {
					return err
				}
				waits, err := playFor(ctx, players, l.rate, l.duration)
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), waits)
				}
				return err
			})
		},
	}
	c.addClientFlags(cmd)
	l.addFlags(cmd, 10*time.Second)
	return cmd
}

func playFor(ctx context.Context, players *clusterkinds.Players, rate int, duration time.Duration) (clusterkinds.Waits, error) {
	stop := players.Play(ctx, rate)
	pause(ctx, duration)
	return stop()
}

// pause waits so long, or until ctx is done.
func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
