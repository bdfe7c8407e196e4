package accuracy

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

// strictModeError is Hive's number for a dynamic insert in strict mode.
const strictModeError = 10096

// observe runs a script in a new session and database, and notes what Hive did.
func (l lab) observe(ctx context.Context, j job, start, script string) (*run, error) {
	database, err := l.prepare(ctx, j)
	if err != nil {
		return nil, err
	}
	session, err := l.Dial(ctx, database, start)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	offset, began := l.LogOffset(), time.Now()
	_, err = session.Run(ctx, script)
	r := &run{Script: script, Seconds: float64(time.Since(began).Milliseconds()) / 1000}
	ran, log := l.Jobs(offset), l.LogSince(offset)
	r.Stages = l.stages(ran, log, database)
	wrote := slices.ContainsFunc(r.Stages, func(s stage) bool { return s.TargetFiles > 0 })
	if wrote && strings.Contains(log, "No partition is generated") {
		r.KilledBy = lostRows
		return r, nil
	}
	if refusal, ok := errors.AsType[*hs2.StatementError](err); ok {
		if r.KilledBy = limitOf(ran, refusal, log); r.KilledBy == "" {
			r.Failure = refusal.Message
		}
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	if r.Files, err = listFiles(ctx, session, l.Warehouse+"/"+database+".db"); err != nil {
		return nil, err
	}
	if wrote && len(r.Files) == 0 {
		r.KilledBy = lostRows
		return r, nil
	}
	if l.onYARN() {
		maps.DeleteFunc(r.Files, func(partition string, _ []int64) bool {
			return j.recurs() && !strings.Contains(partition, dateOf(today()))
		})
		_ = session.Close() // Its containers would take the cores.
		r.Checksum, r.ScanMillis, err = l.scan(ctx, j, database)
		return r, err
	}
	r.Checksum, err = checksumOf(ctx, session, r.Files)
	return r, err
}

// limitOf returns the limit that ended a statement, or "".
func limitOf(ran []hivetest.Job, refusal *hs2.StatementError, log string) limit {
	if refusal.Code == strictModeError {
		return strictMode
	}
	var reasons string
	for _, job := range ran {
		reasons += job.KillReason
	}
	if len(ran) == 0 {
		reasons = log // Spark's jobs are not recorded.
	}
	switch {
	case strings.Contains(reasons, "number of created files"):
		return fileCap
	case strings.Contains(reasons, "too many dynamic partitions"):
		return partitionsPerTask
	case strings.Contains(reasons, "Number of dynamic partitions created"):
		return partitionsInAll
	}
	return ""
}

var (
	fileOpened = regexp.MustCompile(`New Final Path: FS (\S+)`)
	splitRead  = regexp.MustCompile(`Processing split: (.*)`)
)

// stages adds to each job what only the log tells: Hive's counter does not tell
// a target's files from scratch files, nor Hadoop's a table's splits from theirs.
func (l lab) stages(ran []hivetest.Job, log, database string) []stage {
	if len(ran) == 0 {
		return sparkStages(log, database)
	}
	var stages []stage
	for i, job := range ran {
		_, log, _ = strings.Cut(log, strconv.Quote(job.ID))
		own := log
		if i+1 < len(ran) {
			own, _, _ = strings.Cut(log, strconv.Quote(ran[i+1].ID))
		}
		if l.onYARN() {
			own = l.TaskLogs(job)
		}
		s := stage{CPUMillis: job.CPUMillis, Mappers: job.Mappers, Reducers: job.Reducers, Merge: job.Merge, Counter: job.CreatedFiles, Vertices: job.Vertices}
		s.TargetFiles = countMatches(fileOpened, own, "/"+database+".db/")
		s.TableMappers = countMatches(splitRead, own, "/src.db/")
		stages = append(stages, s)
	}
	return stages
}

func countMatches(pattern *regexp.Regexp, log, within string) (count int64) {
	for _, match := range pattern.FindAllStringSubmatch(log, -1) {
		if strings.Contains(match[1], within) {
			count++
		}
	}
	return count
}

var listedFile = regexp.MustCompile(`^-.*? (\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.+)`)

// listFiles returns the sizes of the files under a database, by table and partition.
func listFiles(ctx context.Context, session bench.Session, dir string) (map[string][]int64, error) {
	lines, err := session.Run(ctx, "dfs -ls -R "+dir)
	// The listing fails while Hive 4 is still removing the staging directory in the background.
	for retries := 20; retries > 0 && bench.Refused(err); retries-- {
		time.Sleep(200 * time.Millisecond)
		lines, err = session.Run(ctx, "dfs -ls -R "+dir)
	}
	files := map[string][]int64{}
	for _, line := range lines {
		if match := listedFile.FindStringSubmatch(line[0]); match != nil {
			bytes, _ := strconv.ParseInt(match[1], 10, 64) // The pattern admits only digits.
			if _, relative, _ := strings.Cut(match[2], path.Base(dir)+"/"); !hive.Hidden(relative) {
				files[partitionOf(relative)] = append(files[partitionOf(relative)], bytes)
			}
		}
	}
	return files, err
}

// partitionOf drops the file's name and any delta or union directory from a path.
func partitionOf(relative string) string {
	table, rest, _ := strings.Cut(relative, "/")
	columns := slices.DeleteFunc(strings.Split(rest, "/"), func(part string) bool { return !strings.Contains(part, "=") })
	return path.Join(table, path.Join(columns...))
}

// checksumOf counts the written tables' rows and sums their hashes, so that order plays no part.
func checksumOf(ctx context.Context, session bench.Session, files map[string][]int64) (string, error) {
	tables := map[string]bool{}
	for partition := range files {
		table, _, _ := strings.Cut(partition, "/")
		tables[table] = true
	}
	var rows, sum uint64
	for table := range tables {
		hashes, err := session.Run(ctx, settings("checksum")+"SELECT hash(*) FROM "+table)
		if err != nil {
			return "", err
		}
		for _, hash := range hashes {
			// Hive's hash is linear, so a plain sum would miss values swapped between rows.
			mixed := fnv.New64a()
			_, _ = mixed.Write([]byte(table + hash[0]))
			rows, sum = rows+1, sum+mixed.Sum64()
		}
	}
	return fmt.Sprintf("%d rows %016x", rows, sum), nil
}

// scan reads all of today's output on YARN back, and returns a checksum of the rows and the time that took.
func (l lab) scan(ctx context.Context, j job, database string) (checksum string, millis int64, err error) {
	// Hive's hash is linear, so a plain sum would miss values swapped between rows.
	query := "SELECT concat(count(*), ' rows ', sum(crc32(CAST(hash(*) AS STRING)))) FROM t"
	if j.recurs() {
		query += " WHERE dt = '" + dateOf(today()) + "'"
	}
	session, err := l.Dial(ctx, database, settings("scan"))
	if err != nil {
		return "", 0, err
	}
	defer session.Close()
	began := time.Now()
	rows, err := session.Run(ctx, query)
	return strings.Join(slices.Concat(rows...), ""), time.Since(began).Milliseconds(), err
}

var (
	sparkSplit = regexp.MustCompile(`HadoopRDD: Input split: (.*)`)
	// The first stage to be submitted after another has finished is the first that reduces.
	sparkReducers = regexp.MustCompile(`(?s)ShuffleMapStage \d+ [^\n]* finished in.*?Submitting (\d+) missing tasks`)
)

// sparkStages reads Spark's jobs from the log, since the server records only those of MapReduce and Tez.
func sparkStages(log, database string) (stages []stage) {
	own := "/" + database + ".db/"
	for _, job := range strings.Split(log, "DAGScheduler: Got job ")[1:] {
		s := stage{
			TableMappers: countMatches(sparkSplit, job, "/src.db/"), TargetFiles: countMatches(fileOpened, job, own),
			Mappers: int(countMatches(sparkSplit, job, "")), Merge: countMatches(sparkSplit, job, own) > 0,
		}
		if match := sparkReducers.FindStringSubmatch(job); match != nil {
			s.Reducers, _ = strconv.Atoi(match[1])
		}
		stages = append(stages, s)
	}
	return stages
}
