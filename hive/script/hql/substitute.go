package hql

import (
	"bytes"
	"fmt"
	"strings"
)

// MaxVariableDepth is how deeply variables may nest: the default of hive.variable.substitute.depth.
const MaxVariableDepth = 40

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
	errTooDeep = fmt.Errorf("variables nest past the depth limit of %d; does one refer to itself?", MaxVariableDepth)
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
		plain := runOf(text, func(c byte) bool { return c != '$' && c != '{' && c < 0x80 })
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
			out = out[:fixed+len(bytes.TrimRight(out[fixed:], whiteSpace))]
		}
		if out, text = append(out, value...), text[size:]; value != written {
			fixed = len(out)
		}
		if isFilled && written[size-3] == '-' {
			text = strings.TrimLeft(text, whiteSpace)
		}
	}
	return string(out), nil
}

// replace returns what stands for the first size bytes of text.
func (s *substitution) replace(text string, depth int) (value string, size int, err error) {
	if size = variableSize(text); size > 0 {
		value, err = s.variable(text[:size], depth)
		return value, size, err
	}
	if nestsTooDeep(text) {
		return "", 0, errTooDeep
	}
	if size = jinjaSize(text); size > 0 {
		written := text[:size]
		if written[1] == '%' {
			return s.leave(written), size, nil
		}
		inside := strings.TrimSuffix(written[2:size-2], "-")
		if strings.HasPrefix(inside, "-") || strings.HasPrefix(inside, "+") {
			inside = inside[1:]
		}
		value, err = s.resolve(written, "jinja", strings.Trim(inside, whiteSpace), depth)
		return value, size, err
	}
	size = textSize(text)
	return text[:size], size, nil
}

// nestsTooDeep tells why variableSize gave up on the opener that starts text.
func nestsTooDeep(text string) bool {
	for depth := 0; depth <= MaxVariableDepth; depth++ {
		if !strings.HasPrefix(text, "${") {
			return false
		}
		text = text[2:]
		text = text[runOf(text, func(c byte) bool { return c != '}' && !endsVariable(c) }):]
	}
	return true
}

// jinjaSize measures the Jinja expression or tag that starts text, or returns 0.
func jinjaSize(text string) int {
	if size := jinjaExpressionSize(text, 0); size > 0 {
		return size
	}
	closer := "}}"
	switch {
	case strings.HasPrefix(text, "{%") && isJinjaTagName(jinjaTagName(text)):
		closer = "%}"
	case len(text) < 3 || text[:2] != "{{" || text[2] > ' ':
		return 0
	}
	// Stopping at the next opener keeps unclosed ones from being scanned again and again.
	for i := 2; i+2 <= len(text) && text[i:i+2] != text[:2]; i++ {
		if text[i:i+2] == closer {
			return i + 2
		}
	}
	return 0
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
	if depth >= MaxVariableDepth {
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
