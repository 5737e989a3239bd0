package jetstream

import (
	"context"
	"errors"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

// A server is left after 10 to 14 seconds without progress, which is longer than the 9 that an election may take.
const (
	probeInterval = 2 * time.Second
	maxStalls     = 6
)

// watchServer moves the connection on when its server seems cut off from the others, until the driver is closed.
// Such a server still answers pings, so NATS itself would stay. A needless move only loses what was on its way.
func (d *driver) watchServer(interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var seen progress
	for {
		select {
		case <-d.open.Done():
			return
		case <-ticker.C:
		}
		cluster := d.watched.Load()
		if cluster == nil || !d.nc.Opts.AllowReconnect || len(d.nc.Servers()) < 2 {
			continue
		}
		sequence, err := d.probe(*cluster, interval)
		switch {
		case errors.Is(err, engine.ErrClosed):
			return
		case errors.Is(err, engine.ErrRefused):
			d.watched.Store(nil) // The next call names a cluster again, perhaps one that may be read.
		case !d.nc.IsConnected():
		case seen.stalled(d.nc.Stats().Reconnects, sequence, err):
			_ = d.nc.ForceReconnect() // It fails only once the connection is closed.
		}
	}
}

// watch has the journals of a cluster probed, unless those of another are.
func (d *driver) watch(cluster string) { d.watched.CompareAndSwap(nil, &cluster) }

// probe asks the leader for the sequence of the last record in any of a cluster's journals.
func (d *driver) probe(cluster string, timeout time.Duration) (uint64, error) {
	ctx, cancel := context.WithTimeout(d.open, timeout)
	defer cancel()
	last, err := d.last(ctx, streamName(cluster, engine.Journals), allSubjects(cluster, engine.Journals))
	return last.Sequence, err
}

// progress is what the probes have found.
type progress struct {
	reconnects uint64 // This tells one connection to a server from the next.
	sequence   uint64
	growing    bool // The journals have grown since the last move.
	stalls     int  // So many probes in a row have found no progress.
}

// stalled takes the result of a probe, and reports whether it is time to move.
//
// An answer is not enough, since a leader that is cut off answers for up to 20 seconds: the journals must grow,
// as they do while any host runs. If they stand still on the next server too, then no host runs, and the connection stays.
func (p *progress) stalled(reconnects, sequence uint64, err error) bool {
	if reconnects != p.reconnects {
		p.reconnects, p.stalls = reconnects, 0 // A server that has just started gets the time for an election.
	}
	switch {
	case err == nil && sequence != p.sequence:
		p.sequence, p.growing, p.stalls = sequence, true, 0
	case err == nil && !p.growing:
		p.stalls = 0
	default:
		p.stalls++
	}
	if p.stalls < maxStalls {
		return false
	}
	p.growing, p.stalls = false, 0
	return true
}
