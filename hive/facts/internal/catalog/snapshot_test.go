package catalog

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// formatOne was saved by TestLiveSnapshot on Hive 4.0.1, with the server's
// directory replaced by /srv. Users keep such files: never record it again.
func formatOne(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/format1.json")
	must(t, err)
	return data
}

// askEverything puts one question of each kind, about the table that TestLiveSnapshot makes.
func askEverything(t *testing.T, c *Catalog, start Start) {
	t.Helper()
	ctx := t.Context()
	start = c.Settings.Begin(start)
	check(t, "start", []any{start.Database, start.Variables[0]}, []any{"kept", conf.Pair{Key: "day", Value: "2"}})
	scope := asJob
	for _, setting := range start.Settings {
		scope = scope.With(setting.Key, setting.Value)
	}
	scan := plannedScan(t, c, scope, "kept.t WHERE p >= 2")
	directories, err := c.Files.Directories(ctx, scan, false)
	must(t, err)
	check(t, "files", directories, []hive.Directory{listed(4, 10), listed(6, 10)})
	check(t, "the same query, saved another way", plannedScan(t, c, scope, "KEPT.T\r\n where P>=2"), scan)

	table, err := c.Tables.Describe(ctx, "kept.t")
	must(t, err)
	count, err := c.Tables.PartitionCount(ctx, table)
	must(t, err)
	named, err := c.Tables.NamedPartitions(ctx, table)
	must(t, err)
	distinct, err := c.Statistics.DistinctValues(ctx, table, "id", nil)
	must(t, err)
	values, err := c.Plans.Evaluate(ctx, []string{"substr('2024-01', 1, 4)", "1 + 2"})
	must(t, err)
	names, err := c.Plans.OutputNames(ctx, Scope{}, "", "SELECT 1 + 1, t.* FROM kept.t", "")
	must(t, err)
	probed, err := c.Plans.Probe(ctx, Scope{}, "SELECT 'a', 5, 2", "")
	must(t, err)
	size, _, err := c.Settings.Variable(ctx, "hive.tez.container.size")
	must(t, err)
	objection, err := c.Settings.Try(ctx, conf.Pair{Key: "hive.no.such.key", Value: "1"})
	must(t, err)
	server, err := c.Settings.Server(ctx)
	must(t, err)
	check(t, "answers",
		[]any{table.Columns, count, named[2].Values, distinct, values, names, probed, size, objection != nil, server.Settings.Int(conf.MaxPartitions)},
		[]any{[]string{"id"}, int64(3), []string{"3"}, int64(0), []string{"'2024'", "3"}, []string{"_c0", "id", "p"},
			[]hive.ProbedPartition{{Values: []string{"a"}, Rows: 5, Files: 2}}, "700", true, int64(1000)})
	if _, err := c.Tables.Describe(ctx, "kept.none"); !Refused(err).Cites(NoTable) {
		t.Errorf("error = %v, want a missing table", err)
	}
}

func TestLiveSnapshot(t *testing.T) {
	const password = "hunter2hunter2"
	server := hivetest.Transcribed(t, nil)
	ladder(t, server, connect(t, server.URL(""), ""), "kept.t", 3, false)
	live := open(t, server.URL("")+";password="+password, "etl")
	askEverything(t, live, Start{
		Database:  "kept",
		Settings:  []conf.Pair{{Key: "hive.cbo.enable", Value: "true"}, {Key: "fs.s3a.secret.key", Value: password}},
		Variables: []conf.Pair{{Key: "day", Value: "2"}, {Key: "db_password", Value: password}},
	})
	var saved bytes.Buffer
	must(t, live.Save(&saved))
	replayed, err := Load(&saved, nil)
	must(t, err)
	askEverything(t, replayed, Start{})

	// Hive quotes these in its errors, and a location can hold a key.
	_, err = live.Plans.Plan(t.Context(), Scope{}, "SELECT "+password+" FROM kept.t", "", explain.Options{})
	check(t, "masked in the error", err != nil && strings.Contains(err.Error(), "'***'"), true)
	_, err = live.Settings.Try(t.Context(), conf.Pair{Key: "hive.server2.keystore.password", Value: password})
	must(t, err)
	live.known.Directories["s3a://ID:"+password+"@bucket/t"] = listed(1)
	must(t, live.Save(&saved))
	if bytes.Contains(saved.Bytes(), []byte(password)) {
		t.Errorf("the snapshot holds the password:\n%s", &saved)
	}
}

func TestFormatOneOpensHoweverItWasSaved(t *testing.T) {
	var indented bytes.Buffer
	must(t, json.Indent(&indented, formatOne(t), "", "\t"))
	for name, text := range map[string]string{
		"as recorded":          string(formatOne(t)),
		"indented, BOM, CRLF":  "\uFEFF" + strings.ReplaceAll(indented.String(), "\n", "\r\n") + "\r\n",
		"with a field to come": strings.Replace(string(formatOne(t)), "{", `{"later":[1],`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			c, err := Load(strings.NewReader(text), nil)
			must(t, err)
			askEverything(t, c, Start{})
		})
	}
}

