package catalog

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
)

var possibleNames = regexp.MustCompile(`\(possible column names are: (.*)\)$`)

// OutputNames returns the names of a query's columns, in order. Hive has no
// statement that tells them, but lists them when asked for one that is missing.
func (c *Catalog) OutputNames(ctx context.Context, scope Scope, with, query, what string) ([]string, error) {
	const missing = "hiveset_no_such_column"
	sql := build.Explain(build.Query{With: with, Body: query}.Selecting(missing))
	return remember(c, c.known.OutputNames, scope.key(sql), "the columns of "+what, func() ([]string, error) {
		_, err := c.explain(ctx, scope, sql)
		if rejection := Rejection(err); rejection != nil && strings.Contains(rejection.Message, "'"+missing+"'") {
			if match := possibleNames.FindStringSubmatch(rejection.Message); match != nil {
				return strings.Split(match[1], ", "), nil
			}
		}
		return nil, err
	})
}

// MostProbedPartitions bounds a probe's answer. An insert past it is in
// trouble whatever the exact count.
const MostProbedPartitions = 1_000_000

var errEnough = errors.New("enough rows")

// Probe runs a query on the cluster. Each of its rows holds a partition's
// values, its count of rows and its count of source files.
func (c *Catalog) Probe(ctx context.Context, scope Scope, sql, what string) ([]hive.ProbedPartition, error) {
	return remember(c, c.known.Probes, scope.key(sql), "the probe of "+what, func() ([]hive.ProbedPartition, error) {
		var found []hive.ProbedPartition
		places := map[string]int{}
		err := c.runJob(ctx, scope, sql, func(row []string) error {
			if len(found) == MostProbedPartitions {
				return errEnough
			}
			n := max(len(row)-2, 0)
			values := make([]string, n)
			for i := range values {
				values[i] = cmp.Or(row[i], hive.DefaultPartition) // NULL and "" share a partition.
			}
			at, ok := places[strings.Join(values, "\x00")]
			if !ok {
				at, places[strings.Join(values, "\x00")] = len(found), len(found)
				for i := range values {
					values[i] = c.secrets.Mask(values[i])
				}
				found = append(found, hive.ProbedPartition{Values: values})
			}
			found[at].Rows += number(row[n])
			found[at].Files = max(found[at].Files, number(row[len(row)-1]))
			return nil
		})
		if errors.Is(err, errEnough) {
			err = nil
		}
		return found, err
	})
}

func (c *Catalog) runJob(ctx context.Context, scope Scope, sql string, row func([]string) error) error {
	if err := c.session.enter(ctx, scope); err != nil {
		return err
	}
	if err := c.session.unlock(ctx, scope.Transactional && c.Version().Major() >= 3); err != nil {
		return err
	}
	return c.session.queryWithin(ctx, c.session.probeDeadline, sql, row)
}

// HotKey finds the commonest value of a column among the rows that pass a filter, with a query on the cluster.
func (c *Catalog) HotKey(ctx context.Context, scope Scope, table, column string, filter build.Filter) (hive.HotKey, error) {
	sql := build.Commonest(table, column, filter)
	return optional(remember(c, c.known.HotKeys, scope.key(sql), "the commonest "+column+" of "+table, func() (hot hive.HotKey, err error) {
		err = c.runJob(ctx, scope, sql, func(row []string) error {
			hot = hive.HotKey{Value: c.secrets.Mask(row[0]), Share: float64(number(row[1])) / float64(max(number(row[2]), 1))}
			return nil
		})
		return hot, err
	}))
}
