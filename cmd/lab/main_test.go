package main

import (
	"io"
	"strings"
	"testing"
)

func TestBadArgumentsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"":                                      "accuracy, safety, verdicts, worth, loads, demo or serve",
		"speed":                                 "accuracy, safety, verdicts, worth, loads, demo or serve",
		"loads":                                 "name a -dir",
		"loads -dir x -hive 2":                  "no load is chosen",
		"accuracy -hive 5":                      `unknown Hive version "5"`,
		"accuracy -engines llap":                `unknown engine "llap"`,
		"accuracy -engines spark":               "spark needs -hive 2",
		"accuracy -jobs (":                      "missing closing )",
		"accuracy -jobs no-such-job":            "no job to report",
		"accuracy -replay testdata -save other": "-replay runs nothing",
		"demo":                                  "cmd/hiveset/demo/load.hql",
		"accuracy skew":                         "choose cases with -jobs",
		"safety -jobs -1":                       `invalid value "-1"`,
		"safety -hive 1":                        "no case belongs to Hive 1.2.2",
		"verdicts -only 3,x":                    `invalid value "3,x"`,
		"verdicts -scripts 0":                   "takes a positive number",
	} {
		err := command(t.Context(), strings.Fields(args), io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", args, err, want)
		}
	}
}
