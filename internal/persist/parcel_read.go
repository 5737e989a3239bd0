package persist

import (
	"bytes"
	"errors"
	"slices"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/value"
)

// An unpacker is the working memory of Unpack, and a parcel that has been read.
type unpacker struct {
	decoder value.Decoder
	in      input
	state   *State
	world   *core.World

	// inlets are kept by name, for as long as the world has so many types and migrations.
	inlets            map[string][]*inlet
	types, migrations int

	roots   []uint32
	members []member
	// held has the components of each member in turn, as indexes of components.
	held []uint32
	// rows counts the values of each of components.
	rows                  []uint64
	components, relations []*inlet
	// pairs holds the links and the moves of all relations.
	pairs []memberPair
	// stamps has a number for each member, for the checks.
	stamps []uint64

	// originals has the ids that the members had, as they are saved, and copies those that they get.
	originals  []byte
	copies     []entity.ID
	copiesByID map[entity.ID]entity.ID // This is made when a large parcel first needs it.
	copyOf     func(entity.ID) entity.ID
	scratch    []*storage.Component
}

// An inlet reads the columns that have one name and one schema, and holds the values of the last.
type inlet struct {
	target
	described string
	reading   columnReading

	values       mem.Vector // This has no kind if the values are discarded.
	disabled     []uint64   // These are rows, in rising order.
	links, moves []memberPair
	// taken and flipped count the values and the disabled rows that have been built.
	taken, flipped int
}

// idSize is the number of bytes of a saved entity.
const idSize = 8

// A parcel chooses its schemas, so these bound what is kept of them.
const (
	maxInletsOfName = 4
	maxKeptSchema   = 16 << 10
)

// read reads and checks a parcel's content, and gives its values the entities that the next spawns will make.
func (u *unpacker) read(p *State, w *core.World, content []byte) error {
	defer w.Thaw(w.Freeze("Unpack"))
	if u.inlets == nil || u.types != len(w.Types.All()) || u.migrations != len(p.migrations) {
		u.in = input{&u.decoder, p.nestedMigrations(w), unknownTypes{}}
		u.state, u.world, u.inlets, u.types, u.migrations = p, w, map[string][]*inlet{}, len(w.Types.All()), len(p.migrations)
	}
	in := u.in
	in.Reset(content, stream.ErrCorrupt)
	for range u.count("roots", 1) {
		u.roots = append(u.roots, uint32(min(in.Uint(), maxMembers)))
	}
	u.rows = mem.Extended(u.rows[:0], in.Count(3))
	u.readMembers()
	u.checkRoots()
	u.readComponents()
	u.readRelations()
	// A forged parcel may name anything, so its unknown types mean nothing.
	err := in.Close()
	if len(in.unknown) > 0 && (err == nil || errors.Is(err, value.ErrMismatch)) {
		err = errors.Join(in.unknown.err("Unpack", nil), err)
	}
	if err == nil {
		u.translate()
	}
	return err
}

// count reads a number of members or roots, each of which takes at least size bytes.
func (u *unpacker) count(noun string, size uint64) int {
	n := u.in.Uint()
	if n > maxMembers {
		u.in.Corrupt("it announces %d %s, and the limit is %d", n, noun, maxMembers)
	}
	return u.in.Claim(n, size)
}

func (u *unpacker) readMembers() {
	in := u.in
	n := u.count("entities", 3+idSize)
	for i := 0; i < n && in.Err() == nil; i++ {
		up, disabled, components := in.Uint(), in.Uint(), in.Uint()
		if up > uint64(i) || disabled > 1 || components > uint64(len(u.rows)) {
			in.Corrupt("entity %d has an impossible parent, flag or number of components", i)
			return
		}
		u.members = append(u.members, member{up: int(up), components: int(components), disabled: disabled == 1})
		least := uint64(0)
		for range components {
			position := in.Uint()
			if position < least || position >= uint64(len(u.rows)) {
				in.Corrupt("entity %d lists component %d, which is missing or out of order", i, position)
				return
			}
			least = position + 1
			u.held = append(u.held, uint32(position))
			u.rows[position]++
		}
	}
	u.originals = in.View(uint64(n) * idSize)
}

// checkRoots fails the input unless the roots lead to all members, so that the caller can despawn them again.
func (u *unpacker) checkRoots() {
	u.stamps = mem.Extended(u.stamps[:0], len(u.members))
	for _, root := range u.roots {
		if int(root) >= len(u.members) {
			u.in.Corrupt("its root %d is missing", root)
			return
		}
		u.stamps[root] = 1
	}
	for i, m := range u.members {
		if m.up == 0 && u.stamps[i] == 0 {
			u.in.Corrupt("entity %d is no root and has no parent", i)
			return
		}
	}
}

// readName reads a name that must come after another.
func (u *unpacker) readName(previous []byte) []byte {
	name := u.in.View(u.in.Uint())
	if bytes.Compare(name, previous) <= 0 {
		u.in.Corrupt("%q is out of order", name)
	}
	return name
}

