package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/spelling"
)

// compilingRevision is the first of the snapshots that hold Hive's verdict on every statement.
const compilingRevision = 2

// Compiles reports whether the catalog can tell what Hive makes of any statement, and of one over stand-ins.
func (c *Catalog) Compiles() bool { return c.known.Revision >= compilingRevision }

// mergeCheck, when on, has the compiler make a temporary table for each MERGE.
const mergeCheck = "hive.merge.cardinality.check"

// ForModifying returns the scope in which a MERGE, UPDATE or DELETE is compiled. Hive sets the
// mode itself for those, and Hive 2 leaves it so.
func (s Scope) ForModifying() Scope {
	return s.With(mergeCheck, "false").With(conf.DynamicMode.Name, "nonstrict")
}

// Compile has the server compile a statement without running it. It returns Hive's refusal, or nil.
func (c *Catalog) Compile(ctx context.Context, scope Scope, sql, what string) (*RequestError, error) {
	_, err := remember(c, c.known.Compiled, scope.key(sql), "the verdict on "+what, func() (bool, error) {
		if err := c.session.enter(ctx, scope); err != nil {
			return false, err
		}
		return true, c.session.Query(ctx, build.Explain(sql), nil)
	})
	if rejection := Rejection(err); rejection != nil {
		return rejection, nil
	}
	return nil, err
}

// NearestKey returns the key of the server's that a name misses by a letter or two, or "".
func (c *Catalog) NearestKey(name string) string {
	if c.session != nil && !hasKey(c.session.fresh, name) && !hasKey(c.known.NearestKeys, name) {
		c.known.NearestKeys[name] = spelling.Nearest(name, slices.Concat(conf.Names(), slices.Sorted(maps.Keys(c.session.fresh))))
	}
	return c.known.NearestKeys[name]
}

// HeapMB returns the heap that the server's value of a key of JVM options gives, or 0. The options may hold secrets.
func (c *Catalog) HeapMB(name string) int64 {
	if c.session != nil {
		c.known.Heaps[name] = conf.HeapMB(c.session.fresh[name])
	}
	return c.known.Heaps[name]
}

// Later notes a question that only a snapshot needs, for AskTheRest.
func (c *Catalog) Later(ask func(context.Context, *Catalog) error) {
	if c.session != nil {
		*c.later = append(*c.later, ask)
	}
}

// AskTheRest asks what was put off, so that a snapshot serves other goals and commands too.
func (c *Catalog) AskTheRest(ctx context.Context) error {
	for c.session != nil && len(*c.later) > 0 {
		ask := (*c.later)[0]
		*c.later = (*c.later)[1:]
		if err := ask(ctx, c); err != nil && Rejection(err) == nil {
			return err
		}
	}
	return nil
}
