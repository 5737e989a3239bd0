package localcluster

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	natsjs "github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

// These follow from nats.conf.
const (
	Name       = "game" // Its users have rights to this cluster.
	Replicas   = 3
	HostUser   = "host"
	ClientUser = "client"
)

// Gossip is the caller of the links that servers learn of from each other.
// They need none of them, so a test that cuts links keeps these silent.
const Gossip = "gossip"

// A Via returns the address at which one process reaches another that listens at an address.
// Tests put proxies there.
type Via func(from, to, address string) string

// A Cluster is for one goroutine at a time.
type Cluster struct {
	Servers, Hosts []*Process

	dir, config string
	via         Via
	addresses   []string // The servers take clients at these.
	started     int      // So many hosts have been given a name.
	passwords   map[string]string
}

// Start starts the servers, with their data and logs in dir. It does not wait for them.
// The config is [ServerConfig], perhaps with additions, and via may be nil.
func Start(dir, config string, via Via) (*Cluster, error) {
	if via == nil {
		via = func(_, _, address string) string { return address }
	}
	addresses, err := freeAddresses(2 * Replicas)
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, config: config, via: via, addresses: addresses[:Replicas], passwords: map[string]string{}}
	for _, user := range []string{"route", HostUser, ClientUser} {
		c.passwords[user] = cryptorand.Text()
	}
	for i := range Replicas {
		server := c.process(serverName(i), nil, c.serverEnv(i, addresses[Replicas:]))
		c.Servers = append(c.Servers, server)
		if err := server.Start(); err != nil {
			c.Close()
			return nil, err
		}
	}
	return c, nil
}

func serverName(i int) string { return fmt.Sprint("nats-", i+1) }

// serverEnv fills in nats.conf. The server parses each value, so they are quoted.
func (c *Cluster) serverEnv(i int, routeAddresses []string) []string {
	name := serverName(i)
	var routes []string
	for j, address := range routeAddresses {
		if j != i {
			address = c.via(name, serverName(j), address)
		}
		routes = append(routes, strconv.Quote("nats://route:"+c.passwords["route"]+"@"+address))
	}
	return []string{
		roleVariable + "=" + serverRole,
		configVariable + "=" + c.config,
		advertiseVariable + "=" + c.via(Gossip, name, routeAddresses[i]),
		"SERVER_NAME=" + name,
		"STORE_DIR=" + quote(filepath.Join(c.dir, name)),
		"CLIENT_ADDRESS=" + quote(c.addresses[i]),
		"ROUTE_ADDRESS=" + quote(routeAddresses[i]),
		"ROUTES=[" + strings.Join(routes, ",") + "]",
		"ROUTE_PASSWORD=" + quote(c.passwords["route"]),
		"HOST_PASSWORD=" + quote(c.passwords[HostUser]),
		"CLIENT_PASSWORD=" + quote(c.passwords[ClientUser]),
	}
}

// quote writes a string of the server's configuration, which has fewer escapes than Go.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// process leaves out the variables that lead the user's own commands to other servers.
func (c *Cluster) process(name string, args, env []string) *Process {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "NATS_") })
	return &Process{Name: name, Log: filepath.Join(c.dir, name+".log"), args: args, env: append(inherited, env...)}
}

// StartHost runs "weft-cluster host" with more flags.
func (c *Cluster) StartHost(flags ...string) (*Process, error) {
	c.started++
	name := fmt.Sprint("host-", c.started)
	args := append([]string{"host", "--cluster", Name, "--address", name}, flags...)
	host := c.process(name, args, append(c.env(name, HostUser), roleVariable+"="+hostRole))
	c.Hosts = append(c.Hosts, host)
	return host, host.Start()
}

// Host returns the host whose address is the name, or nil.
func (c *Cluster) Host(name string) *Process {
	if i := slices.IndexFunc(c.Hosts, func(p *Process) bool { return p.Name == name }); i >= 0 {
		return c.Hosts[i]
	}
	return nil
}

// env returns the variables with which a command of weft-cluster reaches the servers as a user.
func (c *Cluster) env(caller, user string) []string {
	return []string{"NATS_URL=" + c.urls(caller), "NATS_USER=" + user, "NATS_PASSWORD=" + c.passwords[user]}
}

// Flags returns the flags with which a command that runs in this process reaches the cluster as a user.
func (c *Cluster) Flags(caller, user string) []string {
	return []string{"--cluster", Name, "--nats", c.urls(caller), "--user", user, "--password", c.passwords[user]}
}

func (c *Cluster) urls(caller string) string {
	var urls []string
	for i, address := range c.addresses {
		urls = append(urls, "nats://"+c.via(caller, serverName(i), address))
	}
	return strings.Join(urls, ",")
}

// Connect waits until a server takes the user. The caller is a name for [Via].
func (c *Cluster) Connect(ctx context.Context, caller, user string, options ...nats.Option) (nc *nats.Conn, err error) {
	urls := c.urls(caller)
	options = append([]nats.Option{nats.UserInfo(user, c.passwords[user]), nats.NoCallbacksAfterClientClose()}, options...)
	err = retry(ctx, func() (err error) {
		nc, err = jetstream.Connect(urls, options...)
		return err
	})
	return nc, err
}

// Journals waits until the journals' stream has a leader, and returns that and the number of records ever written.
// The connection is a [HostUser]'s.
func (c *Cluster) Journals(ctx context.Context, nc *nats.Conn) (leader *Process, records uint64, err error) {
	js, err := natsjs.New(nc)
	if err != nil {
		return nil, 0, err
	}
	err = retry(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		stream, err := js.Stream(ctx, "weft-"+Name+"-journal")
		if err != nil {
			return err
		}
		info := stream.CachedInfo()
		for _, server := range c.Servers {
			if info.Cluster != nil && info.Cluster.Leader == server.Name {
				leader, records = server, info.State.LastSeq
				return nil
			}
		}
		return errors.New("the journals have no leader")
	})
	return leader, records, err
}

// Close kills all the processes.
func (c *Cluster) Close() {
	for _, p := range slices.Concat(c.Hosts, c.Servers) {
		p.Kill()
	}
}

func retry(ctx context.Context, attempt func() error) error {
	for {
		err := attempt()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", context.Cause(ctx), err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// freeAddresses returns addresses on loopback that were free a moment ago. Their ports are below those that
// systems hand out by themselves, so that none is given away while its server restarts.
func freeAddresses(count int) (addresses []string, err error) {
	const first, ports = 20_000, 12_000
	for range 100 * count {
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", first+rand.IntN(ports))); err != nil {
			continue
		}
		defer listener.Close()
		if addresses = append(addresses, listener.Addr().String()); len(addresses) == count {
			return addresses, nil
		}
	}
	return nil, fmt.Errorf("finding a free port: %w", err)
}
