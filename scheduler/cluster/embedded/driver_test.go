package embedded

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

// These check package jetstream, with a driver on each server.
var driverTests = map[string]func(*testing.T, []*driver){
	"a former owner is fenced":           testFence,
	"one of many claims wins":            testClaims,
	"a write in flight is no conflict":   testWriteInFlight,
	"the last entry is never stale":      testLastIsFresh,
	"reads come in order and in batches": testReads,
	"the largest entry passes":           testLargest,
	"trimming spares the rest":           testTrim,
	"names are no wildcards":             testNames,
	"messages reach every server":        testMessages,
}

func TestTheDriver(t *testing.T) {
	t.Parallel()
	layouts := map[string]func(testing.TB) []*driver{
		"one server":    func(t testing.TB) []*driver { return []*driver{open(t, t.TempDir())} },
		"three servers": openPeers,
	}
	for name, start := range layouts {
		t.Run(name, func(t *testing.T) {
			drivers := start(t)
			if entry := last(t, drivers[0], journal("absent")); entry.Sequence != 0 {
				t.Errorf("before there is a stream, the last entry is %v", entry)
			}
			var hosts sync.WaitGroup
			for _, d := range slices.Concat(drivers, drivers) {
				hosts.Go(func() {
					if err := prepare(d, "test"); err != nil {
						t.Error(err)
					}
				})
			}
			hosts.Wait()
			for name, test := range driverTests {
				t.Run(name, func(t *testing.T) { test(t, drivers) })
			}
		})
	}
}

func testFence(t *testing.T, drivers []*driver) {
	log, owner, successor := journal("fence"), drivers[0], drivers[len(drivers)-1]
	owned := fill(t, owner, log, "first", "second")
	fill(t, owner, journal("fence-other"), "another shard's record moves no fence")
	if _, stored := commit(t, successor, log, owned[1], "claim"); !stored {
		t.Fatal("the claim was refused")
	}
	// With a message id, the repeated writes would be reported as stored.
	for after, text := range map[uint64]string{0: "first", owned[0]: "second", owned[1]: "third"} {
		if _, stored := commit(t, owner, log, after, text); stored {
			t.Errorf("the former owner stored %q", text)
		}
	}
	if texts, _ := readAll(t, owner, log); !slices.Equal(texts, []string{"first", "second", "claim"}) {
		t.Errorf("the log holds %q", texts)
	}
}

func testClaims(t *testing.T, drivers []*driver) {
	log := journal("claims")
	var winners []string
	for round := range 10 {
		after := last(t, drivers[0], log).Sequence
		won := make(chan string, 6)
		var claimants sync.WaitGroup
		for i := range cap(won) {
			claimants.Go(func() {
				token := fmt.Sprint(round, "-", i)
				if _, stored := commit(t, drivers[i%len(drivers)], log, after, token); stored {
					won <- token
				}
			})
		}
		if claimants.Wait(); len(won) != 1 {
			t.Fatalf("%d claims won", len(won))
		}
		winners = append(winners, <-won)
	}
	if texts, _ := readAll(t, drivers[0], log); !slices.Equal(texts, winners) {
		t.Errorf("the log holds %q, but the winners were %q", texts, winners)
	}
}

// A host that repeats a write may meet its first attempt in flight. If that
// counted as a conflict, the host would find its record missing and drop the shard.
func testWriteInFlight(t *testing.T, drivers []*driver) {
	log, d := journal("in-flight"), drivers[0]
	var after uint64
	for round := range 10 {
		text := fmt.Sprint(round)
		var attempts sync.WaitGroup
		for range 4 {
			attempts.Go(func() {
				if _, stored := commit(t, d, log, after, text); !stored {
					t.Error("a write conflicted with itself, and was then not found")
				}
			})
		}
		attempts.Wait()
		after = last(t, d, log).Sequence
	}
	if texts, _ := readAll(t, d, log); len(texts) != 10 {
		t.Errorf("the log holds %q", texts)
	}
}

func testLastIsFresh(t *testing.T, drivers []*driver) {
	log := journal("fresh")
	for i := range 60 {
		d, text := drivers[i%len(drivers)], fmt.Sprint(i)
		sequence := fill(t, d, log, text)[0]
		if entry := last(t, d, log); entry.Sequence != sequence || string(entry.Data) != text {
			t.Fatalf("after entry %d the last one is %d, %q", sequence, entry.Sequence, entry.Data)
		}
	}
}

