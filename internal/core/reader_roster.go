package core

import (
	"hash/fnv"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A reader's cursors are counters whose names hold its number. Numbers follow the order in which readers are made,
// which another process need not share. So one more counter, the reader's mark, says which reader has that number,
// and a state that comes from elsewhere is renumbered to fit the readers that are here.

// A readerSite tells readers apart in any process. It is a hash of the reader's name if it has one, and otherwise
// of the place in the program that made it. It is zero in the saves of the first release.
type readerSite uint64

// A mark holds a site above these flags. They say how the reader has been used, which decides what events wait for.
const (
	readOnWorld = 1 << iota
	readByExclusive
	markFlagBits = iota
)

const siteBits = 64 - markFlagBits

// The lowest bit of a site is set for a name, and the highest is always set.
func siteOfCaller() readerSite {
	return readerSite(misuse.SiteHash()>>markFlagBits&^1 | 1<<(siteBits-1))
}

func siteOfName(name string) readerSite {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return readerSite(hash.Sum64()>>markFlagBits | 1 | 1<<(siteBits-1))
}

func (s readerSite) named() bool { return s&1 != 0 }

// readerIdentity is a reader's entry in the roster of its channel.
type readerIdentity struct {
	numberedSite
	mark *uint64
}

type numberedSite struct {
	number int
	site   readerSite
}

const markPrefix = "mark/"

func readerName(number int, channel string) string {
	return "reader/" + strconv.Itoa(number) + "/" + channel
}

// readerCounter matches the name of a reader's counter: its owner's prefix if it has one, its number and its channel.
var readerCounter = regexp.MustCompile(`(?s)^(mark/|system/.*"/|)reader/([1-9]\d{0,8})/((?:events|removals)/.*)$`)

// name returns the name of the world's cursor, which is also the subject of exclusive systems' cursors.
func (r *Reader) name() string { return readerName(r.number, r.channel.Name) }

func (r *Reader) noted(flag uint64) bool { return *r.mark&flag != 0 }

func (r *Reader) note(flag uint64) {
	if !r.noted(flag) {
		*r.mark |= flag
		r.stamp()
		r.resubscribe()
	}
}

// stamp puts the reader's site into its mark.
func (r *Reader) stamp() { *r.mark = uint64(r.site)<<markFlagBits | *r.mark&(1<<markFlagBits-1) }

// SetName has the reader's cursors found by a name in states that come from elsewhere.
func (r *Reader) SetName(name string) {
	r.world.CheckOutsideStage("naming a reader")
	roster, site := r.world.readers.of(r.channel.Name), siteOfName(name)
	switch {
	case name == "":
		panic(misuse.Mistake("a reader of %v is given an empty name: pass one", r.t))
	case r.declared || r.direct || r.closed || r.site.named():
		panic(misuse.Mistake("a reader of %v is named %q after it was used or named: name it once, where it is made", r.t, name))
	case slices.ContainsFunc(roster.open, func(other *Reader) bool { return other.site == site }):
		panic(misuse.Mistake("two readers of %v are named %q: close the first, or choose another name", r.t, name))
	}
	if !slices.ContainsFunc(roster.saved, func(saved numberedSite) bool { return saved.site == site }) {
		r.site = site
		r.stamp()
		return
	}
	r.dropCursors()
	r.world.readers.leave(r)
	r.world.readers.join(r, site)
}

// readerRosters are the readers of a world, by the name of their channel.
type readerRosters struct{ byChannel map[string]*readerRoster }

type readerRoster struct {
	open   []*Reader      // They are in the order in which they were made.
	saved  []numberedSite // These came with a state, and no reader here has taken their place yet.
	issued int            // No reader has a higher number.
}

func (all *readerRosters) of(channel string) *readerRoster {
	if all.byChannel[channel] == nil {
		if all.byChannel == nil {
			all.byChannel = map[string]*readerRoster{}
		}
		all.byChannel[channel] = new(readerRoster)
	}
	return all.byChannel[channel]
}

// join gives a reader the number of the first saved one that it can be, or else a new one.
func (all *readerRosters) join(r *Reader, site readerSite) {
	roster := all.of(r.channel.Name)
	r.site = site
	if i := slices.IndexFunc(roster.saved, func(saved numberedSite) bool { return saved.site == site || saved.site == 0 }); i >= 0 {
		r.number = roster.saved[i].number
		roster.saved = slices.Delete(roster.saved, i, i+1)
	} else {
		roster.issued++
		r.number = roster.issued
	}
	roster.open = append(roster.open, r)
	r.mark = r.counter(markPrefix + r.name())
	r.stamp()
	r.open()
}

func (all *readerRosters) leave(r *Reader) {
	roster := all.of(r.channel.Name)
	roster.open = slices.DeleteFunc(roster.open, func(other *Reader) bool { return other == r })
	r.world.Counters.Delete(markPrefix + r.name())
}

// resubscribe must follow a change of the counters.
func (all *readerRosters) resubscribe() {
	for _, roster := range all.byChannel {
		for _, r := range roster.open {
			r.stamp()
			r.resubscribe()
		}
	}
}

// renumber returns the counters of a state from elsewhere, with each reader's under the number that it has here.
func (all *readerRosters) renumber(own *counters.Set, state []counters.Counter) []counters.Counter {
	if all.numberedAlike(own, state) {
		return state
	}
	numbers := map[string]map[int]int{}
	saved := savedReaders(state)
	for _, roster := range all.byChannel {
		roster.saved = nil
	}
	for channel, readers := range saved {
		numbers[channel] = all.of(channel).match(readers)
	}
	state = slices.Clone(state)
	for i := range state {
		if prefix, number, channel, ok := parseReaderCounter(state[i].Name); ok {
			state[i].Name = prefix + readerName(numbers[channel][number], channel)
		}
	}
	return state
}

// numberedAlike reports whether a state has exactly the world's readers, under the same numbers. It allocates nothing.
func (all *readerRosters) numberedAlike(own *counters.Set, state []counters.Counter) bool {
	unmatched := 0
	for _, roster := range all.byChannel {
		if len(roster.open) == 0 || !roster.open[0].t.Options.Local {
			unmatched += len(roster.open) + len(roster.saved)
		}
	}
	for _, saved := range state {
		isMark := strings.HasPrefix(saved.Name, markPrefix)
		if !isMark && !strings.HasPrefix(saved.Name, "reader/") {
			continue
		}
		value, claimed := own.Claimed(saved.Name)
		if !claimed || isMark && value>>markFlagBits != saved.Value>>markFlagBits {
			return false
		}
		if isMark {
			unmatched--
		}
	}
	return unmatched == 0
}

func parseReaderCounter(name string) (prefix string, number int, channel string, ok bool) {
	parts := readerCounter.FindStringSubmatch(name)
	if parts == nil {
		return "", 0, "", false
	}
	number, _ = strconv.Atoi(parts[2]) // It has nine digits at most.
	return parts[1], number, parts[3], true
}

// savedReaders returns the readers that have counters in a state, by channel and in the order of their numbers.
func savedReaders(state []counters.Counter) map[string][]numberedSite {
	sites := map[string]map[int]readerSite{}
	for _, c := range state {
		prefix, number, channel, ok := parseReaderCounter(c.Name)
		if !ok {
			continue
		}
		if sites[channel] == nil {
			sites[channel] = map[int]readerSite{}
		}
		if _, known := sites[channel][number]; !known {
			sites[channel][number] = 0
		}
		if prefix == markPrefix {
			sites[channel][number] = readerSite(c.Value >> markFlagBits)
		}
	}
	readers := map[string][]numberedSite{}
	for channel, byNumber := range sites {
		for _, number := range slices.Sorted(maps.Keys(byNumber)) {
			readers[channel] = append(readers[channel], numberedSite{number, byNumber[number]})
		}
	}
	return readers
}

// match decides which saved reader each open one is, and returns the new number for each saved number.
// Where that is in doubt, an open reader gets no cursor rather than another's.
func (roster *readerRoster) match(saved []numberedSite) map[int]int {
	numbers := map[int]int{}
	pairUp := func(from []numberedSite, to []*Reader) {
		for i := range min(len(from), len(to)) {
			numbers[from[i].number] = to[i].number
		}
	}
	savedAt, openAt := map[readerSite][]numberedSite{}, map[readerSite][]*Reader{}
	for _, s := range saved {
		savedAt[s.site] = append(savedAt[s.site], s)
	}
	var unknown []*Reader
	for _, r := range roster.open {
		openAt[r.site] = append(openAt[r.site], r)
		if savedAt[r.site] == nil {
			unknown = append(unknown, r)
		}
	}
	// Readers of one site go by their order, unless there are more now.
	for site, readers := range openAt {
		if len(readers) <= len(savedAt[site]) {
			pairUp(savedAt[site], readers)
		}
	}
	// The rest go by their order too: in a save without sites, and if an edit of the program has only moved them.
	moved := slices.DeleteFunc(slices.Clone(saved), func(s numberedSite) bool { return s.site.named() || openAt[s.site] != nil })
	unnamed := slices.DeleteFunc(slices.Clone(unknown), func(r *Reader) bool { return r.site.named() })
	switch {
	case savedAt[0] != nil:
		pairUp(savedAt[0], unknown)
	case len(moved) == len(unknown):
		pairUp(moved, unknown)
	case len(moved) == len(unnamed):
		pairUp(moved, unnamed)
	}

	for _, s := range saved {
		if numbers[s.number] != 0 {
			continue
		}
		roster.issued = max(roster.issued+1, s.number)
		numbers[s.number] = roster.issued
		if len(openAt[s.site]) <= len(savedAt[s.site]) {
			roster.saved = append(roster.saved, numberedSite{roster.issued, s.site})
		}
	}
	return numbers
}
