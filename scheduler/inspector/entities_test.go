package inspector

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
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
	crowd := make([]ecs.Entity, scanBatch+100)
	ecs.SpawnBatch1(w, crowd, place{})
	ada, bob := ecs.Spawn1(w, label{"Ada"}), ecs.Spawn2(w, place{Y: 7.25}, label{"Bob"})
	marked := crowd[scanBatch+50]
	must(t, ecs.AddBatch(w, []ecs.Entity{marked, bob}, rare{}))
	must(t, ecs.Relate(w, ada, bob, likes{3}))
	must(t, ecs.SetParent(w, ada, bob))
	must(t, w.SetEntityEnabled(crowd[3], false))
	with := "with=" + ownPackage
	for query, want := range map[string][]ecs.Entity{
		"search=" + crowd[5].String():       {crowd[5]},
		"search=5v9":                        nil,
		"search=ADA":                        {ada},
		"search=label":                      {ada, bob},
		"search=label+y:7.25":               {bob},
		with + "label":                      {ada, bob},
		with + "label&" + with + "place":    {bob},
		with + "label&search=bob":           {bob},
		with + "rare":                       {marked, bob},
		with + "likes":                      {ada},
		"with=" + childOf:                   {ada},
		with + "label&" + with + "nonesuch": nil,
	} {
		if got := findAll(r, query); !slices.Equal(got, want) {
			t.Errorf("%s found %v, want %v", query, got, want)
		}
	}
	if !slices.ContainsFunc(w.Memory().Components, func(c ecs.ComponentMemory) bool { return c.Name == childOf }) {
		t.Errorf("the hierarchy is not listed as %s", childOf)
	}
}

func TestASearchStopsAtItsDeadlineAndCarriesOn(t *testing.T) {
	r := newRig(t, Options{})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 100), place{})
	s := search{words: []string{"nothing"}, want: pageSize}
	for want := 1; want <= 3; want++ {
		if s.advance(r.world, r.in.everyone, time.Time{}); s.Next != want || s.ended() {
			t.Fatalf("at %d, want %d", s.Next, want)
		}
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
}
