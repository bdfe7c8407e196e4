package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var updateDocs = flag.Bool("update", false, "rewrite the output of the examples in the docs")

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// providedFile matches a block's first line, a comment that names the file which the block is.
	providedFile  = regexp.MustCompile(`^(?:-- ([\w.-]+\.hql)|# ([\w.-]+\.yaml)|\{\{/\* ([\w.-]+\.tmpl) \*/ -\}\})\n`)
	examplePrompt = regexp.MustCompile(`(?m)^\$ `)
)

// TestDocs runs each console example of a page, in order, in one directory.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	for _, path := range markdownPages(t) {
		t.Run(strings.TrimPrefix(path, "../../"), func(t *testing.T) { checkPage(t, path) })
	}
}

func TestDocsLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, path := range markdownPages(t) {
		for _, match := range link.FindAllStringSubmatch(proseOf(t, path), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func markdownPages(t *testing.T) (pages []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/development/*.md", "rules/pages/*.md"} {
		paths, _ := filepath.Glob("../../" + pattern)
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		pages = append(pages, paths...)
	}
	return pages
}

// proseOf returns a page without its fenced blocks.
func proseOf(t *testing.T, path string) string {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(page), "")
}

// anchorsOf spells a page's headings as GitHub does in links.
func anchorsOf(t *testing.T, path string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(proseOf(t, path), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func checkPage(t *testing.T, path string) {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	fresh := fencedBlock.ReplaceAllStringFunc(string(page), func(block string) string {
		match := fencedBlock.FindStringSubmatch(block)
		language, body := match[1], match[2]
		if name := providedFile.FindStringSubmatch(body); name != nil {
			saveAs(t, filepath.Join(dir, strings.Join(name[1:], "")), body)
		}
		if language != "console" {
			return block
		}
		return "```console\n" + runExamples(t, dir, body) + "```"
	})
	switch diff := cmp.Diff(string(page), fresh); {
	case diff == "":
	case *updateDocs && !t.Failed():
		saveAs(t, path, fresh)
	default:
		t.Errorf("stale output; run go test ./cmd/hiveset -run TestDocs -update (-page +real):\n%s", diff)
	}
}

// runExamples returns a console block with the real output after each command.
func runExamples(t *testing.T, dir, block string) string {
	examples := examplePrompt.Split(block, -1)
	if examples[0] != "" {
		t.Errorf("a console block must start with \"$ \":\n%s", block)
	}
	var fresh strings.Builder
	for _, example := range examples[1:] {
		line, shown, _ := strings.Cut(example, "\n")
		shell := exec.CommandContext(t.Context(), "sh", "-c", line)
		// Under -cover, a program that has nowhere to put its counts prints a warning.
		shell.Dir, shell.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"), "GORACE=" + os.Getenv("GORACE")}
		output, _ := shell.CombinedOutput()
		if shell.ProcessState.ExitCode() > exitFindings && !strings.HasPrefix(shown, "hiveset: ") {
			t.Errorf("%s: %v\n%s", line, shell.ProcessState, output)
		}
		fresh.WriteString("$ " + line + "\n" + elided(string(output), shown))
	}
	return fresh.String()
}

// elided cuts the output where the page has "..." on a line of its own.
func elided(output, shown string) string {
	kept := strings.Count("\n"+shown, "\n") - 2
	lines := strings.SplitAfter(output, "\n")
	if !strings.HasSuffix("\n"+shown, "\n...\n") || len(lines) <= kept+1 {
		return output
	}
	return strings.Join(lines[:kept], "") + "...\n"
}
