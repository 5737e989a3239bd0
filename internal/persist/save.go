package persist

import (
	"cmp"
	"io"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/value"
)

// Checksum hashes a world's state, without ticks and cursors.
func (p *State) Checksum(w *core.World) (uint64, error) {
	if err := checkReadable(w, "Checksum"); err != nil {
		return 0, err
	}
	defer w.Thaw(w.Freeze("Checksum"))
	work := p.takeWorkspace()
	sum, err := work.checksum(w)
	p.work = work
	return sum, failed("Checksum", err)
}

func (work *workspace) checksum(w *core.World) (uint64, error) {
	work.hasher.Reset()
	o := &work.output
	o.Encoder, o.saving = &work.hasher.Encoder, false
	if err := o.survey(w, (*mem.Kind).Copyable); err != nil {
		return 0, err
	}
	o.world(w)
	return work.hasher.Sum()
}

// Save writes a world's state. What cannot be saved is found before anything is written.
func (p *State) Save(w *core.World, dst io.Writer) error {
	if err := checkIdle(w, "Save"); err != nil {
		return err
	}
	defer w.Thaw(w.Freeze("Save"))
	work := p.takeWorkspace()
	err := work.output.save(w, dst)
	work.output.Encoder = nil
	p.work = work
	return failed("Save", err)
}

func (o *output) save(w *core.World, dst io.Writer) error {
	o.saving = true
	fallible := false
	savable := func(k *mem.Kind) error {
		fallible = fallible || k.Ruled().Fallible()
		return k.Savable()
	}
	if err := o.survey(w, savable); err != nil {
		return err
	}
	if fallible {
		o.Encoder = value.NewTrial()
		o.world(w)
		// Writing has used the survey up.
		if err := cmp.Or(o.Flush(), o.survey(w, savable)); err != nil {
			return err
		}
	}
	file := stream.NewWriter(dst)
	o.Encoder = value.NewEncoder(file)
	o.world(w)
	if err := o.Flush(); err != nil {
		return err
	}
	return file.Close()
}

// survey must precede world. It returns check's first error for a kind that has values to write.
func (o *output) survey(w *core.World, check func(*mem.Kind) error) (err error) {
	for _, c := range o.surveyStore(&w.Store) {
		err = cmp.Or(err, check(c.Kind()))
	}
	for _, t := range w.Types.Shared() {
		for _, s := range sections {
			if !s.present(t, o.saving) {
				continue
			}
			if live := s.view(t); live.values.Len() > 0 {
				err = cmp.Or(err, check(s.kind(t)))
			}
		}
	}
	return err
}

// world writes the store, the sections and the counters. A zero ends each of the last two lists.
func (o *output) world(w *core.World) {
	o.store(&w.Store)
	for _, t := range w.Types.Shared() {
		present := presentSections(t, o.saving)
		if present == 0 {
			continue
		}
		o.Uint(present)
		o.Text(t.Name)
		for n, s := range sections {
			if present&(1<<n) != 0 {
				o.live = s.view(t)
				s.write(o, &o.live)
			}
		}
	}
	o.live = part{}
	o.Uint(0)
	for c := range w.Counters.Sorted() {
		if c.Checksummed || o.saving {
			o.Uint(c.Value)
			o.Text(c.Name)
			o.flag(c.Checksummed)
		}
	}
	o.Uint(0)
}
