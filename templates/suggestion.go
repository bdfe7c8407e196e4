package templates

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/rules/report"
)

// The formats of `suggest`, and of the blocks of `prepend`.
var (
	Suggest = Formats[report.Suggestion]{
		{"hql", settings("suggest.tmpl")},
		{"bare", settings("bare.tmpl")},
		{"pre-sql", settings("pre_sql.tmpl")},
		{"hiveconf", settings("hiveconf.tmpl")},
		{"jdbc", settings("jdbc.tmpl")},
		{"airflow", settings("airflow.tmpl")},
		{"json", writeJSON[report.Suggestion]},
	}
	Prepend = Formats[report.Suggestion]{
		{"hql", settings("block.tmpl")},
		{"bare", settings("bare.tmpl")},
	}
)

// MergeAdvice is the line that says how to turn on the merge keys that a suggestion withholds.
func MergeAdvice(r report.Report) string {
	forms := "ORC, Parquet or text"
	if r.HiveVersion.Major() == 2 { // It fails where it merges Parquet.
		forms = "ORC or text"
	}
	return "no merge is set: name the target with --into, or add --merge if it is a plain " + forms + " table"
}

func settings(file string) Renderer[report.Suggestion] {
	return func(w io.Writer, data report.Suggestion, style Style) error {
		if err := checkInert(data); err != nil {
			return err
		}
		return builtin[report.Suggestion](file)(w, data, style)
	}
}

// inert matches what means nothing special to Hive, Beeline, a shell or a URL.
var inert = regexp.MustCompile(`^[\w.-]*$`)

// checkInert lets templates write keys and values as they are. SET has no quoting,
// so a value that would need it cannot be written at all.
func checkInert(s report.Suggestion) error {
	for _, setting := range slices.Concat(s.Settings, s.Withheld) {
		for _, text := range []string{setting.Key, setting.Value} {
			if !inert.MatchString(text) || strings.Contains(text, "--") {
				return fmt.Errorf("cannot write %q=%q as a setting: leave the key alone with --keep", setting.Key, setting.Value)
			}
		}
	}
	return nil
}

// Path lists the formats of `suggest --path`.
var Path = Formats[report.Suggestion]{
	{"args", settings("path_args.tmpl")},
	{"xml", settings("path_xml.tmpl")},
	{"java", settings("path_java.tmpl")},
	{"json", writeJSON[report.Suggestion]},
}

// PathSummary writes what a plain job reads, and its mappers.
var PathSummary = builtin[report.Suggestion]("path_summary.tmpl")
