// Package testserver starts a lone NATS server in the process. Only tests use it.
package testserver

import (
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// patience is long enough for a busy machine. The server's own limits on a handshake are two seconds.
const patience = time.Minute

// Start returns a server with JetStream on a free port of loopback, which ends with the test. It completes the options.
func Start(t testing.TB, options *server.Options) *server.Server {
	t.Helper()
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", server.RANDOM_PORT, true, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	options.AuthTimeout, options.TLSTimeout = patience.Seconds(), patience.Seconds()
	s, err := server.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(patience) {
		t.Fatal("the server did not start")
	}
	return s
}
