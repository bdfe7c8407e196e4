package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// prependTwice returns the tuned script, after checking that it holds every byte
// of the input and that tuning it again changes nothing.
func prependTwice(t *testing.T, text string, flags ...string) string {
	t.Helper()
	args := append([]string{"prepend", "-"}, flags...)
	once := hivesetWith(t, text, args...)
	if once.status > exitFindings {
		t.Fatalf("%v: %s\n%s", flags, once.stderr, text)
	}
	if twice := hivesetWith(t, once.stdout, args...).want(t, once.status); twice != once.stdout {
		t.Fatalf("%v once:\n%s\ntwice:\n%s", flags, once.stdout, twice)
	}
	tuned, err := hql.Read([]byte(once.stdout))
	if err != nil {
		t.Fatal(err)
	}
	if got := string(tuned.Apply(nil)); got != strings.TrimPrefix(text, "\uFEFF") {
		t.Fatalf("%v without the blocks:\n%q\nwant:\n%q", flags, got, text)
	}
	return once.stdout
}

func TestPrependKeepsEveryByteAndTwiceEqualsOnce(t *testing.T) {
	load := strings.TrimSpace(fileText(t, "demo/load.hql"))
	pieces := []string{
		load, load, "SHOW TABLES LIKE 'a;b';", "-- it's a comment;\n", "RESET;", "USE default;",
		"INSERT INTO dw.clicks PARTITION (dt, country) SELECT * FROM ${unset};",
		"SET mapred.max.split.size=64000000;", "SET mapreduce.input.fileinputformat.split.minsize.per.node=900000000;",
		"SET hive.merge.mapfiles=false;", "SET hive.exec.max.created.files=500;", "SET mapred.reduce.tasks=3;",
	}
	gaps := []string{"\n", "\n\n", " ", "\n\t", "\r\n"}
	extras := []string{"--override", "--changed-only", "--key-names=modern", "--format=bare", "--target-mappers=200", "--keep=hive.merge.mapfiles"}
	random := rand.New(rand.NewPCG(1, 2))
	withBlocks := 0
	for range 40 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))] + gaps[random.IntN(len(gaps))])
		}
		extra := extras[random.IntN(len(extras))]
		prependTwice(t, text.String(), "--offline", extra)
		if prependTwice(t, text.String(), "--demo", extra) != text.String() {
			withBlocks++
		}
	}
	if withBlocks < 10 {
		t.Errorf("only %d scripts got a block, so little was tested", withBlocks)
	}
}
