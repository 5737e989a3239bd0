package structure

import "fmt"

// Skip is a command that was not applied.
type Skip struct {
	Entity    ID
	Command   string
	Component string // This is empty if the command has no type.
	// Err is nil if the entity had died, and otherwise says why the command was refused.
	Err error
}

// Skipped returns the commands that the last Apply skipped. It is good until the next.
func (b *Buffer) Skipped() []Skip { return b.skipped }

func commandName(o op, t *Type) string {
	if t == nil {
		return ops[o].name
	}
	return callOf(ops[o].name, t)
}

// describeNext names the next command for a message.
func (b *Buffer) describeNext() string {
	if b.done() {
		return "an empty call"
	}
	r := &b.runs[b.run]
	if r.column == nil {
		return commandName(r.op, nil)
	}
	if r.column.defined != nil {
		return commandName(r.op, r.column.defined)
	}
	t := r.column.goType.Reflect()
	if _, ok := r.column.goType.Witness.(listed); ok {
		if t.NumField() == 0 {
			return commandName(r.op, nil)
		}
		t = t.Field(0).Type
	}
	return callOf(ops[r.op].name, t)
}

// skipDead reports a command on an entity that is not alive. A placeholder of another list is an error.
func (b *Buffer) skipDead(id ID, o op, t *Type) {
	var err error
	if id.IsPlaceholder() {
		err = notAlive(commandName(o, t), id)
	}
	b.refuse(id, o, t, err)
}

// refuseValue reports a command whose value holds a placeholder of another list.
func (b *Buffer) refuseValue(id ID, o op, t *Type) {
	b.refuse(id, o, t, fmt.Errorf("weft: %s: its value holds %v: %w", commandName(o, t), b.foreign, ErrPlaceholder))
}

func (b *Buffer) refuse(id ID, o op, t *Type, err error) {
	skip := Skip{Entity: id, Command: ops[o].name, Err: err}
	if t != nil {
		skip.Component = t.Label()
	}
	b.skipped = append(b.skipped, skip)
	if err != nil {
		b.refused = append(b.refused, err)
	}
}
