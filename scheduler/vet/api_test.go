package vet

import (
	"go/token"
	"go/types"
	"testing"
)

func TestAModuleIsNotTakenForWeftByItsName(t *testing.T) {
	for path, ours := range map[string]bool{module + "scheduler": true, "scheduler": false, "ecs": false, "scheduler/cluster": false} {
		fn := types.NewFunc(token.NoPos, types.NewPackage(path, "p"), "New", types.NewSignatureType(nil, nil, nil, nil, nil, false))
		if name := nameOf(fn); inWeft(name) != ours {
			t.Errorf("New of %s is known as %s", path, name)
		}
	}
}
