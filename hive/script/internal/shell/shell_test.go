package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/script/hql"
)

var files = map[string]string{
	"env.sh":      "DB=sales\nquery() { hive -e \"use $DB; $1\"; }\n",
	"q.sql":       "select $1;\n",
	"jobs/env.sh": "\uFEFFDB=near\r\n",
	"self.sh":     ". self.sh",
	"broken.sh":   "if",
}

func readNamed(name, script string, variables map[string]string) ([]Call, error) {
	return Read([]byte(script), Options{Name: name, Variables: variables, ReadFile: func(name string) ([]byte, error) {
		if text, ok := files[name]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}})
}

func read(script string, variables map[string]string) ([]Call, error) {
	return readNamed("job.sh", script, variables)
}

// describe gives the fields of each call that are set.
func describe(calls []Call) string {
	var all []string
	for _, c := range calls {
		text := c.SQL.String()
		for _, field := range [][2]string{
			{"file", c.File}, {"init", strings.Join(c.InitFiles, ",")}, {"vars", fmt.Sprint(c.HiveVars)},
			{"conf", fmt.Sprint(c.HiveConf)}, {"db", c.Database}, {"unread", c.Unread},
		} {
			if field[1] != "" && field[1] != "[]" {
				text += " " + field[0] + "=" + field[1]
			}
		}
		if !c.HiveCLI {
			text = "beeline " + text
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}

func notKnown(name string) string {
	return " unread=its SQL is in " + name + ", which is not known until the script runs: give that variable"
}

const daily = "if [ -n \"$1\" ]; then d=$1; else d=`date +%F`; fi\n"

// cases have a script, its variables, and its calls.
var cases = [][3]string{
	{"echo hive -e x; mysql -u hive -e y; hive --version; hive --service metastore; command -v hive", "", ""},
	{"hive -S -i a.hql -d a=1 --define b=2 -hivevar c=3=4 --hiveconf d=5 -hiveconf e= --database x -f j.hql", "",
		" file=j.hql init=a.hql vars=[{a 1} {b 2} {c 3=4}] conf=[{d 5} {e }] db=x"},
	{`beeline -d driver=x -u 'jdbc:hive2://h:1,i:2/db;password=hush;initFile=i.hql?a=1#b=2' -p hush --hivevar=c=3 -e 'x;' -e y -e z`, "",
		"beeline x;\ny\n;\nz init=i.hql vars=[{b 2} {c 3}] conf=[{a 1}] db=db"},
	{`hive --hivevar batch_token=7 -e 'x'`, "", "x vars=[{batch_token 7}]"},
	{"alias h=hive; alias l=ls\nl; h -e x", "", " unread=it is made through an alias, which bash may or may not expand: make that a function"},
	{`./run_hive.sh -e "SELEC 1"; $RM -f a.sql; ./mail.sh -f a.txt; $MYSQL -e "a b"`, "", " unread=it may be run through run_hive.sh" + checkApart},
	{`x=$((echo a) || echo b); hive -e "$((1 + 2)) $x"`, "", "3 ${x}"},
	{`d=$(date -d "2026-01-31 -1 day" +%Y%m%d); hive -e "x $d"`, "", "x ${d}"},
	{"hive --hivevar u=jdbc:x://hush -e x; beeline -p -e y", "", "x | beeline y"},
	{"beeline <<E\n!connect jdbc:hive2://h/db me hush\nx;\nE", "", "beeline \nx;\n db=db"},
	{`sudo -u hive ${HIVE_HOME}/bin/hive -e a; $BEELINE -u "$URL" -e b; hive --service beeline -e c`, "", "a | beeline b | beeline c"},
	{`if [ -x /a ]; then H=/a/hive; else H=/b/hive; fi; $H -e a; G=$(which beeline); $G -e b`, "", "a | beeline b"},
	{"beeline -i a b $OPTIONS -f c", "", "beeline  file=c init=a,b"},
	{"hive < a.hql; cat b.hql | beeline", "", " file=a.hql | beeline  file=b.hql"},
	{daily + `hive -e "x '$d'"`, "", "x '${d}'"},
	{daily + `hive -e "x '$d'"`, "d=5", "x '5'"},
	{daily + `hive -e "x '$d'"`, "1=6", "x '6'"},
	{`d=known; hive -e "x $d"`, "d=5", "x known"},
	{`d=${1:-$(date)}; e=$d; hive -e "x $e $2 $USER ${T:-t} ${d:0:4}"`, "", "x ${d} ${2} ${USER} t ${d_output}"},
	{`d=$(date); m=${d:0:7}; hive -e "x $m"`, "d=2026-01-31", "x 2026-01"},
	{`d=$(date); m=${d:0:7}; hive -e "x $m ${d:-y}"`, "", "x ${m} ${d}"},
	{`hive -e "x $(date +%F) $(date +%Y) $(date +%F) $$"`, "date_output_2=2026", "x ${date_output} 2026 ${date_output} ${pid}"},
	{`hive --hivevar d=$d --hivevar e=$d -f a`, "", " file=a vars=[{e ${d}}]"},
	{`a=1; b=2; case $1 in a) hive -e $a;; all) hive -e "$a$b";; esac`, "", "1 | 12"},
	{`t=a; if x; then t=b; exit 1; fi; u=c; y || u=d; hive -e "$t $u"`, "", "a ${u}"},
	{`f() { t=a; x && return; t=b; }; f; hive -e "x $t"`, "", "x ${t}"},
	{`t=$(if x; then echo a; else echo b; fi); hive -e "x $t"`, "", "x ${t}"},
	{`t=a; echo b | read t; (t=c); t=d & hive -e "x $t"`, "", "x a"},
	{`for t in a b a; do hive -e "x $t"; done`, "", "x a | x b"},
	{`for t in $(ls) a; do hive -e "x $t"; done; for u in *.a; do hive -e "x $u"; done`, "", "x ${t} | x ${u}"},
	{`for t in {1..999999999}; do hive -e "x $t"; done`, "", "x ${t}"},
	{`for ((i=0; i<3; i++)); do hive -e "x $i"; done`, "", "x ${i}"},
	{`a=1; b=1; c=1; while read t; do hive -e "x $t $a $c"; a=$b; b=2; done < list`, "", "x ${t} ${a} 1"},
	{`d=0; while getopts d: o; do case $o in d) d=$OPTARG;; esac; done; hive -e "x $d"`, "", "x ${d}"},
	{`while [ $# -gt 0 ]; do case $1 in -d) d=$2; shift 2;; *) break;; esac; done; hive -e "x $d"`, "d=1", "x 1"},
	{`until hive -e a; do sleep 1; done; f() { hive -e b || f; }; f`, "", "a | b"},
	{`f() { hive -e a; }`, "", ""},
	{`f() { hive -e a; }; "$@"`, "", "a"},
	{`declare -A m=([a]=1); hive -e "x ${m[a]}"`, "", "x ${m_output}"},
	{`hive -e "$1"`, "", notKnown("1")},
	{`s=$(python make.py); hive -e "$s;"`, "", notKnown("s")},
	{`if x; then s=a; else s=b; fi; hive -e "$s"`, "", notKnown("s")},
	{`sed s/a/b/ q.sql > t; hive -f t`, "", notKnown("sed_output")},
	{`hive -e "$(cat absent.sql)"`, "", notKnown("cat_output")},
	{`hive -f $DIR/a.hql`, "", " unread=the path of its script depends on DIR, which is not known: give that variable"},
	{`hive "$@"`, "", " unread=no SQL is given to it here: pass it with -e or -f"},
	{`ssh edge "hive -e 'x'"`, "", " unread=it is run through ssh: put the SQL in a file, and check that"},
	{"ssh edge <<E\nhive -f a\nE", "", " unread=it is run through ssh: put the SQL in a file, and check that"},
	{"t=$(mktemp); python make.py $t; hive -f $t", "", " unread=nothing here writes its script: check the script that it is given"},
	{"su - etl <<E\nhive -e 'x $d'\nE", "", "x ${d}"},
	{`su - etl -c "hive -e 'x $d'"`, "", "x ${d}"},
	{`. /etc/profile; . $(dirname $0)/env.sh; hive -e "use $DB" -i "${0%/*}/i.hql"`, "", "use near init=jobs/i.hql"},
	{`D=$(cd $(dirname ${BASH_SOURCE[0]})/..; pwd); cd $D/jobs; hive -f a.hql; hive -f $D/b.hql; hive -f $(dirname $D)/c.hql`, "",
		" file=jobs/a.hql |  file=b.hql |  file=../c.hql"},
}

func TestCalls(t *testing.T) {
	for _, c := range cases {
		name, text, _ := strings.Cut(c[1], "=")
		calls, err := readNamed("jobs/job.sh", c[0], map[string]string{name: text})
		if got := describe(calls); err != nil || got != c[2] {
			t.Errorf("%s with %s\ngot  %q, %v\nwant %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestPositions(t *testing.T) {
	const script = `d=$(date)
a="é A \"B\"
  $d C"
a+=' D'
	cat <<-E >f
	F $a
		G $(cat q.sql) H
	E
x=1 eval "hive -e 'I'"; hive -f f`
	calls, err := read(script, nil)
	if err != nil || len(calls) != 2 {
		t.Fatal(calls, err)
	}
	got := fmt.Sprint(calls[0].At, calls[0].SQL.Locator()(hql.Position{Line: 1, Column: 1}), calls[1].At)
	// F é A "B"
	//   ${d} C D
	// G select $1; H
	for _, at := range [][2]int{{1, 1}, {1, 5}, {1, 8}, {2, 5}, {2, 8}, {2, 10}, {3, 1}, {3, 6}, {3, 14}} {
		got += fmt.Sprint(calls[1].SQL.Locator()(hql.Position{Line: at[0], Column: at[1]}))
	}
	if want := "{9 11} {9 20} {9 25}{6 2}{2 6}{2 10}{3 3}{3 6}{4 6}{7 3}{7 7}{7 18}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	saved, err := read("\uFEFF"+strings.ReplaceAll(script, "\n", "\r\n"), nil)
	if err != nil || !reflect.DeepEqual(saved, calls) {
		t.Errorf("with a BOM and CRLF: %v, %v", saved, err)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range [][2]string{
		{"a\né=1 hive -e \"x", "line 2, column 13: shell syntax: reached EOF without closing quote"},
		{"\n . broken.sh", "line 2, column 2: broken.sh: shell syntax"},
		{"h\x00i\x00", "NUL bytes"},
		{". self.sh", "limit of 200 levels"},
		{`x='eval "$x"'; eval "$x"`, "limit of 200 levels"},
		{strings.Repeat("( ", MaxBytes/2), "limit of 200 levels"},
		{strings.Repeat("$(", MaxBytes/2), "limit of 200 levels"},
		{"a=x\n" + strings.Repeat("a=$a$a\n", 60), "limit"},
		{"a=(x)\n" + strings.Repeat("a+=(${a[@]})\n", 60), "limit"},
		{"f() { f \"$@\" \"$@\"; }; a=xxxxxxxx\n" + strings.Repeat("a=${a//?/$a}\n", 9), "limit"},
		{strings.Repeat("for i in {1..99}; do ", 9) + ":" + strings.Repeat("; done", 9), "limit"},
		{"for i in {1..99}; do for j in {1..99}; do hive -e $i.$j; done; done", "limit of 1000 distinct calls"},
		{strings.Repeat(" ", MaxBytes+1), "limit of 4 MiB"},
	} {
		_, err := read(c[0], nil)
		if _, ok := errors.AsType[*hql.Error](err); !ok || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q gives %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c[0])
	}
	for _, script := range knownScripts(f) {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		calls, err := read(script, map[string]string{"2": "a b"})
		var positions []hql.Position
		if fault, ok := errors.AsType[*hql.Error](err); ok && fault.Message != unexpected {
			positions = append(positions, fault.Position)
		} else if err != nil {
			t.Fatal(err)
		}
		for _, call := range calls {
			if positions = append(positions, call.At); call.SQL.Len() > 0 {
				positions = append(positions, call.SQL.Position(0), call.SQL.Locator()(hql.Position{Line: 2, Column: 2}))
			}
		}
		lines := 1 + strings.Count(script, "\n") + strings.Count(script, "\r")
		for _, at := range positions {
			if at.Line < 1 || at.Line > lines || at.Column < 1 {
				t.Fatalf("%v is outside the script", at)
			}
		}
	})
}