func TestAViewOfRevisionTwoStaysHeldUnlessOnlyForRounding(t *testing.T) {
	const views = `{"views":{"d.sums":{"value":{"traits":{"reliance":1,"cause":"std()","sums":true,"sorted":true},"reads":["d.t"]}},` +
		`"d.calls":{"value":{"traits":{"reliance":2,"cause":"LIMIT"}}}},`
	c, err := Load(strings.NewReader(strings.Replace(string(formatOne(t)), "{", views, 1)), nil)
	must(t, err)
	sums, err := c.Tables.View(t.Context(), "d.sums")
	must(t, err)
	check(t, "a view of sums", *sums, schema.View{Traits: hql.Traits{Sorted: true}, Reads: []string{"d.t"}})
	calls, err := c.Tables.View(t.Context(), "d.calls")
	must(t, err)
	check(t, "any other may hide a function", calls.Traits.Relies[hql.OnUnknown] != "", true)
}

func TestSnapshotNamesWhatItLacks(t *testing.T) {
	c, err := Load(bytes.NewReader(formatOne(t)), nil)
	must(t, err)
	_, noTable := c.Tables.Describe(t.Context(), "kept.other")
	_, noFiles := c.Files.Directories(t.Context(), schema.WholeScan(&hive.Table{Name: "kept.other", Location: "/x"}), true)
	for _, err := range []error{noTable, noFiles} {
		if !errors.Is(err, ErrUnrecorded) || Refused(err) != nil || !strings.Contains(err.Error(), "kept.other: make a new one with --record") {
			t.Errorf("error = %v, want a missing answer", err)
		}
	}
}

func TestDamagedSnapshots(t *testing.T) {
	good := string(formatOne(t))
	changed := func(from, to string) string {
		if !strings.Contains(good, from) {
			t.Fatalf("the snapshot has no %s", from)
		}
		return strings.Replace(good, from, to, 1)
	}
	wide := func(order binary.ByteOrder, text string) string {
		data, err := binary.Append(nil, order, utf16.Encode([]rune(text)))
		must(t, err)
		return string(data)
	}
	for name, c := range map[string]struct{ text, want string }{
		"UTF-16":                 {wide(binary.LittleEndian, "\uFEFF"+good), "is UTF-16"},
		"UTF-16, big-endian":     {wide(binary.BigEndian, "\uFEFF"+good), "is UTF-16"},
		"UTF-16 without a BOM":   {wide(binary.LittleEndian, good), "is UTF-16"},
		"a Windows code page":    {changed(`"day"`, "\"d\xe4y\""), "not UTF-8"},
		"empty":                  {"", "damaged"},
		"cut short":              {good[:len(good)/2], "damaged"},
		"twice over":             {good + good, "damaged"},
		"a script":               {"SELECT 1;", "damaged"},
		"other JSON":             {`{"format": 1}`, "not a hiveset snapshot"},
		"a later format":         {changed(`"hiveset_snapshot":1`, `"hiveset_snapshot":2`), "upgrade hiveset"},
		"no version":             {changed(`"version":"4.0.1"`, `"version":""`), "lacks the server's version"},
		"a size changed":         {changed(`"list":[4,10]`, `"list":[5,10]`), "do not add up"},
		"a scan that is not":     {changed(`"scans":[0]`, `"scans":[7]`), "refers to parts"},
		"a partition's value":    {changed(`{"values":["1"],`, `{`), "do not match its columns"},
		"a word for a number":    {changed(`"files":2`, `"files":"two"`), "damaged"},
		"sections that are null": {changed(`"directories":{`, `"directories":null,"tables":{"a":null},"x":{`), "damaged"},
	} {
		_, err := Load(strings.NewReader(c.text), nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: error = %v, want one line with %q", name, err, c.want)
		}
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add(formatOne(f))
	f.Add([]byte(`{"hiveset_snapshot":1,"server":{"version":"3.1","settings":{"a":"b"}},"plans":{"k":{"value":{"scans":[{"table":{"name":"a.b"},"partitions":[{"location":"/b"}]}],` +
		`"stages":[{"scans":[0],"sinks":[{"insert":0,"feeds":[{"scans":[0],"columns":[{"text":"x","columns":[{"scan":0,"name":"x"}]}]}]}]}]}}},"directories":{"/b":{"files":1,"bytes":2,"list":[2]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Load(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		for _, plan := range c.known.Plans {
			if plan.Rejected != nil {
				continue
			}
			for _, feed := range plan.Value.Feeds(0) {
				for _, value := range feed.Columns {
					expr.OfPartitionColumns(plan.Value, value)
				}
			}
			for _, scan := range plan.Value.Scans {
				_, _ = c.Files.Directories(t.Context(), scan, true)
			}
		}
		var saved bytes.Buffer
		must(t, c.Save(&saved))
		if _, err := Load(&saved, nil); err != nil {
			t.Errorf("what was loaded and saved does not load: %v", err)
		}
	})
}
