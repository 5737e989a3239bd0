package memory

import (
	"testing"
	"testing/synctest"

	"github.com/weft-ecs/weft/internal/engine"
)

func TestASubscriptionMayBeCanceledTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, topic := New(1).Connect(), engine.Topic{Cluster: "test", Group: engine.Hosts, Key: "all"}
		cancel, err := conn.Subscribe(topic, func(data []byte) { t.Errorf("received %q", data) })
		if err != nil {
			t.Fatal(err)
		}
		cancel()
		cancel()
		if err := conn.Publish(topic, []byte("late")); err != nil {
			t.Fatal(err)
		}
	})
}
