package jinja

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the generated templates")
	generated = flag.Int("templates", 300, "how many templates to generate")
)

// jinja2 returns what Jinja2 makes of each template with the sample's variables, or nil where it fails.
func jinja2(t *testing.T, templates []string) (texts []*string) {
	t.Helper()
	request, err := json.Marshal(map[string]any{"variables": sample, "templates": templates})
	if err != nil {
		t.Fatal(err)
	}
	// Debian's packages serve only its own Python, which need not be the first on PATH.
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import jinja2, pendulum, dateutil").Run() != nil {
			continue
		}
		command := exec.Command(python, "testdata/render.py")
		command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
		printed, err := command.Output()
		if err == nil {
			err = json.Unmarshal(printed, &texts)
		}
		if err != nil || len(texts) != len(templates) {
			t.Fatalf("%s gave %d texts: %v", python, len(texts), err)
		}
		return texts
	}
	const need = "needs Python with Jinja2 and pendulum: install python3-jinja2 and python3-pendulum"
	if os.Getenv("CI") == "true" {
		t.Fatal(need)
	}
	t.Skip(need)
	return nil
}

// grammar has the forms of each <symbol>, between bars. Those of <any> and <odd> are often mistakes.
var grammar = map[string]string{
	"template": `<part> ¦ <part><part> ¦ SELECT <part> FROM t;<gap><part>`,
	"part": `<print> ¦ <print> ¦ <print> ¦ '<print>' ¦ <gap><print><gap> ¦ <gap>{#<trim> it's <trim>#}<gap> ¦ ${x} é } %} ¦ ` +
		`<open>if <bool><close><part><open>endif<close> ¦ <open>if <bool><close>a<open>elif <bool><close><part><open>else<close>c<open>endif<close> ¦ ` +
		`<open>for i in <list><close>{{ i }}<looped><open>endfor<close> ¦ {% for i in <list> if <bool> %}<part><looped>{% else %}none{% endfor %} ¦ ` +
		`{% for k, v in {'b': <text>, 'a': <int>}.items() %}{{ k }}={{ v }};{% endfor %} ¦ {% set x = <any> %}<part>{{ x }} ¦ ` +
		`{% set m = <text> %}<part> ¦ <part>{% set y = <text> %} ¦ {% set x %}<part>{% endset %}{{ x | trim }} ¦ ` +
		`{% macro f(a, b=<text>) %}<part>{{ a }}{{ b }}{% endmacro %}{{ f(<any>) }}{{ f(1, b=<int>) }} ¦ ` +
		`<open>raw<close> {{ ds }} <open>endraw<close>`,
	"looped": `{{ ',' if not loop.last }} ¦ {{ loop.index }}/{{ loop.length }} ¦ <part> ¦ {{ loop.first }}{{ loop.revindex0 }}`,
	"print":  `{{ <text> }} ¦ {{ <text> }} ¦ {{<trim> <any> <trim>}} ¦ {{<int>}}`,
	"open":   `{%  ¦ {%- ¦ {%+  ¦ <gap>{%- `, "close": ` %} ¦  -%}<gap> ¦ %}<gap>`,
	"trim": ` ¦ - ¦ `, "gap": " ¦   ¦ \n ¦  \r\n\t ¦ \u00a0",
	"any": `<text> ¦ <text> ¦ <int> ¦ <float> ¦ <bool> ¦ <list> | list ¦ <odd>`,
	"odd": `<any> <operator> <any> ¦ <any> <operator> <any> <operator> <any> ¦ <any> | <filter> ¦ (<any>) | <filter> ¦ <any> is <test> ¦ -<any> ¦ not <any> ¦ ` +
		`(<any>, <any>) ¦ (<any>,) ¦ <list> ¦ <date> ¦ none ¦ missing ¦ params.missing ¦ (<any>)[<int>] ¦ <any> if <any> ¦ ref('orders') ¦ yesterday_ds ¦ ` +
		`007 ¦ 1e3 ¦ 'a' 'b' ¦ nil ¦ params.items ¦ '\N{DASH}' ¦ range(1 2) ¦ ds | ds_nodash ¦ <text>.year ¦ '<' | safe + <text>`,
	"operator": `+ ¦ - ¦ * ¦ / ¦ // ¦ % ¦ ** ¦ ~ ¦ == ¦ != ¦ >= ¦ in ¦ not in ¦ and ¦ or`,
	"filter": `upper ¦ trim ¦ int ¦ float ¦ string ¦ length ¦ first ¦ last ¦ list ¦ join ¦ round ¦ round(1) ¦ default(1) ¦ d('x', true) ¦ ` +
		`safe ¦ title ¦ ds ¦ format(1) ¦ map('int')`,
	"test":  `defined ¦ not defined ¦ none ¦ string ¦ odd ¦ even ¦ divisibleby 2 ¦ number ¦ defined | string`,
	"given": `ds ¦ ds_nodash ¦ y ¦ m ¦ flag ¦ empty ¦ params.db ¦ params['hour'] ¦ params.days ¦ var.value.env ¦ name`,
	"word":  `<given> ¦ <given> ¦ 'a' ¦ "it's" ¦ '-' ¦ '' ¦ '0' ¦ ' Ab ' ¦ "a\x41\u0042\101\d\\\n" ¦ '}}' ¦ (<text>)`,
	"text": `<word> ¦ <word> ¦ <given> ¦ <word> ~ <int> ¦ <word> + <word> ¦ <word> | upper ¦ <word> | lower | trim ¦ <word>[:<int>] ¦ <word>[<int>:<int>] ¦ ` +
		`<word> | replace(<word>, <word>) ¦ <word>.replace('-', '', <int>) ¦ <word>.strip('0 a') ¦ <word>.rstrip() ¦ <word>.zfill(<int>) ¦ ` +
		`<word> if <bool> else <text> ¦ <word> or <word> ¦ <list> | join(<word>) ¦ ', '.join(ds.split('-')) ¦ params.other | default(<text>) ¦ ` +
		`dag_run.conf.get('day', <text>) ¦ dag_run.conf['day'] if dag_run.conf else ds ¦ '%s_%02d' % (<any>, <int>) ¦ '%d%%' | format(<int>) ¦ ` +
		`'{}/{:03d}'.format(<text>, <int>) ¦ macros.ds_add(ds, <int>) ¦ macros.ds_format(ds, '%Y-%m-%d', <layout>) ¦ ` +
		`<date>.strftime(<layout>) ¦ <date> | <spelling> ¦ <zoned>.format('YYYY-MM-DD [at] HH:mm:ss, M/D dddd') ¦ <date>.isoformat()`,
	"spelling": `ds ¦ ds_nodash ¦ ts ¦ ts_nodash ¦ ts_nodash_with_tz`,
	"layout":   `'%Y%m%d' ¦ '%Y-%m-01' ¦ '%y/%-m/%-d %H:%M:%S' ¦ '%j %a %b %A %B' ¦ '%G-W%V-%u %U %W %w' ¦ '%F %T %%'`,
	"zoned": `logical_date ¦ data_interval_end ¦ <zoned>.add(months=<int>, days=<int>) ¦ <zoned>.subtract(hours=<int>, years=1) ¦ <zoned>.start_of(<unit>) ¦ ` +
		`<zoned>.end_of(<unit>) ¦ <zoned>.in_timezone(<zone>) ¦ <zoned>.replace(day=1, hour=3) ¦ (<zoned> - <span>)`,
	"date": `<zoned> ¦ <zoned> ¦ <zoned>.date() ¦ (<date> + <span>) ¦ macros.datetime.strptime(ds_nodash, '%Y%m%d') ¦ ` +
		`macros.datetime.strptime(ds[:7], '%Y-%m')`,
	"span": `macros.timedelta(<int>) ¦ macros.timedelta(days=<int>, hours=<int>) ¦ macros.dateutil.relativedelta.relativedelta(months=<int>, days=-1)`,
	"unit": `'year' ¦ 'month' ¦ 'week' ¦ 'day' ¦ 'hour'`, "zone": `'Asia/Shanghai' ¦ 'America/New_York' ¦ 'UTC'`,
	"small": `0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ -1 ¦ -3 ¦ 40 ¦ m | int ¦ params.hour | int`,
	"int": `<small> ¦ <small> ¦ <small> ¦ <small> ¦ <small> + <int> ¦ <small> - <small> * <small> ¦ (<int>) // 7 ¦ <small> % -3 ¦ ` +
		`<word> | length ¦ (<float>) | int ¦ <date>.day ¦ <date>.weekday() ¦ <small> | round`,
	"float": `0.5 ¦ 2.5 | round ¦ 2.675 | round(2) ¦ <small> / 8 ¦ params.rate | float * <small> ¦ <float> + 0.1`,
	"bool": `<given> ¦ <given> == <word> ¦ <small> <= <int> != 2 ¦ <word> >= <word> ¦ <word> in <word> ¦ <word> not in ['a', ds] ¦ not <bool> ¦ ` +
		`<bool> and <bool> ¦ <bool> or <bool> ¦ params.other is defined ¦ <small> is odd ¦ <word>.startswith('2') ¦ 'db' in params ¦ ` +
		`params.get('other') ¦ true ¦ <any>`,
	"list": `['a', <text>] ¦ (<int>, 2) ¦ [] ¦ range(<small>) ¦ range(<small>, 9, 4) ¦ <word>.split('-') ¦ <word>.split() ¦ ds.split('-', 1)[1:] ¦ ` +
		`([1] + [<int>]) ¦ ['a', <word>] | map('upper') ¦ {'a': <int>}.values()`,
}

