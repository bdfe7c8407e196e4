package jinja

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var filterNames = strings.Fields("default d string upper lower trim replace format int float round length count list first last join map")

func isFilter(name string) bool {
	_, isDates := dateFilters[name]
	return isDates || slices.Contains(filterNames, name)
}

func (r *renderer) filter(name string, v value, a arguments) value {
	switch name {
	case "default", "d":
		bound := a.bind("default_value", "boolean")
		if isUndefined(v) || r.truth(orElse(bound[1], false)) && !r.truth(v) {
			return orElse(bound[0], "")
		}
		return v
	case "upper", "lower", "replace":
		return r.textMethod(r.text(v), name, a)
	case "trim":
		return r.textMethod(r.text(v), "strip", a)
	case "format":
		return r.format(percentField, r.text(v), a.bind(make([]string, len(a.positional))...))
	case "round":
		digits := as[int](orElse(a.bind("precision")[0], 0))
		n, isWhole := r.number(v)
		if digits < 0 || digits > 9 {
			panic(unsupported("rounding to these digits"))
		} else if isWhole {
			return int(n)
		}
		return readFloat(strconv.FormatFloat(n, 'f', digits, 64))
	case "join":
		return r.join(v, r.text(orElse(a.bind("d")[0], "")))
	case "map":
		result, applied := &list{kind: lazyList}, as[string](a.bind("")[0])
		for _, item := range r.items(v) {
			result.items = append(result.items, r.filter(applied, item, arguments{}))
		}
		return result
	}
	if !isFilter(name) {
		panic(unsupported("filter " + name))
	}
	switch a.bind(); name {
	case "string":
		return r.text(v)
	case "int":
		return int(r.toFloat(v))
	case "float":
		return r.toFloat(v)
	case "length", "count":
		return len(r.sequence(v, viewList))
	case "list":
		return &list{items: r.sequence(v, lazyList)}
	case "first":
		return r.item(&list{items: r.sequence(v, lazyList)}, 0)
	case "last":
		return r.item(&list{items: r.sequence(v, viewList)}, -1)
	}
	return r.dateFilter(as[moment](v), name)
}

func readFloat(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

// decimal matches the text that Jinja and Go read alike. Jinja takes empty text for 0.
var decimal = regexp.MustCompile(`^([-+]?\d{1,15}(\.\d+)?)?$`)

func (calc *calculator) toFloat(v value) float64 {
	if !isText(v) {
		n, _ := calc.number(v)
		return n
	} else if !decimal.MatchString(calc.text(v)) {
		panic(unsupported("reading of this text as a number"))
	}
	return readFloat(calc.text(v))
}

var testNames = strings.Fields("defined undefined none string odd even")

func isUndefined(v value) bool {
	switch v.(type) {
	case undefined, blank, omitted:
		return true
	}
	return false
}

func (calc *calculator) test(name string, v value, a arguments) bool {
	switch a.bind(); name {
	case "defined", "undefined":
		return isUndefined(v) == (name == "undefined")
	case "none":
		return plain(v) == nil
	case "odd", "even":
		return (calc.integer(v)%2 == 0) == (name == "even")
	}
	if _, isMoment := v.(moment); name != "string" || isMoment {
		panic(unsupported("test " + name))
	}
	return isText(v)
}

// isSpace is white space as Python has it.
func isSpace(c rune) bool { return unicode.IsSpace(c) || '\x1c' <= c && c <= '\x1f' }

// hasOtherCase reports a character that Python and Go may put into another case differently.
func hasOtherCase(c rune) bool {
	return c >= utf8.RuneSelf && (unicode.IsLower(c) || unicode.SimpleFold(c) != c || unicode.ToLower(c) != c)
}

func (calc *calculator) textMethod(text, name string, a arguments) value {
	if !utf8.ValidString(text) || (name == "upper" || name == "lower") && strings.ContainsFunc(text, hasOtherCase) {
		panic(unsupported(name + " on these characters"))
	}
	switch name {
	case "upper", "lower":
		a.bind()
		return map[string]func(string) string{"upper": strings.ToUpper, "lower": strings.ToLower}[name](text)
	case "strip", "lstrip", "rstrip":
		strips := isSpace
		if set := a.bind("")[0]; len(a.positional) > 0 {
			calc.spend(len(text), len(as[string](set)))
			strips = func(c rune) bool { return strings.ContainsRune(as[string](set), c) }
		}
		trims := map[string]func(string, func(rune) bool) string{"strip": strings.TrimFunc, "lstrip": strings.TrimLeftFunc, "rstrip": strings.TrimRightFunc}
		return trims[name](text, strips)
	case "split":
		bound := a.bind("sep", "maxsplit")
		if calc.spend(len(text), itemBytes); len(a.positional)+len(a.named) == 0 {
			return listOf(strings.FieldsFunc(text, isSpace))
		} else if most := as[int](orElse(bound[1], len(text))); as[string](bound[0]) != "" && most >= 0 {
			return listOf(strings.SplitN(text, as[string](bound[0]), most+1))
		}
	case "replace":
		bound := a.bind("", "", "")
		old, with := as[string](bound[0]), as[string](bound[1])
		calc.spend(strings.Count(text, old), len(with))
		return strings.Replace(text, old, with, as[int](orElse(bound[2], -1)))
	case "startswith":
		return strings.HasPrefix(text, as[string](a.bind("")[0]))
	case "endswith":
		return strings.HasSuffix(text, as[string](a.bind("")[0]))
	case "zfill":
		zeros, sign := max(0, calc.integer(a.bind("")[0])-utf8.RuneCountInString(text)), min(1, len(text)-len(strings.TrimLeft(text, "+-")))
		calc.spend(zeros, 1)
		return text[:sign] + strings.Repeat("0", zeros) + text[sign:]
	case "join":
		if items := calc.items(a.bind("")[0]); !slices.ContainsFunc(items, func(v value) bool { return !isText(v) }) {
			return calc.join(&list{items: items}, text)
		}
	case "format":
		return calc.format(braceField, text, a.bind(make([]string, len(a.positional))...))
	}
	panic(unsupported("method " + name))
}
