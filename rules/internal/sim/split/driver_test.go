package split

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

const sizeKey = "mapreduce.input.fileinputformat.split."

// java returns a command that runs one of the classes in testdata/java.
func java(t testing.TB, flags []string, classAndArgs ...string) *exec.Cmd {
	t.Helper()
	sources := filepath.Join("testdata", "java")
	executable, classpath := hivetest.HadoopJava(t, hivetest.Hive4)
	classes := hivetest.CompileJava(t, hivetest.Hive4, os.DirFS(sources))
	own := []string{"-Dlog4j.configurationFile=" + filepath.Join(sources, "quiet.properties"), "-Djava.io.tmpdir=" + t.TempDir()}
	cmd := exec.CommandContext(t.Context(), executable, slices.Concat(flags, own, classAndArgs)...)
	cmd.Env = append(os.Environ(), "CLASSPATH="+classes+string(os.PathListSeparator)+classpath)
	return cmd
}

// ask returns the driver's answer to each case.
func ask(t testing.TB, flags []string, cases string) []string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := java(t, flags, "Splits")
	cmd.Stdin, cmd.Stderr = strings.NewReader(cases), &stderr
	out, err := cmd.Output()
	answers := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if want := strings.Count(cases, "\nrun "); err != nil || len(answers) != want {
		t.Fatalf("driver gave %d answers of %d: %v\n%s", len(answers), want, err, &stderr)
	}
	return answers
}

// realPiece is a piece of a file in a split that the driver reported.
type realPiece struct {
	Dir, File, Offset, Length int64
	Hosts                     []string
}

func parseTasks(t testing.TB, answer string) (tasks [][]realPiece) {
	t.Helper()
	for text := range strings.FieldsSeq(answer) {
		var task []realPiece
		for one := range strings.SplitSeq(text, ",") {
			f := strings.Split(one, ":")
			task = append(task, realPiece{number(t, f[0]), number(t, f[1]), number(t, f[2]), number(t, f[3]), f[4:]})
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func number(t testing.TB, text string) int64 {
	t.Helper()
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// shape is a task as the parts that it reads, by directory, without its number.
type shape []Part

func shapesOfTasks(tasks [][]realPiece) []shape {
	var parts []Part
	for i, task := range tasks {
		for _, p := range task {
			parts = append(parts, Part{int32(i), int32(p.Dir), 1, p.Length})
		}
	}
	return shapesOfParts(parts)
}

// shapesOfParts sorts the tasks, since the order of pools is no part of the model.
func shapesOfParts(parts []Part) (shapes []shape) {
	for _, p := range parts {
		if int(p.Task) == len(shapes) {
			shapes = append(shapes, nil)
		}
		s := &shapes[len(shapes)-1]
		at, found := slices.BinarySearchFunc(*s, p.Dir, func(q Part, dir int32) int { return cmp.Compare(q.Dir, dir) })
		if !found {
			*s = slices.Insert(*s, at, Part{Dir: p.Dir})
		}
		(*s)[at].Files += p.Files
		(*s)[at].Bytes += p.Bytes
	}
	slices.SortFunc(shapes, func(a, b shape) int {
		return slices.CompareFunc(a, b, func(p, q Part) int {
			return cmp.Or(cmp.Compare(p.Dir, q.Dir), cmp.Compare(p.Files, q.Files), cmp.Compare(p.Bytes, q.Bytes))
		})
	})
	return shapes
}
