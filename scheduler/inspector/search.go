package inspector

import (
	"net/http"
	"strconv"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

const (
	// searchTime is how long one request searches before it tells the page how far it got.
	searchTime = 500 * time.Millisecond
	// A visit takes more entities the further a search has come, so that one that ends early is cheap.
	leastBatch, mostBatch = 2048, 128 << 10
	// clockEvery is how many indexes a visit passes between looks at the clock.
	clockEvery = 64
)

// A search fills a page, over as many visits as it takes. It goes through the entities by index,
// which none of them changes, so it misses none that lives and matches throughout.
type search struct {
	extract
	want  int
	found []ecs.Entity // The next visit describes these matches.

	Rows []entity `json:"rows"`
	// Index is where to go on. Next counts the entities before that, and reaches Total only at the end.
	Index int `json:"index"`
	Next  int `json:"next"`
	Total int `json:"total"`

	positions []position // positions has where the search stands after each row of the extract.
	ended     bool
}

type position struct{ index, next int }

func (in *Inspector) serveSearch(w http.ResponseWriter, r *http.Request) (err error) {
	query := r.URL.Query()
	s := &search{extract: extract{criteria: parseCriteria(query)}, want: pageSize}
	if s.Next, err = parsePosition(query, "from"); err != nil {
		return err
	}
	if s.Index, err = parsePosition(query, "index"); err != nil {
		return err
	}
	if want, err := strconv.Atoi(query.Get("limit")); err == nil {
		s.want = min(max(want, 1), pageSize)
	}
	for start, located := time.Now(), query.Has("index"); ; located = true {
		goOn := !s.ended && len(s.Rows)+len(s.found) < s.want && time.Since(start) < searchTime
		if !goOn && len(s.found) == 0 {
			s.Rows = asRequested(s.Rows, query)
			return sendJSON(w, s)
		}
		err := in.look(r, func(v view, deadline time.Time) error {
			if !located {
				s.locate(v)
			}
			s.describeFound(v, in.typeLabels())
			if goOn {
				s.take(v, in.typeLabels(), deadline)
			}
			return nil
		})
		if err != nil {
			return err
		}
		s.match()
	}
}

// locate finds the index of the entity that has Next others before it.
func (s *search) locate(v view) {
	store := &v.core.Store
	for passed := 0; passed < s.Next && s.Index < store.Slots(); s.Index++ {
		if store.Occupant(s.Index) != 0 {
			passed++
		}
	}
}

func (s *search) describeFound(v view, names labels) {
	admits := s.filter(v)
	for _, e := range s.found {
		if v.Alive(e) && admits(e) {
			s.Rows = append(s.Rows, v.describe(e, names, listing{}))
		}
	}
	s.found = s.found[:0]
}

// take fills the extract with the next entities that pass the filter, until it is full, the world ends or the deadline has passed.
func (s *search) take(v view, names labels, deadline time.Time) {
	store, admits := &v.core.Store, s.filter(v)
	s.Total = v.Len()
	if v.Alive(s.id) {
		s.found, s.Next, s.ended = append(s.found, s.id), s.Total, true
		s.describeFound(v, names)
		return
	}
	batch := min(max(4*s.Next, leastBatch), mostBatch)
	if len(s.words) == 0 {
		batch = s.want - len(s.Rows)
	}
	for s.Index < store.Slots() && len(s.rows) < batch {
		e := entityOf(store.Occupant(s.Index))
		s.Index++
		if !e.IsZero() {
			s.Next++
			if admits(e) {
				s.add(v, names, e)
				s.positions = append(s.positions, position{s.Index, s.Next})
			}
		}
		if s.Index%clockEvery == 0 {
			s.flush()
			if time.Now().After(deadline) {
				break
			}
		}
	}
	s.flush()
	s.ended = s.Index >= store.Slots()
	s.moveTo(position{s.Index, s.Next})
}

// match looks through the extract, on the request's own goroutine. If the page fills, the search goes back to its last row.
func (s *search) match() {
	for i := range s.rows {
		if !s.matches(i) {
			continue
		}
		s.found = append(s.found, s.rows[i].id)
		if len(s.Rows)+len(s.found) == s.want {
			s.ended = s.ended && s.positions[i].index == s.Index
			s.moveTo(s.positions[i])
			break
		}
	}
	s.reset()
	s.positions = s.positions[:0]
}

func (s *search) moveTo(p position) {
	s.Index, s.Next = p.index, min(p.next, max(s.Total-1, 0))
	if s.ended {
		s.Next = s.Total
	}
}
