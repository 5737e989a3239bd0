package cluster

import (
	"time"

	"github.com/weft-ecs/weft/internal/cluster/host"
)

// A Monitor counts what the hosts do whose [Config] has it. The zero value is ready.
type Monitor struct{ meter host.Meter }

// Metrics returns the figures as they are now. Any goroutine may call it at any time.
func (m *Monitor) Metrics() Metrics { return Metrics(m.meter.Read()) }

// Metrics are a host's figures. All but the first two are totals, which only rise.
type Metrics struct {
	// Shards and Worlds are those that are running here.
	Shards, Worlds int

	// Frames counts the live frames of worlds, and Overruns the ticks of shards that ended after the next was due.
	// SystemErrors counts the frames that returned an error, and the panics of After and Close.
	Frames, Overruns, SystemErrors uint64
	// FrameTime is what the ticks took: their inputs, their frames and After.
	FrameTime time.Duration
	// Inputs counts the values that shards have journaled, from clients and from other shards, borders aside.
	// Refused counts the messages of any sort that got an error or were returned.
	Inputs, Refused uint64

	// Commits counts the records that were stored, and CommitRetries their attempts that had failed before.
	Commits, CommitRetries, CommitBytes uint64
	CommitTime                          time.Duration
	// CommitLatency says for each of some bounds how many commits took at most so long.
	CommitLatency map[time.Duration]uint64

	// Each claim of a shard ends in a release, in a loss to another host, or in a failure to load or replay it.
	Claims, Releases, Losses, Failures uint64

	// Replays counts the recoveries that succeeded, ReplayedFrames their shards' frames, and ReplayTime includes loading.
	Replays, ReplayedFrames uint64
	ReplayTime              time.Duration

	// Checkpoints counts those that were stored, and FailedCheckpoints those that could not be saved or stored.
	Checkpoints, FailedCheckpoints, CheckpointBytes uint64
}
