//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const rigHosts = 3

// A rig is three servers and three hosts, as processes, and players in this one.
type rig struct {
	*localcluster.Cluster
	t          testing.TB
	ctx        context.Context // This is renewed for each step, so that a hang fails with a message.
	admin      *nats.Conn      // This has a host's rights, which the audit needs.
	engine     *cluster.Engine // This is on admin.
	client     *cluster.Client // This has only a client's rights.
	clientConn *nats.Conn
	players    *clusterkinds.Players

	hostFlags []string
	retired   []*localcluster.Process // These hosts have been replaced.
}

func newRig(t testing.TB, via localcluster.Via, seed uint64, hostFlags ...string) *rig {
	local, err := localcluster.Start(t.TempDir(), localcluster.ServerConfig, via)
	must(t, err)
	r := &rig{Cluster: local, t: t, hostFlags: hostFlags}
	t.Cleanup(r.close)
	r.renew()
	r.admin, r.engine = r.connect(localcluster.HostUser)
	for range rigHosts {
		_, err := r.StartHost(hostFlags...)
		must(t, err)
	}
	nc, engine := r.connect(localcluster.ClientUser)
	r.clientConn = nc
	r.client, err = cluster.Dial(r.ctx, engine, localcluster.Name)
	must(t, err)
	t.Cleanup(func() { r.client.Close() })
	r.players = clusterkinds.NewPlayers(r.client, seed)
	return r
}

func (r *rig) renew() { r.ctx = withPatience(r.t) }

// connect fails the test if the user is ever refused a subject.
func (r *rig) connect(user string) (*nats.Conn, *cluster.Engine) {
	nc, err := r.Connect(r.ctx, user, user, nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		if errors.Is(err, nats.ErrPermissionViolation) {
			r.t.Errorf("%s: %v", user, err)
		}
	}))
	must(r.t, err)
	engine, release, err := engineOn(nc, localcluster.Replicas)
	must(r.t, err)
	r.t.Cleanup(release)
	return nc, engine
}

// close kills the processes and reads their logs.
func (r *rig) close() {
	r.Close()
	logs := map[string][]byte{}
	for _, p := range slices.Concat(r.retired, r.Hosts, r.Servers) {
		logs[p.Name], _ = os.ReadFile(p.Log)
		for _, sign := range []string{"DATA RACE", "panic: ", "fatal error: ", "Violation"} {
			if at := bytes.Index(logs[p.Name], []byte(sign)); at >= 0 {
				r.t.Errorf("%s logged: %.4000s", p.Name, logs[p.Name][at:])
			}
		}
	}
	if r.t.Failed() {
		for name, log := range logs {
			lines := strings.Split(string(log), "\n")
			r.t.Logf("the log of %s ends:\n%s", name, strings.Join(lines[max(0, len(lines)-60):], "\n"))
		}
	}
}

func (r *rig) awaitHosts(count int) *cluster.Status {
	r.t.Helper()
	status, err := awaitHosts(r.ctx, r.client, count)
	if err != nil {
		status, _ = r.client.Status(withPatience(r.t))
		r.t.Fatalf("%v; the status is %+v", err, status)
	}
	return status
}

func (r *rig) status() *cluster.Status {
	r.t.Helper()
	status, err := r.client.Status(r.ctx)
	must(r.t, err)
	return status
}

func (r *rig) awaitStatus(what string, reached func(*cluster.Status) bool) {
	r.t.Helper()
	for status := r.status(); !reached(status); pause(r.ctx, 50*time.Millisecond) {
		next, err := r.client.Status(r.ctx)
		if err != nil {
			r.t.Fatalf("waiting for %s: %v; the status was %+v", what, err, status)
		}
		status = next
	}
}

// owner returns the host on which a world runs.
func (r *rig) owner(world string) *localcluster.Process {
	at, err := r.client.Locate(r.ctx, world)
	must(r.t, err)
	return r.Host(at.Address)
}

func (r *rig) journals() (leader *localcluster.Process, records uint64) {
	leader, records, err := r.Journals(r.ctx, r.admin)
	must(r.t, err)
	return leader, records
}

// awaitCommits returns once the journals have grown, and so have a leader with a majority.
func (r *rig) awaitCommits() {
	_, before := r.journals()
	for records := before; records <= before+1; _, records = r.journals() {
		pause(r.ctx, 50*time.Millisecond)
	}
}

func (r *rig) start(processes ...*localcluster.Process) {
	for _, p := range processes {
		must(r.t, p.Start())
	}
}

// play sends each room so many inputs a second while a function runs.
func (r *rig) play(rate int, during func()) clusterkinds.Waits {
	r.t.Helper()
	r.renew()
	stop := r.players.Play(r.ctx, rate)
	during()
	waits, err := stop()
	must(r.t, err)
	return waits
}

// auditRunning is for hosts that keep their journals.
func (r *rig) auditRunning() *audit.Report {
	r.t.Helper()
	r.renew()
	report, err := r.players.AuditRunning(r.ctx, r.engine, localcluster.Name)
	must(r.t, err)
	if report.Trimmed > 0 {
		r.t.Errorf("%d journals were not replayed from frame 0", report.Trimmed)
	}
	return report
}

// auditStopped drains all hosts first, so that none trims what the audit reads.
func (r *rig) auditStopped() *audit.Report {
	r.t.Helper()
	r.renew()
	for {
		pause(r.ctx, time.Second) // for travelers to arrive
		for _, host := range r.Hosts {
			must(r.t, host.Stop())
		}
		report, err := r.players.Audit(r.ctx, r.engine, localcluster.Name)
		if !errors.Is(err, clusterkinds.ErrMissing) || report.InTransit == 0 {
			must(r.t, err)
			return report
		}
		r.start(r.Hosts...)
		r.awaitHosts(rigHosts)
	}
}
