package jetstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/internal/engine"
)

// A server drops a connection for which 64 MiB are waiting, and commits and
// pings queue behind what is read. So a host that recovers many shards reads
// little at a time.
const (
	maxReads     = 8
	batchEntries = 2048
	batchBytes   = 1 << 20 // The entry that passes this is still sent.
)

// These are the headers and statuses of a direct get's answers.
const (
	statusHeader      = "Status"
	descriptionHeader = "Description"
	statusEndOfBatch  = "204"
	statusNotFound    = "404"
)

// Read makes a batched direct get, for which the client has no call.
// Unlike a consumer, it leaves no state on the servers.
func (d *driver) Read(ctx context.Context, log engine.Log, from uint64) ([]engine.Entry, error) {
	stream, subject, err := locate(log)
	if err != nil {
		return nil, err
	}
	request, err := json.Marshal(getRequest{NextOf: subject, From: max(from, 1), Batch: batchEntries, MaxBytes: batchBytes})
	if err != nil {
		return nil, err
	}
	return exchange(ctx, d, apiDirectGet+stream, func(ctx context.Context) ([]engine.Entry, error) {
		if err := d.reads.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer d.reads.Release(1)
		answers, err := d.nc.SubscribeSync(d.nc.NewInbox())
		if err != nil {
			return nil, err
		}
		defer func() { _ = answers.Unsubscribe() }() // It fails only once the connection is closed.
		if err := d.nc.PublishRequest(apiDirectGet+stream, answers.Subject, request); err != nil {
			return nil, err
		}
		return collect(func() (*nats.Msg, error) { return answers.NextMsgWithContext(ctx) })
	})
}

// collect takes the messages of one batch. Any of them may be lost on its way,
// but each names the one before.
func collect(next func() (*nats.Msg, error)) ([]engine.Entry, error) {
	var entries []engine.Entry
	var previous uint64
	for {
		message, err := next()
		if err != nil {
			return nil, err
		}
		status := message.Header.Get(statusHeader)
		if status == statusNotFound {
			return entries, nil
		}
		if status != "" && status != statusEndOfBatch {
			return nil, fmt.Errorf("the server answered %s %s", status, message.Header.Get(descriptionHeader))
		}
		if message.Header.Get(jetstream.LastSequenceHeader) != strconv.FormatUint(previous, 10) {
			return nil, errors.New("a part of the batch was lost, or the server is older than 2.11")
		}
		if status == statusEndOfBatch {
			return entries, nil
		}
		sequence, err := strconv.ParseUint(message.Header.Get(jetstream.SequenceHeader), 10, 64)
		if err != nil || sequence <= previous || len(entries) == batchEntries {
			return nil, errors.New("the answer is not the batch that was asked for")
		}
		entries = append(entries, engine.Entry{Sequence: sequence, Data: message.Data})
		previous = sequence
	}
}
