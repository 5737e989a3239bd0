package embedded

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	natsjs "github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/internal/testproxy"
	"github.com/weft-ecs/weft/internal/testserver"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

func TestAWriteThatTimesOutMayBeStored(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, &server.Options{})
	link := testproxy.New(t, s.Addr().String())
	d := driverOn(t, connect(t, link.Address(), nats.PingInterval(patience)), 1)
	witness := driverOn(t, connect(t, s.ClientURL()), 1)
	must(t, prepare(d, "test"))

	link.Set(testproxy.NoAnswers)
	for last(t, witness, journal("0")).Sequence == 0 {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, err := d.Append(ctx, journal("0"), 0, []byte("once"))
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("an append without an answer gave %v", err)
		}
	}
	link.Set(testproxy.None)
	if _, stored := commit(t, d, journal("0"), 0, "once"); !stored {
		t.Error("the write was not recognized")
	}
	if texts, _ := readAll(t, d, journal("0")); !slices.Equal(texts, []string{"once"}) {
		t.Errorf("the log holds %q", texts)
	}
}

func TestASilentServerBlocksNoCallAndFillsNoMemory(t *testing.T) {
	t.Parallel()
	link := testproxy.New(t, testserver.Start(t, &server.Options{}).Addr().String())
	// With these settings the client itself would block for an hour.
	d := driverOn(t, connect(t, link.Address(), nats.PingInterval(time.Hour), nats.FlusherTimeout(time.Hour)), 1)
	link.Set(testproxy.Silent)
	defer link.Set(testproxy.Cut)

	data := make([]byte, engine.MaxData)
	for accepted, refusals := 0, 0; refusals < 20; {
		if d.Publish(engine.Topic{Cluster: "test", Group: engine.Shards, Key: "0"}, data) != nil {
			refusals++
			time.Sleep(5 * time.Millisecond)
		} else if accepted++; accepted > 150 {
			t.Fatal("the driver buffers without a limit")
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := d.Append(ctx, journal("0"), 0, data); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the append gave %v", err)
	}
	must(t, d.Close())
}

func TestAConnectionLeavesASilentServerAndNeverGivesUp(t *testing.T) {
	t.Parallel()
	link := testproxy.New(t, testserver.Start(t, &server.Options{}).Addr().String())
	lost, failed := make(chan bool, 100), make(chan bool, 1)
	nc := connect(t, link.Address(), nats.CustomReconnectDelay(func(attempts int) time.Duration {
		if attempts == 2*nats.DefaultMaxReconnect {
			failed <- true
		}
		return time.Millisecond
	}), nats.DisconnectErrHandler(func(*nats.Conn, error) { lost <- true }))
	d := driverOn(t, nc, 1)
	await := func(event chan bool, what string) {
		select {
		case <-event:
		case <-time.After(patience):
			t.Fatal("the connection did not", what)
		}
	}
	link.Set(testproxy.Silent)
	await(lost, "notice the silence")
	link.Set(testproxy.Cut)
	await(failed, "keep trying")
	if _, err := d.Last(t.Context(), journal("0")); !errors.Is(err, nats.ErrDisconnected) {
		t.Errorf("without a connection, a call gave %v", err)
	}
	link.Set(testproxy.None)
	must(t, prepare(d, "test"))

	nc.Close()
	if err := prepare(d, "test"); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("on a closed connection, a call gave %v", err)
	}
}

func TestAFullStoreRefusesWritesAndLosesNone(t *testing.T) {
	t.Parallel()
	d := driverOn(t, connect(t, testserver.Start(t, &server.Options{JetStreamMaxStore: 1 << 20}).ClientURL()), 1)
	must(t, prepare(d, "test"))
	log, text := journal("0"), strings.Repeat("x", 100<<10)
	var after uint64
	for {
		sequence, err := d.Append(t.Context(), log, after, []byte(text))
		if err != nil {
			if errors.Is(err, engine.ErrConflict) || errors.Is(err, engine.ErrClosed) {
				t.Fatalf("a full store gave %v", err)
			}
			wantError(t, err, "resource")
			break
		}
		if after = sequence; after > 20 {
			t.Fatal("the store is not limited")
		}
	}
	if texts, _ := readAll(t, d, log); uint64(len(texts)) != after {
		t.Errorf("%d of %d entries are left", len(texts), after)
	}
	must(t, d.Trim(t.Context(), log, after))
	fill(t, d, log, "there is room again")
}

