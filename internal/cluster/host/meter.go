package host

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// Metrics is cluster.Metrics, which describes the fields.
type Metrics struct {
	Shards, Worlds int

	Frames, Overruns, SystemErrors uint64
	FrameTime                      time.Duration
	Inputs, Refused                uint64

	Commits, CommitRetries, CommitBytes uint64
	CommitTime                          time.Duration
	CommitLatency                       map[time.Duration]uint64

	Claims, Releases, Losses, Failures uint64

	Replays, ReplayedFrames uint64
	ReplayTime              time.Duration

	Checkpoints, FailedCheckpoints, CheckpointBytes uint64
}

// The bounds of the commit latency double from the first, which is a quarter of a millisecond, up to 8 s.
const (
	firstBound = 250 * time.Microsecond
	bounds     = 16
)

// A Meter counts what hosts do. The zero value is ready, and any goroutine may use it.
type Meter struct {
	mu      sync.Mutex
	metrics Metrics
	within  [bounds]uint64
}

func (m *Meter) update(f func(*Metrics)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f(&m.metrics)
}

func (m *Meter) commit(size, retries int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.metrics.Commits++
	m.metrics.CommitRetries += uint64(retries)
	m.metrics.CommitBytes += uint64(size)
	m.metrics.CommitTime += took
	for i := range m.within {
		if took <= firstBound<<i {
			m.within[i]++
		}
	}
}

// Read returns a copy of the metrics.
func (m *Meter) Read() Metrics {
	m.mu.Lock()
	defer m.mu.Unlock()
	metrics := m.metrics
	metrics.CommitLatency = make(map[time.Duration]uint64, bounds)
	for i, n := range m.within {
		metrics.CommitLatency[firstBound<<i] = n
	}
	return metrics
}

// A limiter lets so many lines into the log in each period.
const (
	limitLines  = 5
	limitPeriod = 10 * time.Second
)

// A limiter keeps a problem that comes with each frame from flooding the log. Any goroutine may use it.
type limiter struct {
	mu             sync.Mutex
	since          time.Time
	lines, skipped int
}

func (l *limiter) log(logger *slog.Logger, level slog.Level, message string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.since) >= limitPeriod {
		l.since, l.lines = time.Now(), 0
	}
	if l.lines >= limitLines {
		l.skipped++
		return
	}
	if l.skipped > 0 {
		args = append(args, "skipped", l.skipped)
	}
	l.lines, l.skipped = l.lines+1, 0
	logger.Log(context.Background(), level, message, args...)
}
