package build

import (
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// RowDigest returns an expression for 60 bits of a row's MD5, as a BIGINT. Types
// lists the columns' types as a plan does, such as "int:array<string>".
// It reports false if they do not match the columns.
func RowDigest(columns []string, types string) (string, bool) {
	kinds := hql.SplitTypes(types, ':')
	if len(kinds) != len(columns) || len(columns) == 0 {
		return "", false
	}
	var parts []string
	for i, column := range columns {
		parts = append(parts, digestParts(hql.QuoteName(column), kinds[i])...)
	}
	return "CAST(conv(substr(md5(concat_ws(',', " + strings.Join(parts, ", ") + ")), 1, 15), 16, 10) AS BIGINT)", true
}

// digestParts returns strings, never NULL, that between them stand for a value.
func digestParts(value, kind string) []string {
	name, inner, nested := strings.Cut(strings.TrimSuffix(kind, ">"), "<")
	text := func(expression string) string { return "CAST(" + expression + " AS STRING)" }
	switch {
	case kind == "string" || kind == "binary":
		// Over the bytes, since concat_ws would turn all that is not UTF-8 into one character.
		return []string{"nvl(md5(" + value + "), '')"}
	case !nested:
		return []string{"nvl(md5(" + text(value) + "), '')"}
	}
	// Hive 2 and 3 cannot turn a nested value into text, and hash() takes NULL for 0 or "".
	parts := []string{text("hash(" + value + ")")}
	switch name {
	case "array":
		parts = append(append(parts, text("size("+value+")")), digestParts(value+"[0]", inner)...)
	case "map":
		parts = append(parts, text("size("+value+")"))
	case "struct":
		parts = append(parts, text(value+" IS NULL"))
		for _, field := range hql.SplitTypes(inner, ',') {
			if field, kind, _ := strings.Cut(field, ":"); hql.CheckName(field) == nil {
				parts = append(parts, digestParts(value+"."+hql.QuoteName(field), kind)...)
			}
		}
	}
	return parts
}
