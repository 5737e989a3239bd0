package jetstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weft-ecs/weft/internal/engine"
)

// violationDelay is how long a request waits before it looks whether it was forbidden, and between such looks.
const violationDelay = 50 * time.Millisecond

// A violation is the server's refusal of a subject.
type violation struct{ error }

// exchange runs talk, which sends to the subject and waits for the answer.
//
// A call of the NATS client can block whatever its context says, while a write
// to a silent server holds the connection's lock. So talk has a goroutine of
// its own, may outlast exchange, and must not use the caller's memory.
func exchange[T any](ctx context.Context, d *driver, subject string, talk func(context.Context) (T, error)) (T, error) {
	var none T
	if d.open.Err() != nil {
		return none, engine.ErrClosed
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		earlier := d.nc.LastError()
		watch := time.AfterFunc(violationDelay, func() { d.watchForViolation(ctx, subject, earlier, cancel) })
		defer watch.Stop()
		var r result
		if r.err = d.checkConnection(); r.err == nil {
			r.value, r.err = talk(ctx)
		}
		done <- r
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		r.err = ctx.Err()
	case <-d.open.Done():
		r.err = engine.ErrClosed
	}
	if refusal, ok := errors.AsType[violation](context.Cause(ctx)); ok && r.err != nil {
		return none, fmt.Errorf("%w: %w", engine.ErrRefused, refusal.error)
	}
	return r.value, explain(subject, r.err)
}

// checkConnection says why a request would be in vain.
func (d *driver) checkConnection() error {
	switch d.nc.Status() {
	case nats.CONNECTED:
		return nil
	case nats.CLOSED:
		return nats.ErrConnectionClosed
	default:
		// The client would keep the request, and send it long after its time.
		return nats.ErrDisconnected
	}
}

// watchForViolation ends a request whose subject the server has refused since an earlier error.
// The refusal goes to the connection, and the request itself would only time out.
func (d *driver) watchForViolation(ctx context.Context, subject string, earlier error, end context.CancelCauseFunc) {
	ticker := time.NewTicker(violationDelay)
	defer ticker.Stop()
	for {
		err := d.nc.LastError()
		if errors.Is(err, nats.ErrPermissionViolation) && !errors.Is(err, earlier) && strings.Contains(err.Error(), strconv.Quote(subject)) {
			end(violation{err})
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func explain(subject string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, nats.ErrConnectionClosed):
		return fmt.Errorf("%w: %w", engine.ErrClosed, err)
	case errors.Is(err, nats.ErrNoResponders):
		return fmt.Errorf("%s: JetStream is off, starting or without a leader: %w", subject, err)
	}
	return fmt.Errorf("%s: %w", subject, err)
}

// An answer has the fields of JetStream's answers that are used here.
type answer struct {
	Error    *jetstream.APIError    `json:"error"`
	Sequence uint64                 `json:"seq"`    // An append's answer has this.
	Config   jetstream.StreamConfig `json:"config"` // The answers about a stream have this.
	Message  struct {
		Sequence uint64 `json:"seq"`
		Data     []byte `json:"data"`
	} `json:"message"`
}

// request sends a message once, and decodes the answer. The calls of package
// jetstream do not serve: its gets go to any replica once a stream allows
// direct ones, and its streams need a permission that clients need not have.
func (d *driver) request(ctx context.Context, message *nats.Msg) (answer, error) {
	return exchange(ctx, d, message.Subject, func(ctx context.Context) (answer, error) {
		reply, err := d.nc.RequestMsgWithContext(ctx, message)
		if err != nil {
			return answer{}, err
		}
		var a answer
		if err := json.Unmarshal(reply.Data, &a); err != nil {
			return answer{}, fmt.Errorf("the answer is not JetStream's: %w", err)
		}
		if a.Error != nil {
			return answer{}, a.Error
		}
		return a, nil
	})
}

// call makes a request of the JetStream API.
func (d *driver) call(ctx context.Context, subject string, body any) (answer, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return answer{}, err
	}
	return d.request(ctx, &nats.Msg{Subject: subject, Data: data})
}

// codeOf returns the code of an error from JetStream, and 0 for any other.
func codeOf(err error) jetstream.ErrorCode {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		return refusal.ErrorCode
	}
	return 0
}
