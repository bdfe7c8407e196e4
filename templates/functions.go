package templates

import (
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// sprigAllowed leaves out what reads the environment, the network or the clock,
// what is random or unordered, and what makes output of any size from a number.
var sprigAllowed = strings.Fields(`
	lower upper title trim trimAll trimPrefix trimSuffix trunc abbrev substr replace
	contains hasPrefix hasSuffix quote squote cat wrap wrapWith plural snakecase kebabcase
	join splitList sortAlpha toString toStrings
	regexMatch regexFind regexReplaceAll
	default empty coalesce ternary fail
	list first last rest initial append prepend concat has uniq without compact reverse
	dict get set hasKey
	add add1 sub mul div mod max min atoi
	toJson toPrettyJson toRawJson b64enc sha256sum`)

var functions = sync.OnceValue(func() template.FuncMap {
	allowed := template.FuncMap{
		"comment":      hql.CommentText,
		"hqlString":    hql.QuoteString,
		"shellQuote":   shellQuote,
		"plain":        Plain,
		"comma":        humanize.Comma,
		"size":         size,
		"count":        count,
		"figure":       figure,
		"engineName":   conf.Engine.Title,
		"originName":   originName,
		"describe":     describe,
		"reads":        reads,
		"writes":       writes,
		"expectation":  expectation,
		"asWritten":    asWritten,
		"afterTuning":  afterTuning,
		"omissions":    omissions,
		"mergeAdvice":  MergeAdvice,
		"tally":        tally,
		"baselineNote": baselineNote,
	}
	all := sprig.HermeticTxtFuncMap()
	for _, name := range sprigAllowed {
		allowed[name] = all[name]
	}
	return allowed
})

func (s Style) functions() template.FuncMap {
	return template.FuncMap{
		"paint":     s.paint,
		"severity":  s.severity,
		"figures":   s.figures,
		"changes":   s.changes,
		"histogram": s.histogram,
	}
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