func TestStreamsThatCouldLoseRecordsAreRefused(t *testing.T) {
	t.Parallel()
	nc := connect(t, testserver.Start(t, &server.Options{}).ClientURL())
	js, err := natsjs.New(nc)
	must(t, err)
	d := driverOn(t, nc, 1)
	for i, test := range []struct {
		flaw   string
		change func(*natsjs.StreamConfig)
	}{
		{"", func(c *natsjs.StreamConfig) { c.MaxBytes, c.Discard = 1<<20, natsjs.DiscardNew }},
		{"removes records", func(c *natsjs.StreamConfig) { c.MaxBytes = 1 << 20 }},
		{"removes records", func(c *natsjs.StreamConfig) { c.MaxAge = time.Hour }},
		{"removes records", func(c *natsjs.StreamConfig) { c.MaxMsgsPerSubject = 1 }},
		{"removes records", func(c *natsjs.StreamConfig) { c.Retention = natsjs.InterestPolicy }},
		{"only in memory", func(c *natsjs.StreamConfig) { c.Storage = natsjs.MemoryStorage }},
		{"only in memory", func(c *natsjs.StreamConfig) { c.PersistMode = natsjs.AsyncPersistMode }},
		{"no messages of 1 MiB", func(c *natsjs.StreamConfig) { c.MaxMsgSize = 1000 }},
		{"direct gets", func(c *natsjs.StreamConfig) { c.AllowDirect = false }},
		{"exactly the subjects", func(c *natsjs.StreamConfig) { c.Subjects = []string{"other"} }},
		{"subjects overlap", func(c *natsjs.StreamConfig) { c.Name = "other" }},
	} {
		name := fmt.Sprint("c", i)
		config := natsjs.StreamConfig{Name: "weft-" + name + "-journal", Subjects: []string{"weft." + name + ".journal.*"}, AllowDirect: true}
		test.change(&config)
		_, err := js.CreateStream(t.Context(), config)
		must(t, err)
		if err := prepare(d, name); test.flaw == "" {
			must(t, err)
		} else if wantError(t, err, test.flaw); !errors.Is(err, engine.ErrRefused) {
			t.Errorf("%v is no refusal", err)
		}
	}
	wantError(t, prepare(driverOn(t, nc, 3), "c0"), "has 1 of the 3 replicas")
	wantError(t, prepare(driverOn(t, nc, 3), "new"), "refused: $JS.API.STREAM.CREATE.weft-new-checkpoint")
}

func TestAMissingPermissionIsNamed(t *testing.T) {
	t.Parallel()
	rights := &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"$JS.>"}}}
	s := testserver.Start(t, &server.Options{Users: []*server.User{{Username: "guest", Password: "guest", Permissions: rights}}})
	err := prepare(driverOn(t, connect(t, s.ClientURL(), nats.UserInfo("guest", "guest")), 1), "test")
	wantError(t, err, `Permissions Violation for Publish to "$JS.API.STREAM.INFO.weft-test-checkpoint"`)
}

func TestUnfitConnectionsAreRefused(t *testing.T) {
	t.Parallel()
	url := testserver.Start(t, &server.Options{}).ClientURL()
	small := testserver.Start(t, &server.Options{MaxPayload: 64 << 10}).ClientURL()
	for _, test := range []struct {
		nc       *nats.Conn
		replicas int
		want     string
	}{
		{nil, 1, "nil or closed"},
		{connect(t, url), 0, "1 to 5"},
		{connect(t, url), 6, "1 to 5"},
		{connect(t, url, nats.NoEcho()), 1, "NoEcho"},
		{connect(t, small), 1, "max_payload"},
	} {
		_, err := jetstream.New(test.nc, test.replicas)
		wantError(t, err, test.want)
	}
}
