package jsonvalue

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Errorf returns an error that has the node's line and path.
func (n Node) Errorf(format string, args ...any) error {
	return n.doc.errorAt(int(n.span().start), n.path(), fmt.Errorf(format, args...))
}

// Line returns the line on which the node starts, from 1.
func (n Node) Line() int { return n.doc.lineOf(int(n.span().start)) }

func (n Node) mismatch(want string) error { return n.Errorf("expected %s, but found %s", want, n) }

func (d *document) lineOf(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

func (d *document) errorAt(offset int, path string, cause error) error {
	if path == "" {
		return fmt.Errorf("line %d: %w", d.lineOf(offset), cause)
	}
	return fmt.Errorf("line %d: %s: %w", d.lineOf(offset), path, cause)
}

// path returns the way from the root to the node, as in "entities[1].components".
func (n Node) path() string {
	var path []byte
	for at := (Node{n.doc, 0}); at != n; {
		index, key := 0, Node{}
		for inner := range at.inner() {
			if index%2 == 0 {
				key = inner
			}
			if n.number < inner.span().next {
				if at.isObject() {
					path = appendKey(path, key.Text())
				} else {
					path = appendIndex(path, index)
				}
				at = inner
				break
			}
			index++
		}
	}
	return string(path)
}

func appendKey(path []byte, key string) []byte {
	if len(path) > 0 {
		path = append(path, '.')
	}
	return append(path, shortened(key)...)
}

func appendIndex(path []byte, index int) []byte {
	return append(strconv.AppendInt(append(path, '['), int64(index), 10), ']')
}

// shortened keeps a message small, whatever the text holds.
func shortened(text string) string {
	const most = 120
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
