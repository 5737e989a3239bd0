package embedded

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

// patience is how long a test waits for what must happen.
const patience = time.Minute

var silent = Logger(slog.New(slog.DiscardHandler))

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func driverOf(e *cluster.Engine) engine.Driver { return engine.Unwrap((*engine.Handle)(e)) }

func open(t testing.TB, dir string, options ...Option) *driver {
	t.Helper()
	e, err := Open(dir, append(options, silent)...)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return driverOf(e).(*driver)
}

// freeAddresses returns addresses on loopback that were free a moment ago.
func freeAddresses(t testing.TB, count int) (addresses []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func openPeers(t testing.TB) (peers []*driver) {
	addresses := freeAddresses(t, 3)
	for _, self := range addresses {
		peers = append(peers, open(t, t.TempDir(), Peers(self, addresses...)))
	}
	return peers
}

func connect(t testing.TB, url string, options ...nats.Option) *nats.Conn {
	t.Helper()
	quiet := nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})
	nc, err := jetstream.Connect(url, append(options, quiet, nats.Timeout(patience))...)
	must(t, err)
	t.Cleanup(nc.Close)
	return nc
}

func driverOn(t testing.TB, nc *nats.Conn, replicas int) engine.Driver {
	t.Helper()
	e, err := jetstream.New(nc, replicas)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return driverOf(e)
}

// persist tries until an attempt succeeds or fails for good, as a host does.
func persist(attempt func(context.Context) error) (err error) {
	for begin := time.Now(); time.Since(begin) < patience; time.Sleep(20 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err = attempt(ctx)
		cancel()
		if err == nil || errors.Is(err, engine.ErrConflict) || errors.Is(err, engine.ErrRefused) || errors.Is(err, engine.ErrClosed) {
			break
		}
	}
	return err
}

func prepare(d engine.Driver, name string) error {
	return persist(func(ctx context.Context) error { return d.Prepare(ctx, name) })
}

func journal(key string) engine.Log { return engine.Log{Cluster: "test", Key: key} }

func last(t testing.TB, d engine.Driver, log engine.Log) (entry engine.Entry) {
	t.Helper()
	must(t, persist(func(ctx context.Context) (err error) {
		entry, err = d.Last(ctx, log)
		return err
	}))
	return entry
}

// commit appends as a host does: after a conflict it looks whether an earlier attempt was stored.
func commit(t testing.TB, d engine.Driver, log engine.Log, after uint64, data string) (sequence uint64, stored bool) {
	t.Helper()
	err := persist(func(ctx context.Context) (err error) {
		sequence, err = d.Append(ctx, log, after, []byte(data))
		return err
	})
	if errors.Is(err, engine.ErrConflict) {
		entry := last(t, d, log)
		return entry.Sequence, string(entry.Data) == data
	}
	if err != nil {
		t.Error(err)
	}
	return sequence, err == nil
}

// fill appends each text, and returns the sequences.
func fill(t testing.TB, d engine.Driver, log engine.Log, texts ...string) (sequences []uint64) {
	t.Helper()
	after := last(t, d, log).Sequence
	for _, text := range texts {
		var stored bool
		if after, stored = commit(t, d, log, after, text); !stored {
			t.Fatalf("entry %d of %s was refused", len(sequences), log.Key)
		}
		sequences = append(sequences, after)
	}
	return sequences
}

// readAll returns a log's entries up to its last one, and the number of reads that gave any.
func readAll(t testing.TB, d engine.Driver, log engine.Log) (texts []string, batches int) {
	t.Helper()
	for from, end := uint64(1), last(t, d, log).Sequence; from <= end; batches++ {
		must(t, persist(func(ctx context.Context) error {
			entries, err := d.Read(ctx, log, from)
			if err == nil && len(entries) == 0 {
				return errors.New("the replica is behind")
			}
			for _, entry := range entries {
				texts, from = append(texts, string(entry.Data)), entry.Sequence+1
			}
			return err
		}))
	}
	return texts, batches
}
