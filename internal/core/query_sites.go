package core

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/misuse"
)

// A querySite tells a query with a cursor from others in any process, however many other queries that makes first.
// Exclusive systems keep their cursors under it.
type querySite struct {
	changes string // This names the types whose changes the query asks for.
	place   uint64 // This is a hash of the place in the program that made the query.
	repeat  int    // This counts the like queries that were made there, up to this one.
	ordinal int    // This counts all queries with a site that the world has made, up to this one. Zero means no site.
}

// family is the start of the subjects of all queries that ask for the same changes.
func (s *querySite) family() string { return "query/" + s.changes + "@" }

func (s *querySite) subject() string { return fmt.Sprintf("%s%x.%d", s.family(), s.place, s.repeat) }

// subjectInVersion1 is the subject in the saves of the first release.
func (s *querySite) subjectInVersion1() string { return "query/" + strconv.Itoa(s.ordinal) }

// querySites counts the queries that a world has made, by their subject without its repeat.
type querySites struct {
	repeats map[string]int
	made    int
}

// next returns the site of a query that the user's code is making now.
func (all *querySites) next(changes string) querySite {
	if all.repeats == nil {
		all.repeats = map[string]int{}
	}
	all.made++
	site := querySite{changes: changes, place: misuse.SiteHash(), ordinal: all.made}
	key := fmt.Sprintf("%s%x", site.family(), site.place)
	all.repeats[key]++
	site.repeat = all.repeats[key]
	return site
}

// has reports whether the world has made a query of a family at the place that the rest of a subject names.
func (all *querySites) has(family, rest string) bool {
	place, _, _ := strings.Cut(rest, ".")
	return all.repeats[family+place] > 0
}
