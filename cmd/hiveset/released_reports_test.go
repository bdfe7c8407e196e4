package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// jsonLeaves returns a report's numbers, strings, booleans and nulls by path, such as ".tables[0].files".
func jsonLeaves(t *testing.T, report string) map[string]any {
	t.Helper()
	var root any
	if err := json.Unmarshal([]byte(report), &root); err != nil {
		t.Fatal(err)
	}
	leaves := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		case []any:
			leaves[path+".(list)"] = true // An empty list is a field too.
			for i, item := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
		default:
			leaves[path] = value
		}
	}
	walk("", root)
	return leaves
}

// advice matches what a later release may decide otherwise, as it does where an old snapshot cannot show a change to be safe.
var advice = regexp.MustCompile(`\.(tuned|settings|kept|defaults_suffice|distribute_by|findings|block|` +
	`verdict|errors|warnings|files_after|heap_bytes_after|remedy|remedies|skipped|repair|reducers\.high)\b`)

// refines reports whether a figure has stayed inside the range that it was part of.
func refines(released map[string]any, path string, today any) bool {
	figure := strings.TrimSuffix(path, filepath.Ext(path))
	low, isRange := released[figure+".low"].(float64)
	high, _ := released[figure+".high"].(float64)
	is, isNumber := today.(float64)
	return isRange && isNumber && low <= is && is <= high
}

// mended has the right value of each figure that a release got wrong. Hive runs a mapper for VALUES.
var mended = map[string]float64{
	"output/changes.json.scripts[0].mappers":                        66,
	"output/changes.json.statements[0].as_written.mappers.low":      1,
	"output/changes.json.statements[0].as_written.mappers.expected": 1,
	"output/changes.json.statements[0].as_written.mappers.high":     1,
}

func TestReleasedInputsGiveTheSameFigures(t *testing.T) {
	forEachRelease(t, releasedCommand.printsJSON, func(t *testing.T, commands []releasedCommand) {
		for _, c := range commands {
			released, today := jsonLeaves(t, fileText(t, c.output)), jsonLeaves(t, hiveset(t, c.args...).finished(t))
			for _, path := range slices.Sorted(maps.Keys(released)) {
				if right, wrong := mended[c.output+path]; wrong {
					released[path] = right
				}
				if got, ok := today[path]; !advice.MatchString(path) && (!ok || got != released[path] && !refines(released, path, got)) {
					t.Errorf("%s: %s is %v, and was %v", c.output, path, got, released[path])
				}
			}
		}
	})
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// addFields notes each field of a command's report, with its type. Null stands in for any type, so it tells nothing.
func addFields(t *testing.T, fields map[string]bool, command, report string) {
	for path, value := range jsonLeaves(t, report) {
		if value != nil {
			fields[fmt.Sprintf("%s %s (%T)", command, listIndex.ReplaceAllString(path, "[]"), value)] = true
		}
	}
}

func TestReleasedJSONFieldsKeepTheirTypes(t *testing.T) {
	forEachRelease(t, releasedCommand.printsJSON, func(t *testing.T, commands []releasedCommand) {
		released, today := map[string]bool{}, map[string]bool{}
		for _, c := range commands {
			addFields(t, released, c.args[0], fileText(t, c.output))
			addFields(t, today, c.args[0], hiveset(t, c.args...).finished(t))
		}
		// The demo fills the lists of advice that an old snapshot leaves empty.
		for _, command := range []string{"check", "suggest", "audit"} {
			addFields(t, today, command, hiveset(t, command, "--demo", "--format", "json").finished(t))
		}
		for _, field := range slices.Sorted(maps.Keys(released)) {
			if !today[field] {
				t.Errorf("no report has %s", field)
			}
		}
	})
}
