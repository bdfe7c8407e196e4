package main

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each directory here holds what one release read and wrote, which every later one must open.
const releasedDir = "testdata/released"

// releasedCommand is a line of a release's commands.txt.
type releasedCommand struct {
	// output is the file that holds what the release printed.
	output string
	args   []string
}

func (c releasedCommand) printsJSON() bool { return filepath.Ext(c.output) == ".json" }

// flag returns the value of a flag, or "".
func (c releasedCommand) flag(name string) string {
	if at := slices.Index(c.args, name); at >= 0 {
		return c.args[at+1]
	}
	return ""
}

// forEachRelease runs a test in a copy of each release's directory, on those of its commands that are wanted.
func forEachRelease(t *testing.T, wanted func(releasedCommand) bool, test func(*testing.T, []releasedCommand)) {
	entries, err := os.ReadDir(releasedDir)
	if entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() }); len(entries) == 0 {
		t.Fatalf("no release in %s: %v", releasedDir, err)
	}
	for _, release := range entries {
		t.Run(release.Name(), func(t *testing.T) {
			copied := t.TempDir()
			if err := os.CopyFS(copied, os.DirFS(filepath.Join(releasedDir, release.Name()))); err != nil {
				t.Fatal(err)
			}
			t.Chdir(copied)
			var commands []releasedCommand
			for line := range strings.Lines(fileText(t, "commands.txt")) {
				words := strings.Fields(line)
				command := releasedCommand{words[0], words[1:]}
				if command.printsJSON() {
					command.args = append(command.args, "--format", "json")
				}
				if words[0] != "#" && wanted(command) {
					commands = append(commands, command)
				}
			}
			if len(commands) == 0 {
				t.Fatal("commands.txt has no command for this test")
			}
			test(t, commands)
		})
	}
}

// finished stops the test unless the run came to a verdict, and returns its stdout.
func (r result) finished(t *testing.T) string {
	t.Helper()
	return r.want(t, min(r.status, exitFindings))
}

// The script without the blocks of output/NAME.hql is NAME.hql.
func TestReleasedBlocksAreReplacedAndRemoved(t *testing.T) {
	const blockStart = "-- hiveset:begin"
	prepends := func(c releasedCommand) bool { return c.args[0] == "prepend" }
	forEachRelease(t, prepends, func(t *testing.T, commands []releasedCommand) {
		for _, c := range commands {
			released, plain := fileText(t, c.output), fileText(t, filepath.Base(c.output))
			if !strings.Contains(released, blockStart) {
				t.Fatalf("%s has no block", c.output)
			}
			prepend := func(text string, flags ...string) string {
				return hivesetWith(t, text, append([]string{"prepend", "-", "--offline"}, flags...)...).finished(t)
			}
			// Offline, a block holds the dynamic-partition mode alone, which these scripts need.
			renewed, fresh := prepend(released), prepend(plain)
			if renewed != fresh || !strings.Contains(renewed, blockStart) {
				t.Errorf("%s prepended again:\n%s\nwant a new block, as for the script without any:\n%s", c.output, renewed, fresh)
			}
			if got := prepend(released, "--keep", "hive.exec.dynamic.partition.mode"); got != plain {
				t.Errorf("%s where no block is due:\n%s\nwant:\n%s", c.output, got, plain)
			}
		}
	})
}

// projectKey matches a top-level key of a project file, with the lines under it.
var projectKey = regexp.MustCompile(`(?m)^([\w-]+):(.*)\n(?: .*\n)*`)

func TestEachReleasedProjectKeyTakesEffect(t *testing.T) {
	configured := func(c releasedCommand) bool { return c.flag("--config") != "" }
	forEachRelease(t, configured, func(t *testing.T, commands []releasedCommand) {
		path := commands[0].flag("--config")
		project := fileText(t, path)
		for _, match := range projectKey.FindAllStringSubmatch(project, -1) {
			entry, key, value := match[0], match[1], strings.TrimSpace(match[2])
			switch key {
			case "format": // Its one effect is that the file opens.
			case "timeout":
				hiveset(t, "stats", "t", "--url", silentServer(t), "--config", path).
					wantError(t, exitUnfinished, "no reply within "+value)
			default:
				without := saveAs(t, filepath.Join(filepath.Dir(path), "without.yaml"), strings.Replace(project, entry, "", 1))
				if !slices.ContainsFunc(commands, func(c releasedCommand) bool { return differsWith(t, c, without) }) {
					t.Errorf("%s changes nothing", key)
				}
			}
		}
	})
}

// differsWith reports whether another project file changes a command's report or its exit status.
func differsWith(t *testing.T, c releasedCommand, project string) bool {
	args := slices.Clone(c.args)
	args[slices.Index(args, "--config")+1] = project
	usual, other := hiveset(t, c.args...), hiveset(t, args...)
	return usual.finished(t) != other.stdout || usual.status != other.status
}

// silentServer returns the URL of a port that takes a connection and never answers.
func silentServer(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return "jdbc:hive2://" + listener.Addr().String()
}
