package embedded_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/embedded"
)

type deposit struct{ Coins int }
type vault struct{ Coins int }

func setUpBank(w *cluster.World) error {
	ecs.SetResource(w.ECS, vault{})
	deposits := cluster.NewInput[deposit](w)
	return w.Scheduler.Add(scheduler.System{
		Name: "count",
		Uses: []ecs.Access{deposits, ecs.WriteResource[vault]()},
		Run: func(job *scheduler.Job) error {
			for _, d := range deposits.Read(job) {
				ecs.MutResource[vault](job).Coins += d.Coins
			}
			return nil
		},
	})
}

// A world carries on where the last run of the program left it.
func Example() {
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for range 2 {
		if err := runBank(context.Background(), dir); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 5 coins
	// 10 coins
}

func runBank(ctx context.Context, dir string) error {
	engine, err := embedded.Open(dir)
	if err != nil {
		return err
	}
	defer engine.Close()

	var coins int
	bank := cluster.Kind{Name: "bank", Setup: setUpBank, Close: func(w *cluster.World) {
		v, _ := ecs.GetResource[vault](w.ECS)
		coins = v.Coins
	}}
	// With a Build of its own, the program takes its worlds up after a crash even if it has been compiled again.
	config := cluster.Config{Build: "1", Shards: 1, Logger: slog.New(slog.DiscardHandler)}
	ctx, drain := context.WithCancel(ctx)
	served := make(chan error)
	go func() {
		defer drain()
		served <- cluster.Serve(ctx, engine, config, bank)
	}()
	err = pay(ctx, engine)
	drain()
	err = errors.Join(err, <-served)
	fmt.Println(coins, "coins")
	return err
}

func pay(ctx context.Context, engine *cluster.Engine) error {
	client, err := cluster.Dial(ctx, engine, "")
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Create(ctx, "savings", "bank", nil); err != nil && !errors.Is(err, cluster.ErrExists) {
		return err
	}
	_, err = cluster.Post(client, "savings", deposit{Coins: 5}).Wait(ctx)
	return err
}
