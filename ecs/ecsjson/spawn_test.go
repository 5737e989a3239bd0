package ecsjson_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
)

func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/level.json")
	must(t, err)
	return string(text)
}

func TestALevelIsAddedToAWorldThatHasEntities(t *testing.T) {
	w := newWorld(t)
	old := []ecs.Entity{w.Spawn(), w.Spawn(), w.Spawn()}
	w.DespawnBatch(old[:2]) // The level takes some indexes again, and some that are new.
	ecs.SetResource(w, Weather{9})
	boss := spawn(t, w, sample(t)).Entities["boss"]

	expect(t, "the number of entities", w.Len(), 4)
	expect(t, "the boss's health", get[Health](w, boss), Health{7, 2500})
	expect(t, "its name", get[Name](w, boss), "Général Müller")
	turret := children(w, boss)[0]
	expect(t, "its turret", get[Turret](w, turret), Turret{1500 * time.Millisecond})
	expect(t, "the turret's target", get[Target](w, turret), Target{boss})
	docked := slices.Collect(ecs.Sources[DockedAt](w, boss))[0]
	bay, _ := ecs.GetRelation[DockedAt](w, docked, boss)
	expect(t, "the link's value", bay, DockedAt{4})
	expect(t, "a reference to an entity further down", get[Target](w, docked), Target{boss})
	expect(t, "the resource", *ecs.MutResource[Weather](w), Weather{3.25})
}

func TestPrefabsUseUpNoIDAndFireNoHook(t *testing.T) {
	w, plain := newWorld(t), newWorld(t)
	ecs.OnAdd(w, func(ecs.Entity, *Health) { t.Error("a hook has fired") })
	spawned := spawn(t, w, `{"prefabs": {"a": {"components": {"Health": {}}, "children": [{}, {"prefab": "b"}]}, "b": {}}}`)
	expect(t, "the number of prefabs", len(spawned.Prefabs), 2)
	expect(t, "the checksum", checksum(t, w), checksum(t, plain))
	expect(t, "the next entity", w.Spawn(), plain.Spawn())
}

func TestALoneInstanceIsTheSameWhoeverMakesIt(t *testing.T) {
	for _, prefab := range []string{
		`{}`,
		`{"components": {"Health": {"Points": 3}, "Name": "plain"}}`,
		`{"components": {"Health": {"Points": 3}, "mod.mana": 2}}`,
		`{"components": {"Target": {"Entity": "self"}}, "id": "self"}`,
		`{"components": {"Turret": {}}, "disabledComponents": ["Turret"]}`,
		`{"components": {"Health": {}}, "disabled": true}`,
		`{"links": [{"relation": "Follows", "target": "self"}], "id": "self"}`,
	} {
		byFile, byProgram := newWorld(t), newWorld(t)
		spawn(t, byFile, `{"prefabs": {"p": `+prefab+`}, "entities": [{"prefab": "p"}]}`)
		ecs.Instantiate(byProgram, spawn(t, byProgram, `{"prefabs": {"p": `+prefab+`}}`).Prefabs["p"])
		expect(t, "the checksum for "+prefab, checksum(t, byProgram), checksum(t, byFile))
	}
}

const squad = `{
	"prefabs": {
		"squad": {
			"prefab": "unit", "disabled": true, "disabledComponents": ["Turret"],
			"components": {"Bag": {"Threat": {"boss": 1, "second": 2}}, "Turret": {}},
			"links": [{"relation": "DockedAt", "target": "first", "value": {"Bay": 2}}],
			"children": [{"id": "second", "prefab": "unit", "links": [{"relation": "Follows", "target": "boss", "order": 1}]}]
		},
		"unit": {
			"id": "self", "components": {"Bag": {"Items": ["map"]}, "Shared[Squad]": {"Leader": "self"}},
			"links": [{"relation": "DockedAt", "target": "first", "value": {"Bay": 1}}, {"relation": "Follows", "target": "boss", "order": 2}],
			"children": [{"id": "first", "components": {"Target": {"Entity": "self"}}}]
		}
	},
	"entities": [{"id": "boss"}, {"id": "one", "prefab": "squad"}, {"id": "two", "prefab": "squad"}]
}`

