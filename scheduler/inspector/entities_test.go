package inspector

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/links"
)

// findAll follows a search to its end, as the page does.
func findAll(r *rig, query string) (found []ecs.Entity) {
	for from := 0; ; {
		s := get[search](r, fmt.Sprintf("entities?%s&from=%d", query, from))
		if len(s.Rows) > pageSize {
			r.Fatalf("a page of %d", len(s.Rows))
		}
		for _, row := range s.Rows {
			found = append(found, row.ID)
		}
		if from = s.Next; from >= s.Total {
			return slices.SortedFunc(slices.Values(found), ecs.Entity.Compare)
		}
	}
}

func TestPagesHoldEveryEntityOnce(t *testing.T) {
	r := newRig(t, Options{})
	es := make([]ecs.Entity, 100)
	ecs.SpawnBatch1(r.world, es[:40], place{})
	ecs.SpawnBatch2(r.world, es[40:99], place{}, label{})
	es[99] = r.world.Spawn()
	must(t, r.world.SetEntityEnabled(es[7], false))
	if got := findAll(r, ""); !slices.Equal(got, es) {
		t.Errorf("found %v", got)
	}
	if s := get[search](r, "entities?limit=2"); len(s.Rows) != 2 || s.Next != 2 {
		t.Errorf("%+v", s)
	}
	if s := get[search](r, "entities?from=1000"); len(s.Rows) != 0 {
		t.Errorf("past the end: %+v", s)
	}
}

func TestSearchFindsByIDNameValueAndComponent(t *testing.T) {
	r := newRig(t, Options{})
	w := r.world
	w.Spawn()
	crowd := make([]ecs.Entity, leastBatch+100)
	ecs.SpawnBatch1(w, crowd, place{})
	ada, bob := ecs.Spawn1(w, label{"Ada"}), ecs.Spawn2(w, place{Y: 7.25}, label{"Bob"})
	marked := crowd[leastBatch+50]
	must(t, ecs.AddBatch(w, []ecs.Entity{marked, bob}, rare{}))
	must(t, ecs.Relate(w, ada, bob, likes{3}))
	must(t, ecs.SetParent(w, ada, bob))
	must(t, w.SetEntityEnabled(crowd[3], false))
	with := "with=" + ownPackage
	for query, want := range map[string][]ecs.Entity{
		"search=" + crowd[5].String():              {crowd[5]},
		"search=5v9":                               nil,
		with + "label&search=" + crowd[5].String(): nil,
		with + "place&exact&search=label":          nil,
		with + "label&exact":                       {ada},
		"exact":                                    {ecs.EntityFromBits(1 << 32)},
		"search=ADA":                               {ada},
		"search=label":                             {ada, bob},
		"search=label+y:7.25":                      {bob},
		with + "label":                             {ada, bob},
		with + "label&" + with + "place":           {bob},
		with + "label&search=bob":                  {bob},
		with + "rare":                              {marked, bob},
		with + "likes":                             {ada},
		"with=" + links.HierarchyName:              {ada},
		with + "label&" + with + "nonesuch":        nil,
	} {
		if got := findAll(r, query); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
	if !slices.ContainsFunc(w.Memory().Components, func(c ecs.ComponentMemory) bool { return c.Name == links.HierarchyName }) {
		t.Errorf("the hierarchy is not listed as %s", links.HierarchyName)
	}
}

type mood int

func (m mood) String() string { return [...]string{"calm", "Wütend"}[m] }

func TestWhateverIsShownIsFound(t *testing.T) {
	type box[T any] struct{ Held []T }
	r := newRig(t, Options{})
	w := r.world
	must(t, ecs.Register[mood](w, ecs.Toggled()))
	crowd := make([]ecs.Entity, 120)
	ecs.SpawnBatch1(w, crowd, rare{})
	boss := crowd[12]
	a, b := ecs.Spawn1(w, box[label]{[]label{{"deep " + strings.Repeat("x", maxText)}}}), ecs.Spawn1(w, mood(1))
	must(t, ecs.Relate(w, a, boss, likes{3}))
	must(t, ecs.Relate(w, b, crowd[112], likes{4}))
	must(t, ecs.SetParent(w, b, boss))
	must(t, ecs.SetEnabled[mood](w, b, false))
	must(t, w.SetEntityEnabled(a, false))
	for text, want := range map[string][]ecs.Entity{
		"box": {a}, "box[label]": {a}, "inspector.box": {a}, "inspector": nil, `{Text:"deep xx…"}]}`: {a},
		"likes 12v1 box": {a}, "mood likes 2v1": nil, "likes→12v1{Much:3}": {a}, "likes → 112v1": {b}, "→12v1": {boss, a, b}, "12v1": {boss},
		"ChildOf": {b}, "ChildOf→12v1": {b}, "Parent 12v1": {b}, "Children " + b.String(): {boss},
		"disabled": {a, b}, "mood(WÜTEND) disabled": {b},
	} {
		if got := findAll(r, "search="+url.QueryEscape(text)); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", text, got, want)
		}
	}
}

