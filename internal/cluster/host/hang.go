package host

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/shard"
)

// hangPatience is how long a world's code may run before it is taken to hang. Go cannot stop it, and another host
// would get the same input, so its host keeps the shard and says which world it is.
const hangPatience = 5 * time.Second

// A hangWatch is what an owner's writer has seen at its commits: since when one world has been running in one frame.
type hangWatch struct {
	watchedWorld string
	watchedFrame uint64
	watchedSince time.Time
}

// watchForHang is called after each commit. Those go on while the owner's goroutine is stuck.
func (o *owner) watchForHang() {
	world, frame := o.state.Running()
	if world == "" || world != o.watchedWorld || frame != o.watchedFrame {
		o.hangWatch = hangWatch{world, frame, time.Now()}
	} else if waited := time.Since(o.watchedSince); waited >= hangPatience {
		o.problems.log(o.logger, slog.LevelError, "a world's code does not return, and holds up its shard: look for an endless loop or a blocking call",
			"world", world, "waited", waited.Round(time.Second))
	}
}

// expose lets the host see which world of the shard is running.
func (k *keeper) expose(state *shard.State) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.exposed = state
}

// awaitKeepers waits until the keepers have ended. Once the host has given up, it leaves behind those that hang, with an error.
func (h *host) awaitKeepers() error {
	ended := make(chan struct{})
	go func() {
		h.keeping.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return nil
	case <-h.alive.Done():
	}
	select {
	case <-ended:
		return nil
	case <-time.After(hangPatience):
		return fmt.Errorf("weft: the host has stopped, but the code of the worlds %q does not return: look for an endless loop or a blocking call", h.runningWorlds())
	}
}

func (h *host) runningWorlds() (ids []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, k := range h.keepers {
		if k.exposed == nil {
			continue
		}
		if id, _ := k.exposed.Running(); id != "" {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
