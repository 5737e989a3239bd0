package value

import (
	"slices"
	"testing"
)

func TestAFingerprintChangesWithEveryWriteAndNothingElse(t *testing.T) {
	for name, write := range map[string]func(*tree){
		"":             func(*tree) {},
		"a field":      func(v *tree) { v.id++ },
		"an element":   func(v *tree) { v.children[1].id++ },
		"a deep entry": func(v *tree) { v.children[0].byName["a"].children[0].id++ },
		"a swap": func(v *tree) {
			a, b := v.byName["a"].children, v.byName["b"].children
			a[0], b[0] = b[0], a[0]
		},
		"a key": func(v *tree) {
			v.byName["c"] = v.byName["a"]
			delete(v.byName, "a")
		},
	} {
		pair := func() map[string]tree {
			return map[string]tree{"a": {children: []tree{{id: 1}}}, "b": {children: []tree{{id: 2}}}}
		}
		v := tree{children: []tree{{byName: pair()}, {}}, byName: pair()}
		before := planOf[tree]().Fingerprint(address(&v), 1)
		write(&v)
		for range 10 {
			if same := planOf[tree]().Fingerprint(address(&v), 1) == before; same != (name == "") {
				t.Fatalf("after writing %q, same is %v", name, same)
			}
		}
	}
}

func TestAValueThatContainsItselfHasOneFingerprint(t *testing.T) {
	v := tree{byName: map[string]tree{"a": {children: []tree{{}}}, "b": {children: []tree{{}, {}}}}}
	v.byName["self"] = v
	first := planOf[tree]().Fingerprint(address(&v), 1)
	for range 20 {
		if planOf[tree]().Fingerprint(address(&v), 1) != first {
			t.Fatal("the order of a map shows")
		}
	}
}

func TestRegionsOverlapOnlyWhereMemoryIsShared(t *testing.T) {
	all := make([]int32, 10)
	regions := func(parts ...[]int32) (out []Region) {
		for _, part := range parts {
			out = planOf[[]int32]().AppendRegions(out, address(&part))
		}
		return out
	}
	merged := Merged(regions(all[6:8], all[1:4], all[2:3], all[5:5]))
	var shared []int
	for i := range all {
		if Overlap(merged, regions(all[i:i+1])) {
			shared = append(shared, i)
		}
	}
	if !slices.Equal(shared, []int{1, 2, 3, 6, 7}) || !Overlap(merged, regions(all)) {
		t.Errorf("the shared elements are %v", shared)
	}
}
