//go:build unix

package main_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// wrapBeeline makes `hiveset beeline` run shell commands in which $real is the real Beeline.
// It returns the directory for hiveset's temporary files.
func (l *lab) wrapBeeline(commands string) (temp string) {
	l.Helper()
	l.write("wrapper", "#!/bin/sh\n"+commands+"\n")
	wrapper, temp := filepath.Join(l.dir, "wrapper"), l.TempDir()
	l.must(os.Chmod(wrapper, 0o700))
	l.env = append(l.env, "HIVESET_BEELINE="+wrapper, "TMPDIR="+temp, "real="+hivetest.BeelineFor(l, hivetest.Default()))
	return temp
}

func (l *lab) wantEmpty(dir string) {
	l.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		l.Errorf("temporary files left: %v, %v", left, err)
	}
}

func (l *lab) wantText(text string, parts ...string) {
	l.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			l.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestOnHiveBeelineKeepsPasswordsPrivate(t *testing.T) {
	l := newLab(t)
	temp := l.wrapBeeline(`echo "args: $*"; ls -ld "$TMPDIR"/* "$TMPDIR"/*/* | cut -c1-10; cp "$TMPDIR"/*/password seen; exec "$real" "$@"`)
	l.write("show.hql", "SELECT concat('${a}', '${b}', '${hiveconf:c}', '{{ a }}', '${d}', logged_in_user());\n")
	l.write(".hiveset.yaml", "variables: {a: project, b: project, d: D}\n")
	l.env = append(l.env, "HIVESET_URL="+l.url()+";user=ann;password=s3cr%3Bet#a=url;b=B")

	for _, ahead := range []bool{true, false} {
		got := l.finish(l.command("hiveset", "beeline", "-f", "show.hql", "--jinja", "--hivevar", "a=A 1", "--hiveconf", "c=C",
			fmt.Sprint("--ahead=", ahead), "--", "--outputformat=csv2"), 0)
		l.wantText(got.stdout, "\nA 1BCA 1Dann\n", " -n ann ", "\ndrwx------\n-rw-------\n-rw-------\n")
		if strings.Contains(got.stdout+got.stderr, "s3cr") {
			t.Errorf("the password is in Beeline's arguments or output: %+v", got)
		}
		seen, err := os.ReadFile(filepath.Join(l.dir, "seen"))
		l.must(err)
		l.same("whether Beeline is given the password", string(seen) == "s3cr;et", ahead)
		l.wantEmpty(temp)
	}
}

func TestLiveBeelineStopsAtAnErrorThatTuningLeaves(t *testing.T) {
	l := newLab(t)
	l.createSales(2, salesRegions)
	l.write("load.hql", "CREATE TABLE started (n INT);\nSET hive.exec.max.dynamic.partitions=7;\n"+loadByRegion)
	got := l.hiveset(1, "beeline", "-f", "load.hql", "--partitions", "8")
	l.wantText(got.stderr, "[dynamic-partitions]", "Beeline was not started")
	l.same("tables", l.rows("SHOW TABLES"), []string{"by_region", "sales"})
}

func TestLiveBeelinePassesOnFailure(t *testing.T) {
	l := newLab(t)
	l.write("fail.hql", "CREATE TEMPORARY FUNCTION f AS 'com.example.Absent';\nCREATE TABLE later (n INT);\n")
	l.wantText(l.hiveset(2, "beeline", "-f", "fail.hql").stderr, "FAILED: Execution Error")
	l.same("tables", len(l.rows("SHOW TABLES")), 0)

	// The server refuses this session, and Beeline 3.1 itself exits 0.
	got := l.hiveset(3, "beeline", "-f", "fail.hql", "--", "--hiveconf", "hive.exec.reducers.max=many")
	l.wantText(got.stderr, "Beeline could not connect")
}

func TestLiveBeelineSessionHasTheSettings(t *testing.T) {
	l := newLab(t)
	l.createSales(salesFiles, salesRegions)
	cmd := l.command("hiveset", "beeline", "-u", l.url(), "sales", "--target-mappers", "4",
		"--hiveconf", "mapreduce.input.fileinputformat.split.maxsize=999999")
	cmd.Stdin = strings.NewReader("SET mapred.max.split.size;\n")
	// 24 files of 880 bytes, over 4 mappers.
	l.wantText(l.finish(cmd, 0).stdout, "mapred.max.split.size=5280 ")
}

func TestLiveBeelineGetsSignalsAndLeavesNoFiles(t *testing.T) {
	l := newLab(t)
	temp := l.wrapBeeline("echo started; exec sleep 300")
	l.write("empty.hql", "SHOW TABLES;\n")
	for signal, want := range map[syscall.Signal]int{syscall.SIGHUP: 129, syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		cmd := l.command("hiveset", "beeline", "-u", l.url(), "-p", "secret", "-f", "empty.hql")
		stdout, err := cmd.StdoutPipe()
		l.must(err)
		l.must(cmd.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		l.must(err)
		l.must(cmd.Process.Signal(signal))
		_ = cmd.Wait()
		l.same("status after "+signal.String(), cmd.ProcessState.ExitCode(), want)
		l.wantEmpty(temp)
	}
}
