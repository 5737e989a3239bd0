package record

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/tabular"
)

// CSV returns a table that writes comma-separated values in UTF-8, under one line of column names.
// Each frame has reached w when Record returns.
//
// Null is an empty field, and text is always quoted. Text that a spreadsheet would take for a formula gets an apostrophe
// in front, and so does text that begins with one: removing one leading apostrophe gives back the original.
// That guards a spreadsheet that splits the lines at commas, and not one that is set to split them at semicolons.
// A float has the fewest digits that read back exactly, and a point or an exponent; or it is NaN, Inf or -Inf.
func CSV(w io.Writer) Table {
	if w == nil {
		panic(misuse.Mistake("record.CSV was given no writer: pass a file or another io.Writer"))
	}
	return tabular.New(&csvFormat{out: bufio.NewWriterSize(w, 1<<16)})
}

// csvFormat does without encoding/csv, which needs a string for each value and cannot tell empty text from null.
type csvFormat struct {
	out     *bufio.Writer
	columns []tabular.Column
	line    []byte
}

func (f *csvFormat) Begin(columns []tabular.Column) error {
	f.columns = columns
	for _, column := range columns {
		f.line = append(append(f.line, column.Name...), ',')
	}
	return f.endLine()
}

func (f *csvFormat) Row(values []tabular.Value) error {
	for i := range values {
		if v := &values[i]; !v.Null {
			f.line = appendValue(f.line, f.columns[i].Kind, v)
		}
		f.line = append(f.line, ',')
	}
	return f.endLine()
}

// endLine writes the line, with a newline in place of its last comma.
func (f *csvFormat) endLine() error {
	f.line[len(f.line)-1] = '\n'
	_, err := f.out.Write(f.line)
	f.line = f.line[:0]
	return err
}

func (f *csvFormat) EndFrame() error { return f.out.Flush() }

func (f *csvFormat) End() error { return f.out.Flush() }

func appendValue(dst []byte, kind tabular.Kind, v *tabular.Value) []byte {
	switch kind {
	case tabular.Bool:
		return strconv.AppendBool(dst, v.Bits != 0)
	case tabular.Int:
		return strconv.AppendInt(dst, int64(v.Bits), 10)
	case tabular.Uint:
		return strconv.AppendUint(dst, v.Bits, 10)
	case tabular.Float32:
		return appendFloat(dst, float64(math.Float32frombits(uint32(v.Bits))), 32)
	case tabular.Float64:
		return appendFloat(dst, math.Float64frombits(v.Bits), 64)
	}
	return appendText(dst, v.Text)
}

// appendFloat gives a whole number a point too. Readers guess a column's type from its first rows, which are often all zero.
func appendFloat(dst []byte, x float64, bits int) []byte {
	if math.IsInf(x, 1) {
		return append(dst, "Inf"...)
	}
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return append(strconv.AppendFloat(dst, x, 'f', -1, bits), ".0"...)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, bits)
}

func appendText(dst, text []byte) []byte {
	dst = append(dst, '"')
	if needsApostrophe(text) {
		dst = append(dst, '\'')
	}
	for _, c := range text {
		if dst = append(dst, c); c == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}

// formulaSigns begin a formula. Some East Asian locales take the full-width ones too.
const formulaSigns = "=+-@＝＋－＠"

func needsApostrophe(text []byte) bool {
	if len(text) > 0 && strings.IndexByte("'\t\r\n", text[0]) >= 0 {
		return true
	}
	// An import may trim spaces and drop what is invisible.
	visible := bytes.TrimLeftFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	first, _ := utf8.DecodeRune(visible)
	return strings.ContainsRune(formulaSigns, first)
}
