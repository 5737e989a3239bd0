package jetstream

import (
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
)

// A noDialer keeps a test from the network.
type noDialer struct{}

func (noDialer) Dial(string, string) (net.Conn, error) { return nil, errors.New("dialed") }

func TestThereIsNoDefaultURL(t *testing.T) {
	for _, urls := range []string{"", " ", " , /"} {
		if _, err := Connect(urls, nats.SetCustomDialer(noDialer{})); err == nil || !strings.Contains(err.Error(), "no URL") {
			t.Errorf("%q gave %v", urls, err)
		}
	}
}

func TestAMalformedURLIsNotRepeated(t *testing.T) {
	for _, urls := range []string{"nats://me:open sesame@127.0.0.1", "nats://me:sesame/@127.0.0.1", "me:sesame@127.0.0.1:port"} {
		_, err := Connect(urls, nats.SetCustomDialer(noDialer{}))
		if err == nil || !strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q gave %v", urls, err)
		}
	}
}
