package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/jar"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// FunctionKind is how far Hive's optimizer trusts a function. The zero value is for one that could not be asked about.
type FunctionKind string

// The kinds. Snapshots store their names.
const (
	// Stateless is for a scalar or table function that Hive moves and repeats freely.
	Stateless FunctionKind = "stateless"
	Stateful  FunctionKind = "stateful"
	Aggregate FunctionKind = "aggregate"
	// NotAFunction is also for a word of Hive's syntax that a bracket follows.
	NotAFunction FunctionKind = "none"
)

// KindOfFunction asks about a function that the server has.
func (p *Plans) KindOfFunction(ctx context.Context, scope Scope, name string) (FunctionKind, error) {
	return optional(remember(p.asker, &p.known.FunctionKinds, scope.Database+" "+name, "the function "+name, func() (FunctionKind, error) {
		if err := p.session.enter(ctx, scope); err != nil {
			return "", err
		}
		return p.session.kindOfFunction(ctx, name)
	}))
}

// kindOfFunction goes by whether Hive lets the function stand in a filter, which it decides before it looks at the arguments.
func (s *session) kindOfFunction(ctx context.Context, name string) (FunctionKind, error) {
	err := s.Query(ctx, build.Explain(build.FilterBy(name)), nil)
	switch refusal := Refused(err); {
	case refusal.Cites(misplacedStateful):
		return Stateful, nil
	case refusal.Cites(misplacedAggregate):
		return Aggregate, nil
	case refusal.Cites(NoFunction):
		return NotAFunction, nil
	case err == nil, refusal.Cites(misplacedTableFunction, wrongArguments):
		return Stateless, nil
	}
	return "", err
}

// mostSuperclasses stops a cycle among damaged classes.
const mostSuperclasses = 20

// KindOfClass asks about a function that a script has yet to create. No jar is added on the server:
// a class is read from those that lie on this machine, or else must be one that the server has.
func (p *Plans) KindOfClass(ctx context.Context, name string, jars []string) (FunctionKind, error) {
	key := strings.Join(append([]string{"class", name}, jars...), " ")
	return optional(remember(p.asker, &p.known.FunctionKinds, hive.Digest(key), "the class "+name, func() (FunctionKind, error) {
		for range mostSuperclasses {
			class, found := jar.Find(jars, name)
			if !found {
				break
			}
			if class.Stateful {
				return Stateful, nil
			}
			if name = class.Extends; kindsOfBases[name] != "" {
				return kindsOfBases[name], nil
			}
		}
		// Any other class is likely to be in a jar that could not be read, and naming it would leave an error in the server's log.
		if len(jars) > 0 && !strings.HasPrefix(name, "org.apache.hadoop.hive.") {
			return "", nil
		}
		if err := p.session.Query(ctx, build.CreateOwnFunction(name), nil); err != nil {
			return "", err
		}
		kind, err := p.session.kindOfFunction(ctx, build.OwnFunction)
		return kind, cmp.Or(err, p.session.Query(ctx, build.DropOwnFunction, nil))
	}))
}

// kindsOfBases holds the abstract classes that functions extend. Only an aggregate can do with an interface alone.
var kindsOfBases = map[string]FunctionKind{
	"org.apache.hadoop.hive.ql.exec.UDF":                                Stateless,
	"org.apache.hadoop.hive.ql.udf.generic.GenericUDF":                  Stateless,
	"org.apache.hadoop.hive.ql.udf.generic.GenericUDTF":                 Stateless,
	"org.apache.hadoop.hive.ql.exec.UDAF":                               Aggregate,
	"org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver": Aggregate,
	"java.lang.Object": Aggregate,
}
