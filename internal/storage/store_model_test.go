package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
)

// rowModel is a store as plain lists of rows. It moves them one by one, but for the whole chunks that a batch names.
type rowModel struct {
	components []*Component
	// tables has the rows of each archetype by its bits, and of each sparse set by its one bit.
	tables   map[uint][]entity.ID
	entities map[entity.ID]*modelEntity
	lost     map[*Component][]entity.ID
}

type modelEntity struct {
	archetype uint
	values    map[*Component]modelValue
	disabled  bool
}

type modelValue struct {
	n     int32
	ticks Ticks
	off   bool
}

func (m *rowModel) bit(c *Component) uint { return 1 << slices.Index(m.components, c) }

func (m *rowModel) has(id entity.ID, c *Component) bool {
	_, has := m.entities[id].values[c]
	return has
}

func (m *rowModel) fullRows(table uint) int {
	rows := MaxRows
	for _, c := range m.components {
		if table&m.bit(c) != 0 {
			rows = min(rows, fullRows(c.Kind()))
		}
	}
	return rows
}

// take removes the first of ids from a table, or all of a chunk of at least some rows that they begin with.
func (m *rowModel) take(table uint, ids []entity.ID, fewest int) (taken []entity.ID) {
	rows, full := m.tables[table], m.fullRows(table)
	i := slices.Index(rows, ids[0])
	n := min(full, len(rows)-i)
	if i%full == 0 && n >= max(fewest, smallRows+1) && n <= len(ids) && slices.Equal(rows[i:i+n], ids[:n]) {
		m.tables[table] = slices.Delete(rows, i, i+n)
		return ids[:n]
	}
	rows[i] = rows[len(rows)-1]
	m.tables[table] = rows[:len(rows)-1]
	return ids[:1]
}

// move takes the first of ids to another archetype, or a full chunk of them, and returns those that it has moved.
func (m *rowModel) move(ids []entity.ID, to uint) (moved []entity.ID) {
	from, full := m.entities[ids[0]].archetype, m.fullRows(to)
	if m.fullRows(from) != full {
		ids = ids[:1]
	}
	moved = m.take(from, ids, full)
	at := len(m.tables[to])
	if len(moved) > 1 {
		at -= at % full
	}
	m.tables[to] = slices.Insert(m.tables[to], at, moved...)
	for _, id := range moved {
		m.entities[id].archetype = to
	}
	return moved
}

func (m *rowModel) set(id entity.ID, c *Component, n int32, now Tick) {
	v, had := m.entities[id].values[c]
	if !had {
		v.ticks.Added = now
	}
	v.n, v.ticks.Changed = n, now
	m.entities[id].values[c] = v
}

func (m *rowModel) lose(ids []entity.ID, c *Component) {
	for _, id := range ids {
		if m.has(id, c) {
			delete(m.entities[id].values, c)
			m.lost[c] = append(m.lost[c], id)
		}
	}
}

func (m *rowModel) add(c *Component, ids []entity.ID, values []int32, now Tick) {
	for len(ids) > 0 {
		done := ids[:1]
		switch {
		case m.has(ids[0], c):
		case c.set != nil:
			m.tables[m.bit(c)] = append(m.tables[m.bit(c)], ids[0])
		default:
			done = m.move(ids, m.entities[ids[0]].archetype|m.bit(c))
		}
		for i, id := range done {
			m.set(id, c, values[i], now)
		}
		ids, values = ids[len(done):], values[len(done):]
	}
}

func (m *rowModel) remove(c *Component, ids []entity.ID) {
	for len(ids) > 0 {
		done := ids[:1]
		switch {
		case !m.has(ids[0], c):
		case c.set != nil:
			done = m.take(m.bit(c), ids, 0)
		default:
			done = m.move(ids, m.entities[ids[0]].archetype&^m.bit(c))
		}
		m.lose(done, c)
		ids = ids[len(done):]
	}
}

// despawnPrefix despawns ids up to the first that is dead by then.
func (m *rowModel) despawnPrefix(ids []entity.ID) (n int) {
	for n < len(ids) && m.entities[ids[n]] != nil {
		done := m.take(m.entities[ids[n]].archetype, ids[n:], 0)
		for _, c := range m.components {
			if c.set != nil {
				m.remove(c, done)
			} else {
				m.lose(done, c)
			}
		}
		for _, id := range done {
			delete(m.entities, id)
		}
		n += len(done)
	}
	return n
}
