package embedded

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/engine"
)

func TestRecordsOutlastTheEngine(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "made", "on demand")
	d := open(t, dir)
	if d.server.Addr() != nil || d.server.ClusterAddr() != nil || !d.server.JetStreamConfig().SyncAlways {
		t.Errorf("the server listens on %v and %v, with %+v", d.server.Addr(), d.server.ClusterAddr(), d.server.JetStreamConfig())
	}
	must(t, prepare(d, "test"))
	fill(t, d, journal("0"), "a", "b")
	must(t, d.Close())
	if err := prepare(d, "test"); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("a closed engine gave %v", err)
	}
	if texts, _ := readAll(t, open(t, dir), journal("0")); !slices.Equal(texts, []string{"a", "b"}) {
		t.Errorf("the log holds %q", texts)
	}
}

func TestADirectoryHasOneServer(t *testing.T) {
	dir, addresses := t.TempDir(), freeAddresses(t, 3)
	first := open(t, dir)
	_, err := Open(dir, silent)
	wantError(t, err, "another engine has the directory open")
	must(t, first.Close())
	_, err = Open(dir, silent, Peers(addresses[0], addresses...))
	wantError(t, err, "give the same Peers as before")
	open(t, dir)
}

func TestOthersConnectToAnEngineThatListens(t *testing.T) {
	address := freeAddresses(t, 1)[0]
	d := open(t, t.TempDir(), Listen(address))
	must(t, prepare(d, "test"))
	fill(t, driverOn(t, connect(t, address), 1), journal("0"), "from outside")
	if entry := last(t, d, journal("0")); string(entry.Data) != "from outside" {
		t.Errorf("the last entry is %q", entry.Data)
	}
}

func TestAFailedOpenSaysWhyAndLeavesTheDirectoryFree(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, test := range []struct {
		dir    string
		option Option
		want   string
	}{
		{"", Option{}, "no directory"},
		{file, Option{}, "mkdir"},
		{dir, Logger(nil), "nil"},
		{dir, Listen(taken.Addr().String()), "listening on port"},
		{t.TempDir(), Peers(taken.Addr().String(), freeAddresses(t, 2)...), "listening on router port"},
		{dir, Peers(taken.Addr().String(), taken.Addr().String()), "it takes 3"},
	} {
		_, err := Open(test.dir, silent, test.option)
		wantError(t, err, test.want)
	}
	open(t, dir)
}

func TestAnAddressNeedsAHostAndAPort(t *testing.T) {
	for _, address := range []string{"", ":4222", "127.0.0.1", "127.0.0.1:65536", "127.0.0.1:nats"} {
		_, _, err := splitAddress(address)
		wantError(t, err, "not a host and a port")
	}
	_, _, err := splitAddress("127.0.0.1:0")
	wantError(t, err, "has port 0")
}

// BenchmarkFirstCommit measures from Open on a new directory to the first durable record.
func BenchmarkFirstCommit(b *testing.B) {
	for b.Loop() {
		d := open(b, b.TempDir())
		must(b, prepare(d, "test"))
		fill(b, d, journal("0"), "first")
		b.StopTimer()
		must(b, d.Close())
		b.StartTimer()
	}
}
