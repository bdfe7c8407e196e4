package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// buildDocumentedProgram builds the program of docs/go-api.md in a module of its own.
func buildDocumentedProgram(l *lab) string {
	root, err := filepath.Abs("../..")
	l.must(err)
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		l.must(err)
		return string(text)
	}
	_, program, _ := strings.Cut(read("docs/go-api.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	// Our own requirements keep the build to modules that are here already.
	first, requirements, _ := strings.Cut(read("go.mod"), "\n")
	module := strings.TrimPrefix(first, "module ")
	l.write("program/main.go", program)
	l.write("program/go.sum", read("go.sum"))
	l.write("program/go.mod", fmt.Sprintf("module example.com/program\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, module, root))

	build := l.command("go", "build", "-C", "program", "-o", "program")
	build.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	l.finish(build, 0)
	return filepath.Join(l.dir, "program", "program")
}

func TestAnotherModuleGetsWhatTheCommandsPrint(t *testing.T) {
	l := newLab(t, "hive.execution.engine=mr", "hive.exec.dynamic.partition.mode=strict", unsorted())
	l.createSales(6, 4)
	l.analyzeSales()
	const script = "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n"
	l.write("load.hql", script)

	var got []json.RawMessage
	url := strings.Replace(l.url(), "?", ";user="+labUser+"?", 1)
	l.must(json.Unmarshal([]byte(l.finish(l.command(buildDocumentedProgram(l), url, "load.hql", l.database), 0).stdout), &got))
	decoded := func(text []byte) (value any) {
		l.must(json.Unmarshal(text, &value))
		return value
	}
	l.same("check", decoded(got[0]), decoded([]byte(l.hiveset(1, "check", "load.hql", "--format", "json").stdout)))
	tuned := l.hiveset(0, "prepend", "load.hql").stdout
	l.same("prepend", decoded(got[1]), tuned)
	l.same("audit", decoded(got[2]), decoded([]byte(l.hiveset(0, "audit", l.database, "--format", "json").stdout)))
	if tuned == script || !strings.Contains(string(got[2]), `"files":6`) {
		t.Errorf("want a block, and an audit of six files:\n%s\n%s", tuned, got[2])
	}
}
