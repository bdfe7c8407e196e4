//go:build unix

package main_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// startAppend runs a statement through a compacting relay. Its kill takes the client too, as a scheduler's does.
func (l *lab) startAppend(statement string) (kill func(), ended <-chan struct{}) {
	cmd := l.command("hiveset", "beeline", "-u", l.url(), "-n", labUser, "--compact", "-e", statement)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	l.must(cmd.Start())
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(done)
	}()
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-done
	}, done
}

func TestOnHiveACompactionThatIsKilledBetweenItsMovesIsTakenBack(t *testing.T) {
	l := newCompactLab(t, "TEXTFILE")
	kill, ended := l.startAppend(l.loadLines(0, 10))
	for copies := []string(nil); copies == nil; copies, _ = filepath.Glob(l.stored("events", eventsDay, "0*.hiveset*")) {
		select {
		case <-ended:
			t.Fatal("no copy was moved in")
		case <-time.After(time.Millisecond):
		}
	}
	kill()
	l.wantText(l.hiveset(0, "beeline", "-e", "SHOW TABLES").stderr, "cleared up after a compaction")
	l.same("rows", l.rows("SELECT id FROM events"), strings.Fields("0 1 2 3 4 5 6 7 8 9"))
	l.same("what is left", append(l.glob("events", ".hiveset*"), l.rows("SHOW TABLES")...), []string{"events", "numbers"})
}

func TestOnHiveAFailedCompactionFailsNoStatement(t *testing.T) {
	l := newCompactLab(t, "TEXTFILE")
	l.sql(l.loadLines(0, 1))
	l.write(l.stored("events", eventsDay, "binary"), "1\x01not \x00 text at all\n")
	before := l.visibleFiles(l.stored("events"))
	l.wantText(l.hiveset(0, "beeline", "--compact", "-e", l.loadLines(1, 9)).stderr, "is not compacted", "no row is lost")
	after := l.visibleFiles(l.stored("events"))
	for name, content := range before {
		l.same(name, after[name], content)
	}
	l.same("files, and hidden ones", []int{len(after), l.hiddenFiles()}, []int{11, 0})
}

func TestOnHiveACompactionThatIsTakenBackTakesNoNameFromAWriter(t *testing.T) {
	l := newCompactLab(t, "ORC")
	proxy := hivetest.NewProxy(t, l.server.Addr())
	proxy.Inject(hivetest.Fault{Request: "hiveset_swapped", Effect: hivetest.Cut})
	var script string
	for n := range 10 {
		script += appendOf(200*n) + ";\n"
	}
	compacting := func(sql string) string {
		url := proxy.URL(l.database) + "?" + strings.Join(l.defaults, ";")
		return l.finish(l.command("hiveset", "beeline", "-u", url, "-n", labUser, "--compact", "-e", sql), 0).stderr
	}
	l.wantText(compacting(script), "no row is lost")
	l.same("files, and those with a name that an append chooses", []int{len(l.glob("events", eventsDay, "0*")), len(l.glob("events", eventsDay, "000000_0*"))}, []int{10, 0})
	l.wantEachRowOnce(10)

	proxy.Inject(hivetest.Fault{})
	l.wantText(compacting(appendOf(2000)), "compacted 11 files")
	l.same("hidden files", l.hiddenFiles(), 0)
	l.wantEachRowOnce(11)
}

// newTwoWritersLab takes locks, without which Hive itself loses one of two appends that end together.
// They hold off neither the compaction's moves nor its jobs.
func newTwoWritersLab(t *testing.T) *lab {
	if *appends == 0 {
		t.Skip("needs -appends")
	}
	site := zooKeeperLocks(t)
	maps.Copy(site, map[string]string{"hive.support.concurrency": "true", "hive.lock.sleep.between.retries": "50ms", "hive.lock.numretries": "2000"})
	l := openLab(t, hivetest.New(t, hivetest.Options{Conf: site}), standIn, cheapJobs)
	l.createAppendTables("ORC")
	return l
}

// appendBeside appends straight to the server, with ids past those of -appends, until it is stopped. It then tells how often.
func (l *lab) appendBeside() (stop func() int) {
	session, stopped, written := l.freshSession(), make(chan struct{}), 0
	var writer sync.WaitGroup
	writer.Go(func() {
		random := rand.New(rand.NewPCG(3, 4))
		for ; ; written++ {
			select {
			case <-stopped:
				return
			case <-time.After(time.Duration(random.IntN(3000)) * time.Millisecond):
			}
			if err := session.Query(l.Context(), appendOf(200*(*appends+written)), nil); err != nil {
				l.Error(err)
				return
			}
		}
	})
	stop = sync.OnceValue(func() int {
		close(stopped)
		writer.Wait()
		return written
	})
	l.Cleanup(func() { stop() })
	return stop
}

