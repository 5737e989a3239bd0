// Command failover has players follow their room from a host that crashes to the one that takes over.
// Their input goes through the cluster, and the room's state comes back over UDP, with package replica.
//
// The NATS server, the hosts and the players share a process here, and would each have their own.
// A host shows a room to whoever asks, which a public one must not.
//
//	go run ./examples/failover
package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/embedded"
)

const (
	roomID = "lobby"
	steps  = 10 // Each player takes so many before the crash, and again after it.
)

func main() {
	if err := run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "failover:", err)
		os.Exit(1)
	}
}

func run(out io.Writer) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	dir, err := os.MkdirTemp("", "weft-failover-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	url, err := freeAddress()
	if err != nil {
		return err
	}
	engine, err := embedded.Open(dir, embedded.Listen(url))
	if err != nil {
		return err
	}
	defer engine.Close()

	hosts := map[string]*host{}
	for range 2 {
		h, err := startHost(ctx, url)
		if err != nil {
			return err
		}
		defer h.drain()
		hosts[h.address()] = h
	}
	client, err := cluster.Dial(ctx, engine, "")
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Create(ctx, roomID, "room", nil); err != nil {
		return err
	}
	return play(ctx, out, client, hosts)
}

func play(ctx context.Context, out io.Writer, client *cluster.Client, hosts map[string]*host) error {
	var players []*player
	for _, name := range []string{"red", "green", "blue"} {
		p, err := newPlayer(name, client)
		if err != nil {
			return err
		}
		defer p.socket.Close()
		players = append(players, p)
	}
	if err := walkAll(ctx, out, players, steps); err != nil {
		return err
	}
	at, err := client.Locate(ctx, roomID)
	if err != nil {
		return err
	}
	hosts[at.Address].crash()
	fmt.Fprintf(out, "The host at %s crashes.\n", at.Address)
	return walkAll(ctx, out, players, 2*steps)
}

// walkAll returns when each player has seen all of them walk so far.
func walkAll(ctx context.Context, out io.Writer, players []*player, goal int) error {
	walks, ctx := errgroup.WithContext(ctx)
	for _, p := range players {
		walks.Go(func() error { return p.walk(ctx, goal, len(players)) })
	}
	if err := walks.Wait(); err != nil {
		return err
	}
	for _, p := range players {
		fmt.Fprintf(out, "%-5s sees %v on %s, in epoch %d\n", p.name, p.view(), p.host, p.epoch)
	}
	return nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}
