package cluster_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	interval = 50 * time.Millisecond
	lease    = 1500 * time.Millisecond
)

// A rig is a cluster on a broker in memory, with a clock that runs only when all wait.
type rig struct {
	*testing.T
	// ctx ends long after a test should have, so that one which would hang fails instead.
	ctx    context.Context
	broker *memory.Broker
	config cluster.Config
	kinds  []cluster.Kind
	builds map[string][]cluster.Kind
	hosts  []*host
	log    logBuffer
}

type host struct {
	address string
	conn    *memory.Conn
	monitor cluster.Monitor
	cancel  context.CancelFunc
	done    chan struct{}
	err     error
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func simulate(t *testing.T, seed uint64, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		r := &rig{T: t, ctx: ctx, broker: memory.New(seed), kinds: []cluster.Kind{bankKind(), ringKind(4)}, builds: map[string][]cluster.Kind{}}
		r.config = cluster.Config{Build: "1", Shards: 4, Interval: interval, Checkpoint: 2 * time.Second, Logger: slog.New(slog.NewTextHandler(&r.log, nil))}
		r.broker.SetFaults(memory.Faults{Latency: 2 * time.Millisecond})
		defer func() {
			for _, h := range r.hosts {
				h.kill()
			}
			if t.Failed() {
				log := r.log.String()
				t.Log(log[max(len(log)-6000, 0):])
			}
		}()
		test(r)
	})
}

// long skips a test under -short, as the race detector makes it ten times slower.
func long(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long")
	}
}

func wrap(conn *memory.Conn) *cluster.Engine { return (*cluster.Engine)(engine.Wrap(conn)) }

// start starts a host with the rig's present configuration and kinds.
func (r *rig) start() *host {
	h := &host{address: fmt.Sprint("host", len(r.hosts)), conn: r.broker.Connect(), done: make(chan struct{})}
	config, kinds := r.config, r.kinds
	config.Address, config.Monitor, r.builds[config.Build] = h.address, &h.monitor, kinds
	var ctx context.Context
	ctx, h.cancel = context.WithCancel(r.ctx)
	go func() {
		defer close(h.done)
		h.err = cluster.Serve(ctx, wrap(h.conn), config, kinds...)
	}()
	r.hosts = append(r.hosts, h)
	return h
}

func (h *host) kill() {
	h.conn.Close()
	h.cancel()
	<-h.done
}

func (h *host) drain() error {
	h.cancel()
	<-h.done
	return h.err
}

func (h *host) ended() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

func (r *rig) dial() *cluster.Client { return r.dialThrough(r.broker.Connect()) }

