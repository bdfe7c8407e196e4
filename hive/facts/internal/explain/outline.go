// Package explain reads the text of EXPLAIN EXTENDED into a hive.Plan.
//
// The text form is used, not the JSON one, because it arrives row by row: the
// plan of a table with many partitions is too large for one Thrift message.
package explain

import (
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// maxDepth bounds the recursion over an outline. Real plans nest about one
// level for each operator in a row.
const maxDepth = 1000

// node is a line of the plan with the lines indented under it.
type node struct {
	indent   int
	text     string
	children []*node
	// described replaces the children of a "Partition" node.
	described *described
}

// Reader collects the rows of one EXPLAIN. The zero value is ready for use.
type Reader struct {
	root    node
	open    []*node
	last    *node
	inPlans bool
	tables  map[string]*hive.Table
}

// Line takes the next row.
func (r *Reader) Line(line string) {
	text := strings.TrimLeft(line, " ")
	if text == "" {
		return
	}
	indent := len(line) - len(text)
	if r.continues(indent, text) {
		r.last.text += "\n" + line
		return
	}
	r.closeFrom(indent)
	r.inPlans = r.inPlans || line == "STAGE PLANS:"
	parent := &r.root
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	r.last = &node{indent: indent, text: text}
	parent.children = append(parent.children, r.last)
	if len(r.open) < maxDepth {
		r.open = append(r.open, r.last)
	}
}

// continues reports whether a row is the rest of a comment or constant that
// holds a newline, which Hive prints without indenting it.
func (r *Reader) continues(indent int, text string) bool {
	if !r.inPlans {
		return false
	}
	if n := len(r.open); n >= 3 && r.open[n-2].text == "properties:" && r.open[n-3].text != "TableScan" && indent != r.last.indent {
		return indent != r.open[n-2].indent || !strings.HasPrefix(text, "serde: ")
	}
	return indent < 2 || indent == 2 && !strings.HasPrefix(text, "Stage: ")
}

// closeFrom ends the nodes that a line at this indent cannot belong to.
func (r *Reader) closeFrom(indent int) {
	for len(r.open) > 0 && r.open[len(r.open)-1].indent >= indent {
		closed := r.open[len(r.open)-1]
		r.open = r.open[:len(r.open)-1]
		if closed.text == "Partition" {
			closed.described, closed.children = r.describe(closed), nil
		}
	}
}

func (n *node) name() string { return strings.TrimSpace(n.text) }

// child returns the first child with exactly this text. All of node's lookups
// accept a nil receiver, so that they chain.
func (n *node) child(text string) *node {
	for _, child := range n.all() {
		if child.name() == text {
			return child
		}
	}
	return nil
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// after returns the rest of the first child that starts with prefix.
func (n *node) after(prefix string) string {
	for _, child := range n.all() {
		if rest, ok := strings.CutPrefix(child.text, prefix); ok {
			return rest
		}
	}
	return ""
}

// attribute returns the value of a "name: value" child.
func (n *node) attribute(name string) string { return n.after(name + ": ") }

// operators returns the children that are operators, not attributes.
func (n *node) operators() []*node {
	var operators []*node
	for _, child := range n.all() {
		if !strings.Contains(child.text, ":") {
			operators = append(operators, child)
		}
	}
	return operators
}

func (n *node) visit(each func(*node)) {
	for _, child := range n.all() {
		each(child)
		child.visit(each)
	}
}
