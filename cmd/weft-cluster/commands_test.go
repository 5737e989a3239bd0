package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

// startServer starts a lone server in this process, and returns the flag that leads to it.
func startServer(t *testing.T, options *server.Options) (flag string) {
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", server.RANDOM_PORT, true, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	options.AuthTimeout, options.TLSTimeout = 60, 60
	s, err := server.NewServer(options)
	must(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return "--nats=nats://" + s.Addr().String()
}

// A runningHost is the command host, in this process.
type runningHost struct {
	mu     sync.Mutex
	log    bytes.Buffer
	stop   context.CancelFunc
	status func() int // waits for the end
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
	wantParts(t, succeed(t, "status", nats), "east", "west", "serving", "s3")
	wantRefusal(t, exitFailure, "north", "move room-1 north", nats)
	wantRefusal(t, exitFailure, "north", "drain north", nats)
	wantRefusal(t, exitFailure, "s9", "adopt s9 east", nats)

	wantParts(t, succeed(t, "drain west", nats), "west is drained")
	if west.status() != 0 {
		t.Errorf("the drained host logged:\n%s", west)
	}
	succeed(t, "play --rooms 8 --for 300ms", nats) // The rooms exist now.
	response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`).FindString(east.String()))
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	wantParts(t, string(page), "weft_cluster_worlds 8\n", "weft_cluster_commit_seconds_bucket", "weft_cluster_replays_total", "go_goroutines")
}

func TestWhatHostsSayStaysText(t *testing.T) {
	var out strings.Builder
	must(t, printStatus(&out, &cluster.Status{
		Hosts:  []cluster.HostStatus{{ID: "a", Address: "x\ty\x1b[2J", Draining: true}},
		Shards: []cluster.ShardStatus{{Name: "s0", State: cluster.ShardFailed, Failure: "wrong\nchecksum"}},
	}))
	wantParts(t, out.String(), `"x\ty\x1b[2J"`, "draining", `s0 has failed: "wrong\nchecksum"`)
}
