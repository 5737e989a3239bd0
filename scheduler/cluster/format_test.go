package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/shard"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A sample is all logs of a cluster whose host was killed, and what the audit then found.
// Its worlds are of this package's kinds, which therefore must not change what they compute.
type sample struct {
	Logs []struct {
		Log     engine.Log
		Entries []engine.Entry
	}
	Report audit.Report
}

func (r *rig) loadSample() (s sample) {
	data, err := os.ReadFile("testdata/version1.json")
	r.must(err)
	r.must(json.Unmarshal(data, &s))
	for _, l := range s.Logs {
		r.broker.Rewrite(l.Log, func([]engine.Entry) []engine.Entry { return l.Entries })
	}
	r.config.Shards = 0
	return s
}

func TestVersion1StillRuns(t *testing.T) {
	simulate(t, 1, func(r *rig) {
		want := r.loadSample().Report
		got := r.audit(nil)
		for id, w := range want.Worlds {
			if got.Worlds[id] != w {
				r.Errorf("%s is %+v, want %+v", id, got.Worlds[id], w)
			}
		}
		if len(got.Worlds) != 7 || got.Checkpoints == 0 || got.Messages != want.Messages || got.InTransit == 0 {
			r.Errorf("the audit reports %+v, want %+v", got, want)
		}
		r.start()
		s := newSender(r.dial())
		r.keepPosting(s, []string{"bank0", "ring0"}, time.Second)
		time.Sleep(time.Second)
		coins := purse{}
		r.auditDeposits(coins.add, s)
		coins.check(r, 7)
	})
}

var firstJournal = engine.Log{Cluster: "weft", Store: engine.Journals, Key: "s0"}

// editRecord changes the first record of the first shard for which edit returns true.
func (r *rig) editRecord(edit func(*wire.Record) bool) {
	r.broker.Rewrite(firstJournal, func(entries []engine.Entry) []engine.Entry {
		for i, e := range entries {
			record, err := wire.RecordFormat.Decode(e.Data)
			if r.must(err); edit(&record) {
				entries[i].Data = wire.RecordFormat.Encode(record)
				return entries
			}
		}
		r.Fatal("the sample has no such record")
		return nil
	})
}

// editEntry is editRecord for an entry.
func (r *rig) editEntry(edit func(*wire.Entry) bool) {
	r.editRecord(func(record *wire.Record) bool {
		for i := range record.Entries {
			if edit(&record.Entries[i]) {
				return true
			}
		}
		return false
	})
}

// addGap adds a record that follows one which is missing.
func (r *rig) addGap() {
	r.broker.Rewrite(firstJournal, func(entries []engine.Entry) []engine.Entry {
		last := entries[len(entries)-1]
		record, err := wire.RecordFormat.Decode(last.Data)
		r.must(err)
		record.Previous, record.Position, record.Entries = last.Sequence+1, record.End(), nil
		return append(entries, engine.Entry{Sequence: last.Sequence + 2, Data: wire.RecordFormat.Encode(record)})
	})
}

func (r *rig) damageChunks() {
	r.broker.Rewrite(engine.Log{Cluster: "weft", Store: engine.Checkpoints, Key: "s0"}, func(entries []engine.Entry) []engine.Entry {
		for _, e := range entries {
			e.Data[len(e.Data)-1]++
		}
		return entries
	})
}

func TestTheAuditFindsWhatIsWrong(t *testing.T) {
	for words, damage := range map[string]func(*rig){
		"was written after":    (*rig).addGap,
		"wrong length or hash": (*rig).damageChunks,
		"neither the owner's": func(r *rig) {
			r.editRecord(func(record *wire.Record) bool { record.Token++; return len(record.Entries) > 0 })
		},
		"has checksum": func(r *rig) {
			r.editEntry(func(e *wire.Entry) bool {
				if e.Event == wire.Sampled {
					e.Number++
				}
				return e.Event == wire.Sampled
			})
		},
		"follows its message 1": func(r *rig) {
			r.editEntry(func(e *wire.Entry) bool {
				repeated := e.Event == wire.Received && e.Number == 2
				if repeated {
					e.Number = 1
				}
				return repeated
			})
		},
	} {
		simulate(t, 2, func(r *rig) {
			r.loadSample()
			damage(r)
			_, err := audit.Run(r.ctx, wrap(r.broker.Archive()), audit.Config{Kinds: r.kinds})
			if err == nil || !strings.Contains(err.Error(), words) {
				r.Errorf("got the error %v, want %q", err, words)
			}
		})
	}
}

func TestABrokenShardStopsLoudlyAndAlone(t *testing.T) {
	for words, damage := range map[string]func(*rig){"was written after": (*rig).addGap, "wrong length or hash": (*rig).damageChunks} {
		simulate(t, 3, func(r *rig) {
			r.loadSample()
			damage(r)
			r.start()
			time.Sleep(3 * time.Second)
			for _, s := range r.status(r.dial()).Shards {
				if broken := s.State == cluster.ShardFailed && strings.Contains(s.Failure, words); broken != (s.Name == "s0") {
					r.Errorf("shard %s is %s: %s", s.Name, s.State, s.Failure)
				}
			}
			r.logged(words)
		})
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		r.loadSample()
		r.broker.Rewrite(engine.Log{Cluster: "weft", Key: wire.SettingsKey}, func(entries []engine.Entry) []engine.Entry {
			entries[0].Data[2]++
			return entries
		})
		e := wrap(r.broker.Connect())
		r.fails(cluster.Serve(r.ctx, e, r.config, r.kinds...), wire.ErrFormat, "format version 2")
		_, err := cluster.Dial(r.ctx, e, "")
		r.fails(err, wire.ErrFormat, "upgrade Weft")
	})
}

// FuzzRecovery gives a shard a checkpoint and a record. Whatever they hold, it must not panic.
func FuzzRecovery(f *testing.F) {
	data, err := os.ReadFile("testdata/version1.json")
	var s sample
	if err := errors.Join(err, json.Unmarshal(data, &s)); err != nil {
		f.Fatal(err)
	}
	last := map[string][]byte{}
	for _, l := range s.Logs {
		if chunk, err := wire.ChunkFormat.Decode(l.Entries[len(l.Entries)-1].Data); err == nil {
			last[l.Log.Key] = chunk.Data
		}
	}
	for _, l := range s.Logs {
		if key := l.Log.Key; l.Log.Store == engine.Journals && (key == "s0" || key == wire.RegionKey("ring0")) {
			f.Add(wire.IsRegion(key), []byte{}, l.Entries[2].Data)
			for _, e := range l.Entries[len(l.Entries)-3:] {
				f.Add(wire.IsRegion(key), last[key], e.Data)
			}
		}
	}
	kinds, err := room.KindsOf([]cluster.Kind{bankKind(), ringKind(4)})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(_ *testing.T, region bool, checkpoint, data []byte) {
		config := shard.Config{Settings: wire.Settings{Shards: 2, Interval: interval}, Key: "s0", Kinds: kinds, Lenient: true}
		if region {
			config.Key, config.Region = wire.RegionKey("ring0"), "ring0"
		}
		state := shard.New(config)
		defer state.Close()
		if len(checkpoint) > 0 && state.Load(checkpoint) != nil {
			return
		}
		if record, err := wire.RecordFormat.Decode(data); err == nil && record.Frame < state.Frame+100 {
			record.Position = state.Position
			_ = state.Replay(context.Background(), &record)
			_, _ = state.Save()
		}
	})
}
