package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestPlayersFollowTheirRoomAndLoseNoStep(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err, "\n", out.String())
	}
	parts := regexp.MustCompile(`(?s)(.*)The host at (\S+) crashes\.\n(.*)`).FindStringSubmatch(out.String())
	if parts == nil {
		t.Fatal(out.String())
	}
	before, crashed, after := parts[1], parts[2], parts[3]
	if strings.Count(before, "sees map[blue:10 green:10 red:10]") != 3 ||
		strings.Count(after, "sees map[blue:20 green:20 red:20]") != 3 || strings.Contains(after, crashed+",") {
		t.Error(out.String())
	}
}
