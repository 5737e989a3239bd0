package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

// A connection holds the flags that say how to reach a cluster.
type connection struct {
	urls, cluster         string
	user, password, creds string
	ca, cert, key         string
	timeout               time.Duration // of a client
}

func (c *connection) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.urls, "nats", "", "the `URLs` of NATS servers, with commas between them (or $NATS_URL)")
	flags.StringVar(&c.cluster, "cluster", "weft", "the cluster's `name`")
	flags.StringVar(&c.user, "user", "", "the NATS user's `name` (or $NATS_USER)")
	flags.StringVar(&c.password, "password", "", "the user's `password` (or $NATS_PASSWORD, which others cannot see)")
	flags.StringVar(&c.creds, "creds", "", "a `file` with a user's JWT and key (or $NATS_CREDS)")
	flags.StringVar(&c.ca, "tls-ca", "", "demand TLS, and trust the authorities in this `file`")
	flags.StringVar(&c.cert, "tls-cert", "", "demand TLS, and show the certificate in this `file`")
	flags.StringVar(&c.key, "tls-key", "", "the `file` with that certificate's key")
}

func (c *connection) addClientFlags(cmd *cobra.Command) {
	c.addFlags(cmd)
	cmd.Flags().DurationVar(&c.timeout, "timeout", 30*time.Second, "how long to wait for the cluster")
}

// open returns an engine, and a function that closes it and its connection.
// The environment is read here and not for the flags' defaults, which the help shows.
func (c *connection) open(replicas int, options ...nats.Option) (*cluster.Engine, func(), error) {
	urls := cmp.Or(c.urls, os.Getenv("NATS_URL"))
	user, password := cmp.Or(c.user, os.Getenv("NATS_USER")), cmp.Or(c.password, os.Getenv("NATS_PASSWORD"))
	switch {
	case urls == "":
		return nil, nil, usagef("give the servers with --nats or NATS_URL")
	case user == "" && password != "":
		return nil, nil, usagef("a password needs --user or NATS_USER")
	case (c.cert == "") != (c.key == ""):
		return nil, nil, usagef("give both --tls-cert and --tls-key, or neither")
	}
	options = append(options, nats.Name("weft-cluster"), nats.UserInfo(user, password), nats.NoCallbacksAfterClientClose())
	if creds := cmp.Or(c.creds, os.Getenv("NATS_CREDS")); creds != "" {
		options = append(options, nats.UserCredentials(creds))
	}
	if c.ca != "" {
		options = append(options, nats.RootCAs(c.ca))
	}
	if c.cert != "" {
		options = append(options, nats.ClientCert(c.cert, c.key))
	}
	nc, err := jetstream.Connect(urls, options...)
	if err != nil {
		return nil, nil, err
	}
	return engineOn(nc, replicas)
}

// engineOn returns an engine that owns the connection, and a function that closes both.
func engineOn(nc *nats.Conn, replicas int) (*cluster.Engine, func(), error) {
	engine, err := jetstream.New(nc, replicas)
	if err != nil {
		nc.Close()
		return nil, nil, err
	}
	return engine, func() {
		engine.Close()
		nc.Close()
	}, nil
}

// withClient dials the cluster and calls use, within the timeout and so much more.
func (c *connection) withClient(ctx context.Context, more time.Duration, use func(context.Context, *cluster.Client) error) error {
	if c.timeout <= 0 {
		return usagef("--timeout must be above 0")
	}
	engine, release, err := c.open(1)
	if err != nil {
		return err
	}
	defer release()
	dialing, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, c.timeout+more)
	defer cancel()
	client, err := cluster.Dial(dialing, engine, c.cluster)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the cluster %q was not found in %v; check --cluster, and that a host has started: %w", c.cluster, c.timeout, err)
	}
	if err != nil {
		return err
	}
	defer client.Close()
	return use(ctx, client)
}
