package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/weft-ecs/weft/internal/testserver"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// startServer starts a lone server in this process, and returns the flag that leads to it.
func startServer(t *testing.T, options *server.Options) (flag string) {
	return "--nats=nats://" + testserver.Start(t, options).Addr().String()
}

// A runningHost is the command host, in this process.
type runningHost struct {
	mu     sync.Mutex
	log    bytes.Buffer
	stop   context.CancelFunc
	status func() int // This waits for the end.
}

func startHost(t *testing.T, flags ...string) *runningHost {
	h, ended := &runningHost{}, make(chan int, 1)
	ctx, stop := context.WithCancel(withPatience(t))
	h.stop, h.status = stop, sync.OnceValue(func() int { return <-ended })
	go func() { ended <- execute(ctx, append([]string{"host", "--replicas=1", "--shards=4"}, flags...), h, h) }()
	t.Cleanup(func() {
		if stop(); h.status() != 0 {
			t.Errorf("the host ended with %d:\n%s", h.status(), h)
		}
	})
	return h
}

func (h *runningHost) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.Write(p)
}

func (h *runningHost) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.String()
}

// awaitStatus asks until so many hosts answer.
func awaitStatus(t *testing.T, hosts int, flags ...string) (status cluster.Status) {
	t.Helper()
	for ctx := withPatience(t); len(status.Hosts) != hosts; pause(ctx, 20*time.Millisecond) {
		must(t, ctx.Err())
		must(t, json.Unmarshal([]byte(succeed(t, "status --json", flags...)), &status))
	}
	return status
}

// awaitParts reads a text until it has all the parts, since a busy host may be late to answer or to count.
func awaitParts(t *testing.T, read func() string, parts ...string) {
	t.Helper()
	text := read()
	lacks := func(part string) bool { return !strings.Contains(text, part) }
	for ctx := withPatience(t); slices.ContainsFunc(parts, lacks) && ctx.Err() == nil; text = read() {
		pause(ctx, 20*time.Millisecond)
	}
	wantParts(t, text, parts...)
}

func TestAnOperatorsCommands(t *testing.T) {
	t.Parallel()
	nats := startServer(t, &server.Options{})
	wantRefusal(t, exitFailure, "check --cluster", "status --timeout 100ms", nats)
	wantRefusal(t, exitFailure, "replicas", "host", nats)
	wantRefusal(t, exitFailure, `"a.*"`, "status --cluster a.*", nats)
	wantRefusal(t, exitFailure, "--metrics", "host --metrics nowhere", nats)

	east, west := startHost(t, nats, "--address=east", "--metrics=127.0.0.1:0"), startHost(t, nats, "--address=west")
	awaitStatus(t, 2, nats)
	wantParts(t, succeed(t, "play --rooms 8 --for 300ms", nats), "inputs acknowledged")
	wantParts(t, succeed(t, "move room-1 west", nats), "room-1 runs on west")
	awaitParts(t, func() string { return succeed(t, "status", nats) }, "east", "west", "serving", "s3")
	wantRefusal(t, exitFailure, "north", "move room-1 north", nats)
	wantRefusal(t, exitFailure, "north", "drain north", nats)
	wantRefusal(t, exitFailure, "s9", "adopt s9 east", nats)

	wantParts(t, succeed(t, "drain west", nats), "west is drained")
	if west.status() != 0 {
		t.Errorf("the drained host logged:\n%s", west)
	}
	succeed(t, "play --rooms 8 --for 300ms", nats) // The rooms exist now.
	metrics := func() string {
		response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`).FindString(east.String()))
		must(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		must(t, err)
		return string(page)
	}
	awaitParts(t, metrics, "weft_cluster_worlds 8\n", "weft_cluster_commit_seconds_bucket", "weft_cluster_replays_total", "go_goroutines")

	// Without a host, an order can only time out. A busy machine may not even have dialed by then.
	east.stop()
	east.status()
	awaitParts(t, func() string { return run(t.Context(), "move room-1 east --timeout 200ms", nats).stderr }, "may still do what was asked")
}

func TestWhatHostsSayStaysText(t *testing.T) {
	var out strings.Builder
	must(t, printStatus(&out, &cluster.Status{
		Hosts:  []cluster.HostStatus{{ID: "a", Address: "x\ty\x1b[2J", Draining: true}},
		Shards: []cluster.ShardStatus{{Name: "s0", State: cluster.ShardFailed, Failure: "wrong\nchecksum"}},
	}))
	wantParts(t, out.String(), `"x\ty\x1b[2J"`, "draining", `s0 has failed: "wrong\nchecksum"`)
}
