package verdicts

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// fault spoils a valid draft, or reports false if it does not suit that one.
type fault struct {
	name  string
	apply func(*draft) bool
}

const (
	brokenLimit = "broken limit"
	// swallowedLoad is the one fault under which Beeline may exit 0 with the work undone.
	swallowedLoad = "no ; after SET"
)

var faults = []fault{
	{"misspelt keyword", (*draft).misspellKeyword},
	{"misspelt first word", func(d *draft) bool { return d.replace(`^(\w)(\w)(\w)`, "$1$3$2") }},
	{swallowedLoad, func(d *draft) bool {
		d.beforeLoad("SET %s", d.OneOf("mapreduce.job.name=load", "etl.step=2", "hivevar:step=2", d.harmlessSetting()))
		d.statements[d.load-1].unterminated = true
		return true
	}},
	{"no ; after USE", func(d *draft) bool { return d.dropSemicolon("USE") }},
	{"no ; after DDL", func(d *draft) bool { return d.dropSemicolon("DDL") }},
	{"no ; after a query", func(d *draft) bool { return d.dropSemicolon("query") }},
	{"unknown source", func(d *draft) bool { return d.replace(`\b(src\.(?:order|event|customer)s)\b`, "${1}_v1") }},
	{"unknown target", func(d *draft) bool { return d.replaceInLoad(regexp.QuoteMeta(d.target.name), "${0}_v2") }},
	{"unknown column", func(d *draft) bool { return d.replace(`\b([sgn])\.amount\b`, "$1.amuont") }},
	{"unknown function", func(d *draft) bool { return d.replace(`\b[sg]\.amount\b`, "to_cents($0)") }},
	{"unknown database", func(d *draft) bool { return d.replace(`^USE \S+|\bsrc\b`, "${0}_prod") }},
	{"column too many", func(d *draft) bool {
		return !d.target.acid && d.replaceInLoad(` AS amount\b|VALUES\n\(0`, "$0, 0")
	}},
	{"column too few", func(d *draft) bool {
		d.beforeLoad("ALTER TABLE %s ADD COLUMNS (loaded_at STRING)", d.target.name)
		return !d.target.acid
	}},
	{"bad DDL", (*draft).addBadDDL},
	{"use after DROP", func(d *draft) bool {
		d.beforeLoad("DROP TABLE %s", d.tableInUse())
		return true
	}},
	{"use after RENAME", func(d *draft) bool {
		d.beforeLoad("ALTER TABLE %s RENAME TO %[1]s_old", d.tableInUse())
		return true
	}},
	{"CREATE of what exists", func(d *draft) bool {
		d.beforeLoad("CREATE TABLE %s%s%s", d.target.name, twoColumns, d.target.partitionedBy())
		return true
	}},
	{"column removed by ALTER", func(d *draft) bool {
		d.beforeLoad("ALTER TABLE %s %s", d.staging, d.OneOf("CHANGE amount total INT", "REPLACE COLUMNS (id INT, total INT, k STRING)"))
		return d.staging != ""
	}},
	{"wrong partition column", func(d *draft) bool { return d.replaceInLoad(`PARTITION \(`, "${0}p_") }},
	{"strict mode", (*draft).beStrict},
	{"misspelt class", func(d *draft) bool {
		if d.replace(`GenericUDF`, "GenericUdf") {
			return true
		}
		d.beforeLoad("SET hive.input.format=org.apache.hadoop.hive.ql.%s", d.OneOf("io.CombinedHiveInputFormat", "HiveInputFormat"))
		return !d.tez && d.OneIn(6)
	}},
	{"misspelt key", setOneOf("hive.exec.dynamic.partitions=true", "hive.exec.max.dynamic.partition=500",
		"hive.merge.mapredfile=true", "hive.exec.paralel=true", "hive.auto.convert.joins=false")},
	{"bad value", setOneOf("hive.exec.max.dynamic.partitions=10,000", "hive.execution.engine=mapreduce",
		"hive.exec.reducers.max=many", "hive.merge.size.per.task=256 MB please", "hive.fetch.task.conversion=all")},
}

func setOneOf(settings ...string) func(*draft) bool {
	return func(d *draft) bool {
		d.beforeLoad("SET %s", d.OneOf(settings...))
		return true
	}
}

// drawFault leaves half of the scripts valid. A third of the others break a limit.
func drawFault(dice draw.Dice) fault {
	switch dice.IntN(6) {
	case 0:
		return fault{brokenLimit, func(d *draft) bool { return d.limit(true) }}
	case 1, 2:
		f := draw.Pick(dice, faults...)
		return fault{f.name, func(d *draft) bool { return d.keepWithinLimits() && f.apply(d) }}
	}
	return fault{"", (*draft).keepWithinLimits}
}

