package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// value is a word, a variable's content, or a stretch of output.
type value struct {
	excerpt.Text
	// unknown has the names of our placeholders in the text, or is nil.
	unknown []string
	// unnamed is set if one is for an argument or for output, so that a variable's name would suit it better.
	unnamed bool
	// fromOutside marks a placeholder or a given value, which stands wherever its variable is used.
	fromOutside bool
	// file marks output that is the content of that file, not yet read.
	file string
	// restFrom marks the end of "$@": it stands for the script's own arguments from that number on.
	restFrom int
	// glob marks a word with an unquoted wildcard, and isSplit an unknown that may be several words.
	glob, isSplit bool
}

// pieceBytes is roughly the memory of one piece of an excerpt, or one item of a list.
const pieceBytes = 32

func (m *maker) join(parts ...value) (joined value) {
	var b excerpt.Builder
	for _, part := range parts {
		if part.file != "" {
			part = m.content(part)
		}
		if m.spend(part.Len() + pieceBytes*(part.Pieces()+len(part.unknown))); b.Len()+part.Len() > MaxBytes {
			m.fail("a shell value grows past the size limit of %d MiB: make it smaller", MaxBytes>>20)
		}
		b.Append(part.Text)
		joined.unknown = append(joined.unknown, part.unknown...)
		joined.unnamed, joined.glob = joined.unnamed || part.unnamed, joined.glob || part.glob
	}
	slices.Sort(joined.unknown)
	joined.Text, joined.unknown = b.Text(), slices.Compact(joined.unknown)
	return joined
}

func (v value) slice(start, end int) value {
	part := value{Text: v.Slice(start, end), glob: v.glob}
	if strings.Contains(part.String(), "${") {
		part.unknown, part.unnamed = v.unknown, v.unnamed
	}
	return part
}

func (v value) from(start int) value { return v.slice(start, v.Len()) }

// put returns text that stands where the command in hand does.
func (m *maker) put(text string) value { return value{Text: m.at.Put(0, text)} }

// where returns the empty text that stands at a node.
func (m *maker) where(node syntax.Node) excerpt.Text {
	return m.source.Put(min(int(node.Pos().Offset()), m.source.Len()), "")
}

// outside returns what was given for a name, or else its placeholder.
func (m *maker) outside(name string, at excerpt.Text) value {
	if text, ok := m.options.Variables[name]; ok {
		return value{Text: at.Put(0, text), fromOutside: true}
	}
	return value{Text: at.Put(0, "${"+name+"}"), unknown: []string{name}, fromOutside: true}
}

var notInName = regexp.MustCompile(`\W+`)

// outputOf stands for the unknown result of a command. Its name holds none of the arguments,
// which may be secret: date_output, and date_output_2 for another use of date.
func (m *maker) outputOf(program, command string, at excerpt.Text) value {
	m.spend(len(command))
	name, ok := m.outputNames[command]
	if !ok {
		name = strings.TrimLeft(notInName.ReplaceAllString(program, "_")+"_output", "_")
		if m.outputCounts[name]++; m.outputCounts[name] > 1 {
			name += "_" + strconv.Itoa(m.outputCounts[name])
		}
		m.outputNames[command] = name
	}
	return m.unnamed(name, at)
}

// unnamed is outside for a name of our own making, which a variable's would suit better.
func (m *maker) unnamed(name string, at excerpt.Text) value {
	v := m.outside(name, at)
	v.unnamed = v.unknown != nil
	return v
}

var (
	placeholder      = regexp.MustCompile(`\$\{(\w+)\}`)
	onlyPlaceholders = regexp.MustCompile(`^(?:\$\{\w+\}|[;\s])*$`)
)

// longestUnknown keeps the test below cheap: no real run of bare placeholders is longer.
const longestUnknown = 1000

func (v value) isWhollyUnknown() bool {
	return v.unknown != nil && v.Len() < longestUnknown && onlyPlaceholders.MatchString(v.String())
}

func texts(values []value) (all []string) {
	for _, v := range values {
		all = append(all, v.String())
	}
	return all
}
