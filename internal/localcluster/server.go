package localcluster

import (
	"context"
	_ "embed" // for nats.conf
	"io"
	"os"

	"github.com/nats-io/nats-server/v2/server"
)

// ServerConfig is the configuration of the servers. It takes the rest from the environment.
//
//go:embed nats.conf
var ServerConfig string

// These variables tell a process that it is a cluster's, and a server its configuration and what that leaves out.
const (
	roleVariable      = "WEFT_LOCAL_ROLE"
	configVariable    = "WEFT_LOCAL_CONFIG"
	advertiseVariable = "WEFT_LOCAL_ADVERTISE"
)

// These are the roles of processes.
const (
	serverRole = "server"
	hostRole   = "host"
)

// IsChild reports whether a [Cluster] has started this process.
func IsChild() bool { return os.Getenv(roleVariable) != "" }

// Enter is the first call of a program that starts a [Cluster]. In a server's
// process it runs the server, and does not return. In a host's it returns a
// context that is done when the host is asked to stop, or its parent has ended.
func Enter(ctx context.Context) context.Context {
	if !IsChild() {
		return ctx
	}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error also means that the parent is gone.
		stop()
		exitAfterGrace()
	}()
	if os.Getenv(roleVariable) == serverRole {
		if err := serve(ctx); err != nil {
			server.PrintAndDie(err.Error())
		}
		os.Exit(0)
	}
	return ctx
}

func serve(ctx context.Context) error {
	var options server.Options
	if err := options.ProcessConfigString(os.Getenv(configVariable)); err != nil {
		return err
	}
	options.NoSigs, options.Logtime, options.Cluster.Advertise = true, true, os.Getenv(advertiseVariable)
	s, err := server.NewServer(&options)
	if err != nil {
		return err
	}
	s.ConfigureLogger()
	s.Start()
	<-ctx.Done()
	s.Shutdown()
	s.WaitForShutdown()
	return nil
}
