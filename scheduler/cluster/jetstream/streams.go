package jetstream

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/internal/engine"
)

// prepareWait is how long one stream is waited for. Servers that are electing a leader drop requests without
// an answer, so it is better to ask again soon. A stream that takes longer to make is found the next time.
const prepareWait = time.Second

// These are the errors that only an operator can cure. The client has names for few of them.
var lastingErrors = []jetstream.ErrorCode{
	jetstream.JSErrCodeJetStreamNotEnabledForAccount,
	10027, // The account has all the streams that it may.
	10065, // Another stream has these subjects.
	10074, // A lone server was asked for replicas.
	10113, // The account demands a limit on the bytes of a stream.
}

func (d *driver) Prepare(ctx context.Context, cluster string) error {
	if err := checkNames(cluster); err != nil {
		return err
	}
	d.watch(cluster)
	// A client takes the journals as a sign that the cluster exists, so they come last.
	for _, store := range []engine.Store{engine.Checkpoints, engine.Journals} {
		err := d.prepareStream(ctx, jetstream.StreamConfig{
			Name:        streamName(cluster, store),
			Subjects:    []string{allSubjects(cluster, store)},
			Storage:     jetstream.FileStorage,
			Replicas:    d.replicas,
			Discard:     jetstream.DiscardNew,
			DenyDelete:  true,
			AllowDirect: true,
		})
		if slices.Contains(lastingErrors, codeOf(err)) {
			return fmt.Errorf("%w: %w", engine.ErrRefused, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepareStream makes a stream, or checks the one that exists. It changes none,
// since an operator may have placed it or given it more replicas.
func (d *driver) prepareStream(ctx context.Context, want jetstream.StreamConfig) error {
	ctx, cancel := context.WithTimeout(ctx, prepareWait)
	defer cancel()
	info, err := d.call(ctx, apiInfo+want.Name, struct{}{})
	if codeOf(err) == jetstream.JSErrCodeStreamNotFound {
		info, err = d.call(ctx, apiCreate+want.Name, want)
	}
	if err != nil {
		return err
	}
	if flaw := flawOf(info.Config, want); flaw != "" {
		return fmt.Errorf("%w: the stream %s %s; change it, or give the cluster another name", engine.ErrRefused, want.Name, flaw)
	}
	return nil
}

// flawOf says why a stream could lose records or cannot serve them, if it has such a flaw.
func flawOf(have, want jetstream.StreamConfig) string {
	limited := have.MaxMsgs > 0 || have.MaxBytes > 0
	switch {
	case !slices.Equal(have.Subjects, want.Subjects) || have.SubjectTransform != nil || len(have.Sources) > 0:
		return fmt.Sprintf("does not hold exactly the subjects %s", want.Subjects[0])
	case have.Storage != jetstream.FileStorage || have.PersistMode == jetstream.AsyncPersistMode:
		return "acknowledges records that are only in memory"
	case have.Replicas < want.Replicas:
		return fmt.Sprintf("has %d of the %d replicas that were asked for", have.Replicas, want.Replicas)
	case have.Retention != jetstream.LimitsPolicy || have.MaxAge > 0 || have.MaxMsgsPerSubject > 0,
		limited && have.Discard != jetstream.DiscardNew:
		return "removes records by itself"
	case have.MaxMsgSize > 0 && have.MaxMsgSize < engine.MaxData+headerRoom:
		return "takes no messages of 1 MiB"
	case have.Sealed || have.NoAck || have.DenyPurge || !have.AllowDirect:
		return "must allow appends, acknowledgements, purges and direct gets"
	}
	return ""
}
