package ecsjson

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weft-ecs/weft/internal/jsonvalue"
)

const (
	indent = "  "
	// maxLineValue is the length of the longest value that stays on one line.
	maxLineValue = 120
)

// A printer lays JSON out with one item on each line. It keeps its first error, and then takes no more text.
type printer struct {
	text  []byte
	err   error
	depth int
	empty bool // The innermost object or array has no item yet.
}

func (p *printer) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *printer) put(pieces ...string) {
	for _, piece := range pieces {
		if len(p.text)+len(piece) > jsonvalue.MaxBytes {
			p.fail(jsonvalue.ErrTooLong)
		}
		if p.err == nil {
			p.text = append(p.text, piece...)
		}
	}
}

func (p *printer) newLine() {
	p.put("\n")
	for range p.depth {
		p.put(indent)
	}
}

func (p *printer) open(bracket string) {
	p.put(bracket)
	p.depth, p.empty = p.depth+1, true
}

func (p *printer) close(bracket string) {
	p.depth--
	if !p.empty {
		p.newLine()
	}
	p.put(bracket)
	p.empty = false
}

// item starts the next element of an array, or the next member of an object.
func (p *printer) item() {
	if !p.empty {
		p.put(",")
	}
	p.newLine()
	p.empty = false
}

// key starts a member whose key needs no escapes.
func (p *printer) key(name string) {
	p.item()
	p.put(`"`, name, `": `)
}

// wrapped puts a value that is on one line, and breaks that if it is long.
func (p *printer) wrapped(value []byte) {
	if len(value) > maxLineValue {
		var err error
		value, err = jsontext.AppendFormat(nil, value, jsontext.WithIndent(indent), jsontext.WithIndentPrefix(strings.Repeat(indent, p.depth)))
		p.fail(err)
	}
	p.put(string(value))
}
