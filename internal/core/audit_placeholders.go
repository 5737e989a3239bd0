package core

import (
	"fmt"
	"iter"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// A storedPlaceholder is a placeholder outside a command list, and where it is.
type storedPlaceholder struct {
	placeholder ID
	kind        *mem.Kind
	use         use
	// holder is the entity, if it is in a component.
	holder ID
}

func (a *Audit) notePlaceholders() {
	clear(a.placeholders)
	for found := range a.storedPlaceholders {
		a.placeholders[found.placeholder] = true
	}
}

// CheckPlaceholders returns an error if the run has stored a placeholder where it will never be replaced.
func (a *Audit) CheckPlaceholders() error {
	for found := range a.storedPlaceholders {
		if a.placeholders[found.placeholder] {
			continue
		}
		place := fmt.Sprintf("a %v", found.kind)
		switch {
		case found.use == asEvent:
			place = fmt.Sprintf("an event %v", found.kind)
		case found.use == asResource:
			place = fmt.Sprintf("the resource %v", found.kind)
		case found.holder != 0:
			place = fmt.Sprintf("the %v of entity %v", found.kind, found.holder)
		}
		return fmt.Errorf("weft: system %q stored a placeholder in %s, where it is never replaced: %w: "+
			"record the value with commands.Add or commands.SetResource", a.grant.name, place, structure.ErrPlaceholder)
	}
	return nil
}

// storedPlaceholders yields those in all that the system can write, and in the events that its run has sent.
func (a *Audit) storedPlaceholders(yield func(storedPlaceholder) bool) {
	g := a.grant
	for c := range a.writeClaims() {
		if !c.t.Kind.Plan.HasEntities() {
			continue
		}
		for run := range a.runsOf(c) {
			if !placeholdersIn(c.t.Kind, c.use, run, yield) {
				return
			}
		}
	}
	var sent []mem.Vector
	for _, s := range g.scopes[:g.jobs] {
		sent = append(sent, s.outboxes...)
	}
	if g.exclusive {
		// What it sends with the world as its scope goes straight into the channel.
		for _, channel := range g.world.Channels() {
			_, kept := channel.State()
			sent = append(sent, kept)
		}
	}
	for _, events := range sent {
		if events.Len() > 0 && !placeholdersIn(events.Kind, asEvent, valueRun{values: events.Values(), n: events.Len()}, yield) {
			return
		}
	}
}

// writeClaims yields what the system can write, other than events. An exclusive one can write everything.
func (a *Audit) writeClaims() iter.Seq[claim] {
	return func(yield func(claim) bool) {
		g := a.grant
		if !g.exclusive {
			for _, c := range g.claims {
				if c.write && c.use != asEvent && !yield(c) {
					return
				}
			}
			return
		}
		for _, t := range g.world.Types.Sorted() {
			if !yield(claim{t: t, use: asComponent, write: true}) || !yield(claim{t: t, use: asResource, write: true}) {
				return
			}
		}
	}
}

// placeholdersIn yields the placeholders in some values, and reports whether yield wants more.
func placeholdersIn(kind *mem.Kind, u use, run valueRun, yield func(storedPlaceholder) bool) bool {
	if !kind.Plan.HasEntities() {
		return true
	}
	// A value with pointers may hold a list of the user's, in which that list's placeholders are still good.
	mayHoldList := kind.Plan.Opaque() != nil
	var found []ID
	note := func(id ID) ID {
		if id.IsPlaceholder() && (!mayHoldList || structure.OfJob(id)) {
			found = append(found, id)
		}
		return id
	}
	for i := range run.n {
		found = found[:0]
		kind.MapEntities(run.values.At(i), note)
		for _, id := range found {
			if !yield(storedPlaceholder{placeholder: id, kind: kind, use: u, holder: elementOrZero(run.ids, i)}) {
				return false
			}
		}
	}
	return true
}
