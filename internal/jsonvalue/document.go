package jsonvalue

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits of a text.
const (
	MaxBytes = 256 << 20
	// MaxDepth is how many objects and arrays may lie within each other.
	MaxDepth = 256
)

// ErrTooLong reports a text of more than MaxBytes.
var ErrTooLong = fmt.Errorf("the text is longer than the limit of %d MiB", MaxBytes>>20)

// A document is a text that is valid JSON once its comments and trailing commas have become spaces.
type document struct {
	text  []byte
	spans []span // There is one for each value and each key, in the order of their starts.
}

type span struct {
	start, end uint32
	next       uint32 // This is the number of the first span that does not lie within this one.
}

// Node is a value or a key in a document. The zero Node is none.
type Node struct {
	doc    *document
	number uint32
}

// Parse reads one JSON value, which may have comments and trailing commas. It refuses a repeated key.
func Parse(text []byte) (Node, error) { return parse(text, MaxDepth) }

func parse(text []byte, maxDepth int) (Node, error) {
	if len(text) > MaxBytes {
		return Node{}, ErrTooLong
	}
	doc := &document{text: bytes.Clone(text)}
	if err := doc.blankExtras(); err != nil {
		return Node{}, err
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(doc.text))
	var open []int
	for len(doc.spans) == 0 || len(open) > 0 {
		var scalar jsontext.Value
		var err error
		kind := decoder.PeekKind()
		if strings.IndexByte("{}[]", byte(kind)) >= 0 {
			_, err = decoder.ReadToken()
		} else {
			scalar, err = decoder.ReadValue()
		}
		if err != nil {
			return Node{}, doc.syntaxError(err)
		}
		end := uint32(decoder.InputOffset())
		switch kind {
		case '{', '[':
			if len(open) == maxDepth {
				return Node{}, doc.errorAt(int(end-1), "", fmt.Errorf("objects and arrays are nested deeper than the limit of %d", MaxDepth))
			}
			open = append(open, len(doc.spans))
			doc.spans = append(doc.spans, span{start: end - 1})
		case '}', ']':
			closed := &doc.spans[open[len(open)-1]]
			closed.end, closed.next, open = end, uint32(len(doc.spans)), open[:len(open)-1]
		default:
			doc.spans = append(doc.spans, span{end - uint32(len(scalar)), end, uint32(len(doc.spans) + 1)})
		}
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return Node{}, doc.leftoverError(int(doc.spans[0].end))
	}
	return Node{doc, 0}, nil
}

// IsZero reports whether n is no node.
func (n Node) IsZero() bool { return n.doc == nil }

func (n Node) span() span { return n.doc.spans[n.number] }

// Raw returns the node's part of the text.
func (n Node) Raw() []byte { return n.doc.text[n.span().start:n.span().end] }

func (n Node) first() byte { return n.doc.text[n.span().start] }

// IsNull reports whether the node is null.
func (n Node) IsNull() bool { return n.first() == 'n' }

func (n Node) isString() bool { return n.first() == '"' }
func (n Node) isNumber() bool { return n.first() == '-' || isDigit(n.first()) }
func (n Node) isObject() bool { return n.first() == '{' }
func (n Node) isArray() bool  { return n.first() == '[' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Text returns what a string holds, and any other node as it is written.
func (n Node) Text() string { return string(n.content()) }

// content is Text without a copy, where it can be.
func (n Node) content() []byte {
	raw := n.Raw()
	switch {
	case !n.isString():
		return raw
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, raw) // Parse has checked it.
	return unquoted
}

// String shows the node in a message.
func (n Node) String() string {
	switch {
	case n.isObject():
		return "an object"
	case n.isArray():
		return "an array"
	}
	return shortened(string(n.Raw()))
}

// Name returns the text of a string, or of a number that serves as one. The noun says what it is the name of.
func (n Node) Name(noun string) (string, error) {
	if !n.isString() && !n.isNumber() {
		return "", n.mismatch(noun + " in quotes")
	}
	return n.Text(), nil
}

// inner yields the nodes directly within an object or an array.
func (n Node) inner() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.number+1, n.span().next; i < end; i = n.doc.spans[i].next {
			if !yield(Node{n.doc, i}) {
				return
			}
		}
	}
}

func (n Node) innerCount() (count int) {
	for range n.inner() {
		count++
	}
	return count
}

// Elements calls visit for each element of an array, until that returns an error. Null counts as empty.
func (n Node) Elements(visit func(Node) error) error {
	if !n.isArray() && !n.IsNull() {
		return n.mismatch("an array in [ ]")
	}
	for element := range n.inner() {
		if err := visit(element); err != nil {
			return err
		}
	}
	return nil
}

// Members is Elements for an object.
func (n Node) Members(visit func(key, value Node) error) error {
	if !n.isObject() && !n.IsNull() {
		return n.mismatch("an object in { }")
	}
	for i, end := n.number+1, n.span().next; i < end; i = n.doc.spans[i+1].next {
		if err := visit(Node{n.doc, i}, Node{n.doc, i + 1}); err != nil {
			return err
		}
	}
	return nil
}
