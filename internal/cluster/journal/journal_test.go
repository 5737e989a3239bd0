package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

var unreliable = memory.Faults{Latency: 5 * time.Millisecond, LostRequest: 0.1, LostReply: 0.3, LateAppend: 0.2, StaleRead: 0.3}

func newCluster(faults memory.Faults) *Cluster {
	broker := memory.New(1)
	broker.SetFaults(faults)
	return &Cluster{Driver: broker.Connect(), Name: "test"}
}

// claim claims a journal after a head, and returns the writer and where the result of its Run goes.
func claim(t *testing.T, j Journal, head Stored) (*Writer, <-chan error) {
	t.Helper()
	w, err := j.Claim(t.Context(), head, "host", "", time.Second)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() {
		ended <- w.Run(t.Context(), 250*time.Millisecond, Hooks{
			Before: func(context.Context, *wire.Record) error { return nil },
			After:  func(*Stored, int, int, time.Duration) {},
		})
	}()
	return w, ended
}

func entry(frame uint64, size int) wire.Entry {
	return wire.Entry{Frame: frame, Event: wire.Received, Name: "s1", Number: frame, Message: wire.Message{Op: wire.Input, Data: make([]byte, size)}}
}

func release(t *testing.T, j Journal, w *Writer, ended <-chan error) (records []Stored) {
	t.Helper()
	w.Release(func(*wire.Record) {})
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	if err := j.Each(t.Context(), 0, w.Take().Head.Sequence, func(s *Stored) error { records = append(records, *s); return nil }); err != nil {
		t.Fatal(err)
	}
	return records
}

func TestATimeoutNeitherLosesTheShardNorRepeatsARecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newCluster(unreliable).Journal("s0")
		w, ended := claim(t, j, Stored{})
		var want, got []uint64
		for frame := range uint64(200) {
			w.Add(Update{Entries: []wire.Entry{entry(frame, 1)}, Frame: frame + 1, Urgent: true})
			want = append(want, frame)
			time.Sleep(100 * time.Millisecond)
		}
		for _, record := range release(t, j, w, ended) {
			for _, e := range record.Entries {
				got = append(got, e.Number)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the journal has the entries %v", got)
		}
	})
}

func TestARecordDefeatsAClaimAndAClaimTheOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newCluster(memory.Faults{}).Journal("s0")
		old, lost := claim(t, j, Stored{})
		stale := old.Take().Head
		time.Sleep(300 * time.Millisecond)
		if _, err := j.Claim(t.Context(), stale, "hasty", "", time.Second); !errors.Is(err, ErrLost) {
			t.Errorf("a claim after an old record gives %v", err)
		}
		w, ended := claim(t, j, old.Take().Head)
		old.Add(Update{Entries: []wire.Entry{entry(0, 1)}, Urgent: true})
		if err := <-lost; !errors.Is(err, ErrLost) || len(old.Take().Entries) > 0 {
			t.Errorf("the former owner ends with %v", err)
		}
		if records := release(t, j, w, ended); len(records) != 4 || records[3].Epoch != 2 || records[3].End() != 0 {
			t.Errorf("the journal is %+v", records)
		}
	})
}

func TestOfTwoClaimsThatDifferOnlyInTheirTokensOneWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newCluster(memory.Faults{}).Journal("s0")
		for _, want := range []error{nil, ErrLost} {
			if _, err := j.Claim(t.Context(), Stored{}, "host", "", time.Second); !errors.Is(err, want) {
				t.Errorf("a claim gives %v, want %v", err, want)
			}
		}
	})
}

func TestAPointerAndTheReleaseWaitForTheirEntries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newCluster(memory.Faults{Latency: time.Millisecond}).Journal("s0")
		w, ended := claim(t, j, Stored{})
		var entries []wire.Entry
		for frame := range uint64(8) {
			entries = append(entries, entry(frame, 400<<10))
		}
		w.Add(Update{Entries: entries, Frame: 9})
		w.Point(wire.Pointer{Attempt: 1}, 5)
		var got []string
		for _, r := range release(t, j, w, ended)[1:] {
			got = append(got, fmt.Sprint(r.End(), r.Frame, r.Checkpoint.Attempt, r.Phase == wire.Released))
		}
		if want := []string{"2 2 0 false", "4 4 0 false", "6 6 1 false", "8 9 1 true"}; !slices.Equal(got, want) {
			t.Errorf("the records are %q, want %q", got, want)
		}
	})
}

func TestCheckpointsThatAreStoredAtOnceDoNotMix(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newCluster(memory.Faults{Latency: 5 * time.Millisecond, LostReply: 0.1, StaleRead: 0.1}).Journal("s0")
		var owners sync.WaitGroup
		for owner := range byte(3) {
			owners.Go(func() {
				want := bytes.Repeat([]byte{owner, 1, 2}, chunkSize)
				pointer, err := j.Upload(t.Context(), want, 1)
				if err != nil {
					t.Error(err)
					return
				}
				if got, err := j.Download(t.Context(), pointer); err != nil || !bytes.Equal(got, want) {
					t.Errorf("owner %d gets other bytes back: %v", owner, err)
				}
			})
		}
		owners.Wait()
	})
}

func TestHostsThatListRegionsAtOnceMissNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(unreliable)
		var hosts sync.WaitGroup
		for host := range 4 {
			hosts.Go(func() {
				regions := c.Regions()
				for i := range 5 {
					if err := regions.Add(t.Context(), fmt.Sprint(host+i)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		hosts.Wait()
		regions := c.Regions()
		for range 20 { // An answer may be stale.
			if err := regions.Refresh(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if ids, _ := regions.Known(); len(ids) != 8 {
			t.Errorf("the regions are %q", ids)
		}
	})
}
