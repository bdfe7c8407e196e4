package jinja

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// value is nil, a bool, int, float64, string, excerpt.Text, or one of this package's undefined,
// absent, blank, *list, *dict, group, moment, span and function.
type value = any

type (
	// absent is what get() finds for a missing key. It acts as None, but printing it would be a guess.
	absent string
	// blank is what "a if b" gives when b is false: undefined, though it prints.
	blank struct{}
	// group stands for the variables whose names go on from it with a dot, such as params.
	group    string
	function func(arguments) value
)

type listKind int

const (
	plainList listKind = iota
	tupleList
	// viewList is a range or a part of a dict, and lazyList a generator. Neither prints as its items.
	viewList
	lazyList
	// spentList is a generator that has been read.
	spentList
)

type list struct {
	items []value
	kind  listKind
}

// dict has only text for keys. An object, such as loop, has members and no more.
type dict struct {
	keys     []value
	values   map[string]value
	isObject bool
}

func (d *dict) set(key string, v value) {
	if _, ok := d.values[key]; !ok {
		d.keys = append(d.keys, key)
	}
	d.values[key] = v
}

type arguments struct {
	positional []value
	named      map[string]value
}

// bind returns a value for each parameter, or else undefined. It refuses any other argument.
func (a arguments) bind(parameters ...string) []value {
	bound, used := slices.Clone(a.positional), 0
	for _, name := range parameters[min(len(bound), len(parameters)):] {
		v, ok := a.named[name]
		if used++; !ok {
			v, used = omitted(name), used-1
		}
		bound = append(bound, v)
	}
	if len(bound) > len(parameters) || used < len(a.named) {
		panic(unsupported("call with these arguments"))
	}
	return bound
}

// omitted is the value of a parameter that a call leaves out.
type omitted string

func orElse(v, fallback value) value {
	if _, ok := v.(omitted); ok {
		return fallback
	}
	return v
}

// numeral matches what a float holds exactly, or prints back the same.
var numeral = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)

// readNumber returns an int, a float64 or nil.
func readNumber(text string) value {
	if !numeral.MatchString(text) {
		return nil
	}
	if strings.Contains(text, ".") {
		return readFloat(text)
	}
	return int(readFloat(text))
}

// plain strips what only matters to printing, and refuses what has no value.
func plain(v value) value {
	switch v := v.(type) {
	case excerpt.Text:
		return v.String()
	case absent:
		return nil
	case undefined:
		panic(v)
	case omitted:
		fail("Jinja needs the argument %s: add it to the call", v)
	}
	return v
}

// present is plain, but that it refuses a missing key too.
func present(v value) value {
	if key, ok := v.(absent); ok {
		panic(undefined(key))
	}
	return plain(v)
}

// as returns a value that must be of one type.
func as[T any](v value) T {
	typed, ok := present(v).(T)
	if !ok {
		panic(unsupported("operation on a value of this type"))
	}
	return typed
}

func (calc *calculator) truth(v value) bool {
	switch v := plain(v).(type) {
	case *list:
		return len(v.items) > 0 || v.kind >= lazyList
	case *dict:
		return len(v.keys) > 0 || v.isObject
	case group:
		return !slices.Contains(airflowMappings, string(v)) || calc.hasMembers(string(v))
	case string:
		// Jinja takes it for true, and whoever gave it means false.
		if strings.EqualFold(v, "false") && calc.used[v] != "" {
			fail("%s is the text %q, which Jinja takes for true: give it empty, or compare it with that text", calc.used[v], v)
		}
		return v != ""
	case nil, blank:
		return false
	case bool, int, float64:
		return v != false && v != 0 && v != 0.0
	}
	return as[moment](v) != moment{}
}

// number returns a number, and whether it is an int.
func (calc *calculator) number(v value) (float64, bool) {
	v = calc.meant(v)
	if n, ok := v.(int); ok {
		return float64(n), true
	}
	return as[float64](v), false
}

func (calc *calculator) integer(v value) int { return as[int](calc.meant(v)) }

// itemBytes is roughly the memory of one item of a list.
const itemBytes = 32

// text prints a value as Python's str does.
func (calc *calculator) text(v value) string {
	switch v := present(v).(type) {
	case blank:
		return ""
	case moment:
		return calc.dateText(v)
	case string:
		calc.spend(1, len(v))
		return v
	}
	return calc.quoted(v, 0)
}

// quoted prints a value as Python's repr does.
func (calc *calculator) quoted(v value, depth int) string {
	checkDepth(depth)
	calc.spend(1, itemBytes)
	switch v := present(v).(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case int:
		return strconv.Itoa(v)
	case float64:
		// Python gives a smaller one an exponent.
		if text := strconv.FormatFloat(v, 'f', -1, 64); v == math.Trunc(v) {
			return text + ".0"
		} else if math.Abs(v) >= 1e-4 {
			return text
		}
	case string:
		calc.spend(1, len(v))
		if utf8.ValidString(v) && !strings.ContainsFunc(v, func(c rune) bool { return c == '\'' || c == '\\' || !unicode.IsPrint(c) }) {
			return "'" + v + "'"
		}
	case *list:
		parts := make([]string, len(v.items))
		for i, item := range v.items {
			parts[i] = calc.quoted(item, depth+1)
		}
		if text := strings.Join(parts, ", "); v.kind == plainList {
			return "[" + text + "]"
		} else if v.kind == tupleList && len(parts) == 1 {
			return "(" + text + ",)"
		} else if v.kind == tupleList {
			return "(" + text + ")"
		}
	}
	panic(unsupported("way of printing this value"))
}

// items returns what a loop over v would see. The caller must not change it.
func (calc *calculator) items(v value) []value {
	v = calc.meant(v)
	if d, ok := v.(*dict); ok && !d.isObject {
		v = &list{items: d.keys}
	}
	if text, ok := v.(string); ok && text != "" {
		fail(`Jinja needs a list, and would take %s letter by letter: split it, or give it as ["a", "b"]`, cmp.Or(calc.used[text], "text"))
	} else if ok {
		return nil
	}
	l := as[*list](v)
	if calc.spend(len(l.items), itemBytes); l.kind == spentList {
		panic(unsupported("second use of a generator"))
	} else if l.kind == lazyList {
		l.kind = spentList
	}
	return l.items
}

// sequence returns the letters of text, or the items of a list of at most that kind.
func (calc *calculator) sequence(v value, most listKind) []value {
	if text, ok := plain(v).(string); ok && utf8.ValidString(text) && !strings.HasPrefix(text, "[") {
		calc.spend(len(text), itemBytes)
		return listOf(strings.Split(text, "")).items
	} else if ok && calc.used[text] != "" {
		panic(unsupported("use of " + calc.used[text] + ", which may be text or a list,"))
	}
	if l, ok := v.(*list); ok && l.kind > most || !ok && most < viewList {
		panic(unsupported("operation on a value of this type"))
	}
	return calc.items(v)
}

func listOf(texts []string) *list {
	l := &list{}
	for _, text := range texts {
		l.items = append(l.items, text)
	}
	return l
}
