package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
)

// A serverLog passes the server's log on to slog. Unlike the server's own, it does not end the process after a fatal error.
type serverLog struct {
	logger *slog.Logger
	fatal  atomic.Pointer[string] // This is the first fatal error.
}

func (l *serverLog) Tracef(string, ...any)              {}
func (l *serverLog) Debugf(string, ...any)              {}
func (l *serverLog) Noticef(format string, args ...any) { l.write(slog.LevelDebug, format, args) }
func (l *serverLog) Warnf(format string, args ...any)   { l.write(slog.LevelWarn, format, args) }
func (l *serverLog) Errorf(format string, args ...any)  { l.write(slog.LevelError, format, args) }

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
	l.write(slog.LevelError, format, args)
}

func (l *serverLog) write(level slog.Level, format string, args []any) {
	if ctx := context.Background(); l.logger.Enabled(ctx, level) {
		l.logger.Log(ctx, level, "NATS server", "says", fmt.Sprintf(format, args...))
	}
}

func (l *serverLog) fatalError() error {
	if text := l.fatal.Load(); text != nil {
		return errors.New(*text)
	}
	return nil
}
