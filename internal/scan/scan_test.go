package scan_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/internal/scan"
)

var errMalformed = errors.New("malformed")

func TestEachReadTakesItsOwnBytes(t *testing.T) {
	in := scan.New([]byte{0xac, 2, 1, 2, 0, 0, 'a', 'b'}, errMalformed)
	if number, word, text := in.Number(300), in.Word(), in.Bytes(2); number != 300 || word != 513 || string(text) != "ab" {
		t.Errorf("read %d, %d and %q", number, word, text)
	}
	if err := in.Close(); err != nil {
		t.Error(err)
	}
}

func TestTheFirstFailureStaysAndLaterReadsGiveZero(t *testing.T) {
	for name, test := range map[string]struct {
		data   []byte
		read   func(*scan.Reader)
		reason string
	}{
		"a number past its limit": {[]byte{5, 1, 1, 1, 1}, func(in *scan.Reader) { in.Number(4) }, "out of range"},
		"a number that is cut":    {[]byte{0x80}, func(in *scan.Reader) { in.Number(math.MaxUint64) }, "cut off"},
		"a number past 64 bits":   {bytes.Repeat([]byte{0xff}, 20), func(in *scan.Reader) { in.Number(math.MaxUint64) }, "out of range"},
		"a length past 32 bits":   {[]byte{1, 1}, func(in *scan.Reader) { in.Bytes(1<<32 + 1) }, "ends early"},
		"a short word":            {[]byte{1, 1, 1}, func(in *scan.Reader) { in.Word() }, "ends early"},
		"bytes left over":         {[]byte{1}, func(in *scan.Reader) { _ = in.Close() }, "data follows"},
	} {
		in := scan.New(test.data, errMalformed)
		test.read(&in)
		if in.More() || in.Number(9) != 0 || in.Word() != 0 || in.Bytes(1) != nil {
			t.Errorf("%s: the reader goes on", name)
		}
		in.FailWith(errors.ErrUnsupported)
		if err := in.Close(); !errors.Is(err, errMalformed) || !strings.Contains(err.Error(), test.reason) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
