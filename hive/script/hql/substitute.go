package hql

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Substitute replaces ${name}, ${namespace:name} and Jinja's {{ name }} with
// what lookup returns, inside strings too. The namespace is "", "hivevar",
// "hiveconf", "env", "system" or "jinja". Values are substituted in turn.
//
// A placeholder without a value, and any Jinja {% tag %}, stays in out and is
// listed once in unresolved as it stands there, braces included.
func Substitute(text string, lookup func(namespace, name string) (string, bool)) (out string, unresolved []string, err error) {
	s := substitution{lookup: lookup, expanded: map[string]string{}, named: map[string]bool{}}
	if out, err = s.expand(text, 0); err != nil {
		return "", nil, err
	}
	return out, s.unresolved, nil
}

type substitution struct {
	lookup func(namespace, name string) (string, bool)
	// expanded remembers each placeholder's result, so a value that doubles at every level costs no time.
	expanded   map[string]string
	named      map[string]bool
	unresolved []string
	// produced counts bytes put in at every level, which bounds both time and memory.
	produced int
}

var (
	errTooDeep = fmt.Errorf("variables nest past the depth limit of %d; does one refer to itself?", lex.MaxVariableDepth)
	errTooBig  = fmt.Errorf("variables expand past the size limit of %d MiB", MaxScriptBytes>>20)
)

func (s *substitution) expand(text string, depth int) (string, error) {
	if !strings.Contains(text, "{") {
		return text, nil
	}
	out := make([]byte, 0, len(text))
	// fixed is where the latest value ends: a {{- trims only the text since.
	fixed := 0
	for text != "" {
		plain := lex.RunOf(text, func(c byte) bool { return c != '$' && c != '{' && c < 0x80 })
		out = append(out, text[:plain]...)
		if text = text[plain:]; text == "" {
			break
		}
		value, size, err := s.replace(text, depth)
		if err != nil {
			return "", err
		}
		written := text[:size]
		isFilled := written[0] == '{' && value != written
		if isFilled && written[2] == '-' {
			out = out[:fixed+len(bytes.TrimRight(out[fixed:], lex.WhiteSpace))]
		}
		if out, text = append(out, value...), text[size:]; value != written {
			fixed = len(out)
		}
		if isFilled && written[size-3] == '-' {
			text = strings.TrimLeft(text, lex.WhiteSpace)
		}
	}
	return string(out), nil
}

// replace returns what stands for the first size bytes of text.
func (s *substitution) replace(text string, depth int) (value string, size int, err error) {
	if size = lex.VariableSize(text); size > 0 {
		value, err = s.variable(text[:size], depth)
		return value, size, err
	}
	if lex.NestsTooDeep(text) {
		return "", 0, errTooDeep
	}
	if size = lex.JinjaSize(text); size > 0 {
		written, tag := text[:size], lex.TagAt(text, 0)
		if !tag.IsExpression() {
			return s.leave(written), size, nil
		}
		inside := strings.TrimSuffix(written[tag.Inside:size-2], "-")
		value, err = s.resolve(written, "jinja", strings.Trim(inside, lex.WhiteSpace), depth)
		return value, size, err
	}
	size = lex.TextSize(text)
	return text[:size], size, nil
}

func (s *substitution) variable(written string, depth int) (string, error) {
	name := written[2 : len(written)-1]
	if name == "" {
		return written, nil
	}
	if strings.Contains(name, "${") {
		var err error
		if name, err = s.expand(name, depth+1); err != nil {
			return "", err
		}
		written = "${" + name + "}"
		if strings.Contains(name, "${") {
			return written, nil // the inner one is already named
		}
	}
	switch namespace, rest, found := strings.Cut(name, ":"); namespace {
	case "hivevar", "hiveconf", "env", "system":
		if found {
			return s.resolve(written, namespace, rest, depth)
		}
	}
	return s.resolve(written, "", name, depth)
}

func (s *substitution) resolve(written, namespace, name string, depth int) (string, error) {
	if depth >= lex.MaxVariableDepth {
		return "", errTooDeep
	}
	value, known := s.expanded[written]
	if !known {
		raw, ok := s.lookup(namespace, name)
		// Jinja does not render a value again.
		if !ok || namespace == "jinja" && strings.Contains(raw, "{{") {
			return s.leave(written), nil
		}
		var err error
		if value, err = s.expand(raw, depth+1); err != nil {
			return "", err
		}
		s.expanded[written] = value
	}
	if s.produced += len(value); s.produced > MaxScriptBytes {
		return "", errTooBig
	}
	return value, nil
}

func (s *substitution) leave(written string) string {
	if !s.named[written] {
		s.named[written] = true
		s.unresolved = append(s.unresolved, written)
	}
	return written
}
