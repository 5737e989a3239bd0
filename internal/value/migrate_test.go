package value

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/fxamacker/cbor/v2"
)

type (
	branch struct {
		weight float64
		twigs  []branch
	}
	oldBranch struct {
		weight int8
		twigs  []branch
	}
)

var errDamaged = errors.New("damaged")

// decodedBranches reads a slice of branches, any of which may be an oldBranch.
func decodedBranches(schema, data []byte) (v []branch, err error) {
	s, err := parseSchema(schema)
	if err != nil {
		return nil, err
	}
	migration := Migration{planOf[oldBranch](), func(dst, src unsafe.Pointer) error {
		old := as[oldBranch](src)
		*as[branch](dst) = branch{float64(old.weight), old.twigs}
		return nil
	}}
	r, _, err := s.Choose([]*Plan{planOf[[]branch]()}, Migrations{reflect.TypeFor[branch](): {migration}})
	if err != nil {
		return nil, err
	}
	d := NewDecoder(Bytes(data, errDamaged))
	d.Values(r, 1, func(int) unsafe.Pointer { return address(&v) })
	return v, d.Close()
}

func TestEachLevelOfATypeHasItsOwnChoice(t *testing.T) {
	schema, data := encoded(t, []oldBranch{{1, []branch{{2.5, nil}}}})
	if got, err := decodedBranches(schema, data); err != nil || !reflect.DeepEqual(got, []branch{{1, []branch{{2.5, nil}}}}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := decodedBranches(schema, data[:len(data)-1]); !errors.Is(err, errDamaged) {
		t.Errorf("bytes that end early gave %v", err)
	}
}

func TestASchemaCannotAskForChoicesWithoutEnd(t *testing.T) {
	const levels = 2 * maxChoices
	var shapes []shape
	for i := range uint32(levels) {
		fields := []shapeField{{"weight", 2 * levels}, {"twigs", (2*i + 2) % (2 * levels)}}
		shapes = append(shapes, shape{Kind: ShapeSlice, Elem: 2*i + 1}, shape{Kind: ShapeStruct, Fields: fields})
	}
	schema, _ := cbor.Marshal(append(shapes, shape{Kind: "int8"}))
	if _, err := decodedBranches(schema, []byte{0}); err == nil || !strings.Contains(err.Error(), "more than 1000 parts") {
		t.Errorf("got %v", err)
	}
}

func FuzzMigrate(f *testing.F) {
	schema, data := encoded(f, []oldBranch{{1, []branch{{2.5, nil}}}})
	f.Add(schema, data)
	f.Fuzz(func(t *testing.T, schema, data []byte) {
		v, err := decodedBranches(schema, data)
		if err != nil {
			return
		}
		again, err := decodedBranches(encoded(t, v))
		if err != nil || digest(again) != digest(v) {
			t.Errorf("a migrated value does not survive a round trip: %v", err)
		}
	})
}