func (d *draft) keepWithinLimits() bool {
	if !d.OneIn(4) {
		d.limit(false)
	}
	return true
}

// replace rewrites the first match in one of the statements that have one.
func (d *draft) replace(pattern, template string) bool {
	for _, i := range d.Perm(len(d.statements)) {
		if d.statements[i].replace(pattern, template) {
			return true
		}
	}
	return false
}

func (d *draft) replaceInLoad(pattern, template string) bool {
	return d.statements[d.load].replace(pattern, template)
}

func (s *statement) replace(pattern, template string) bool {
	expression := regexp.MustCompile(pattern)
	match := expression.FindStringSubmatchIndex(s.text)
	if match != nil {
		s.text = s.text[:match[0]] + string(expression.ExpandString(nil, template, s.text, match)) + s.text[match[1]:]
	}
	return match != nil
}

func (d *draft) misspellKeyword() bool {
	word := d.OneOf("INSERT", "OVERWRITE", "SELECT", "FROM", "WHERE", "PARTITION", "TABLE", "GROUP", "COLUMNS", "EXISTS", "MATCHED", "VALUES")
	lost := d.Between(1, len(word)-1)
	return d.replace(`\b`+word+`\b`, word[:lost]+word[lost+1:])
}

var (
	definition = regexp.MustCompile(`^(CREATE|ALTER|DROP|TRUNCATE) `)
	createAs   = regexp.MustCompile(`^CREATE (TEMPORARY )?TABLE \S+ AS\b`)
)

// role is SET, USE, DDL or query.
func (s statement) role() string {
	switch verb, _, _ := strings.Cut(s.text, " "); {
	case verb == "SET" || verb == "USE":
		return verb
	case definition.MatchString(s.text) && !createAs.MatchString(s.text):
		return "DDL"
	}
	return "query"
}

func (d *draft) dropSemicolon(after string) bool {
	for _, i := range d.Perm(len(d.statements) - 1) {
		if d.statements[i].role() == after {
			d.statements[i].unterminated = true
			return true
		}
	}
	return false
}

func (d *draft) addBadDDL() bool {
	text := d.fill(d.OneOf(badDDL...))
	d.statements = slices.Insert(d.statements, d.load+d.IntN(2), statement{text: text})
	return true
}

func (d *draft) tableInUse() string {
	if d.staging != "" && !d.OneIn(3) {
		return d.staging
	}
	return d.target.name
}

func (d *draft) beStrict() bool {
	if load := d.statements[d.load].text; strings.Contains(load, "src.events") && !strings.Contains(load, ".dt") {
		d.beforeLoad("SET hive.mapred.mode=strict")
		return true
	}
	d.beforeLoad("SET hive.exec.dynamic.partition.mode=strict")
	return d.target.key != "" && !d.target.dated && !d.target.acid
}

// farthestLimit is the largest ratio between a count and the limit drawn for it, on either side.
const farthestLimit = 6

// limit scales one of Hive's limits to the load: under its count if it is to break, and otherwise at or over it.
// The ratio is uniform in its logarithm. It reports false if the load has no count to break.
func (d *draft) limit(broken bool) bool {
	const createdFiles = "hive.exec.max.created.files"
	keys := []string{"hive.exec.max.dynamic.partitions", "hive.exec.max.dynamic.partitions.pernode"}
	if !d.tez {
		keys = append(keys, createdFiles)
	}
	key, count := d.OneOf(keys...), d.partitions
	if count == 0 || broken && count < 2 {
		return false
	}
	if key == createdFiles && d.inputFiles > 0 {
		count *= d.inputFiles
		d.beforeLoad("SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat")
		if d.version == hivetest.Hive4 {
			d.beforeLoad("SET hive.optimize.sort.dynamic.partition.threshold=-1")
		}
	}
	ratio := math.Pow(farthestLimit, d.Float64())
	limit := int(math.Round(float64(count) * ratio))
	if broken {
		limit = max(1, int(float64(count)/ratio))
	}
	d.margin = fmt.Sprintf(" (about %d against %s=%d)", count, key, limit)
	if d.OneIn(3) && !d.target.acid {
		d.urlSettings = append(d.urlSettings, fmt.Sprintf("%s=%d", key, limit))
	} else {
		d.beforeLoad("SET %s=%d", key, limit)
	}
	return true
}
