package storage

import "github.com/weft-ecs/weft/internal/mem"

// Cover adds the selector's cache and the first values that it leads to. The cache may be out of date, and no walk may be under way.
func (sel *Selector) Cover(f *mem.Footprint) {
	m := &sel.matches
	mem.Cover(f, &sel.store)
	mem.Cover(f, &sel.drivers)
	mem.Cover(f, &m.layout)
	mem.Cover(f, &m.starts)
	mem.CoverSlice(f, m.live)
	mem.CoverSlice(f, m.ids)
	mem.CoverSlice(f, m.starts)
	if len(m.live) == 0 {
		return
	}
	first := m.live[0]
	mem.Cover(f, first)
	for _, term := range sel.terms {
		values := &term.Component.values
		f.CoverArray(values.base(first.first), uintptr(len(first.ids))*values.Size)
	}
}

// Cover adds what the outermost walk needs for whole chunks.
func (ws *Walks) Cover(f *mem.Footprint) {
	mem.Cover(f, ws)
	mem.CoverSlice(f, ws.stack)
	if len(ws.stack) > 0 {
		w := ws.stack[0]
		mem.Cover(f, &w.Spans)
		mem.Cover(f, &w.starts)
		mem.Cover(f, &w.sel)
		mem.Cover(f, &w.rest)
		mem.Cover(f, &w.whole[0])
	}
}
