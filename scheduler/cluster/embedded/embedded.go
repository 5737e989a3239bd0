// Package embedded runs NATS JetStream inside the process, so that one machine
// with nothing installed has worlds that survive a crash or a power cut.
//
// [Open] opens no port unless it is given [Listen] or [Peers]. Those ports have
// neither authentication nor TLS. Where that matters, or where a deployment of
// the hosts should not cause elections, run the servers apart and use package
// jetstream.
package embedded

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

// startWait is how long a server may take to listen, once it has read its streams.
const startWait = 30 * time.Second

// Open starts a server that keeps its data in dir, which is made if need be,
// and returns an engine on it. Every record is synced before it is
// acknowledged. The directory is locked until the engine is closed or the
// process ends. Closing the engine stops the server.
func Open(dir string, options ...Option) (*cluster.Engine, error) {
	s := settings{
		server:   server.Options{ServerName: alone, JetStream: true, StoreDir: dir, SyncAlways: true, NoSigs: true, DontListen: true},
		replicas: 1,
		logger:   slog.Default(),
	}
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(&s); err != nil {
			return nil, fmt.Errorf("weft: %w", err)
		}
	}
	d := &driver{}
	if err := d.start(&s); err != nil {
		return nil, errors.Join(fmt.Errorf("weft: opening %q: %w", dir, err), d.Close())
	}
	return (*cluster.Engine)(engine.Wrap(d)), nil
}

// A driver is that of package jetstream, and owns the server behind it.
// A field is nil if start has not come so far.
type driver struct {
	engine.Driver
	unlock func() error
	server *server.Server
	nc     *nats.Conn
	closed sync.Once
}

func (d *driver) start(s *settings) (err error) {
	if d.unlock, err = claimDirectory(s.server.StoreDir, s.server.ServerName); err != nil {
		return err
	}
	if d.server, err = server.NewServer(&s.server); err != nil {
		return err
	}
	log := &serverLog{logger: s.logger}
	d.server.SetLogger(log, false, false)
	d.server.Start()
	if err := awaitStart(d.server, log); err != nil {
		return err
	}
	// The URL is only a label, since the connection is a pipe. No network can fail, so no ping need notice it.
	d.nc, err = jetstream.Connect("nats://embedded", nats.InProcessServer(d.server), nats.SkipHostLookup(),
		nats.IgnoreDiscoveredServers(), nats.PingInterval(nats.DefaultPingInterval), nats.Timeout(startWait),
		nats.FlusherTimeout(nats.DefaultFlusherTimeout),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warnf("%v", err) }))
	if err != nil {
		return err
	}
	inner, err := jetstream.New(d.nc, s.replicas)
	d.Driver = engine.Unwrap((*engine.Handle)(inner))
	return err
}

// awaitStart waits until the server is ready. Start returns no error, but logs it.
func awaitStart(started *server.Server, log *serverLog) error {
	for begin := time.Now(); time.Since(begin) < startWait; time.Sleep(time.Millisecond) {
		if err := log.fatalError(); err != nil {
			return err
		}
		if started.ReadyForConnections(time.Millisecond) {
			return log.fatalError()
		}
	}
	return fmt.Errorf("the server was not ready after %v", startWait)
}

func (d *driver) Close() (err error) {
	d.closed.Do(func() {
		if d.Driver != nil {
			err = d.Driver.Close()
		}
		if d.nc != nil {
			d.nc.Close()
		}
		if d.server != nil {
			d.server.Shutdown()
			d.server.WaitForShutdown()
		}
		if d.unlock != nil {
			err = errors.Join(err, d.unlock())
		}
	})
	return err
}