func (u *unpacker) readComponents() {
	in := u.in
	var name []byte
	for _, rows := range u.rows {
		name = u.readName(name)
		c := u.readColumn(name, rows, registry.Plain, &u.components)
		if c == nil {
			return
		}
		for n := in.Count(1); n > 0 && in.Err() == nil; n-- {
			row := in.Uint()
			if last := len(c.disabled) - 1; row >= rows || last >= 0 && row <= c.disabled[last] {
				in.Corrupt("the disabled row %d of %q is missing or out of order", row, name)
			}
			c.disabled = append(c.disabled, row)
		}
		if c.component != nil && len(c.disabled) > 0 && !c.component.Traits().Toggled {
			in.mismatch(notToggled, name)
		}
	}
}

func (u *unpacker) readRelations() {
	in := u.in
	var name []byte
	for n := in.Count(4); n > 0 && in.Err() == nil; n-- {
		name = u.readName(name)
		start := len(u.pairs)
		links, moves := u.readPairs(), u.readPairs()
		u.checkLinks(name, links, uint64(start))
		if r := u.readColumn(name, uint64(len(links)), registry.Relation, &u.relations); r != nil {
			r.links, r.moves = links, moves
		}
	}
}

func (u *unpacker) readPairs() []memberPair {
	in, start := u.in, len(u.pairs)
	for n := in.Count(2); n > 0 && in.Err() == nil; n-- {
		source, target := in.Uint(), in.Uint()
		if max(source, target) >= uint64(len(u.members)) {
			in.Corrupt("a link joins entity %d and entity %d, of which one is missing", source, target)
			return nil
		}
		u.pairs = append(u.pairs, memberPair{uint32(source), uint32(target)})
	}
	return u.pairs[start:]
}

// checkLinks fails the input unless some links are in the order of their sources, and no pair is linked twice.
// Each target is stamped with a number that stands for the relation and the last source, and that checkRoots has not used.
func (u *unpacker) checkLinks(name []byte, links []memberPair, relation uint64) {
	for i, link := range links {
		stamp := (relation+1)*maxMembers + uint64(link.source)
		if u.stamps[link.target] == stamp || i > 0 && link.source < links[i-1].source {
			u.in.Corrupt(brokenLinks, name)
			return
		}
		u.stamps[link.target] = stamp
	}
}

// readColumn reads a schema and n values of a type that must have a role, and adds their inlet to a list. It returns nil on failure.
func (u *unpacker) readColumn(name []byte, n uint64, role registry.Role, list *[]*inlet) *inlet {
	in := u.in
	described := in.Description()
	if n == 0 || len(described) == 0 {
		in.Corrupt("%q has no values or no schema", name)
	}
	c := u.inletOf(name, described)
	switch {
	case c == nil:
		return nil
	case c.t == nil:
	case c.t.Role != role && role == registry.Relation:
		in.Fail(notRelation(c.t))
	case c.t.Role != role:
		in.Fail(notComponent(c.name))
	case u.migrations > 0:
		if i := slices.IndexFunc(*list, func(other *inlet) bool { return other.t == c.t }); i >= 0 {
			in.mismatch(twoForOne, (*list)[i].name, name, c.kind.Type)
		}
	}
	if in.Err() != nil {
		return nil
	}
	*list = append(*list, c)
	in.values(c.reading, n, &c.values)
	return c
}

// inletOf returns the inlet for a name and a schema, or nil on failure.
func (u *unpacker) inletOf(name, described []byte) *inlet {
	known := u.inlets[string(name)]
	for _, c := range known {
		if c.described == string(described) {
			return c
		}
	}
	in := u.in
	schema := in.Parse(described)
	if in.Err() != nil {
		return nil
	}
	to, err := u.state.savedTarget(u.world, string(name))
	to = in.resolve(string(name), to, err)
	to.unknown.noteColumn(schema)
	switch {
	case to.t == nil:
	case to.t.Transient():
		to = target{name: to.name}
	case to.t.Role == registry.Plain:
		to.component = u.world.ComponentOf(to.t)
	}
	c := &inlet{target: to, reading: in.readingOf(to, schema), values: mem.Vector{Kind: to.kind}}
	if in.Err() != nil {
		return nil
	}
	if to.unknown == nil && len(described) <= maxKeptSchema {
		c.described = string(described)
		u.inlets[c.name] = slices.Insert(known[:min(len(known), maxInletsOfName-1)], 0, c)
	}
	return c
}

// release makes the unpacker ready for the next call, and lets go of the user's memory. It keeps the copies.
func (u *unpacker) release() {
	for _, list := range [...][]*inlet{u.components, u.relations} {
		for _, c := range list {
			c.values.Truncate(0)
			c.taken, c.flipped, c.disabled, c.links, c.moves = 0, 0, c.disabled[:0], nil, nil
		}
		clear(list)
	}
	u.roots, u.members, u.held, u.pairs = u.roots[:0], u.members[:0], u.held[:0], u.pairs[:0]
	u.components, u.relations, u.originals, u.copiesByID = u.components[:0], u.relations[:0], nil, nil
	if len(u.in.unknown) > 0 {
		u.in.unknown = unknownTypes{}
	}
	u.decoder.Reset(nil, nil)
}
