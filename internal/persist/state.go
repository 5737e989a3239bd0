package persist

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/value"
)

// State is what one world keeps for this package. The zero value is ready.
type State struct {
	migrations []migration
	work       *workspace
	packer     *packer
	unpacker   *unpacker
}

// workspace is the working memory of snapshots and checksums.
type workspace struct {
	restorer storage.Restorer
	staged   []typeState  // These are copies on their way into the world.
	byNumber []*typeState // These are the states that a commit has for each of the world's types.
	empty    part
	output   output
	hasher   value.Hasher
}

// takeWorkspace lends the working memory to one call, which gives it back only if it returns.
// So neither a panic in users' code nor a call from there can leave another call with memory in disorder.
func (p *State) takeWorkspace() *workspace { return take(&p.work) }

// take empties a field that holds working memory, and returns that or else new memory.
func take[T any](kept **T) *T {
	work := *kept
	*kept = nil
	if work == nil {
		work = new(T)
	}
	return work
}

// Shrink frees the working memory.
func (p *State) Shrink() { p.work, p.packer, p.unpacker = nil, nil, nil }

// failed names the call in an error, and leaves nil as it is.
func failed(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("weft: %s: %w", call, err)
}

// checkIdle fails unless the world is between frames.
func checkIdle(w *core.World, call string) error {
	if outer := w.FrozenBy(); outer != "" {
		return nestedCallError(call, outer)
	}
	if !w.Idle() {
		return fmt.Errorf("weft: %s works only between frames: call it after Run has returned, and outside Each and hooks; "+
			"if you recovered a panic from Each, call w.Recover() first", call)
	}
	return nil
}

// checkReplaceable fails unless the world may be given another state now.
func checkReplaceable(w *core.World, call string) error {
	if w.Hosted {
		return fmt.Errorf("weft: %s cannot replace a world that a cluster hosts: change it through systems and inputs", call)
	}
	return checkIdle(w, call)
}

// checkReadable fails unless the world's values hold still.
func checkReadable(w *core.World, call string) error {
	// A marshaler that asks for a checksum would be called for that one too, without end.
	if outer := w.FrozenBy(); outer == "Checksum" || outer == "Diff" {
		return nestedCallError(call, outer)
	}
	if w.InStage() {
		return errors.New("weft: " + call + " cannot be called while systems run: call it between frames, or from an exclusive system")
	}
	return nil
}

func nestedCallError(call, outer string) error {
	return fmt.Errorf("weft: %s cannot be called while %s runs: call it before or afterwards", call, outer)
}

// commit puts a state in place whose image the restorer has prepared. It cannot fail, and takes the values out of types.
// The serial number is that of one of the world's own snapshots, or zero for a state from elsewhere.
func (work *workspace) commit(w *core.World, image *storage.Image, types []typeState, numbers []counters.Counter, serial uint64) {
	w.ReplaceState(image, numbers, serial, func() {
		work.restorer.Commit(&w.Store, image)
		work.byNumber = mem.Resized(work.byNumber, len(w.Types.All()))
		for i := range types {
			work.byNumber[types[i].t.Number] = &types[i]
		}
		for _, t := range w.Types.Shared() {
			for n, s := range sections {
				if state := work.byNumber[t.Number]; state != nil {
					s.commit(w, t, &state.parts[n])
				} else {
					s.commit(w, t, &work.empty)
				}
			}
		}
		clear(work.byNumber)
	})
}