func TestEachInstanceHasItsOwnIDsAndMemoryWhoeverMakesIt(t *testing.T) {
	w := newWorld(t)
	spawned := spawn(t, w, squad)
	expect(t, "the number of ids", len(spawned.Entities), 3)
	boss := spawned.Entities["boss"]
	var followers []ecs.Entity
	for _, root := range []ecs.Entity{spawned.Entities["one"], spawned.Entities["two"], ecs.Instantiate(w, spawned.Prefabs["squad"])} {
		first, second := children(w, root)[0], children(w, root)[1]
		expect(t, "the bag", get[Bag](w, root), Bag{[]string{"map"}, map[ecs.Entity]float32{boss: 1, second: 2}})
		get[Bag](w, root).Items[0] = "changed"
		expect(t, "the first child's target", get[Target](w, first).Entity, root)
		expect(t, "the inner instance's leader", get[ecs.Shared[Squad]](w, second).Value().Leader, second)
		expect(t, "the inner instance's links", slices.Collect(ecs.Targets[DockedAt](w, second)), children(w, second))
		bay, _ := ecs.GetRelation[DockedAt](w, root, first)
		expect(t, "the overridden link", bay, DockedAt{2})
		expect(t, "the flags", []bool{ecs.EntityEnabled(w, root), ecs.Enabled[Turret](w, root), ecs.EntityEnabled(w, first)}, []bool{false, false, true})
		followers = append(followers, second, root)
	}
	expect(t, "the order of sources", slices.Collect(ecs.Sources[Follows](w, boss)),
		[]ecs.Entity{followers[0], followers[2], followers[1], followers[3], followers[4], followers[5]})
}

func TestAnInstanceReplacesListsAndFlags(t *testing.T) {
	w := newWorld(t)
	e := spawn(t, w, `{
		"prefabs": {"p": {"disabled": true, "disabledComponents": ["mana"], "components": {"mana": 1, "Bag": {"Items": ["a", "b"], "Threat": {"e": 1}}}}},
		"entities": [{"id": "e", "prefab": "p", "disabled": false, "disabledComponents": [], "components": {"Bag": {"Items": ["c"]}}}]
	}`).Entities["e"]
	mana, _ := w.Type("mod.mana")
	expect(t, "the bag", get[Bag](w, e), Bag{[]string{"c"}, map[ecs.Entity]float32{e: 1}})
	expect(t, "being enabled", ecs.EntityEnabled(w, e) && mana.Enabled(w, e), true)
}

func TestHooksFireWhenTheWholeLevelStands(t *testing.T) {
	w := newWorld(t)
	var seen []string
	ecs.OnAdd(w, func(_ ecs.Entity, target *Target) {
		wind, _ := ecs.GetResource[Weather](w)
		seen = append(seen, fmt.Sprint(get[Health](w, target.Entity), wind))
		w.Despawn(target.Entity)
	})
	ecs.OnRelate(w, func(_, _ ecs.Entity, bay *DockedAt) { seen = append(seen, fmt.Sprint(*bay)) })
	spawn(t, w, sample(t))
	expect(t, "what the hooks saw", seen, []string{"{7 2500} {3.25}", "{4}", "{7 2500} {3.25}"})
	expect(t, "the entities that the hooks left", w.Len(), 1)
}

