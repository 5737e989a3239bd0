package jsonvalue

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weft-ecs/weft/internal/mem"
)

// maxExact is the largest integer that tools which hold all numbers as floats pass on unharmed, with all below it.
const maxExact = 1<<53 - 1

// plainNaN has the bits of the NaN that "NaN" stands for, by the size of a float. Others are written with their bits, which checksums see.
var plainNaN = map[int]uint64{32: 0x7FC00000, 64: 0x7FF8000000000001}

func decodeScalar(n Node, v reflect.Value) (err error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		var b bool
		b, err = n.Bool()
		v.SetBool(b)
	case kind == reflect.String && n.isString():
		v.SetString(n.Text())
	case kind == reflect.String:
		err = n.mismatch("a string in quotes")
	case v.CanComplex():
		err = decodeComplex(n, v)
	case v.CanFloat():
		err = decodeFloat(n, mem.CellIn(v), v.Type().Bits())
	default:
		err = decodeInteger(n, v)
	}
	return err
}

// Bool returns the value of true or false, which may be in quotes.
func (n Node) Bool() (bool, error) {
	switch string(n.content()) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, n.mismatch("true or false")
}

// Int returns the value of a whole number.
func (n Node) Int() (i int, err error) {
	err = decodeInteger(n, reflect.ValueOf(&i).Elem())
	return i, err
}

// numberError explains why a node is no number of a type.
func numberError(n Node, typeName string, err error) error {
	text := n.content()
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n.Errorf("%s is out of the range of %s", n, typeName)
	case n.isString() && isDecimalComma(text, strings.IndexByte(string(text), ',')):
		return n.Errorf("%s is no number: %s", n, decimalCommaCure)
	}
	return n.mismatch("a number")
}

// decodeInteger also takes a whole number that is written as a float, such as 7.0 or 1e3.
func decodeInteger(n Node, v reflect.Value) error {
	if !n.isNumber() && !n.isString() {
		return n.mismatch("a number")
	}
	text := n.Text()
	if strings.ContainsAny(text, ".eE") {
		f, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
			return numberError(n, v.Kind().String(), err)
		case f != math.Trunc(f):
			return n.mismatch("a whole number")
		case math.Abs(f) > maxExact:
			return n.Errorf("%s is too large to be exact in this form: write all its digits", n)
		}
		text = strconv.FormatInt(int64(f), 10)
	}
	var err error
	if v.CanInt() {
		var i int64
		i, err = strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(i)
	} else {
		digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
		var u uint64
		u, err = strconv.ParseUint(digits, 10, v.Type().Bits())
		if err == nil && negative && u != 0 {
			err = strconv.ErrRange
		}
		v.SetUint(u)
	}
	if err != nil {
		return numberError(n, v.Kind().String(), err)
	}
	return nil
}

func appendInteger(dst []byte, v reflect.Value) []byte {
	switch {
	case v.CanInt() && -maxExact <= v.Int() && v.Int() <= maxExact:
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.CanInt():
		return fmt.Appendf(dst, `"%d"`, v.Int())
	case v.Uint() <= maxExact:
		return strconv.AppendUint(dst, v.Uint(), 10)
	}
	return fmt.Appendf(dst, `"%d"`, v.Uint())
}

// Floats are moved as bits, because a conversion can change a NaN.

func decodeFloat(n Node, c mem.Cell, size int) error {
	if !n.isNumber() && !n.isString() {
		return n.mismatch("a number")
	}
	text := n.Text()
	f, err := strconv.ParseFloat(text, size)
	bits := math.Float64bits(f)
	if size == 32 {
		bits = uint64(math.Float32bits(float32(f)))
	}
	if hex, ok := strings.CutPrefix(text, "NaN:"); ok {
		bits, err = strconv.ParseUint(hex, 16, size)
	} else if math.IsNaN(f) {
		bits = plainNaN[size]
	}
	if err != nil {
		return numberError(n, "float"+strconv.Itoa(size), err)
	}
	if size == 32 {
		*mem.As[uint32](c) = uint32(bits)
	} else {
		*mem.As[uint64](c) = bits
	}
	return nil
}

func appendFloat(dst []byte, c mem.Cell, size int) []byte {
	var bits uint64
	var f float64
	if size == 32 {
		bits, f = uint64(*mem.As[uint32](c)), float64(*mem.As[float32](c))
	} else {
		bits, f = *mem.As[uint64](c), *mem.As[float64](c)
	}
	switch abs := math.Abs(f); {
	case math.IsNaN(f) && bits == plainNaN[size]:
		return append(dst, `"NaN"`...)
	case math.IsNaN(f):
		return fmt.Appendf(dst, `"NaN:%x"`, bits)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	case abs != 0 && (abs < 1e-6 || abs >= 1e21):
		return strconv.AppendFloat(dst, f, 'e', -1, size)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, size)
}

// partsOf returns the real and the imaginary part of a complex number, and the size of each in bits.
func partsOf(v reflect.Value) (parts mem.Values, size int) {
	return mem.Values{Ptr: mem.CellIn(v).Ptr, Stride: v.Type().Size() / 2}, v.Type().Bits() / 2
}

func decodeComplex(n Node, v reflect.Value) error {
	if err := checkLength(n, 2); err != nil {
		return err
	}
	parts, size := partsOf(v)
	i := -1
	return n.Elements(func(part Node) error {
		i++
		return decodeFloat(part, parts.At(i), size)
	})
}

func appendComplex(dst []byte, v reflect.Value) []byte {
	parts, size := partsOf(v)
	dst = append(appendFloat(append(dst, '['), parts.At(0), size), ", "...)
	return append(appendFloat(dst, parts.At(1), size), ']')
}

// decodeDuration takes no bare number but 0, since it could mean seconds as well as nanoseconds.
func decodeDuration(n Node, v reflect.Value) error {
	text := n.Text()
	d, err := time.ParseDuration(text)
	switch {
	case err == nil:
		v.SetInt(int64(d))
		return nil
	case n.isString() && isDecimalComma([]byte(text), strings.IndexByte(text, ',')):
		return n.Errorf("%s is no duration: %s", n, decimalCommaCure)
	}
	return n.mismatch(`a duration with its unit, as in "1.5s", "250ms" or "2h45m"`)
}

// decodeTime gives a time with an offset a zone of its own, so that the result is the same in every process.
func decodeTime(n Node, v reflect.Value) error {
	t, err := time.ParseInLocation(time.RFC3339, n.Text(), time.UTC)
	if err != nil {
		return n.mismatch(`a time with its offset, as in "2006-01-02T15:04:05Z" or "2006-01-02T16:04:05.5+01:00"`)
	}
	*mem.As[time.Time](mem.CellIn(v)) = t
	return nil
}

func appendTime(dst []byte, v reflect.Value) ([]byte, error) {
	t := *mem.As[time.Time](mem.CellIn(v))
	text, err := t.MarshalText()
	if _, offset := t.Zone(); err != nil || offset%60 != 0 {
		return nil, fmt.Errorf("the time %v has a year or an offset that RFC 3339 cannot hold", t)
	}
	return AppendString(dst, string(text))
}

// AppendString appends a text in quotes.
func AppendString(dst []byte, text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return nil, fmt.Errorf("the string %q is not UTF-8: keep such data in a []byte", shortened(text))
	}
	return jsontext.AppendQuote(dst, text)
}
