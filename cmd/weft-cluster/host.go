package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/metrics"
)

type hostCommand struct {
	connection
	config       cluster.Config
	replicas     int
	metrics      string
	level        slog.Level
	keepJournals bool
}

func newHost() *cobra.Command {
	var h hostCommand
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Host the example kinds, room and field, until drained",
		Long: `Host the example kinds, room and field. Ctrl-C, SIGTERM or "weft-cluster drain" hands the
worlds to other hosts and ends the process. The first host makes the cluster.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return h.run(cmd) },
	}
	h.addFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&h.replicas, "replicas", 3, "the copies of each record: 1 for a lone server")
	flags.StringVar(&h.config.Address, "address", "", "where players reach this host, which also names it in commands")
	flags.StringVar(&h.config.Build, "build", "", "the `name` of this build (default a hash of the program)")
	flags.IntVar(&h.config.Shards, "shards", 0, "the shards of a new cluster (default 16)")
	flags.DurationVar(&h.config.Interval, "interval", 0, "the time of a frame in a new cluster (default 1/60 s)")
	flags.DurationVar(&h.config.Lease, "lease", 0, "the silence after which a shard is taken over (default 1.5s)")
	flags.DurationVar(&h.config.Checkpoint, "checkpoint", 0, "the time between checkpoints (default 10s)")
	flags.BoolVar(&h.keepJournals, "keep-journals", false, "never trim, so that all can be replayed; the disk fills in the end")
	flags.StringVar(&h.metrics, "metrics", "", "serve Prometheus metrics at http://`ADDRESS`/metrics, as in 127.0.0.1:9090")
	flags.TextVar(&h.level, "log", slog.LevelInfo, "the least `level` that is logged: debug, info, warn or error")
	return cmd
}

func (h *hostCommand) run(cmd *cobra.Command) error {
	logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: h.level}))
	engine, release, err := h.awaitServers(cmd.Context(), logger)
	if err != nil {
		return err
	}
	defer release()
	if h.keepJournals {
		engine = audit.Retain(engine)
	}
	h.config.Name, h.config.Logger, h.config.Monitor = h.cluster, logger, new(cluster.Monitor)
	if h.metrics != "" {
		stop, err := serveMetrics(h.metrics, h.config.Monitor, logger)
		if err != nil {
			return err
		}
		defer stop()
	}
	return cluster.Serve(cmd.Context(), engine, h.config, clusterkinds.All()...)
}

// awaitServers tries until a server answers, since after a power cut the hosts may be up first.
func (h *hostCommand) awaitServers(ctx context.Context, logger *slog.Logger) (*cluster.Engine, func(), error) {
	for {
		engine, release, err := h.open(h.replicas,
			nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { logger.Warn("lost the NATS server", "error", err) }),
			nats.ReconnectHandler(func(nc *nats.Conn) { logger.Info("reconnected to NATS", "server", nc.ConnectedServerName()) }),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
				logger.Warn("NATS reports an error", "error", err)
			}))
		if !unreachable(err) {
			return engine, release, err
		}
		logger.Warn("waiting for a NATS server", "error", err)
		if pause(ctx, time.Second); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
}

// unreachable tells a failure of the network from what waiting does not cure, such as a wrong password, certificate or port number.
func unreachable(err error) bool {
	if _, malformed := errors.AsType[*net.AddrError](err); malformed || failedTLS(err) {
		return false
	}
	_, failed := errors.AsType[*net.OpError](err)
	return failed || errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF)
}

func serveMetrics(address string, monitor *cluster.Monitor, logger *slog.Logger) (stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics.NewCollector(monitor))
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			logger.Error("metrics are no longer served", "error", err)
		}
	}()
	logger.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	return func() { server.Close() }, nil
}
