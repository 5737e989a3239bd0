//go:build !race

package ecsjson_test

import (
	"bytes"
	"testing"

	"github.com/weft-ecs/weft/ecs/ecsjson"
)

// Under the race detector, this would take many times as long as all other tests together.
func TestAnEndlessFileIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes half a gigabyte")
	}
	spaces := bytes.Repeat([]byte(" "), 1<<16)
	_, err := ecsjson.Spawn(newWorld(t), readerFunc(func(p []byte) (int, error) { return copy(p, spaces), nil }))
	expectWords(t, err, "limit of 256 MiB")
}