func TestNamesMatchInAnyCaseIfOnlyOneFits(t *testing.T) {
	w := newWorld(t)
	e := spawn(t, w, `{"Entities": [{"ID": 7, "components": {"health": {"POINTS": "3"}, "ecsjson_test.name": "a"}}]}`).Entities["7"]
	expect(t, "the values", fmt.Sprintf("%v %v", get[Health](w, e), get[Name](w, e)), "{3 0} a")
	_, err := ecs.Define(w, "HEALTH", reflect.TypeFor[int]())
	must(t, err)
	spawn(t, w, `{"entities": [{"components": {"Health": {}, "HEALTH": 1}}]}`)
	_, err = ecsjson.Spawn(w, strings.NewReader(`{"entities": [{"components": {"health": {}}}]}`))
	expectWords(t, err, `could be "HEALTH" or|ecsjson_test.Health`)
}

func TestFilesFromWindowsReadLikeCleanOnes(t *testing.T) {
	clean := newWorld(t)
	spawn(t, clean, sample(t))
	for _, form := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		text, err := form.NewEncoder().String(strings.ReplaceAll(sample(t), "\n", "\r\n"))
		must(t, err)
		w := newWorld(t)
		_, err = ecsjson.Spawn(w, iotest.OneByteReader(strings.NewReader(text)))
		must(t, err)
		expect(t, fmt.Sprint("the checksum of ", form), checksum(t, w), checksum(t, clean))

		text, err = form.NewEncoder().String("{\r\n\r\n\"entitys\": []}")
		must(t, err)
		_, err = ecsjson.Spawn(w, strings.NewReader(text))
		expectWords(t, err, "line 3")
	}
}

func TestATypedFileReadsLikeAStrictOne(t *testing.T) {
	strict, typed := newWorld(t), newWorld(t)
	spawn(t, strict, `{"entities": [{"components": {"Health": {"Points": 7, "Most": 1000}, "Name": "a // b, ] /* c */"}}], "resources": {"Weather": {"Wind": -0.5}}}`)
	spawn(t, typed, `// A "level", with one entity.
	{
		"entities": [
			{"components": {"Health": {"Points": "7", /* "Points": 8, */ "Most": 1e3,}, "Name": "a // b, ] /* c */"}}, // the last
		],
		"resources": {"Weather": {"Wind": "-0.5"}},
	} // There is no line break after this.`)
	expect(t, "the checksum", checksum(t, typed), checksum(t, strict))
}

func TestALevelIsAChangeLikeAnyOther(t *testing.T) {
	w := newWorld(t)
	mana, _ := w.Type("mana")
	added := ecs.NewQuery0(w, mana.Added())
	w.Seal()
	var before ecs.Snapshot
	must(t, w.Snapshot(&before))
	const text = `{"entities": [{"components": {"mana": 1}, "children": [{"components": {"mana": 2, "Name": "a"}}]}], "resources": {"mana": 3}}`
	spawn(t, w, text)
	expect(t, "the number added", added.Count(w), 2)
	want := checksum(t, w)

	must(t, w.Restore(&before))
	expect(t, "the entities after a rollback", w.Len(), 0)
	spawn(t, w, text)
	expect(t, "the checksum of the replay", checksum(t, w), want)

	var file bytes.Buffer
	loaded := newWorld(t)
	must(t, errors.Join(w.Save(&file), loaded.Load(&file)))
	expect(t, "the checksum after a save", checksum(t, loaded), want)
}

// nestedPrefabs returns prefabs p0 to pN, each of which uses the one before in some way.
func nestedPrefabs(n int, first, use string) string {
	text := `"prefabs": {"p0": ` + first
	for i := range n {
		text += fmt.Sprintf(`, "p%d": %s`, i+1, strings.ReplaceAll(use, "BEFORE", fmt.Sprintf(`{"prefab": "p%d"}`, i)))
	}
	return text + "}"
}

