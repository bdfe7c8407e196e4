//go:build unix

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

const sleepingJob = "SELECT count(reflect('java.lang.Thread', 'sleep', 3600000L + length(id))) FROM sales;"

// sessionDir returns a directory that the server removes when the terminal's session ends.
func (t *terminal) sessionDir() string {
	t.Helper()
	id := regexp.MustCompile(`hive.session.id=([\da-f-]+)`).FindStringSubmatch(t.enter("SET hive.session.id;"))
	dirs, _ := filepath.Glob(filepath.Join(t.server.Dir, "scratch", "*", id[1]))
	if len(dirs) != 1 {
		t.Fatalf("the session has the directories %q", dirs)
	}
	return dirs[0]
}

// interruptJob starts a job that would take an hour, does something, and waits for the server to end the job.
func (t *terminal) interruptJob(do func()) {
	t.Helper()
	offset := t.server.LogOffset()
	t.press(sleepingJob + "\r")
	log := func() string { return "the job, in the server's log:\n" + t.server.LogSince(offset) }
	t.eventually(log, func() bool { return strings.Contains(log(), "Job running in-process") })
	do()
	t.eventually(log, func() bool { return t.server.Jobs(offset)[0].Failed })
}

func (l *lab) awaitGone(path string) {
	l.Helper()
	l.eventually(func() string { return "the end of " + path }, func() bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// recordBeeline has each Beeline leave its process id and its arguments in files.
func (l *lab) recordBeeline() (read func(name string) string) {
	l.wrapBeeline(`echo $$ >pid; echo "$*" >arguments; env >>arguments; cat "$TMPDIR"/*/password >secret; exec "$real" "$@"`)
	return func(name string) string {
		text, err := os.ReadFile(filepath.Join(l.dir, name))
		l.must(err)
		return strings.TrimSpace(string(text))
	}
}

func (l *lab) killBeeline(read func(string) string) {
	pid, err := strconv.Atoi(read("pid"))
	l.must(err)
	l.must(syscall.Kill(pid, syscall.SIGKILL))
}

func TestOnHiveRelayLeavesNothingBehind(t *testing.T) {
	l := newLab(t)
	l.createSales(1, 1)
	read := l.recordBeeline()
	proxy := hivetest.NewProxy(t, l.server.Addr())
	typed := l.openTerminal(proxy.URL(l.database), "--timeout", "1m")

	url, err := hs2.ParseURL(regexp.MustCompile(`jdbc:\S+`).FindString(read("arguments")))
	l.must(err)
	if secret := read("secret"); len(secret) < 20 || strings.Contains(read("arguments"), secret) || !strings.HasPrefix(url.Hosts[0], "127.0.0.1:") {
		t.Errorf("the secret %q is short or can be seen, or the relay is not on loopback:\n%s", secret, read("arguments"))
	}
	made, _ := proxy.Connections()
	if _, err := hs2.Dial(t.Context(), hs2.Config{URL: url, User: labUser, Password: "guess"}); err == nil {
		t.Error("a second client got in without the secret")
	}
	after, _ := proxy.Connections()
	l.same("connections to the server", after, made)

	typed.interruptJob(func() {
		typed.await("number of splits")
		typed.press("\x03")
	})
	l.wantText(typed.await(prompt), "hiveset: the query: cancelled")

	// Beeline has nothing to cancel while the statement is being planned.
	proxy.Inject(hivetest.Fault{Request: "EXPLAIN", Effect: hivetest.Silence})
	typed.press("INSERT INTO by_region PARTITION (region='r') SELECT id FROM sales;\r")
	l.eventually(func() string { return "the plan to be asked for" }, func() bool { return proxy.Strikes() > 0 })
	typed.press("\x03")
	l.wantText(typed.await(prompt), "cancelled before the statement was sent")
	l.same("rows", len(l.rows("SELECT * FROM by_region")), 0)
	proxy.Inject(hivetest.Fault{})

	dir := typed.sessionDir()
	typed.interruptJob(func() { l.killBeeline(read) })
	l.awaitGone(dir)
	_ = typed.cmd.Wait()
	l.same("status", typed.cmd.ProcessState.ExitCode(), 128+int(syscall.SIGKILL))

	typed = l.openTerminal(proxy.URL(l.database))
	dir = typed.sessionDir()
	typed.interruptJob(func() { proxy.Inject(hivetest.Fault{Request: "GetOperationStatus", Effect: hivetest.Cut}) })
	l.wantText(typed.await(prompt), "Error")
	l.awaitGone(dir)
	typed.quit()
}

func TestLiveRelayRunsAStatementThatItCannotPlan(t *testing.T) {
	l := newLab(t)
	rows := l.createSales(1, 1)
	proxy := hivetest.NewProxy(t, l.server.Addr())
	typed := l.openTerminal(proxy.URL(l.database), "--timeout", "2s")
	for effect, reason := range map[hivetest.Effect]string{hivetest.Silence: "--timeout", hivetest.Cut: "the connection was cut"} {
		proxy.Inject(hivetest.Fault{Request: "SET -v", Effect: effect})
		l.wantText(typed.enter("INSERT INTO by_region PARTITION (region='r000') SELECT id FROM sales;"), "the statement runs untuned: ", reason)
	}
	typed.quit()
	l.same("rows", l.rows("SELECT * FROM by_region"), slices.Sorted(slices.Values(slices.Concat(rows, rows))))
}

// One server has it all: Kerberos, TLS, both transports, and an authorizer that refuses dfs and many keys.
func TestLiveRelayToALockedDownServer(t *testing.T) {
	kdc, certificates := hivetest.NewKDC(t), hivetest.NewCertificates(t)
	// Under Kerberos a shuffle needs Hadoop's native library, so no job here has one.
	site := map[string]string{}
	for _, setting := range append(lowLimits, unsorted()) {
		key, value, _ := strings.Cut(setting, "=")
		site[key] = value
	}
	server := hivetest.New(t, hivetest.Options{
		SQLStandardAuth: true, Conf: site, Access: hivetest.Access{KDC: kdc, KeyStore: certificates.KeyStore(t, "JKS"), AlsoHTTP: true},
	})
	l := &lab{T: t, server: server, dir: t.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "KRB5_CONFIG=" + kdc.Config, "KRB5CCNAME=" + kdc.Kinit(t, labUser+"@"+hivetest.Realm),
	}}
	read := l.recordBeeline()
	// Beeline itself could not read this store.
	secured := ";principal=" + hivetest.HivePrincipal + ";ssl=true;sslTrustStore=" + certificates.TrustStore(t, "PEM")
	overHTTP := fmt.Sprintf("jdbc:hive2://localhost:%d/default;transportMode=http%s", server.HTTPPort, secured)
	for i, url := range []string{fmt.Sprintf("jdbc:hive2://localhost:%d/default%s", server.Port, secured), overHTTP} {
		l.write("load.hql", fmt.Sprintf(`CREATE TEMPORARY TABLE staged AS SELECT posexplode(split(space(119), ' ')) AS (n, blank);
CREATE TABLE sales (id INT, region INT); CREATE TABLE by_region%[1]d (id INT) PARTITIONED BY (region INT);
INSERT INTO sales SELECT n, n %% 12 FROM staged;
INSERT OVERWRITE TABLE by_region%[1]d PARTITION (region) SELECT id, region FROM sales;
SELECT current_user(), region FROM by_region%[1]d WHERE id = 119; DROP TABLE sales;
`, i))
		got := l.finish(l.command("hiveset", "beeline", "-u", url, "-f", "load.hql", "--partitions", "12", "--", "--outputformat=csv2"), 0)
		l.wantText(got.stdout, "\netl,11\n")
		l.wantLine(got.stderr, `hiveset: load.hql:4: .*files 12 \(predicted 12\)`)
	}

	// Over HTTP no connection's end tells the server that a session is over.
	typed := l.openTerminal(overHTTP)
	dir := typed.sessionDir()
	l.killBeeline(read)
	l.awaitGone(dir)
	_ = typed.cmd.Wait()
}
