package explain

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
)

func filtered(l hive.Lineage, kept float64) hive.Lineage {
	if l.Filtered = true; !l.Grouped && kept > 0 {
		l.Kept *= kept
	}
	return l
}

// grouped follows an aggregate. Grouping sets make more groups than their keys have values.
func grouped(l hive.Lineage, keys []hive.Expr, sets bool) hive.Lineage {
	if sets || l.Multiplied && l.Grouped && l.GroupKeys == nil && len(keys) > 0 {
		l.Multiplied, l.Grouped, l.GroupKeys = true, true, nil
		return l
	}
	l.Grouped, l.GroupKeys = true, append([]hive.Expr{}, keys...)
	for i, key := range l.GroupKeys {
		l.GroupKeys[i].MostValues = formula.MostValues(key.Text)
	}
	return l
}

func multiplied(l hive.Lineage) hive.Lineage {
	l.Multiplied, l.Grouped, l.GroupKeys = true, false, nil
	return l
}

// joined follows a join with another input, which has these keys.
func joined(l, other hive.Lineage, keys []hive.Expr) hive.Lineage {
	if len(keys) != 1 || other.Multiplied || len(other.Lookups) > 0 {
		return multiplied(l)
	}
	key, plain := expr.Plain(keys[0])
	if !plain {
		return multiplied(l)
	}
	if l.Lookups = append(slices.Clip(l.Lookups), key); other.Filtered {
		return filtered(l, other.Kept)
	}
	return l
}

// storing returns the row's lineage once these values are written.
func (r row) storing(values []hive.Expr) *hive.Lineage {
	l := r.lineage
	l.Stored = make([]hive.Column, len(values))
	for i, value := range values {
		l.Stored[i], _ = expr.Plain(value)
	}
	return &l
}
