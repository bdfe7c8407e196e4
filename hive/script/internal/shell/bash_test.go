package shell

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the generated scripts")
	generated = flag.Int("scripts", 200, "how many scripts to generate")
)

// knownScripts have nothing unknown in them, given the arguments "all" and "2026-01-31". Lines of dashes part them.
func knownScripts(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/known.sh")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "# ----\n")
}

var given = map[string]string{"1": "all", "2": "2026-01-31"}

// stub logs its variables and then the SQL that it is given, however that comes.
const stub = `#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    --hivevar) printf '%s;' "$2" >>"$LOG" ;;
    -e) printf '%s\0' "$2" >>"$LOG"; exit ;;
    -f) exec <"$2" ;;
  esac
  shift
done
{ cat; printf '\0'; } >>"$LOG"
`

// logged is a call as the stub logs it.
func logged(call Call) (text string) {
	for _, variable := range call.HiveVars {
		text += variable.Key + "=" + variable.Value + ";"
	}
	return text + call.SQL.String()
}

// bash returns a function that runs a script among stubs, and returns their log.
func bash(t *testing.T) func(script string) []string {
	t.Helper()
	if err := exec.Command("bash", "-c", "((BASH_VERSINFO >= 4))").Run(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("needs bash 4")
		}
		t.Skip("needs bash 4")
	}
	return func(script string) []string {
		dir := t.TempDir()
		for name, content := range map[string]string{
			"hive": stub, "beeline": stub, "run_hive.sh": stub, "retry": "#!/bin/sh\nshift; exec \"$@\"\n",
			"job.sh": script, "log": "", "env.sh": files["env.sh"], "q.sql": files["q.sql"],
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		command := exec.Command("bash", "job.sh", given["1"], given["2"])
		command.Dir = dir
		command.Env = []string{"PATH=" + dir + ":/usr/bin:/bin", "LOG=" + dir + "/log", "TMPDIR=" + dir, "HOME=" + dir, "LC_ALL=C.UTF-8"}
		_ = command.Run() // Only the log counts.
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		calls := strings.Split(string(log), "\x00")
		return calls[:len(calls)-1]
	}
}

func TestSameSQLAsBash(t *testing.T) {
	run := bash(t)
	for _, script := range knownScripts(t) {
		calls, err := read(script, given)
		var got []string
		for _, call := range calls {
			got = append(got, logged(call)+call.Unread)
		}
		if want := run(script); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q, %v\nbash %q", script, got, err, want)
		}
	}
}

