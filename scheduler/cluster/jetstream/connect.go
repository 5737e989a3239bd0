package jetstream

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// Connect is [nats.Connect] with the settings that a cluster needs. The
// connection reconnects for ever, and gives up a silent server within two
// seconds. By default NATS does the first 60 times, and the second in minutes.
//
// urls names one or more servers, with commas between them; there is no
// default. The options, such as credentials, override these settings.
func Connect(urls string, options ...nats.Option) (*nats.Conn, error) {
	if strings.Trim(urls, ",/ \t\r\n") == "" {
		return nil, errors.New("weft: no URL of a NATS server was given")
	}
	settings := []nats.Option{
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(200 * time.Millisecond),
		nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond),
		nats.PingInterval(500 * time.Millisecond),
		// A write to a silent server holds the connection's lock, and so holds up the pings too.
		nats.FlusherTimeout(2 * time.Second),
		nats.ReconnectOnFlusherError(),
	}
	nc, err := nats.Connect(urls, append(settings, options...)...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		// That error repeats the URL, and with it any password.
		return nil, errors.New(`weft: a URL of a NATS server is malformed; write "nats://HOST:PORT", and percent-encode any password in it`)
	}
	if err != nil {
		return nil, fmt.Errorf("weft: connecting to NATS: %w", err)
	}
	return nc, nil
}