func TestOnHiveCompactionBesideASecondWriter(t *testing.T) {
	l := newTwoWritersLab(t)
	stop, told := l.appendBeside(), ""
	for n := range *appends {
		told += l.appendCompacting(n)
	}
	others, compactions := stop(), strings.Count(told, ": compacted ")
	t.Logf("%d other appends, %d compactions, %d hidden files", others, compactions, l.hiddenFiles())
	if l.wantEachRowOnce(*appends + others); compactions < (*appends+others)/20 || strings.Contains(told, "is not compacted") {
		t.Errorf("want a compaction for every 20 appends, and none failed:\n%s", told)
	}
}

// appendUnderKills makes the appends of -appends, and kills most relays somewhere in their compaction.
// Whether a killed insert has run is Hive's matter, so no kill comes earlier.
func (l *lab) appendUnderKills() {
	begun := func() string {
		notes, _ := filepath.Glob(strings.TrimPrefix(l.env[1], "HOME=") + "/.local/state/hiveset/history/compactions/*.json")
		text, _ := os.ReadFile(strings.Join(notes, ""))
		return string(text)
	}
	random, kills, amidMoves, quickest := rand.New(rand.NewPCG(1, 2)), 0, 0, time.Duration(0)
	for n := range *appends {
		old := begun()
		kill, ended := l.startAppend(appendOf(200 * n))
		var timer <-chan time.Time
		var start time.Time
		for running := true; running; {
			select {
			case <-ended:
				if running = false; !start.IsZero() {
					quickest = min(cmp.Or(quickest, time.Hour), time.Since(start))
				}
			case <-timer:
				kill()
				running, kills, amidMoves = false, kills+1, amidMoves+len(l.glob("events", ".hiveset-repair-*", "swap"))
			case <-time.After(10 * time.Millisecond):
				if now := begun(); start.IsZero() && now != "" && now != old {
					if start = time.Now(); quickest > 0 && random.IntN(8) > 0 {
						timer = time.After(time.Duration(random.Int64N(int64(quickest))))
					}
				}
			}
		}
	}
	l.hiveset(0, "beeline", "-e", "SHOW TABLES")
	if l.Logf("%d kills, %d of them amid the moves, %d hidden files", kills, amidMoves, l.hiddenFiles()); kills == 0 {
		l.Error("no relay was killed: give more -appends")
	}
}

func TestOnHiveCompactionUnderKills(t *testing.T) {
	if *appends == 0 {
		t.Skip("needs -appends")
	}
	l := newCompactLab(t, "ORC")
	l.appendUnderKills()
	l.wantEachRowOnce(*appends)
	l.same("hidden files", l.hiddenFiles(), 0)
}

func TestOnHiveCompactionUnderKillsBesideASecondWriter(t *testing.T) {
	l := newTwoWritersLab(t)
	stop := l.appendBeside()
	l.appendUnderKills()
	l.wantEachRowOnce(*appends + stop())
}

// Relays on two hosts share no lock.
func TestOnHiveCompactionByTwoRelaysAtOnce(t *testing.T) {
	l := newTwoWritersLab(t)
	homes, told := []string{t.TempDir(), t.TempDir()}, make([]string, *appends)
	for first := 0; first < *appends; first += len(homes) {
		var relays sync.WaitGroup
		for n := first; n < min(first+len(homes), *appends); n++ {
			relays.Go(func() {
				cmd := l.command("hiveset", "beeline", "-u", l.url(), "-n", labUser, "--compact", "-e", appendOf(200*n))
				cmd.Env = append(cmd.Env, "HOME="+homes[n-first])
				out, err := cmd.CombinedOutput()
				if told[n] = string(out); err != nil {
					t.Errorf("%v:\n%s", err, out)
				}
			})
		}
		relays.Wait()
	}
	all := strings.Join(told, "")
	compactions, failed := strings.Count(all, ": compacted "), strings.Count(all, "is not compacted")
	t.Logf("%d compactions, %d taken back, %d files at the end", compactions, failed, len(l.glob("events", eventsDay, "0*")))
	if l.wantEachRowOnce(*appends); t.Failed() || compactions < *appends/20 || strings.Contains(all, "may be there twice") {
		t.Errorf("want a compaction for every 20 appends, and none left unfinished:\n%s", strings.Join(regexp.MustCompile("hiveset: .*").FindAllString(all, -1), "\n"))
	}
}