func (r *rig) dialThrough(conn *memory.Conn) *cluster.Client {
	r.Helper()
	client, err := cluster.Dial(r.ctx, wrap(conn), "")
	r.must(err)
	r.Cleanup(func() { client.Close() })
	return client
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// fails checks that an error is of a class, and has some words.
func (r *rig) fails(err, class error, words string) {
	r.Helper()
	if !errors.Is(err, class) || !strings.Contains(err.Error(), words) {
		r.Errorf("got the error %v, want %q with %q", err, class, words)
	}
}

func (r *rig) logged(words string) {
	r.Helper()
	if !strings.Contains(r.log.String(), words) {
		r.Errorf("the log lacks %q", words)
	}
}

// create makes so many worlds of a kind, and returns their ids.
func (r *rig) create(client *cluster.Client, kind string, n int) (ids []string) {
	r.Helper()
	for i := range n {
		ids = append(ids, fmt.Sprint(kind, i))
		r.must(client.Create(r.ctx, ids[i], kind, nil))
	}
	return ids
}

func (r *rig) wait(receipts ...*cluster.Receipt) (frame uint64) {
	r.Helper()
	for _, receipt := range receipts {
		var err error
		frame, err = receipt.Wait(r.ctx)
		r.must(err)
	}
	return frame
}

func (r *rig) refusal(receipt *cluster.Receipt) error {
	_, err := receipt.Wait(r.ctx)
	return err
}

// owner returns the host that runs a world.
func (r *rig) owner(client *cluster.Client, id string) *host {
	r.Helper()
	at, err := client.Locate(r.ctx, id)
	r.must(err)
	for _, h := range r.hosts {
		if h.address == at.Address {
			return h
		}
	}
	r.Fatalf("world %s is at %+v, which is no host", id, at)
	return nil
}

func (r *rig) status(client *cluster.Client) *cluster.Status {
	r.Helper()
	status, err := client.Status(r.ctx)
	r.must(err)
	return status
}

// audit drains the hosts that are left, and replays all journals from frame 0.
func (r *rig) audit(visit func(*cluster.World)) *audit.Report {
	r.Helper()
	for _, h := range r.hosts {
		h.cancel()
	}
	for _, h := range r.hosts {
		<-h.done
	}
	report, err := audit.Run(r.ctx, wrap(r.broker.Archive()), audit.Config{Kinds: r.kinds, Builds: r.builds, Visit: visit})
	r.must(err)
	if report.Trimmed > 0 || r.broker.TooLong() > 0 {
		r.Fatalf("%d journals are not whole, and %d messages were too long", report.Trimmed, r.broker.TooLong())
	}
	return report
}

// A sender posts numbered deposits, and remembers at which frames they were acknowledged.
type sender struct {
	client   *cluster.Client
	receipts map[string][]*cluster.Receipt
}

func newSender(client *cluster.Client) *sender {
	return &sender{client, map[string][]*cluster.Receipt{}}
}

func (s *sender) post(ids ...string) (receipts []*cluster.Receipt) {
	for _, id := range ids {
		receipt := cluster.Post(s.client, id, Deposit{Number: int64(len(s.receipts[id]) + 1)})
		s.receipts[id], receipts = append(s.receipts[id], receipt), append(receipts, receipt)
	}
	return receipts
}

// keepPosting posts to some worlds in each frame for a time, and returns the longest wait for a receipt.
func (r *rig) keepPosting(s *sender, ids []string, d time.Duration) (longest time.Duration) {
	var waiting sync.WaitGroup
	var mu sync.Mutex
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(interval) {
		start, receipts := time.Now(), s.post(ids...)
		waiting.Go(func() {
			for _, receipt := range receipts {
				_ = r.refusal(receipt) // auditDeposits looks at it.
			}
			mu.Lock()
			defer mu.Unlock()
			longest = max(longest, time.Since(start))
		})
	}
	waiting.Wait()
	return longest
}

// auditDeposits is audit, and checks that each deposit was read once, in order, in the frame that its receipt gives.
func (r *rig) auditDeposits(visit func(*cluster.World), senders ...*sender) *audit.Report {
	r.Helper()
	want, total := map[string]map[string]Account{}, 0
	for _, s := range senders {
		for id, receipts := range s.receipts {
			account := Account{Last: int64(len(receipts))}
			for _, receipt := range receipts {
				account.Frames += r.wait(receipt)
			}
			if want[id] == nil {
				want[id] = map[string]Account{}
			}
			want[id][s.client.Sender()], total = account, total+len(receipts)
		}
	}
	time.Sleep(4 * interval)
	seen := 0
	report := r.audit(func(w *cluster.World) {
		ledger := ledgerOf(w)
		if ledger.Disorder > 0 {
			r.Errorf("world %s has read %d values out of order", w.ID, ledger.Disorder)
		}
		for name, account := range want[w.ID] {
			if seen += int(account.Last); ledger.Accounts[name] != account {
				r.Errorf("world %s has %+v from %s, want %+v", w.ID, ledger.Accounts[name], name, account)
			}
		}
		if visit != nil {
			visit(w)
		}
	})
	if seen != total || report.Inputs < total {
		r.Errorf("%d deposits were acknowledged; the worlds stand for %d, and the journals hold %d inputs", total, seen, report.Inputs)
	}
	return report
}

// shardsByHost returns how many shards each host's address runs, and fails if one is not running.
func (r *rig) shardsByHost(client *cluster.Client) map[string]int {
	r.Helper()
	counts := map[string]int{}
	for _, s := range r.status(client).Shards {
		if s.State != cluster.ShardRunning {
			r.Fatalf("shard %s is %s: %s", s.Name, s.State, cmp.Or(s.Failure, "no failure"))
		}
		counts[s.Address]++
	}
	return counts
}
