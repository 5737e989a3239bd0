package embedded

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strconv"

	"github.com/nats-io/nats-server/v2/server"
)

// peerReplicas is the number of copies that peers keep, and so the least number of peers.
const peerReplicas = 3

// An Option changes what [Open] starts.
type Option struct{ apply func(*settings) error }

type settings struct {
	server   server.Options
	replicas int
	logger   *slog.Logger
}

// Listen lets hosts and clients in other processes connect to an address such
// as "127.0.0.1:4222", with package jetstream. Whoever reaches it can read and
// change every world, so the host must be given: "0.0.0.0" means all interfaces.
func Listen(address string) Option {
	return Option{func(s *settings) (err error) {
		s.server.DontListen = false
		s.server.Host, s.server.Port, err = splitAddress(address)
		return err
	}}
}

// Peers makes the server one of three or more that keep three copies of each
// record. It listens for the others at self, and finds them at theirs. Whoever
// reaches these addresses can read and change every world. Without [Listen],
// it also takes clients on a free port of 127.0.0.1.
//
// Open does not wait for the others, but hosts and clients do. A directory
// belongs to one address for good, or to a server without peers.
func Peers(self string, others ...string) Option {
	return Option{func(s *settings) (err error) {
		all := slices.Concat([]string{self}, others)
		slices.Sort(all)
		if all = slices.Compact(all); len(all) < peerReplicas {
			return fmt.Errorf("the peers are %q, but it takes %d different ones to survive the loss of one", all, peerReplicas)
		}
		s.server.Routes = nil
		for _, address := range all {
			if _, _, err := splitAddress(address); err != nil {
				return err
			}
			s.server.Routes = append(s.server.Routes, &url.URL{Scheme: "nats", Host: address})
		}
		if s.server.DontListen {
			// A server looks for its peers only once it listens for clients.
			s.server.DontListen, s.server.Host, s.server.Port = false, "127.0.0.1", server.RANDOM_PORT
		}
		s.replicas, s.server.ServerName, s.server.Cluster.Name = peerReplicas, self, "weft"
		s.server.Cluster.Host, s.server.Cluster.Port, err = splitAddress(self)
		return err
	}}
}

// Logger sends the server's warnings and errors to a logger other than
// [slog.Default]. Its notices have the level Debug.
func Logger(logger *slog.Logger) Option {
	return Option{func(s *settings) error {
		if logger == nil {
			return errors.New("the logger is nil")
		}
		s.logger = logger
		return nil
	}}
}

// splitAddress refuses an empty host and port 0, which the server would take for all interfaces and its default port.
func splitAddress(address string) (host string, port int, err error) {
	host, digits, splitErr := net.SplitHostPort(address)
	number, parseErr := strconv.ParseUint(digits, 10, 16)
	if splitErr != nil || parseErr != nil || host == "" {
		return "", 0, fmt.Errorf("the address %q is not a host and a port, as in \"127.0.0.1:4222\"", address)
	}
	if number == 0 {
		return "", 0, fmt.Errorf("the address %q has port 0, but nothing would tell which port was chosen: name a free one", address)
	}
	return host, int(number), nil
}
