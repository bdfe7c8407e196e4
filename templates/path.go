package templates

import "github.com/hiveset/hiveset/rules/report"

// Path lists the formats of `suggest --path`.
var Path = Formats[report.Suggestion]{
	{"args", settings("path_args.tmpl")},
	{"xml", settings("path_xml.tmpl")},
	{"java", settings("path_java.tmpl")},
	{"json", writeJSON[report.Suggestion]},
}

// PathSummary writes what a plain job reads, and its mappers.
var PathSummary = builtin[report.Suggestion]("path_summary.tmpl")
