// Package metrics shows a host's [cluster.Monitor] to Prometheus. It is apart
// from package cluster, so that other programs do not link Prometheus.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/weft-ecs/weft/scheduler/cluster"
)

// NewCollector returns a collector of the host that has the monitor in its
// [cluster.Config]. The names begin with "weft_cluster_". To register several
// hosts of one process, label each with [prometheus.WrapRegistererWith].
func NewCollector(monitor *cluster.Monitor) prometheus.Collector {
	if monitor == nil {
		panic("weft: NewCollector was given a nil monitor; give it the one in the host's Config")
	}
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(monitor.Metrics(), out) })
}

func collect(m cluster.Metrics, out chan<- prometheus.Metric) {
	gauge := func(name string, value int, help string) {
		out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(value))
	}
	counter := func(name string, value float64, help string) {
		out <- prometheus.MustNewConstMetric(describe(name+"_total", help), prometheus.CounterValue, value)
	}
	gauge("shards", m.Shards, "Shards that run on this host.")
	gauge("worlds", m.Worlds, "Worlds that run on this host.")
	counter("frames", float64(m.Frames), "Live frames of worlds.")
	counter("frame_seconds", m.FrameTime.Seconds(), "Time spent in live ticks of shards.")
	counter("overruns", float64(m.Overruns), "Ticks of shards that ended late.")
	counter("system_errors", float64(m.SystemErrors), "Failed frames, and panics of After and Close.")
	counter("inputs", float64(m.Inputs), "Values from clients and other shards that were journaled.")
	counter("refused_messages", float64(m.Refused), "Messages that got an error or were returned.")
	counter("commit_retries", float64(m.CommitRetries), "Appends to a journal that had to be repeated.")
	counter("commit_bytes", float64(m.CommitBytes), "Bytes of the records that were committed.")
	counter("claims", float64(m.Claims), "Shards that this host has taken.")
	counter("releases", float64(m.Releases), "Shards that this host has handed on.")
	counter("losses", float64(m.Losses), "Shards that another host has taken from this one.")
	counter("failures", float64(m.Failures), "Shards that could not be loaded or replayed.")
	counter("replays", float64(m.Replays), "Recoveries of a shard from its checkpoint and journal.")
	counter("replayed_frames", float64(m.ReplayedFrames), "Frames that recoveries have replayed.")
	counter("replay_seconds", m.ReplayTime.Seconds(), "Time spent in recoveries.")
	counter("checkpoints", float64(m.Checkpoints), "Checkpoints that were written.")
	counter("failed_checkpoints", float64(m.FailedCheckpoints), "Checkpoints that could not be saved or stored.")
	counter("checkpoint_bytes", float64(m.CheckpointBytes), "Bytes of the checkpoints that were written.")

	buckets := make(map[float64]uint64, len(m.CommitLatency))
	for bound, count := range m.CommitLatency {
		buckets[bound.Seconds()] = count
	}
	commits := describe("commit_seconds", "Time until a record of a journal was durable.")
	out <- prometheus.MustNewConstHistogram(commits, m.Commits, m.CommitTime.Seconds(), buckets)
}

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("weft_cluster_"+name, help, nil, nil)
}
