package jsonvalue

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const whiteSpace = " \t\r\n"

// blankExtras turns comments and trailing commas into spaces, so that all else keeps its offset and its line.
func (d *document) blankExtras() error {
	text := d.text
	last, comma := byte('['), -1 // These are the last byte that counts, and its offset if it is a comma after a value.
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			continue
		case c == '/' && i+1 < len(text) && (text[i+1] == '/' || text[i+1] == '*'):
			length := commentLength(text[i:])
			if length < 0 {
				return d.errorAt(i, "", errors.New("this comment never ends: close it with */"))
			}
			blank(text[i : i+length])
			i += length - 1
			continue
		case c == ',' && strings.IndexByte("[{,:", last) < 0:
			last, comma = c, i
			continue
		case c == '"':
			i += stringLength(text[i:]) - 1
		case (c == ']' || c == '}') && comma >= 0:
			text[comma] = ' '
		}
		last, comma = text[i], -1
	}
	return nil
}

// commentLength returns the length of the comment that a text starts with, or -1 if it does not end.
func commentLength(text []byte) int {
	if text[1] == '*' {
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
		return -1
	}
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// stringLength returns the length of the string that a text starts with. One that does not end takes all the rest.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// syntaxError puts the parser's error in the words of those who type the text.
func (d *document) syntaxError(err error) error {
	if errors.Is(err, io.EOF) {
		return d.errorAt(0, "", errors.New("the text is empty"))
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	offset, cause := min(int(syntax.ByteOffset), len(d.text)), syntax.Err
	switch {
	case errors.Is(cause, jsontext.ErrDuplicateName):
		cause = fmt.Errorf("the key %q is repeated: keep one", shortened(syntax.JSONPointer.LastToken()))
	case errors.Is(cause, io.ErrUnexpectedEOF):
		offset = len(bytes.TrimRight(d.text, whiteSpace))
		cause = errors.New(`the text ends too early: a closing }, ] or " is missing`)
	default:
		if cure := cureAt(d.text[:offset], d.text[offset:], cause.Error()); cure != "" {
			cause = fmt.Errorf("%w: %s", cause, cure)
		}
	}
	var path []byte
	for step := range syntax.JSONPointer.Tokens() {
		if index, err := strconv.Atoi(step); err == nil {
			path = appendIndex(path, index)
		} else {
			path = appendKey(path, step)
		}
	}
	return d.errorAt(offset, string(path), cause)
}

// leftoverError is for a text that goes on after its value.
func (d *document) leftoverError(end int) error {
	offset := len(d.text) - len(bytes.TrimLeft(d.text[end:], whiteSpace))
	if isDecimalComma(d.text, offset) {
		return d.errorAt(offset, "", errors.New(decimalCommaCure))
	}
	return d.errorAt(offset, "", errors.New("the text goes on after its value has ended: look for a } or ] too many before this"))
}

const decimalCommaCure = "a number has a decimal comma: write 1.5 for 1,5, and 1000 for 1,000"

// isDecimalComma reports whether a text has a comma between two digits at an offset.
func isDecimalComma(text []byte, offset int) bool {
	return offset > 0 && offset+1 < len(text) && text[offset] == ',' && isDigit(text[offset-1]) && isDigit(text[offset+1])
}

// cureAt recognises a common slip by the text on both sides of an error and by the parser's complaint. It may return "".
func cureAt(before, after []byte, complaint string) string {
	r, size := utf8.DecodeRune(after)
	// The parser may stop anywhere in a word.
	word := after[:len(after)-len(bytes.TrimLeftFunc(after, unicode.IsLetter))]
	word = append(bytes.Clone(before[len(bytes.TrimRightFunc(before, unicode.IsLetter)):]), word...)
	number := bytes.TrimRight(before, "0123456789")
	switch {
	case r == utf8.RuneError && size == 1, r == 0:
		return "save the file as UTF-8"
	case strings.Contains(complaint, "escape"):
		return `write a backslash as \\`
	case strings.Contains(complaint, "in string"):
		return `close the string with ", and write a line break in it as \n`
	case isDecimalComma(append(bytes.Clone(number[max(len(number)-2, 0):]), '0'), 1) && (isDigit(byte(r)) || len(number) < len(before)):
		return decimalCommaCure
	case unicode.Is(unicode.Quotation_Mark, r) && r != '"':
		return `use straight double quotes, as in "text"`
	case unicode.IsSpace(r) && r > unicode.MaxASCII:
		return "replace it by a plain space"
	case r == '#':
		return "start a comment with //"
	case strings.Contains(complaint, "expecting ','"):
		return "a comma or a closing bracket is missing before it"
	case len(word) > 0:
		return fmt.Sprintf(`put %s in double quotes, or write true, false or null`, shortened(string(word)))
	}
	return ""
}
