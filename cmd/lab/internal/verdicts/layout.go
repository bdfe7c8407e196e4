package verdicts

import (
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

var (
	keyword     = regexp.MustCompile(`\b[A-Z]{2,}\b`)
	sourceTable = regexp.MustCompile(`\bsrc\.(\w+)`)

	comments = []string{
		"-- nightly load", "-- don't run this twice", "-- step one; then step two", `-- the "old way`,
		"-- INSERT OVERWRITE TABLE backup SELECT * FROM sales;", "--SET hive.exec.max.dynamic.partitions=1;", "-- 每日汇总，勿删",
	}
)

// layOut types the statements in one drawn style.
func (d *draft) layOut() string {
	letterCase := draw.Pick(d.Dice, strings.ToUpper, strings.ToUpper, strings.ToLower, func(word string) string { return word[:1] + strings.ToLower(word[1:]) })
	tableName := draw.Pick(d.Dice, "$0", "$0", "$0", "`src`.`$1`", "SRC.$1")
	lineBreak, commented := draw.Pick(d.Dice, " ", "\n", "\n", "\n    "), d.OneIn(2)
	var out strings.Builder
	for i, s := range d.statements {
		text := sourceTable.ReplaceAllString(keyword.ReplaceAllStringFunc(s.text, letterCase), tableName)
		text = strings.ReplaceAll(text, "\n", lineBreak)
		if commented && d.OneIn(4) {
			text = strings.Replace(text, "\n", draw.Pick(d.Dice, " -- as agreed\n", "\n"+draw.Pick(d.Dice, comments...)+"\n"), 1)
		}
		if commented && d.OneIn(3) {
			out.WriteString(draw.Pick(d.Dice, comments...) + "\n")
		}
		out.WriteString(text)
		switch {
		case s.unterminated:
			out.WriteString("\n")
		case commented && d.OneIn(12):
			out.WriteString("; -- checked\n")
		case !commented && i < len(d.statements)-1 && d.OneIn(10):
			out.WriteString("; ")
		default:
			out.WriteString(draw.Pick(d.Dice, ";\n", ";\n", ";\n", ";\n\n", " ;\n", "\n;\n"))
		}
	}
	if d.OneIn(10) {
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	}
	return out.String()
}