// wrongFiles has the rest of a file, from its second line on, and the words of its error.
var wrongFiles = map[string]string{
	`{"components": {"Helth": {}}}]`:                                      `line 2: entities[1].components.Helth: unknown type "Helth": the nearest is "Health"|ecs.Register`,
	`{"components": {"Health": {"Mots": 1}}}]`:                            `line 2: entities[1].components.Health.Mots: unknown field "Mots": the nearest is "Most"`,
	`{"components": {"Target": {"Entity": "bos"}}}]`:                      `line 2: entities[1].components.Target.Entity: unknown id "bos": the nearest is "boss"`,
	`{"prefab": "tnak"}], "prefabs": {"tank": {}, "b": {}}`:               `line 2: entities[1].prefab: unknown prefab "tnak": the nearest is "tank"`,
	`{"prefab": "tank"}]`:                                                 `unknown prefab "tank": none is known`,
	`{"component": {}}]`:                                                  `unknown key "component": the nearest is "components"`,
	`{"parent": "bass"}]`:                                                 `unknown id "bass": the nearest is "boss"`,
	`{"id": "boss"}]`:                                                     `line 2|"boss" is repeated|line 1`,
	`{"id": null}]`:                                                       `expected an id in quotes`,
	`null]`:                                                               `expected an object`,
	`{"components": {"Health": {}, "health": {}}}]`:                       `line 2|repeated`,
	`{"components": {"Health": {"Points": 1,5}}}]`:                        `line 2: entities[1].components.Health|decimal comma`,
	`{"components": {"Weather": {"Wind": "1,5"}}}]`:                       `line 2: entities[1].components.Weather.Wind|decimal comma`,
	`{"components": {"Weather": {"Wind": NaN}}}]`:                         `line 2|put NaN in double quotes`,
	`{"components": {"Health": {"Points": 1, "Points": 2}}}]`:             `line 2: entities[1].components.Health.Points|"Points" is repeated`,
	`{"components": {"Health": {"Points": "1.5"}}}]`:                      `line 2: entities[1].components.Health.Points|a whole number`,
	`{"components": {"Exact": {"Huge": 18446744073709551616}}}]`:          `Exact.Huge|out of the range of uint64`,
	`{} /* the end ]`:                                                     `line 2|comment never ends`,
	`{},, {}]`:                                                            `line 2|','`,
	`{"components": {"Turret": {"Reload": 2}}}]`:                          `Turret.Reload|"1.5s"`,
	`{"components": {"DockedAt": {}}}]`:                                   `put it in "links"`,
	`{"components": {"ChildOf": {}}}]`:                                    `unknown type`,
	`{"components": {"Name": "caf` + "\xe9" + `"}}]`:                      `line 2|UTF-8`,
	`{"disabledComponents": ["Health"]}]`:                                 `ecs.Toggled()`,
	`{"disabledComponents": ["Turret"]}]`:                                 `lacks it`,
	`{"links": [{"relation": "Health", "target": "boss"}]}]`:              `not a relation`,
	`{"links": [{"relation": "Follows"}]}]`:                               `needs a "relation" and a "target"`,
	`{"links": [{"relation": "Follows", "target": "none"}]}]`:             `needs an entity`,
	`{"links": [{"relation": "Follows", "target": "boss", "order": 0}]}]`: `counts from 1`,
	`{"links": [{"relation": "Follows", "target": "boss"}, {"relation": "Follows", "target": "boss"}]}]`: `links[1].target|repeated`,
	`{"children": [{"parent": "boss"}]}]`:                                                                `use "children"`,
	`{"parent": "c"}, {"parent": "c", "children": [{"id": "c"}]}]`:                                       `entities[2].parent|own ancestor`,
	`], "prefabs": {"a": {"prefab": "a"}}`:                                                               `line 2: prefabs.a.prefab|cycle: "a" uses "a"`,
	`], "prefabs": {"z": {"prefab": "a"}, "a": {"prefab": "b"}, "b": {"children": [{"prefab": "a"}]}}`:   `cycle: "a" uses "b" uses "a"`,
	`], "prefabs": {"unused": {"components": {"Health": {"X": 1}}}}`:                                     `prefabs.unused.components.Health.X`,
	`], "prefabs": {"p": {"components": {"Scripted": {}}}}`:                                              `prefabs.p|ecs.CloneWith`,
	`{"prefab": "p", "components": {"Target": {"Entity": "inner"}}}], "prefabs": {"p": {"id": "inner"}}`: `unknown id "inner"`,
	`], "RESOURCES": {}`: `repeated`,
	`], ` + nestedPrefabs(40, `{}`, `{"children": [BEFORE, BEFORE, BEFORE]}`):                    `limit of 2000000 entities`,
	`], ` + nestedPrefabs(14, `{"components": {"Large": {}}}`, `{"children": [BEFORE, BEFORE]}`): `limit of 1024 MiB`,
	`], ` + nestedPrefabs(300, `{}`, `BEFORE`):                                                   `deeper than the limit of 256`,
	strings.Repeat(`{"children": [`, 1000):                                                       `deeper than the limit of 256`,
}

