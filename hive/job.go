package hive

import "strings"

// Job is a plan with the files that it reads.
type Job struct {
	Plan *Plan
	// Inputs has one entry for each scan.
	Inputs []*Input
	// Values holds, by Expr.Text, an expression's value in each partition of
	// its scan, for those that depend on partition columns alone.
	Values map[string][]string
	// ORCStrategy is hive.exec.orc.split.strategy in upper case, or "" if no ORC is read.
	ORCStrategy string
	// Spreads holds, by stage, what is known of the keys of large shuffles.
	Spreads map[int]Spread
	// Sketched is true where the plan was guessed from the statement's text.
	Sketched bool
}

// Spread is what is known of how the rows of a shuffle's largest input lie over its key.
type Spread struct {
	// Key is the column, as "table.column".
	Key string
	// Values counts its values; 0 is unknown.
	Values int64
	Hot    HotKey
	// Evidence says how Hot is known.
	Evidence Evidence
}

// HotKey is the commonest value of a column.
type HotKey struct {
	// Value is "" for NULL.
	Value string `json:"value,omitempty"`
	// Share is its fraction of the rows; 0 is unknown.
	Share float64 `json:"share,omitempty"`
}

// Groups sorts the partitions that an insert writes by those of its dynamic
// columns that are fixed: constant, or settled by the source partition. Within
// a group, only the other columns vary.
type Groups struct {
	// Fixed has one entry for each dynamic column.
	Fixed []bool
	// Members has one entry for each of Plan.Feeds.
	Members []Membership
	byKey   map[string]int32
}

// Membership says which groups a feed's rows belong to.
type Membership struct {
	// Scan is the scan whose partitions decide, or -1 where all rows are in ByPartition[0].
	Scan int
	// ByPartition holds each source partition's group, or NoGroup if it is empty.
	ByPartition []int32
}

// NoGroup is the group of a source partition without rows.
const NoGroup = -1

// Count returns the number of groups.
func (g *Groups) Count() int { return len(g.byKey) }

// Values returns the values of each group's fixed columns.
func (g *Groups) Values() [][]string {
	values := make([][]string, len(g.byKey))
	for key, group := range g.byKey {
		parts := strings.Split(key, "\x00")
		values[group] = parts[:len(parts)-1]
	}
	return values
}

// Find returns the group of a target partition.
func (g *Groups) Find(values []string) (int32, bool) {
	group, ok := g.byKey[g.key(func(column int) string { return values[column] })]
	return group, ok
}

func (g *Groups) key(value func(column int) string) string {
	var key strings.Builder
	for column, fixed := range g.Fixed {
		if fixed {
			key.WriteString(value(column))
			key.WriteByte(0)
		}
	}
	return key.String()
}

func (g *Groups) add(value func(column int) string) int32 {
	key := g.key(value)
	group, ok := g.byKey[key]
	if !ok {
		group = int32(len(g.byKey))
		g.byKey[key] = group
	}
	return group
}

// Groups returns the groups of an insert with this many dynamic columns.
func (j *Job) Groups(insert, columns int) *Groups {
	feeds := j.Plan.Feeds(insert)
	g := &Groups{Fixed: make([]bool, columns), byKey: map[string]int32{}}
	for column := range g.Fixed {
		g.Fixed[column] = true
		for _, feed := range feeds {
			g.Fixed[column] = g.Fixed[column] && column < len(feed.Columns) && j.fixes(feed, feed.Columns[column])
		}
	}
	for _, feed := range feeds {
		g.Members = append(g.Members, j.membership(g, feed))
	}
	return g
}

// fixes reports whether a value is known for each partition of the feed's scan.
func (j *Job) fixes(feed Feed, value Expr) bool {
	return value.Constant() || j.Values[value.Text] != nil && value.Columns[0].Scan == j.decidingScan(feed)
}

func (j *Job) decidingScan(feed Feed) int {
	for _, scan := range feed.Scans {
		for _, value := range feed.Columns {
			if j.Values[value.Text] != nil && value.Columns[0].Scan == scan {
				return scan
			}
		}
	}
	return -1
}

func (j *Job) membership(g *Groups, feed Feed) Membership {
	valueIn := func(partition int) func(int) string {
		return func(column int) string {
			if value := feed.Columns[column]; !value.Constant() {
				return j.Values[value.Text][partition]
			}
			return Unquoted(feed.Columns[column].Text)
		}
	}
	scan := j.decidingScan(feed)
	if scan < 0 {
		return Membership{Scan: -1, ByPartition: []int32{g.add(valueIn(0))}}
	}
	member := Membership{Scan: scan, ByPartition: make([]int32, len(j.Inputs[scan].Directories))}
	for partition, directory := range j.Inputs[scan].Directories {
		member.ByPartition[partition] = NoGroup
		if directory.Bytes > 0 || !directory.Origin.Live() {
			member.ByPartition[partition] = g.add(valueIn(partition))
		}
	}
	return member
}

// Unquoted returns the value of a constant as a plan prints it.
func Unquoted(constant string) string {
	if start := strings.IndexByte(constant, '\''); start >= 0 && len(constant) > start+1 {
		return constant[start+1 : len(constant)-1]
	}
	return constant
}
