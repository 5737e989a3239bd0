package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

// Found makes the cluster with some settings unless it exists, and returns those that it has.
func (c *Cluster) Found(ctx context.Context, proposed wire.Settings) (wire.Settings, error) {
	err := c.retry(ctx, func() error {
		attempt, cancel := context.WithTimeout(ctx, maxTimeout)
		defer cancel()
		return c.Driver.Prepare(attempt, c.Name)
	}, engine.ErrRefused)
	if err != nil {
		return wire.Settings{}, err
	}
	_, err = c.log(engine.Journals, wire.SettingsKey).append(ctx, 0, wire.SettingsFormat.Encode(proposed), engine.ErrRefused)
	if errors.Is(err, ErrLost) {
		return c.Settings(ctx)
	}
	return proposed, err
}

// Settings waits until a host has made the cluster, and returns its settings.
func (c *Cluster) Settings(ctx context.Context) (wire.Settings, error) {
	var entry engine.Entry
	err := c.retry(ctx, func() (err error) {
		entry, err = c.log(engine.Journals, wire.SettingsKey).last(ctx)
		if err == nil && entry.Sequence == 0 {
			return fmt.Errorf("no host has made the cluster %q", c.Name)
		}
		return err
	}, engine.ErrRefused)
	if err != nil {
		return wire.Settings{}, err
	}
	return wire.SettingsFormat.Decode(entry.Data)
}

// Regions is what has been read of the list of regions, which only grows. It is safe for concurrent use.
type Regions struct {
	log log

	mu       sync.Mutex
	ids      []string
	known    map[string]bool
	sequence uint64
}

// Regions returns the list of regions, of which nothing has been read.
func (c *Cluster) Regions() *Regions {
	return &Regions{log: c.log(engine.Journals, wire.RegionsKey), known: map[string]bool{}}
}

// Known returns the ids in the order of the list, which are read-only, and the sequence of the last.
func (r *Regions) Known() (ids []string, sequence uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.ids), r.sequence
}

// Refresh reads the list to its end.
func (r *Regions) Refresh(ctx context.Context) error {
	var last engine.Entry
	err := r.log.retry(ctx, func() (err error) {
		last, err = r.log.last(ctx)
		return err
	}, engine.ErrRefused)
	for _, sequence := r.Known(); err == nil && sequence < last.Sequence; _, sequence = r.Known() {
		var entries []engine.Entry
		if entries, err = r.log.read(ctx, sequence+1); err == nil {
			err = r.note(entries...)
		}
	}
	return err
}

// note takes entries that follow one which is known.
func (r *Regions) note(entries ...engine.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, entry := range entries {
		region, err := wire.RegionFormat.Decode(entry.Data)
		if err != nil {
			return err
		}
		if !r.known[region.ID] {
			r.known[region.ID], r.ids = true, append(r.ids, region.ID)
		}
		r.sequence = max(r.sequence, entry.Sequence)
	}
	return nil
}

// Add returns once the list holds an id.
func (r *Regions) Add(ctx context.Context, id string) error {
	data := wire.RegionFormat.Encode(wire.Region{ID: id})
	for {
		r.mu.Lock()
		known, after := r.known[id], r.sequence
		r.mu.Unlock()
		if known {
			return nil
		}
		// Two hosts may append the same bytes, so only reading tells what lies between.
		if _, err := r.log.append(ctx, after, data); err != nil && !errors.Is(err, ErrLost) {
			return err
		}
		if err := r.Refresh(ctx); err != nil {
			return err
		}
	}
}
