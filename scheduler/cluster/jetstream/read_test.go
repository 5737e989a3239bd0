package jetstream

import (
	"io"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// batch plays answers to a direct get, each written as "status,previous,sequence".
func batch(script string) func() (*nats.Msg, error) {
	answers := strings.Fields(script)
	return func() (*nats.Msg, error) {
		if len(answers) == 0 {
			return nil, io.EOF
		}
		fields := strings.Split(answers[0]+",,", ",")
		answers = answers[1:]
		header := nats.Header{statusHeader: fields[:1], jetstream.LastSequenceHeader: fields[1:2], jetstream.SequenceHeader: fields[2:3]}
		return &nats.Msg{Header: header}, nil
	}
}

func TestABatchWithAHoleIsAnError(t *testing.T) {
	const failure = -1
	for script, want := range map[string]int{
		"404":                0,
		",0,3 ,3,8 204,8":    2,
		",3,8 204,8":         failure,
		",0,3 ,8,9 204,9":    failure,
		",0,3 204,8":         failure,
		",0,3 ,3,8":          failure,
		",0,3 ,3,2 204,2":    failure,
		",0,three 204,three": failure,
		"408":                failure,
		",,3":                failure,
	} {
		entries, err := collect(batch(script))
		if (err != nil) != (want == failure) || len(entries) != max(want, 0) {
			t.Errorf("%q gave %d entries and %v", script, len(entries), err)
		}
	}
}

func FuzzBatch(f *testing.F) {
	f.Add(",0,3 ,3,8 204,8")
	f.Fuzz(func(t *testing.T, script string) {
		entries, _ := collect(batch(script))
		var previous uint64
		for _, entry := range entries {
			if entry.Sequence <= previous {
				t.Fatalf("%d follows %d", entry.Sequence, previous)
			}
			previous = entry.Sequence
		}
	})
}
