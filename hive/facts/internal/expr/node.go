// Package expr reads the expressions of a plan, as EXPLAIN prints them and as [hive.Expr] keeps them. [Parse] gives
// the tree that tells what one means. The functions that return text replace tokens and leave the rest as Hive
// wrote it, because snapshots hold that text.
package expr

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/build"
)

// Node is an expression, or a part of one.
type Node struct {
	// Op is a function or operator in lower case, or one of the kinds below.
	Op   string
	Args []*Node
	// Text is the expression without spaces or outer parentheses, by which two are seen to be the same.
	Text string
}

// The kinds of leaf, and of cast. Unknown is also for an expression that could not be taken apart.
const (
	Constant = "<constant>"
	Column   = "<column>"
	Unknown  = "<unknown>"
	ToWhole  = "<whole>"
	ToNumber = "<number>"
	ToText   = "<text>"
)

// Apply returns the call of a function or operator.
func Apply(op string, args ...*Node) *Node {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.Text
	}
	return &Node{Op: op, Args: args, Text: op + "(" + strings.Join(texts, ",") + ")"}
}

// unsteady are the functions whose value does not follow from their arguments.
var unsteady = strings.Fields("rand reflect java_method surrogate_key")

// Inputs returns the columns and unknown values that the expression depends on, each once.
func (n *Node) Inputs() (found []*Node) {
	if len(n.Args) == 0 && n.Op != Constant || slices.Contains(unsteady, n.Op) && !n.standsIn() {
		return []*Node{n}
	}
	for _, arg := range n.Args {
		for _, input := range arg.Inputs() {
			if !slices.ContainsFunc(found, func(other *Node) bool { return other.Text == input.Text }) {
				found = append(found, input)
			}
		}
	}
	return found
}

// standsIn reports the stand-in for a function of the script's, which is taken to follow from its arguments.
func (n *Node) standsIn() bool { return strings.HasPrefix(n.Text, build.StandInCall+",") }

// Uncast returns what stands under casts that keep values apart.
func (n *Node) Uncast() *Node {
	for (n.Op == ToText || n.Op == ToNumber || n.Op == ToWhole) && len(n.Args) == 1 {
		n = n.Args[0]
	}
	return n
}
