package audit

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// own claims a journal for a build, commits a record, and releases it with the build that a replay then needs.
func own(t *testing.T, j journal.Journal, build, needs string) {
	head, err := j.Head(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w, err := j.Claim(t.Context(), head, "host", "", time.Second)
	if err != nil {
		t.Fatal(err)
	}
	w.Start(build, wire.Pointer{})
	err = w.Run(t.Context(), time.Second, journal.Hooks{
		Before: func(context.Context, *wire.Record) error { return nil },
		After: func(*journal.Stored, int, int, time.Duration) {
			w.Release(func(r *wire.Record) { r.Build = needs })
		},
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAShardThatNeedsNoReplayChangesItsBuild(t *testing.T) {
	for _, needs := range []string{"", "old"} {
		synctest.Test(t, func(t *testing.T) {
			c := &journal.Cluster{Driver: memory.New(1).Connect(), Name: wire.DefaultCluster}
			if _, err := c.Found(t.Context(), wire.Settings{Shards: 1, Interval: time.Second}); err != nil {
				t.Fatal(err)
			}
			own(t, c.Journal("s0"), "old", needs)
			own(t, c.Journal("s0"), "new", "")
			_, err := Run(t.Context(), (*cluster.Engine)(engine.Wrap(c.Driver)), Config{})
			if needs == "" && err != nil || needs != "" && (err == nil || !strings.Contains(err.Error(), `the frames of build "old"`)) {
				t.Errorf("after a release that needs the build %q, the audit gives %v", needs, err)
			}
		})
	}
}
