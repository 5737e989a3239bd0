package jetstream

import (
	"context"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/internal/testserver"
)

// A script has a character for each probe: the journals have grown (+) or not (=), the probe fails (x), or it fails
// after a reconnection (r). A bar stands where the connection must move.
func TestWhenAServerIsLeft(t *testing.T) {
	for name, script := range map[string]string{
		"two slow elections":         "++xxxxx++xxxxx+",
		"a restart of all servers":   "++xxxxrxxxx++",
		"a follower that is cut off": "++xxxxxx|++",
		"a leader that is cut off":   "++====xx|++======|+",
		"no majority":                "xxxxxx|xxxxxx|xx",
		"no hosts":                   "++======|==============xxxxx=xx",
		"no cluster yet":             "==============+",
	} {
		var p progress
		var reconnects, sequence uint64
		var got string
		for _, c := range script {
			var err error
			switch c {
			case '|':
				continue
			case '+':
				sequence++
			case 'r':
				reconnects++
				fallthrough
			case 'x':
				err = nats.ErrNoResponders
			}
			if got += string(c); p.stalled(reconnects, sequence, err) {
				got += "|"
				reconnects++
			}
		}
		if got != script {
			t.Errorf("%s: got %s, want %s", name, got, script)
		}
	}
}

func TestAConnectionLeavesAServerThatOnlyAnswersPings(t *testing.T) {
	account := server.NewAccount("without-jetstream")
	useless := testserver.Start(t, &server.Options{
		Accounts: []*server.Account{account}, Users: []*server.User{{Username: "guest", Account: account}}, NoAuthUser: "guest",
	})
	sound := testserver.Start(t, &server.Options{})
	nc, err := Connect(useless.ClientURL()+","+sound.ClientURL(), nats.DontRandomize(), nats.PingInterval(time.Hour), nats.Timeout(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	defer nc.Close()
	d := newDriver(nc, 1, 20*time.Millisecond)
	defer d.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for ; ; time.Sleep(10 * time.Millisecond) {
		_, err := d.Last(ctx, engine.Log{Cluster: "test", Key: "settings"})
		if err == nil {
			break
		}
		if ctx.Err() != nil {
			t.Fatalf("the connection stays with %s: %v", nc.ConnectedUrl(), err)
		}
	}
	if nc.Stats().Reconnects == 0 {
		t.Error("the first server has answered")
	}
}
