package inspector

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/storage"
)

// criteria are what a search asks of an entity.
type criteria struct {
	with  []string   // It must have all the types of these names.
	exact bool       // exact says that those are all of its table components.
	id    ecs.Entity // id is the whole search, if that is an id.
	words []word     // All words must occur in what the page shows of it.
	// accented is set if the search has a character outside ASCII that the page has not put there, and qualified if one names a package.
	accented, qualified bool
}

// A word is in lower case. An id in it matches no longer id, so that 12v1 finds neither 112v1 nor 12v10.
type word struct {
	text     []byte
	id       ecs.Entity // id is the word, if that is an id.
	endsInID bool
}

var trailingID = regexp.MustCompile(`\dv\d+$`)

func parseCriteria(query url.Values) *criteria {
	c := &criteria{with: query["with"], exact: query.Has("exact")}
	text := strings.ToLower(strings.TrimSpace(query.Get("search")))
	c.id, _ = parseEntity(text)
	// The page cuts long texts short with an ellipsis, and puts an arrow before the target of a link.
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || r == '…' }) {
		if field = strings.TrimPrefix(field, "→"); field != "" {
			id, _ := parseEntity(field)
			c.words = append(c.words, word{[]byte(field), id, trailingID.MatchString(field)})
		}
	}
	// This looks at the search as it was typed, since the lower case of İ is in ASCII.
	c.accented = strings.ContainsFunc(query.Get("search"), func(r rune) bool { return r >= utf8.RuneSelf && r != '→' && r != '…' })
	c.qualified = qualified.MatchString(text)
	return c
}

func (w word) occursIn(text []byte) bool {
	digitAt := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	for start := 0; ; start++ {
		found := bytes.Index(text[start:], w.text)
		if found < 0 {
			return false
		}
		start += found
		longer := w.endsInID && digitAt(start+len(w.text)) || !w.id.IsZero() && digitAt(start-1)
		if !longer {
			return true
		}
	}
}

// occurIn reports whether a text, which it may change, has all words.
func (c *criteria) occurIn(text []byte) bool {
	if c.accented {
		text = bytes.ToLower(text)
	} else {
		for i, b := range text {
			if 'A' <= b && b <= 'Z' {
				text[i] = b + 'a' - 'A'
			}
		}
	}
	return !slices.ContainsFunc(c.words, func(w word) bool { return !w.occursIn(text) })
}

// canOccurIn reports whether any word can occur in a value's text or its label, going by the letters that those can have.
func (c *criteria) canOccurIn(label string, s *shape) bool {
	vocabulary := []byte(strings.ToLower(label + s.vocabulary))
	foreign := func(letters []byte) bool { return !bytes.Contains(vocabulary, letters) }
	return s.anyText || slices.ContainsFunc(c.words, func(w word) bool {
		return !slices.ContainsFunc(bytes.FieldsFunc(w.text, func(r rune) bool { return !unicode.IsLetter(r) }), foreign)
	})
}

// filter returns the test of whether a live entity has the types that are asked for.
func (c *criteria) filter(v view) func(ecs.Entity) bool {
	var wanted, held []*storage.Component
	for _, name := range c.with {
		t := v.core.Types.ByName(name)
		if t == nil || t.Presence == nil {
			return func(ecs.Entity) bool { return false }
		}
		wanted = append(wanted, t.Presence)
	}
	store := &v.core.Store
	unwanted := func(other *storage.Component) bool { return other.Set() == nil && !slices.Contains(wanted, other) }
	return func(e ecs.Entity) bool {
		for _, component := range wanted {
			if store.PlaceOf(component, idOf(e)) == 0 {
				return false
			}
		}
		if !c.exact {
			return true
		}
		held = store.ComponentsOf(held[:0], idOf(e))
		return !slices.ContainsFunc(held, unwanted)
	}
}

// metBy reports whether a live entity matches.
func (c *criteria) metBy(v view, names labels, e ecs.Entity) bool {
	if !c.filter(v)(e) {
		return false
	}
	one := extract{criteria: c}
	one.add(v, names, e)
	one.flush()
	return one.matches(0)
}