func TestAnErrorSaysWhereAndWhyAndChangesNothing(t *testing.T) {
	w, plain := newWorld(t), newWorld(t)
	ecs.OnAdd(w, func(ecs.Entity, *Health) { t.Error("a hook has fired") })
	for rest, words := range wrongFiles {
		const start = `{"resources": {"Weather": {}}, "entities": [{"id": "boss", "components": {"Health": {}}},` + "\n"
		spawned, err := ecsjson.Spawn(w, strings.NewReader(start+rest+"}"))
		expectWords(t, err, words)
		expect(t, "the result", spawned, nil)
	}
	_, err := ecsjson.Spawn(w, strings.NewReader(`{"entities": [{"components": {"Health": {}}}], "resources": {"Weather": {"Wind": "x"}}}`))
	expectWords(t, err, "resources.Weather.Wind")
	_, err = ecsjson.Spawn(w, io.MultiReader(strings.NewReader(sample(t)), iotest.ErrReader(io.ErrClosedPipe)))
	expect(t, "being the reader's error", errors.Is(err, io.ErrClosedPipe), true)

	expect(t, "the checksum", checksum(t, w), checksum(t, plain))
	expect(t, "the next entity", w.Spawn(), plain.Spawn())
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestSpawnIsAStructuralCall(t *testing.T) {
	w := newWorld(t)
	load := func(src io.Reader) any { return panicOf(func() { _, _ = ecsjson.Spawn(w, src) }) }
	expectWords(t, load(nil), "nil reader")
	expectWords(t, load(readerFunc(func([]byte) (int, error) { w.Spawn(); return 0, io.EOF })), "frozen while ecsjson.Spawn runs")
	ecs.OnAdd(w, func(ecs.Entity, *Name) { expectWords(t, load(strings.NewReader("{}")), "from a hook") })
	ecs.Spawn1(w, Name("a"))
	ecs.NewQuery0(w).Each(w, func(ecs.Entity) { expectWords(t, load(strings.NewReader("{}")), "while a query is iterated") })
	expect(t, "the number of entities", w.Len(), 1)
}

func FuzzSpawn(f *testing.F) {
	f.Add(sample(f))
	f.Add(squad)
	f.Add(`{"entities": [{"components": {"Exact": {"Floats": ["NaN", 1e3], "When": "2030-01-02T03:04:05Z", "Address": "::1"}, "Drawn": {}}}]}`)
	for rest := range wrongFiles {
		f.Add(`{"entities": [{"id": "boss"},` + rest + "}")
	}
	f.Fuzz(func(t *testing.T, text string) {
		w := newWorld(t)
		before := checksum(t, w)
		spawned, err := ecsjson.Spawn(w, strings.NewReader(text))
		if err != nil {
			expect(t, "the checksum after an error", checksum(t, w), before)
			return
		}
		for _, prefab := range spawned.Prefabs {
			ecs.Instantiate(w, prefab)
		}
		if w.Len() < 1000 {
			again := newWorld(t)
			spawn(t, again, written(t, w))
			expect(t, "the text of what was read back", written(t, again), written(t, w))
		}
	})
}