// A search leaves out the types in which its words cannot occur, and must never be wrong in that.
func TestEveryPartOfARowFindsIt(t *testing.T) {
	type (
		numbers struct {
			Big, Odd, Far float64
			Größe2D       [maxElements + 1]int8
		}
		flags struct{ On, Off bool }
		waits [4]time.Duration
	)
	r := newRig(t, Options{})
	e := ecs.Spawn3(r.world, numbers{Big: 1e30, Odd: math.NaN(), Far: math.Inf(-1)}, flags{On: true}, waits{1, 2e3, 3e6, 61 * time.Minute})
	var row string
	for _, v := range r.in.present.describe(e, r.in.typeLabels(), listing{}).Values {
		if v.Fields[0].Name == "" {
			v.Text = "(" + v.Text + ")"
		}
		row += v.Label + v.Text + " "
	}
	letters := []rune(row)
	for start := range letters {
		for end := start + 1; end < min(start+10, len(letters)); end++ {
			if text := string(letters[start:end]); !parseCriteria(url.Values{"search": {text}}).metBy(r.in.present, r.in.typeLabels(), e) {
				t.Errorf("%q does not find %s", text, row)
			}
		}
	}
}

func TestALetterOfAnyAlphabetFindsItself(t *testing.T) {
	r := newRig(t, Options{})
	e := ecs.Spawn1(r.world, label{})
	for _, letters := range unicode.CaseRanges {
		text := string(rune(letters.Lo)) + string(rune(letters.Hi))
		must(t, ecs.Add(r.world, e, label{text}))
		if !parseCriteria(url.Values{"search": {text}}).metBy(r.in.present, r.in.typeLabels(), e) {
			t.Errorf("%q is not found", text)
		}
	}
}

func TestASearchStopsAtItsDeadlineAndMissesNothingThatMoves(t *testing.T) {
	r := newRig(t, Options{})
	es := make([]ecs.Entity, 4*clockEvery)
	ecs.SpawnBatch1(r.world, es, place{})
	needle := ecs.Spawn1(r.world, place{Y: 77})
	s := search{extract: extract{criteria: parseCriteria(url.Values{"search": {"y:77"}})}, want: pageSize}
	for visits := 1; !s.ended; visits++ {
		s.take(r.in.present, r.in.typeLabels(), time.Time{})
		if s.match(); !s.ended && s.Index != visits*clockEvery {
			t.Fatalf("at %d after %d visits", s.Index, visits)
		}
		r.world.Despawn(es[visits]) // The last row takes its place, which the search has passed.
	}
	if !slices.Equal(s.found, []ecs.Entity{needle}) {
		t.Errorf("found %v", s.found)
	}
}

func TestValuesShowLinksFamilyAndTheDead(t *testing.T) {
	r := newRig(t, Options{})
	w := r.world
	parent, dead := ecs.Spawn1(w, label{"<b>"}), w.Spawn()
	children := make([]ecs.Entity, maxListed+1)
	ecs.SpawnBatch1(w, children, rare{})
	for _, child := range children {
		must(t, ecs.SetParent(w, child, parent))
		must(t, ecs.Relate(w, parent, child, likes{2}))
	}
	w.Despawn(dead)
	rows := get[[]entity](r, fmt.Sprintf("values?id=%v&id=%v&id=%v", parent, children[0], dead))
	p := rows[0]
	if p.Values[0].Text != `{Text:"<b>"}` || p.Values[1].Target != children[0] || len(p.Values) != maxListed || p.ValueCount != maxListed+2 {
		t.Errorf("values: %+v", p)
	}
	if !slices.Equal(p.Children, children[:maxListed]) || p.ChildCount != len(children) || rows[1].Parent != parent || !rows[2].Dead {
		t.Errorf("%+v", rows)
	}
	p = get[[]entity](r, fmt.Sprintf("values?id=%v&children=%d&values=%[2]d&search=nothing", parent, maxListed))[0]
	if !slices.Equal(p.Children, children[maxListed:]) || len(p.Values) != 2 || p.Values[1].Target != children[maxListed] || !p.Unmatched {
		t.Errorf("the rest: %+v", p)
	}
}
