package hql

import (
	"flag"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// checkProperty runs a property from a fixed seed, unless -rapid.seed gives another.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// scripts draws scripts with keywords in upper case and a ~ wherever a BOM may stand.
func scripts() *rapid.Generator[string] {
	statement := rapid.SampledFrom([]string{
		"SET a.b=1", "USE ${db}", "", "SELECT ';', \"--\", '\xd5\\'",
		"INSERT OVERWRITE TABLE t PARTITION (y='1', d)\nSELECT a, d -- it's;\nFROM s JOIN u GROUP BY a, d",
		"WITH c AS (SELECT 1) FROM c\nINSERT INTO t SELECT a\nINSERT INTO u SELECT b DISTRIBUTE BY RAND()",
		"CREATE TABLE t (a INT)\n# note\nPARTITIONED BY (d STRING) STORED AS ORC",
		"SELECT '\n-- hiveset:begin v1\n'",
	})
	gap := rapid.SampledFrom([]string{
		"", " ", "\n", "\n\t", "~", "\n~", " -- hiveset:ignore a\n", "\n# \xb0\x60;\n", "/* x;\n */", "{# y #}", "\n!echo 'hi\n",
	})
	return rapid.Custom(func(t *rapid.T) string {
		parts := []string{"~"}
		for range rapid.IntRange(0, 6).Draw(t, "statements") {
			parts = append(parts, gap.Draw(t, "gap"), gap.Draw(t, "gap"), statement.Draw(t, "statement"), ";")
		}
		if rapid.Bool().Draw(t, "cut the last part") {
			parts = parts[:len(parts)-1]
		}
		return strings.Join(parts, "")
	})
}

func userStatements(s *Script) (statements []Statement) {
	for _, statement := range s.Statements {
		if !statement.Generated {
			statements = append(statements, Statement{Text: statement.Text, Ignores: statement.Ignores})
		}
	}
	return statements
}

// checkBlocks checks that blocks come out again, go in once, and change no statement.
func checkBlocks(t interface{ Fatalf(string, ...any) }, plain string, script *Script) {
	once := string(blockEverything(script))
	again := mustRead(t, once)
	if got := string(again.Apply(nil)); got != plain {
		t.Fatalf("removing blocks gives %q, want %q", got, plain)
	}
	if twice := string(blockEverything(again)); twice != once {
		t.Fatalf("twice gives %q, once %q", twice, once)
	}
	if diff := cmp.Diff(userStatements(script), userStatements(again)); diff != "" {
		t.Fatalf("blocks change the statements of %q:\n%s", once, diff)
	}
}

func TestBlocksRoundTrip(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		src := strings.ReplaceAll(scripts().Draw(t, "script"), "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "newline"))
		checkBlocks(t, strings.ReplaceAll(src, "~", ""), mustRead(t, strings.ReplaceAll(src, "~", bom)))
	})
}

func TestSavedVariantsReadAlike(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		src := scripts().Draw(t, "script")
		commands := func(src string) (all []Command) {
			for _, s := range mustRead(t, src).Statements {
				all = append(all, Parse(s.Text))
			}
			return all
		}
		clean := commands(strings.ReplaceAll(src, "~", ""))
		variant := commands(strings.NewReplacer("~", bom, "\n", "\r\n").Replace(lex.LowerASCII(src)))
		asWritten := cmpopts.IgnoreFields(Insert{}, "DistributeKeys")
		if diff := cmp.Diff(clean, variant, cmpopts.IgnoreFields(Command{}, "Layout"), asWritten); diff != "" {
			t.Fatalf("(-clean +variant):\n%s", diff)
		}
	})
}

func TestTextStaysText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"'", `"`, `\`, ";", "\n", "\r", "-", "$", "{", "}", "%", "#", "a", "1", "中", " ", "hiveset:end"})
	checkProperty(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		insert := "insert into t partition (d=" + QuoteString(text) + ") select 1"
		script := mustRead(t, "-- "+CommentText(text)+"\n"+insert+";")
		out, unresolved, err := Substitute(script.Statements[0].Text, lookupIn(nil))
		if out != insert || unresolved != nil || err != nil {
			t.Fatalf("%q became %q, %q, %v", insert, out, unresolved, err)
		}
		if got := Parse(out).Inserts[0].Partition[0].Value; got != text {
			t.Fatalf("%q reads back as %q", text, got)
		}
	})
}
