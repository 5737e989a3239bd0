package inspector

import (
	"fmt"
	"strings"

	"github.com/weft-ecs/weft/ecs"
)

// frameChanges is what a frame did to an entity, apart from what its values say themselves.
type frameChanges struct {
	Number uint64   `json:"number"`
	Notes  []string `json:"notes"`
}

// noteChanges adds to an entity's description how it differs from the frame before, if that was recorded.
func (in *Inspector) noteChanges(d *entity, now view, at string) error {
	h := &in.history
	i, err := h.find(at)
	if err != nil || i < 1 {
		return err
	}
	before, err := h.unpack(h.frames[i-1])
	if err != nil {
		return err
	}
	d.Frame = &frameChanges{Number: h.frames[i].number, Notes: []string{}}
	switch was := before.Alive(d.ID); {
	case was && d.Dead:
		d.Frame.Notes = []string{"despawned"}
	case !was && !d.Dead:
		d.Frame.Notes = []string{"spawned"}
	case was:
		names := in.typeLabels()
		d.Frame.Notes = append(d.Frame.Notes, structuralChanges(d, before, now, names)...)
		for i := range d.Values {
			noteValueChanges(&d.Values[i], d.ID, before, now, names)
		}
	}
	return nil
}

func structuralChanges(d *entity, before, now view, names labels) (notes []string) {
	more := 0
	note := func(format string, args ...any) {
		if len(notes) < maxListed {
			notes = append(notes, fmt.Sprintf(format, args...))
		} else {
			more++
		}
	}
	if ecs.EntityEnabled(before.World, d.ID) == d.Disabled {
		note("%s", enabledWord(d.Disabled))
	}
	if parent := ecs.Parent(before.World, d.ID); parent != d.Parent {
		note("parent was %v", parent)
	}
	for p := range before.parts(d.ID) {
		if _, kept := now.find(d.ID, p.Name, p.target); kept {
			continue
		}
		if p.target.IsZero() {
			note("lost %s", names.of(p.Name))
		} else {
			note("lost %s→%v", names.of(p.Name), p.target)
		}
	}
	for child := range ecs.Children(before.World, d.ID) {
		if ecs.Parent(now.World, child) != d.ID {
			note("lost child %v", child)
		}
	}
	for child := range ecs.Children(now.World, d.ID) {
		if ecs.Parent(before.World, child) != d.ID {
			note("gained child %v", child)
		}
	}
	if more > 0 {
		notes = append(notes, fmt.Sprintf("and %d more", more))
	}
	return notes
}

func enabledWord(disabled bool) string {
	if disabled {
		return "disabled"
	}
	return "enabled"
}

func noteValueChanges(d *value, e ecs.Entity, before, now view, names labels) {
	p, _ := now.find(e, d.Name, d.Target)
	if p.Options.Local {
		d.Note = "local, so not recorded"
		return
	}
	old, had := before.find(e, d.Name, d.Target)
	if !had {
		d.Change = "added"
		return
	}
	if old.disabled != p.disabled {
		d.Change = "was " + enabledWord(old.disabled)
	}
	// Texts leave some things out, and a copy lacks transient parts, so the values themselves decide.
	difference, _ := p.Kind.Diff(old.cell, p.cell)
	if difference == nil {
		return
	}
	alike := now.past || !p.Kind.HasTransient()
	shown := alike && markChanged(d.Fields, before.describeValue(old, names).Fields)
	if !shown {
		hidden := fmt.Sprintf("%s was %s and is %s", strings.TrimPrefix(difference.Path, "."), clip(difference.A), clip(difference.B))
		d.Change = strings.TrimSpace(d.Change + " " + hidden)
	}
}

// markChanged gives the fields whose text has changed their earlier one, and reports whether there were any.
func markChanged(now, before []field) (found bool) {
	for i := range min(len(now), len(before)) {
		if now[i].Text != before[i].Text {
			now[i].Was, found = before[i].Text, true
		}
		found = markChanged(now[i].Fields, before[i].Fields) || found
	}
	return found
}
