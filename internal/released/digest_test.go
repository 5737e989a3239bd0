package released

import (
	"errors"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A random is a SplitMix64 generator. It is written out here so that no version of Go can change its sequence.
type random struct{ state uint64 }

func (r *random) next() uint64 {
	r.state += golden
	return mix(r.state)
}

func (r *random) below(n int) int { return int(r.next() % uint64(n)) }

func (r *random) oneIn(n int) bool { return r.below(n) == 0 }

func pick[T any](r *random, choices ...T) T { return choices[r.below(len(choices))] }

func shuffle[T any](r *random, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}

// A digest is a hash of a sequence of results.
type digest uint64

func (d *digest) word(x uint64) { *d = digest(mix(uint64(*d)+golden) ^ x) }

func (d *digest) count(n int) { d.word(uint64(n)) }

func (d *digest) entity(e ecs.Entity) { d.word(e.Bits()) }

func (d *digest) entities(es []ecs.Entity) {
	for _, e := range es {
		d.entity(e)
	}
}

func (d *digest) flag(on bool) {
	if on {
		d.word(1)
	} else {
		d.word(0)
	}
}

func (d *digest) text(s string) {
	for _, c := range s {
		d.word(uint64(c))
	}
}

// outcome adds the kind of an error. Its wording is free to change.
func (d *digest) outcome(err error) {
	d.flag(err == nil)
	if err == nil {
		return
	}
	for _, kind := range []error{ecs.ErrDead, ecs.ErrPlaceholder, ecs.ErrCycle, ecs.ErrMissing, ecs.ErrVersion, errPlanned} {
		d.flag(errors.Is(err, kind))
	}
}

func (d *digest) skips(skipped []commands.Skip) {
	d.count(len(skipped))
	for _, skip := range skipped {
		d.text(skip.System)
		d.text(skip.Command)
		d.text(skip.Component)
		d.outcome(skip.Err)
		if !errors.Is(skip.Err, ecs.ErrPlaceholder) { // The bits of a placeholder are not a result.
			d.entity(skip.Entity)
		}
	}
}

// results has one digest for each kind of result, so that a log shows which kind differs first.
type results struct {
	calls, skips, rows, links, hooks, jobs, events, changes, checksums digest
}

func (r *results) sum() (sum digest) {
	for _, d := range []digest{r.calls, r.skips, r.rows, r.links, r.hooks, r.jobs, r.events, r.changes, r.checksums} {
		sum.word(uint64(d))
	}
	return sum
}
