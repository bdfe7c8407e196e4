package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

// auditSite is one database on a real server. It looks at HDFS directly, so
// that no count depends on the code under test.
type auditSite struct {
	testing.TB
	server   *hivetest.Server
	session  *hs2.Session
	hdfs     *hdfs.Client
	database string
}

func newAuditSite(t testing.TB, server *hivetest.Server, cluster *hivetest.Cluster, database string) *auditSite {
	t.Helper()
	s := &auditSite{TB: t, server: server, database: database}
	url, err := hs2.ParseURL(server.URL("default"))
	s.must(err)
	s.session, err = hs2.Dial(t.Context(), hs2.Config{URL: url, User: "etl"})
	s.must(err)
	t.Cleanup(func() { _ = s.session.Close() })
	if cluster != nil {
		s.hdfs = hdfsClientOf(t, cluster)
	}
	s.sql("CREATE DATABASE "+database, "USE "+database)
	return s
}

func hdfsClientOf(t testing.TB, cluster *hivetest.Cluster) *hdfs.Client {
	t.Helper()
	client, err := hdfs.NewClient(hdfs.ClientOptions{Addresses: []string{strings.TrimPrefix(cluster.URI, "hdfs://")}, User: "etl"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func putOnHDFS(t testing.TB, client *hdfs.Client, name, text string) {
	t.Helper()
	local := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(local, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := client.MkdirAll(path.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	// The file is whole even while its last block is still being copied.
	if err := client.CopyToRemote(local, name); err != nil && !hdfs.IsErrReplicating(err) {
		t.Fatal(err)
	}
}

func (s *auditSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *auditSite) sql(statements ...string) {
	s.Helper()
	for _, statement := range statements {
		s.rows(statement)
	}
}

func (s *auditSite) rows(query string) (rows []string) {
	s.Helper()
	err := s.session.Query(s.Context(), query, func(row []string) error {
		rows = append(rows, strings.Join(row, "|"))
		return nil
	})
	if err != nil {
		s.Fatalf("%s: %v", query, err)
	}
	slices.Sort(rows)
	return rows
}

// stored returns a path in the database's directory, without the file system.
func (s *auditSite) stored(name string) string {
	root := s.server.Warehouse
	if rest, onHDFS := strings.CutPrefix(root, "hdfs://"); onHDFS {
		root = rest[strings.IndexByte(rest, '/'):]
	}
	return path.Join(root, s.database+".db", name)
}

// putFiles writes files of two-column rows, each after a header if one is given.
func (s *auditSite) putFiles(directory string, files, rows int, header string) {
	s.Helper()
	for file := range files {
		text := header
		for row := range rows {
			text += fmt.Sprintf("%d\x01%020d\n", file*rows+row, row)
		}
		putOnHDFS(s, s.hdfs, fmt.Sprintf("%s/part-%05d", directory, file), text)
	}
}

// filesUnder returns the data files in a directory, and all of an archive's.
func (s *auditSite) filesUnder(directory string) (names []string) {
	s.Helper()
	s.must(s.hdfs.Walk(directory, func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && (!hive.Hidden(name) || strings.Contains(name, ".har/")) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (s *auditSite) backdate(directory string, days int) {
	s.Helper()
	then := time.Now().AddDate(0, 0, -days)
	for _, name := range s.filesUnder(directory) {
		s.must(s.hdfs.Chtimes(name, then, then))
	}
}

func (s *auditSite) audit(url string, args ...string) string {
	s.Helper()
	return hiveset(s, append([]string{"audit", s.database, "-u", url}, args...)...).want(s, 0)
}

func (s *auditSite) report(url string, args ...string) (result report.AuditReport) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.audit(url, append(args, "--format", "json")...)), &result))
	return result
}

// beeline runs a script in the C locale, as cron would, and returns its stdout.
func (s *auditSite) beeline(url, script string, args ...string) string {
	s.Helper()
	file := filepath.Join(s.TempDir(), "script.hql")
	s.must(os.WriteFile(file, []byte(script), 0o600))
	var stderr strings.Builder
	cmd := exec.CommandContext(s.Context(), hivetest.BeelineFor(s, s.server.Version), append(args, "-u", url, "-n", "etl", "-p", "any", "-f", file)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "LC_ALL=C", "HOME="+s.TempDir()), &stderr
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("beeline: %v\n%s", err, stderr.String()[max(stderr.Len()-4000, 0):])
	}
	return string(out)
}
