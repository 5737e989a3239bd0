package value

import (
	"reflect"
	"unsafe"
)

// A ruledCopy is one call of UnshareAll for a plan whose rules clone or clear some parts.
type ruledCopy struct {
	// interned maps what an Interned held to the address of an Interned of its copy,
	// so that those who held one value still do.
	interned map[unsafe.Pointer]unsafe.Pointer
}

func (c *ruledCopy) run(p *Plan, base unsafe.Pointer, n int, t trail) error {
	if !p.custom {
		return p.unshare(base, n, t)
	}
	for i := range n {
		if err := c.value(p, p.nth(base, i), t); err != nil {
			return err
		}
	}
	return nil
}

func (c *ruledCopy) value(p *Plan, at unsafe.Pointer, t trail) error {
	switch {
	case p.rule.Transient:
		p.reflected(at).SetZero()
	case p.rule.Clone != nil:
		if p.opaque == nil && !p.marshalsWithin && p.base.checkNesting(at, t) == nil {
			// A type without pointers needs its function only if the value contains itself.
			return p.base.unshare(at, 1, t)
		}
		p.rule.Clone(at)
	case p.kind == kindStruct:
		for _, f := range p.fields {
			if err := c.run(f.plan, advance(at, f.offset), 1, t); err != nil {
				return err
			}
		}
	case p.kind == kindArray:
		return c.run(p.elem, at, p.typ.Len(), t)
	case p.endsChain(at):
	case p.kind == kindInterned:
		return c.internedValue(p, at, t)
	default:
		return c.collection(p, at, t)
	}
	return nil
}

func (c *ruledCopy) collection(p *Plan, at unsafe.Pointer, t trail) error {
	v := p.reflected(at)
	if v.IsNil() {
		return nil
	}
	t, err := t.into(p, at)
	if err != nil {
		return err
	}
	if p.kind == kindSlice {
		return c.run(p.elem, p.copySlice(at), v.Len(), t)
	}
	// Clone functions are called in an order that depends on the content alone.
	entries, err := p.sortedEntries(at, t)
	if err != nil {
		return err
	}
	own := reflect.MakeMapWithSize(p.typ, len(entries))
	for _, entry := range entries {
		if p.key.custom {
			err = c.value(p.key, entry.key, t)
		}
		if err == nil {
			err = c.run(p.elem, entry.elem, 1, t)
		}
		if err != nil {
			return err
		}
		own.SetMapIndex(p.key.reflected(entry.key), p.elem.reflected(entry.elem))
	}
	v.Set(own)
	return nil
}

func (c *ruledCopy) internedValue(p *Plan, at unsafe.Pointer, t trail) error {
	held := p.held(at)
	if done := c.interned[held]; done != nil {
		p.reflected(at).Set(p.reflected(done))
		return nil
	}
	own := p.elem.duplicate(held)
	if err := c.run(p.elem, own, 1, t); err != nil {
		return err
	}
	p.interner.intern(at, own)
	if c.interned == nil {
		c.interned = map[unsafe.Pointer]unsafe.Pointer{}
	}
	c.interned[held] = p.duplicate(at)
	return nil
}