// grammar has the forms of each <symbol>, between bars. They run only the stubs, and programs that print.
var grammar = map[string]string{
	"script": "a=<word>; b=<word>; n=<number>; l=(<word> <word> c)\n<step>\n<step>\n<step>\n<use>\n",
	"name":   "a ¦ b", "number": "3 ¦ 0 ¦ 1 ¦ 12 ¦ -2 ¦ 010",
	"word":   `x ¦ $2 ¦ $1 ¦ 'p q' ¦ "it's" ¦ '' ¦ /d/e.f.sql ¦ ./d/e/ ¦ 'u,,v,w' ¦ '  é  b ' ¦ "x<part>" ¦ 'a\tb' ¦ $'<escape>' ¦ \"\$a ¦ '*' ¦ 'r&d' ¦ ~/d`,
	"escape": `\n ¦ \t ¦ \\ ¦ \001 ¦ \d ¦ \" ¦ \101 ¦ \x41`,
	"part": `$<name> ¦ ${<name>} ¦ $<name> ¦ $2 ¦ $n ¦ ${<name><operator>} ¦ ${<name><operator>} ¦ ${#<name>} ¦ ${l[<index>]} ¦ ${#l[@]} ¦ $l ¦ $((<sum>)) ¦ ` +
		"$(<output>) ¦ `echo $<name>` ¦ \\${v} ¦ '$<name>' ¦ \\\\ \\\" \\n ¦ ${u:-$<name>} ¦ ${u+set}",
	"operator": `:-d ¦ -d ¦ :+"y $2" ¦ :=z ¦ :1 ¦ :0:4 ¦ : -2 ¦ :1:-1 ¦ %.* ¦ %%-* ¦ #*/ ¦ ##*[-/] ¦ //-/ ¦ /x/$b ¦ //[a-e]/_ ¦ /#x/y ¦ ^^ ¦ , ¦ %"$b" ¦ // /,`,
	"index":    `0 ¦ 1 ¦ -1 ¦ * ¦ n`,
	"sum":      `n + 1 ¦ n * 2 - 7 / 2 ¦ n % 5 ¦ n++ ¦ n += 2 ¦ 10#08 ¦ n > 1 ¦ n && (n = 5) ¦ n ? 1 : 2 ¦ -n ¦ 2 ** 3 ¦ ${#a} << 1`,
	"output": `echo $<name> ¦ echo "$<name>" ¦ echo -e "x<escape>$<name>" ¦ echo -n "$a" y ¦ printf '%s-%02d<escape>' "$a" $n ¦ printf '%s,' "${l[@]}" ¦ cat q.sql ¦ ` +
		`basename "$<name>" .sql ¦ dirname "$<name>" ¦ echo "$a" | tr a-z A-Z ¦ date -d "$2 -1 day" +%Y%m%d ¦ (echo a) || echo b ¦ cat <<<"$a" | { cat; cat; }`,
	"test": `[ "$a" = x ] ¦ [ -n "$<name>" ] ¦ [ -z "$b" ] ¦ [[ $a == *-* ]] ¦ [[ $a != "$b" && $n -gt 8 ]] ¦ [ $n -eq 10 ] ¦ ((n)) ¦ true ¦ false ¦ ! [ "$b" ] ¦ ` +
		`[ -f q.sql ] ¦ if false; then :; fi ¦ [[ $a =~ ^2 ]] ¦ false | true`,
	"step": `<name>=<word> ¦ <name>="<part>" ¦ <name>+=" <part>" ¦ <name>="$(<output>)" ¦ export <name>="<part>" ¦ l+=("<part>") ¦ l[1]=<word> ¦ l=y ¦ l=($a) ¦ unset <name> ¦ ` +
		`if <test>; then <step>; else <step>; fi ¦ <test> && <step> ¦ <test> || <step> ¦ ( <step> ) ¦ { <step>; } | cat ¦ ` +
		`case $<name> in x*) <step>;; 2*|all) <step>;; *) <step>;; esac ¦ for i in 1 $<name>; do b+="$i."; done ¦ for i in {1..3}; do n=$((n + i)); done ¦ ` +
		`{ f() { local a=$1; b="$a $# <part>"; }; f <word> $<name>; } ¦ { g() { shift <number>; a="$*"; }; g 1 2 3; } ¦ { h() { b=$2; }; h $(<output>); } ¦ ` +
		`if <test>; then k() { a=1; }; else k() { a=2; }; fi; k ¦ IFS=,; l=($<name>); b="${l[*]}"; unset IFS ¦ read -r -d '' <name> <<<"<part>" ¦ read a b <<<"<part>" ¦ ` +
		`printf -v <name> '%s_%s' "$a" <word> ¦ declare -<attribute> <name>; <name>=1+Ab ¦ eval "<name>=$n" ¦ . ./env.sh; a=$DB ¦ let n+=1 ¦ x=$((echo a) || echo b)`,
	"attribute": `i ¦ u ¦ l ¦ x`,
	"sql":       `select <part> from t ¦ select '<part>', <part> ¦ insert into t_<part> select <part>;`,
	"client":    `hive ¦ hive -S ¦ beeline -u x ¦ hive --hivevar dt="<part>" ¦ beeline --hivevar batch_token=$n ¦ timeout 9 hive ¦ a=no hive`,
	"use":       `<call> ¦ <call> ¦ <call> ¦ <call> ¦ <call> ¦ <call> ¦ <call> ¦ <rare>`,
	"call": "<client> -e \"<sql>\" ¦ <client> -e \"<sql>\" ¦ <client> -e 'select ${dt}, $a' ¦ sql=\"<sql>\"; <client> -e \"$sql\" ¦ <client> <<E\n<sql>\nE ¦ <client> <<-'E'\n\t<sql>\n\tE ¦ " +
		`echo "<sql>" | <client> ¦ echo "<sql>" >j.hql; echo "<sql>" >>j.hql; <client> -f j.hql ¦ run() { hive -e "use $a; $1"; }; run "<sql>" ¦ ` +
		`for t in x "$a"; do hive -e "$t: <sql>"; done ¦ c=(<client> -e); env "${c[@]}" "<sql>" ¦ echo select $<name> | hive`,
	"rare": "hive --hivevar dt=X -e \"<sql> ${dt}\" ¦ hive --hiveconf dt=X -e \"<sql> ${hiveconf:dt}\" ¦ shopt -s expand_aliases; alias q=hive\nq -e \"<sql>\" ¦ " +
		`run_hive.sh -e "<sql>" ¦ retry 3 hive -e "<sql>" ¦ bash -c 'hive -e "select $a"' ¦ trap 'hive -e "select $a"' EXIT; a=late ¦ ` +
		`echo "<sql>" >j.hql; sed -E -i s/e/E/ j.hql; hive -f j.hql ¦ r() { hive -e "select $1"; [ $1 = 6 ] || r $(($1 + 1)); }; r 1`,
}

var symbol = regexp.MustCompile(`<[a-z]+>`)

// generate fills in a symbol. Far down it takes first forms, which end.
func generate(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		forms := strings.Split(grammar[name[1:len(name)-1]], " ¦ ")
		if depth > 4 {
			forms = forms[:1]
		}
		return generate(random, forms[random.IntN(len(forms))], depth+1)
	})
}

// covers reports whether a call is the logged one, but for what it says is not known.
func covers(call Call, text string) bool {
	pattern := regexp.QuoteMeta(logged(call))
	for _, name := range call.Unknown {
		pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta("${"+name+"}"), ".*")
		pattern = strings.ReplaceAll(pattern, " .*", ".*") // An empty word takes its space with it.
	}
	return call.Unread != "" || regexp.MustCompile(`(?s)^`+pattern+`$`).MatchString(text)
}

func TestGeneratedCallsAreBashsOrUnknown(t *testing.T) {
	run, random := bash(t), rand.New(rand.NewPCG(*seed, 0))
	made, exact := 0, 0
	for range *generated {
		script := generate(random, "<script>", 0)
		calls, err := read(script, given)
		if err != nil {
			t.Errorf("%s\ngives %v", script, err)
			continue
		}
		for _, want := range run(script) {
			made++
			if slices.ContainsFunc(calls, func(c Call) bool { return c.Unread == "" && logged(c) == want }) {
				exact++
			} else if !slices.ContainsFunc(calls, func(c Call) bool { return covers(c, want) }) {
				t.Errorf("%sgives %q\nbash  %q", script, describe(calls), want)
			}
		}
	}
	t.Logf("%d scripts make %d calls: %d are read exactly, and %d are unknown in whole or in part", *generated, made, exact, made-exact)
	if exact < made/2 {
		t.Error("over half of the calls are not known")
	}
}
