package main

import (
	"strings"
	"testing"
)

func TestManPageHasCommandsFlagsAndExamples(t *testing.T) {
	page := hiveset(t, "man").want(t, exitFine)
	for _, want := range []string{
		".TH HIVESET 1 ", "\n.SS prepend ", "\n.TP\n.B \\&\\-\\-in\\-place\n", ".nf\n\\&Examples:\n  hiveset check \\-\\-demo\n",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestRoffKeepsTextFromBeingRequests(t *testing.T) {
	if got, want := roff(".a\\b\n.hiveset.yaml\n'c'"), "\\&.a\\eb\n\\&.hiveset.yaml\n\\(aqc\\(aq"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
