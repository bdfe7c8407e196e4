package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

var beelineTime = regexp.MustCompile(`(?m)^(?:[\d,]+|No) rows? (?:selected|affected) \(([\d.]+) seconds\)`)

// BenchmarkRelay runs scripts in Beeline, plain and through hiveset by turns. The seconds are those of the whole
// process. The times added are Beeline's own for a statement, which leave out our first look at the script.
func BenchmarkRelay(b *testing.B) {
	const million, repeats = 1_000_000, 300
	server, dir := hivetest.New(b, hivetest.Options{}), b.TempDir()
	sendAll(b, server.URL("default"), "CREATE TABLE numbers AS SELECT n, md5(CAST(n AS STRING)) AS digest, n / 7 AS seventh "+
		"FROM (SELECT posexplode(split(space("+strconv.Itoa(million-1)+"), ' ')) AS (n, blank)) t")
	run := func(b *testing.B, relayed bool, lines int) (whole time.Duration, statements float64) {
		args := []string{hivetest.BeelineFor(b, hivetest.Default()), "-u", server.URL("default"), "-n", "etl", "-f", "script.hql"}
		if relayed {
			args = slices.Concat([]string{"hiveset", "beeline", "--beeline"}, args, []string{"--"})
		}
		var stdout, stderr bytes.Buffer
		cmd := exec.CommandContext(b.Context(), args[0], append(args[1:], "--outputformat=csv2")...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, &stdout, &stderr
		start := time.Now()
		if err := cmd.Run(); err != nil || bytes.Count(stdout.Bytes(), []byte("\n")) < lines {
			b.Fatalf("%v: %.2000s", err, &stderr)
		}
		whole = time.Since(start)
		for _, match := range beelineTime.FindAllStringSubmatch(stderr.String(), -1) {
			seconds, _ := strconv.ParseFloat(match[1], 64)
			statements += seconds
		}
		return whole, statements
	}
	for _, c := range []struct {
		name, statement string
		times, lines    int
	}{
		{"million rows", "SELECT * FROM numbers", 1, million},
		{"SET", "SET hive.execution.engine", repeats, repeats},
		{"SHOW TABLES", "SHOW TABLES", repeats, repeats},
		{"fetch", "SELECT * FROM numbers LIMIT 1", repeats, repeats},
	} {
		b.Run(c.name, func(b *testing.B) {
			saveAs(b, filepath.Join(dir, "script.hql"), strings.Repeat(c.statement+";\n", c.times))
			run(b, false, c.lines)
			var plain, relayed time.Duration
			var added float64
			for b.Loop() {
				// The server still grows faster, so each goes first once.
				for _, through := range []bool{false, true, true, false} {
					if whole, statements := run(b, through, c.lines); through {
						relayed, added = relayed+whole, added+statements
					} else {
						plain, added = plain+whole, added-statements
					}
				}
			}
			runs := float64(2 * b.N)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain.Seconds()/runs, "plain-s")
			b.ReportMetric(relayed.Seconds()/runs, "relayed-s")
			b.ReportMetric(relayed.Seconds()/plain.Seconds(), "relayed/plain")
			b.ReportMetric(1000*added/runs/float64(c.times), "added-ms/statement")
		})
	}
}
