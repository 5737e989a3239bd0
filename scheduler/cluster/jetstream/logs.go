package jetstream

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/internal/engine"
)

// A getRequest asks for the last message of a subject, or for a batch of them.
type getRequest struct {
	LastOf   string `json:"last_by_subj,omitempty"`
	NextOf   string `json:"next_by_subj,omitempty"`
	From     uint64 `json:"seq,omitempty"`
	Batch    int    `json:"batch,omitempty"`
	MaxBytes int    `json:"max_bytes,omitempty"`
}

// Append sets no Nats-Msg-Id. The server checks that before the fence, and
// would report success to a former owner that repeats a write.
func (d *driver) Append(ctx context.Context, log engine.Log, after uint64, data []byte) (uint64, error) {
	_, subject, err := locate(log)
	if err != nil {
		return 0, err
	}
	if err := checkSize(data); err != nil {
		return 0, err
	}
	fence := nats.Header{jetstream.ExpectedLastSubjSeqHeader: {strconv.FormatUint(after, 10)}}
	ack, err := d.request(ctx, &nats.Msg{Subject: subject, Header: fence, Data: bytes.Clone(data)})
	switch {
	case codeOf(err) == jetstream.JSErrCodeStreamWrongLastSequence:
		return 0, fmt.Errorf("%w: %w", engine.ErrConflict, err)
	case err != nil:
		return 0, err
	case ack.Sequence <= after:
		return 0, fmt.Errorf("%s: the answer is no acknowledgement", subject)
	}
	return ack.Sequence, nil
}

func (d *driver) Last(ctx context.Context, log engine.Log) (engine.Entry, error) {
	stream, subject, err := locate(log)
	if err != nil {
		return engine.Entry{}, err
	}
	d.watch(log.Cluster)
	return d.last(ctx, stream, subject)
}

func (d *driver) last(ctx context.Context, stream, subject string) (engine.Entry, error) {
	last, err := d.call(ctx, apiLeaderGet+stream, getRequest{LastOf: subject})
	if code := codeOf(err); code == jetstream.JSErrCodeMessageNotFound || code == jetstream.JSErrCodeStreamNotFound {
		return engine.Entry{}, nil
	}
	return engine.Entry{Sequence: last.Message.Sequence, Data: last.Message.Data}, err
}

func (d *driver) Trim(ctx context.Context, log engine.Log, before uint64) error {
	stream, subject, err := locate(log)
	// To the server, a purge below sequence 0 is one of everything.
	if err != nil || before <= 1 {
		return err
	}
	_, err = d.call(ctx, apiPurge+stream, jetstream.StreamPurgeRequest{Subject: subject, Sequence: before})
	return err
}
