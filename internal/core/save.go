package core

import (
	"cmp"
	"errors"
	"io"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/value"
)

// The roles in which a save holds a type's values outside the store, as bits.
const (
	savedResource = 1 << iota
	savedLinks
	savedEvents
	savedRemovals
)

// roles returns what a save, or else a checksum, holds of t outside the store.
// Events reach a checksum through their channel's digest, because those kept depend on the readers.
func (t *Type) roles(saving bool) (roles uint64) {
	if t.Resource.Len() > 0 && !t.Options.Transient {
		roles |= savedResource
	}
	if t.Relation != nil && len(t.Relation.Links) > 0 {
		roles |= savedLinks
	}
	if saving && t.Events != nil && t.Events.end() > 0 {
		roles |= savedEvents
	}
	if saving && t.Removals != nil && t.Removals.end() > 0 {
		roles |= savedRemovals
	}
	return roles
}

// checkReadable fails unless the world's values hold still.
func (w *World) checkReadable(call string) error {
	w.checkMade()
	if w.staged() {
		return errors.New("weft: " + call + " cannot be called while systems run: call it between frames, or from an exclusive system")
	}
	return nil
}

// Checksum hashes the world's state, without ticks and cursors.
func (w *World) Checksum() (uint64, error) {
	if err := w.checkReadable("Checksum"); err != nil {
		return 0, err
	}
	p := w.workspace()
	p.hasher.Reset()
	p.output.Encoder, p.output.Saving = &p.hasher.Encoder, false
	if err := w.survey((*mem.Kind).Copyable); err != nil {
		return 0, failed("Checksum", err)
	}
	w.write()
	sum, err := p.hasher.Sum()
	return sum, failed("Checksum", err)
}

// Save writes the world's state. A type that cannot be saved is found before anything is written.
func (w *World) Save(dst io.Writer) error {
	if err := w.checkIdle("Save"); err != nil {
		return err
	}
	o := &w.workspace().output
	o.Saving = true
	if err := w.survey((*mem.Kind).Savable); err != nil {
		return failed("Save", err)
	}
	file := stream.NewWriter(dst)
	o.Encoder = value.NewEncoder(file)
	w.write()
	err := o.Flush()
	o.Encoder = nil
	if err == nil {
		err = file.Close()
	}
	return failed("Save", err)
}

// survey prepares write, and returns check's first error for a type that has values to write.
func (w *World) survey(check func(*mem.Kind) error) (err error) {
	p := w.persistence
	for _, c := range p.output.Survey(&w.Store) {
		err = cmp.Or(err, check(c.Kind()))
	}
	for _, t := range p.types {
		if roles, events := t.roles(p.output.Saving), t.Events.state(); roles&(savedResource|savedLinks) != 0 || roles&savedEvents != 0 && events.items.Len() > 0 {
			err = cmp.Or(err, check(t.Kind))
		}
	}
	return err
}

func (w *World) write() {
	p := w.persistence
	o := &p.output
	o.Store(&w.Store)
	for _, t := range p.types {
		if roles := t.roles(o.Saving); roles != 0 {
			o.Uint(roles)
			o.Text(t.Name)
			writeType(o, t, roles)
		}
	}
	o.Uint(0)
	for _, name := range p.counters {
		if c := w.Counters[name]; c.Value != 0 && (c.Checksummed || o.Saving) {
			o.Uint(c.Value)
			o.Text(name)
			o.Flag(c.Checksummed)
		}
	}
	o.Uint(0)
}

func writeType(o *storage.Output, t *Type, roles uint64) {
	if roles&savedResource != 0 {
		o.Column(&t.Resource)
	}
	if roles&savedLinks != 0 {
		links := mem.VectorOf(linkKind, t.Relation.Links)
		o.Uint(uint64(links.Len()))
		o.Column(&links)
		o.Column(&t.Relation.Values)
	}
	if roles&savedEvents != 0 {
		t.Events.state().write(o)
	}
	if roles&savedRemovals != 0 {
		t.Removals.state().write(o)
	}
}

func (s channelState) write(o *storage.Output) {
	o.Uint(s.first)
	o.Uint(uint64(s.items.Len()))
	if s.items.Len() > 0 {
		o.Column(&s.items)
	}
}
