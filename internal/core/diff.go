package core

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Diff returns the first difference that a checksum would see between two worlds, or nil.
func Diff(a, b *World) (*storage.Difference, error) {
	if err := cmp.Or(a.checkReadable("Diff"), b.checkReadable("Diff")); err != nil {
		return nil, err
	}
	names := unionOfKeys(a.named, b.named)
	inEntities, err := storage.DiffEntities(&a.Store, &b.Store)
	// A link says more than the list that holds it.
	if err != nil || inEntities != nil && !a.namesLinkList(inEntities.Name) && !b.namesLinkList(inEntities.Name) {
		return inEntities, failed("Diff", err)
	}
	for _, compare := range []func(string, *Type, *Type) (*storage.Difference, error){diffLinks, diffResources} {
		for _, name := range names {
			if d, err := compare(name, cmp.Or(a.named[name], noType), cmp.Or(b.named[name], noType)); d != nil || err != nil {
				return d, failed("Diff", err)
			}
		}
	}
	if inEntities != nil {
		return inEntities, nil
	}
	return cmp.Or(storage.DiffOrder(&a.Store, &b.Store), diffCounters(a.Counters, b.Counters)), nil
}

// noType stands in for a type that only the other world knows.
var noType = new(Type)

func unionOfKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (w *World) namesLinkList(name string) bool {
	return slices.ContainsFunc(w.relations, func(r *Relation) bool {
		return r.Ends[outgoing].Name == name || r.Ends[incoming].Name == name
	})
}

func diffResources(name string, a, b *Type) (*storage.Difference, error) {
	resource := func(t *Type) (cell mem.Cell) {
		if t.roles(false)&savedResource != 0 {
			cell = t.Resource.At(0)
		}
		return cell
	}
	return storage.DiffValues(0, name, a.Kind, b.Kind, resource(a), resource(b))
}

func diffLinks(name string, a, b *Type) (*storage.Difference, error) {
	ra, rb := cmp.Or(a.Relation, &Relation{}), cmp.Or(b.Relation, &Relation{})
	valueOf := func(r *Relation, link Link) (cell mem.Cell) {
		if n := r.find(link.Entities[outgoing], link.Entities[incoming]); n != 0 {
			cell = r.value(n)
		}
		return cell
	}
	at := func(link Link, d *storage.Difference) *storage.Difference {
		if d != nil {
			d.Entity = link.Entities[outgoing]
			d.Field = strings.TrimSuffix("["+link.Entities[incoming].String()+"]."+d.Field, ".")
		}
		return d
	}
	for _, link := range slices.Concat(ra.Links, rb.Links) {
		if d, err := storage.DiffValues(0, name, a.Kind, b.Kind, valueOf(ra, link), valueOf(rb, link)); d != nil || err != nil {
			return at(link, d), err
		}
	}
	for i, link := range ra.Links {
		if link != rb.Links[i] {
			return at(link, &storage.Difference{Name: name, A: "linked in one order", B: "linked in another"}), nil
		}
	}
	return nil, nil
}

func diffCounters(a, b map[string]*Counter) *storage.Difference {
	counted := func(c *Counter) string {
		if c == nil || !c.Checksummed {
			return "0"
		}
		return strconv.FormatUint(c.Value, 10)
	}
	for _, name := range unionOfKeys(a, b) {
		if inA, inB := counted(a[name]), counted(b[name]); inA != inB {
			return &storage.Difference{Name: name, A: inA, B: inB}
		}
	}
	return nil
}
