package inspector

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/links"
)

const (
	pageSize = 12
	// maxListed bounds the values and the children that are listed for one entity.
	maxListed = 64
	// searchTime is how long one request searches before it tells the page how far it got.
	searchTime = 200 * time.Millisecond
	// scanBatch is how many ids a search takes out of the world at a time.
	scanBatch = 4096
)

type entity struct {
	ID         ecs.Entity   `json:"id"`
	Dead       bool         `json:"dead,omitzero"`
	Disabled   bool         `json:"disabled,omitzero"`
	Parent     ecs.Entity   `json:"parent,omitzero"`
	Children   []ecs.Entity `json:"children,omitzero"`
	ChildCount int          `json:"childCount,omitzero"`
	Values     []value      `json:"values"`
	ValueCount int          `json:"valueCount"`
}

type value struct {
	Name     string     `json:"name"`
	Text     string     `json:"text"`
	Disabled bool       `json:"disabled,omitzero"`
	Target   ecs.Entity `json:"target,omitzero"`
}

func describeValues(named []ecs.NamedValue) []value {
	values := make([]value, len(named))
	for i, v := range named {
		values[i] = value{v.Name, format(v.Value), v.Disabled, v.Target}
	}
	return values
}

func describeEntity(w *ecs.World, e ecs.Entity) entity {
	if !w.Alive(e) {
		return entity{ID: e, Dead: true}
	}
	named := w.Components(e)
	d := entity{
		ID: e, Disabled: !ecs.EntityEnabled(w, e), Parent: ecs.Parent(w, e),
		Values: describeValues(named[:min(len(named), maxListed)]), ValueCount: len(named),
	}
	for child := range ecs.Children(w, e) {
		if d.ChildCount++; d.ChildCount <= maxListed {
			d.Children = append(d.Children, child)
		}
	}
	return d
}

// serveValues sends the entities that a request names.
func (in *Inspector) serveValues(w http.ResponseWriter, r *http.Request) error {
	texts := r.URL.Query()["id"]
	if len(texts) > pageSize {
		return refusal{http.StatusBadRequest, fmt.Sprintf("too many entities: ask for %d at most", pageSize)}
	}
	rows := make([]entity, len(texts))
	for i, text := range texts {
		if rows[i].ID.UnmarshalText([]byte(text)) != nil {
			return refusal{http.StatusBadRequest, fmt.Sprintf(`%q is not an entity: write one like "12v3"`, text)}
		}
	}
	return serveCopy(in, w, r, func() ([]entity, error) {
		for i := range rows {
			rows[i] = describeEntity(in.world, rows[i].ID)
		}
		return rows, nil
	})
}

// A search fills a page, over as many visits as it takes. Its place is a position in the
// order of a query over all entities, so one that moves meanwhile may be missed.
type search struct {
	with  []string // names of components, all of which an entity must have
	words []string // in lower case, all of which must occur in its id, names or values
	want  int

	Rows  []entity `json:"rows"`
	Next  int      `json:"next"`
	Total int      `json:"total"`
}

func (s *search) ended() bool { return len(s.Rows) >= s.want || s.Next >= s.Total }

func (in *Inspector) serveSearch(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	s := search{with: query["with"], words: strings.Fields(strings.ToLower(query.Get("search"))), want: pageSize}
	if from := query.Get("from"); from != "" {
		var err error
		if s.Next, err = strconv.Atoi(from); err != nil || s.Next < 0 {
			return refusal{http.StatusBadRequest, fmt.Sprintf("cannot start from %q: pass a position of 0 or more", from)}
		}
	}
	if want, err := strconv.Atoi(query.Get("limit")); err == nil {
		s.want = min(max(want, 1), pageSize)
	}
	for start := time.Now(); ; {
		err := in.betweenFrames(r.Context(), func(deadline time.Time) error {
			s.advance(in.world, in.everyone, deadline)
			return nil
		})
		if err != nil {
			return err
		}
		if s.ended() || time.Since(start) >= searchTime {
			return sendJSON(w, s)
		}
	}
}

// advance searches until the page is full, the world ends or the deadline has passed.
func (s *search) advance(w *ecs.World, everyone *ecs.Query0, deadline time.Time) {
	s.Total = w.Len()
	var id ecs.Entity
	if len(s.words) == 1 && id.UnmarshalText([]byte(s.words[0])) == nil && !id.IsZero() {
		if s.Next = s.Total; w.Alive(id) {
			s.Rows = append(s.Rows, describeEntity(w, id))
		}
		return
	}
	stretches, elsewhere := s.plan(w)
	batch := make([]ecs.Entity, 0, scanBatch)
	for _, stretch := range stretches {
		s.Next = max(s.Next, stretch.start)
		for from := s.Next; from < stretch.end; from += scanBatch {
			for _, e := range entitiesAt(w, everyone, batch, from, min(stretch.end, from+scanBatch)) {
				s.Next++
				s.consider(w, e, elsewhere)
				if s.ended() || time.Now().After(deadline) {
					return
				}
			}
		}
	}
	s.Next = s.Total
}

type stretch struct{ start, end int }

// plan returns the positions of the archetypes that can match, and the components that
// no archetype has, which must be looked for entity by entity.
func (s *search) plan(w *ecs.World) (stretches []stretch, elsewhere []string) {
	if len(s.with) == 0 {
		return []stretch{{0, s.Total}}, nil
	}
	archetypes := w.Memory().Archetypes
	var inTables []string
	for _, name := range s.with {
		if slices.ContainsFunc(archetypes, func(a ecs.ArchetypeMemory) bool { return slices.Contains(a.Components, name) }) {
			inTables = append(inTables, name)
		} else {
			elsewhere = append(elsewhere, name)
		}
	}
	at := 0
	for _, a := range archetypes {
		if !slices.ContainsFunc(inTables, func(name string) bool { return !slices.Contains(a.Components, name) }) {
			stretches = append(stretches, stretch{at, at + a.Entities})
		}
		at += a.Entities
	}
	return stretches, elsewhere
}

// entitiesAt appends the entities from position start up to end.
func entitiesAt(w *ecs.World, everyone *ecs.Query0, out []ecs.Entity, start, end int) []ecs.Entity {
	everyone.Chunks(w, func(es []ecs.Entity) {
		if start < len(es) && end > 0 {
			out = append(out, es[max(start, 0):min(end, len(es))]...)
		}
		start, end = start-len(es), end-len(es)
	})
	return out
}

// childOf is the name under which the world's memory lists the hierarchy.
const childOf = links.HierarchyName

func (s *search) consider(w *ecs.World, e ecs.Entity, with []string) {
	named := w.Components(e)
	for _, name := range with {
		has := slices.ContainsFunc(named, func(v ecs.NamedValue) bool { return v.Name == name })
		if !has && (name != childOf || ecs.Parent(w, e).IsZero()) {
			return
		}
	}
	if s.mentions(e, named) && !slices.ContainsFunc(s.Rows, func(row entity) bool { return row.ID == e }) {
		s.Rows = append(s.Rows, describeEntity(w, e))
	}
}

func (s *search) mentions(e ecs.Entity, named []ecs.NamedValue) bool {
	if len(s.words) == 0 {
		return true
	}
	p := printer{text: append(make([]byte, 0, 256), e.String()...)}
	for _, v := range named {
		p.write(" ", v.Name[strings.LastIndexByte(v.Name, '/')+1:], " ")
		p.print(v.Value)
	}
	text := strings.ToLower(string(p.text))
	return !slices.ContainsFunc(s.words, func(word string) bool { return !strings.Contains(text, word) })
}
