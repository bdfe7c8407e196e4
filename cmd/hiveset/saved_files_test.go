package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/hiveset/hiveset/hive/script/hql"
)

func saveAs(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileText(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func asNotepadSavesIt(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func asUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestScriptAsPeopleSaveIt(t *testing.T) {
	clean := "-- first\n" + fileText(t, "demo/load.hql")
	// The second byte of 誠 in GBK is a backslash.
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("加载誠")
	lower := strings.NewReplacer("SET", "set", "INSERT OVERWRITE TABLE", "insert overwrite table", "SELECT", "select", "FROM", "from")
	want := hivesetWith(t, clean, "check", "-", "--demo", "--format", "json").want(t, exitFindings)
	for name, text := range map[string]string{
		"BOM and CRLF":      asNotepadSavesIt(clean),
		"lower case":        lower.Replace(clean),
		"GBK comment":       strings.Replace(clean, "first", gbk, 1),
		"UTF-8 comment":     strings.Replace(clean, "first", "加载; it's", 1),
		"no last semicolon": strings.TrimRight(clean, ";\n"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := hivesetWith(t, text, "check", "-", "--demo", "--format", "json").want(t, exitFindings); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if tuned := prependTwice(t, text, "--demo"); len(tuned) <= len(text) {
				t.Errorf("no block was added:\n%s", tuned)
			}
		})
	}
	hivesetWith(t, asUTF16(clean), "check", "-", "--demo").wantError(t, exitUsage, "UTF-16")
}

func TestOtherFilesAsWindowsSavesThem(t *testing.T) {
	for flag, test := range map[string]struct {
		text, want string
		readsUTF16 bool
	}{
		"--config":   {"target-mappers: 32\nkey-names: modern\n", "maxsize=134217728;", true},
		"--snapshot": {fileText(t, "demo/snapshot.json"), "size=268435456;", false},
		"--template": {"{{.Format}}", "1", false},
	} {
		t.Run(flag, func(t *testing.T) {
			with := func(text string) result {
				return hiveset(t, "suggest", "--files", "4096", "--bytes", "4GiB", flag, saveAs(t, filepath.Join(t.TempDir(), "file"), text))
			}
			clean := with(test.text).want(t, exitFine)
			if got := with(asNotepadSavesIt(test.text)).want(t, exitFine); got != clean || !strings.Contains(got, test.want) {
				t.Errorf("want %q, as from the clean file, got:\n%s", test.want, got)
			}
			if wide := with(asUTF16(test.text)); !test.readsUTF16 {
				wide.wantError(t, exitUsage, "UTF-16")
			} else if wide.stdout != clean {
				t.Errorf("UTF-16 is misread: %+v", wide)
			}
		})
	}
}

func TestScriptPastALimitIsRefusedByName(t *testing.T) {
	huge := saveAs(t, filepath.Join(t.TempDir(), "huge.hql"), "SELECT 1;")
	if err := os.Truncate(huge, hql.MaxScriptBytes+1); err != nil {
		t.Fatal(err)
	}
	hiveset(t, "check", "--offline", huge).wantError(t, exitUsage, "huge.hql: script is over the size limit of 64 MiB")

	nested := func(depth int) result {
		args := []string{"check", "--offline", "-e", "SELECT ${v0}", "--hivevar", fmt.Sprintf("v%d=1", depth-1)}
		for i := range depth - 1 {
			args = append(args, "--hivevar", fmt.Sprintf("v%d=${v%d}", i, i+1))
		}
		return hiveset(t, args...)
	}
	nested(39).want(t, exitFine)
	nested(42).wantError(t, exitUsage, "<sql>:1: variables nest past the depth limit of 40")
	hiveset(t, "check", "--offline", "-e", "SELECT ${a}", "--hivevar", "a=${a}${a}").wantError(t, exitUsage, "depth limit")
}