var symbol = regexp.MustCompile(`<[a-z]+>`)

// generate fills in a symbol. Far down it takes first forms, which end.
func generate(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		forms := strings.Split(grammar[name[1:len(name)-1]], " ¦ ")
		if depth > 6 {
			forms = forms[:1]
		}
		return generate(random, forms[random.IntN(len(forms))], depth+1)
	})
}

func TestGeneratedTemplatesGiveJinja2sTextOrARefusal(t *testing.T) {
	random, templates := rand.New(rand.NewPCG(*seed, 0)), make([]string, *generated)
	for i := range templates {
		templates[i] = generate(random, "<template>", 0)
	}
	rendered, valid := 0, 0
	for i, want := range jinja2(t, templates) {
		if want != nil {
			valid++
		}
		got, doubts, err := Render(templates[i], sample)
		switch {
		case err != nil || len(doubts) > 0:
		case want == nil:
			t.Errorf("%q\ngives  %q, but Jinja2 fails", templates[i], got)
		case got.String() != *want:
			t.Errorf("%q\ngives  %q\nJinja2 %q", templates[i], got, *want)
		default:
			rendered++
		}
	}
	t.Logf("of %d templates, Jinja2 renders %d and fails on %d; %d are rendered alike, and %d more refused",
		len(templates), valid, len(templates)-valid, rendered, valid-rendered)
	if rendered < valid*4/5 {
		t.Errorf("over a fifth of Jinja2's templates are refused")
	}
}

func TestExpectedTextsAreJinja2s(t *testing.T) {
	var all, wanted []string
	for _, c := range values {
		all, wanted = append(all, "{{ "+c[0]+" }}"), append(wanted, c[1])
	}
	for _, c := range templates {
		all, wanted = append(all, c[0]), append(wanted, c[1])
	}
	for i, text := range jinja2(t, all) {
		if text == nil || *text != wanted[i] {
			got, _ := json.Marshal(text)
			t.Errorf("Jinja2 gives %s for %s, not %q", got, all[i], wanted[i])
		}
	}
}
