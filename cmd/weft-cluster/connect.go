package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

// A connection holds the flags that say how to reach a cluster.
type connection struct {
	urls, cluster         string
	user, password, creds string
	ca, cert, key         string
	timeout               time.Duration // Only a client has one.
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
		return nil, nil, cli.Usagef("give the servers with --nats or NATS_URL")
	case user == "" && password != "":
		return nil, nil, cli.Usagef("a password needs --user or NATS_USER")
	case (c.cert == "") != (c.key == ""):
		return nil, nil, cli.Usagef("give both --tls-cert and --tls-key, or neither")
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
		return nil, nil, explainTLS(err)
	}
	return engineOn(nc, replicas)
}

// explainTLS names the flags that may cure a failure to connect, if it is one of TLS.
func explainTLS(err error) error {
	if _, distrusted := errors.AsType[*tls.CertificateVerificationError](err); distrusted {
		return fmt.Errorf("%w; check --tls-ca, and that the server's certificate has the name or address in --nats", err)
	}
	if failedTLS(err) {
		return fmt.Errorf("%w; the server may demand a certificate from its own authority: check --tls-cert and --tls-key", err)
	}
	return err
}

// failedTLS reports whether a handshake has failed. A server's refusal comes as an alert, or only as the end of the connection.
func failedTLS(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "remote error" || errors.Is(err, nats.ErrTLS)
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
		return cli.Usagef("--timeout must be above 0")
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
	if err = use(ctx, client); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the cluster had not finished when the --timeout of %v ended, and may still do what was asked; see \"weft-cluster status\": %w", c.timeout, err)
	}
	return err
}