func testReads(t *testing.T, drivers []*driver) {
	log := engine.Log{Cluster: "test", Store: engine.Checkpoints, Key: "reads"}
	var want []string
	var end uint64
	for i := range 10 {
		want = append(want, strings.Repeat(fmt.Sprint(i), 256<<10))
		end = fill(t, drivers[0], log, want[i])[0]
		fill(t, drivers[0], engine.Log{Cluster: "test", Store: engine.Checkpoints, Key: "between"}, fmt.Sprint(i))
	}
	for _, d := range drivers {
		if texts, batches := readAll(t, d, log); !slices.Equal(texts, want) || batches < 3 {
			t.Errorf("read %d entries in %d batches", len(texts), batches)
		}
		must(t, persist(func(ctx context.Context) error {
			entries, err := d.Read(ctx, log, end+1)
			if len(entries) > 0 {
				t.Errorf("read %d entries past the end", len(entries))
			}
			return err
		}))
	}
	if entry := last(t, drivers[0], journal("reads")); entry.Sequence != 0 {
		t.Error("a checkpoint shows in the journal")
	}
}

func testLargest(t *testing.T, drivers []*driver) {
	log, largest := journal("largest"), strings.Repeat("\xff", engine.MaxData)
	sequence := fill(t, drivers[0], log, largest)[0]
	for _, d := range drivers {
		// The leader answers in base64, which is more than a client may send.
		if texts, _ := readAll(t, d, log); texts[0] != largest || string(last(t, d, log).Data) != largest {
			t.Error("the entry came back changed")
		}
	}
	_, err := drivers[0].Append(t.Context(), log, sequence, []byte(largest+"!"))
	wantError(t, err, "the limit is")
}

func testTrim(t *testing.T, drivers []*driver) {
	log, other, d := journal("trim"), journal("trim-other"), drivers[0]
	fill(t, d, other, "older")
	sequences := fill(t, d, log, "a", "b", "c")
	trim := func(before uint64, want ...string) {
		t.Helper()
		must(t, persist(func(ctx context.Context) error {
			if err := d.Trim(ctx, log, before); err != nil {
				return err
			}
			if texts, _ := readAll(t, d, log); !slices.Equal(texts, want) {
				return fmt.Errorf("after a trim before %d the log holds %q", before, texts)
			}
			return nil
		}))
	}
	trim(0, "a", "b", "c")
	trim(1, "a", "b", "c")
	trim(sequences[1], "b", "c")
	trim(sequences[2], "c")
	if _, stored := commit(t, d, log, 0, "as if the log were new"); stored {
		t.Error("a trimmed log lost its fence")
	}
	if string(last(t, d, other).Data) != "older" {
		t.Error("another log was trimmed")
	}
}

func testNames(t *testing.T, drivers []*driver) {
	d, ctx := drivers[0], t.Context()
	for _, name := range []string{"", "*", ">", "a.b", "a b", "a\r\nPUB", "é", "a/b", strings.Repeat("a", 65)} {
		for _, log := range []engine.Log{journal(name), {Cluster: name, Key: "0"}} {
			topic := engine.Topic{Cluster: log.Cluster, Group: engine.Shards, Key: log.Key}
			_, appendErr := d.Append(ctx, log, 0, nil)
			_, lastErr := d.Last(ctx, log)
			_, readErr := d.Read(ctx, log, 1)
			_, subscribeErr := d.Subscribe(topic, func([]byte) {})
			for i, err := range []error{appendErr, lastErr, readErr, subscribeErr, d.Trim(ctx, log, 9), d.Publish(topic, nil), d.Prepare(ctx, name)} {
				if !errors.Is(err, engine.ErrRefused) {
					t.Errorf("call %d with the name %q gave %v", i, name, err)
				}
			}
		}
	}
}

func testMessages(t *testing.T, drivers []*driver) {
	topic := engine.Topic{Cluster: "test", Group: engine.Hosts, Key: "all"}
	for _, d := range drivers {
		received := make(chan string, 1)
		cancel, err := d.Subscribe(topic, func(data []byte) {
			select {
			case received <- string(data):
			default:
			}
		})
		must(t, err)
		must(t, persist(func(context.Context) error {
			data := []byte("hello")
			must(t, drivers[0].Publish(topic, data))
			clear(data)
			select {
			case text := <-received:
				if text != "hello" {
					t.Errorf("received %q", text)
				}
				return nil
			case <-time.After(20 * time.Millisecond):
				return errors.New("nothing was received")
			}
		}))
		cancel()
		cancel()
	}
}
