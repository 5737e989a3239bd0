package misuse

import (
	"errors"
	"io"
	"regexp"
	"testing"
)

func TestAMistakeIsOneLineWithItsCallSite(t *testing.T) {
	err := Mistake("reading failed: %w", io.EOF)
	oneLine := regexp.MustCompile(`^weft: reading failed: EOF \(at \S*misuse_test\.go:\d+\)$`)
	if !oneLine.MatchString(err.Error()) || !errors.Is(err, io.EOF) || !IsMistake(err) || IsMistake(io.EOF) {
		t.Errorf("got %q", err)
	}
}

func TestCatchStopsOnlyMistakes(t *testing.T) {
	try := func(value any) (err error) {
		defer Catch(&err)
		panic(value)
	}
	if err := try(Mistake("no")); err == nil || err.Error() != "weft: no" {
		t.Errorf("got %v", err)
	}
	defer func() {
		if r := recover(); r != "other" {
			t.Errorf("recovered %v", r)
		}
	}()
	_ = try("other")
}

func TestSiteHashTellsLinesApart(t *testing.T) {
	here := func() uint64 { return SiteHash() }
	if first, second := here(), here(); first != second || first == SiteHash() {
		t.Error("the hash does not follow the line")
	}
}
