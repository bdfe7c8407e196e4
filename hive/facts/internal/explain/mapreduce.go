package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
)

// step is one line of STAGE DEPENDENCIES.
type step struct {
	name     string
	parents  []string
	choices  []string
	backup   string
	fallback bool
	// follows is true where the line names parents.
	follows bool
}

var stageName = regexp.MustCompile(`Stage-\d+`)

// stagesThatRun returns the stages in an order in which they can run. Where
// Hive decides at run time, it leaves out merges, which are modelled from the
// settings, and the joins of skewed keys, and keeps the shuffle join that map
// joins fall back on.
func stagesThatRun(dependencies, bodies *node) []*step {
	var names []string
	steps := map[string]*step{}
	for _, line := range dependencies.all() {
		s := parseStep(line.text)
		names, steps[s.name] = append(names, s.name), s
	}
	skipped := map[string]bool{}
	for _, s := range steps {
		for _, choice := range s.choices {
			if chosen := steps[choice]; chosen != nil {
				// After a skew join, one choice is the stage that follows the others.
				// Hive 1 leaves a shuffle join as the only choice where no table is small.
				skipped[choice] = !chosen.follows && len(s.choices) > 1
				chosen.parents = append(chosen.parents, s.name)
			}
		}
	}
	for _, s := range steps {
		if backup := steps[s.backup]; backup != nil {
			backup.fallback = true
			delete(skipped, s.backup)
		}
	}
	hashesSmallTables := func(name string) bool { return bodies.child("Stage: "+name).child("Map Reduce Local Work") != nil }
	var run []*step
	for _, name := range parentsFirst(names, func(name string) []string { return steps[name].parents }) {
		s := steps[name]
		orphan := !slices.ContainsFunc(s.parents, func(p string) bool { return !skipped[p] })
		// What follows a skipped map join goes with it; what follows a merge still runs.
		if orphan && slices.ContainsFunc(s.parents, hashesSmallTables) {
			skipped[name] = true
		}
		if !skipped[name] {
			run = append(run, s)
		}
	}
	return run
}

func parseStep(line string) *step {
	head, choices, _ := strings.Cut(line, "consists of")
	head, backup, _ := strings.Cut(head, "has a backup stage:")
	head, parents, follows := strings.Cut(head, "depends on stages:")
	return &step{
		name:    stageName.FindString(head),
		parents: stageName.FindAllString(parents, -1),
		choices: stageName.FindAllString(choices, -1),
		backup:  stageName.FindString(backup),
		follows: follows,
	}
}

// parentsFirst sorts names so that each follows its parents.
func parentsFirst(names []string, parents func(string) []string) []string {
	var sorted []string
	waiting := map[string]bool{}
	for _, name := range names {
		waiting[name] = true
	}
	var place func(string)
	place = func(name string) {
		if !waiting[name] {
			return
		}
		waiting[name] = false
		for _, parent := range parents(name) {
			place(parent)
		}
		sorted = append(sorted, name)
	}
	for _, name := range names {
		place(name)
	}
	return sorted
}

func (b *builder) mapReduce(s *step, work *node) {
	b.jobs++
	mappers := b.mapStage(s.name+" map", b.jobs, work, b.hashTable)
	if tree := work.child("Reduce Operator Tree:"); tree != nil {
		reducers := b.reduce(s.name+" reduce", b.jobs, tree, mappers.outputs, nil)
		b.plan.Stages[reducers.stage].Shuffle.Optional = s.fallback
	}
}

// localWork reads the small tables that HiveServer2 hashes before a map join.
func (b *builder) localWork(work *node) {
	for _, alias := range work.child("Alias -> Map Local Operator Tree:").all() {
		scan := fetched(work.child("Alias -> Map Local Tables:").child(alias.name()).child("Fetch Operator"))
		t := &task{stage: noStage}
		for _, operator := range alias.operators() {
			if scan.Table == nil {
				scan = b.smallTable(operator)
			}
			start := row{}
			if scan.Table != nil {
				_, start = b.scan(operator, scan)
			}
			b.walkUnder(t, operator, []row{start})
		}
		b.hashTables = append(b.hashTables, t.outputs...)
	}
}

// hashTable returns the next small table that was hashed by the join's keys.
func (b *builder) hashTable(join *node, _ int) []row {
	sameText := func(a, b *node) bool { return a.text == b.text }
	for _, table := range b.hashTables {
		if !table.claimed && slices.EqualFunc(table.operator.child("keys:").all(), join.child("keys:").all(), sameText) {
			table.claimed = true
			return table.rows
		}
	}
	return nil
}

// smallTable returns the unpartitioned table that a scan must be of: the one
// named as its alias is, or else the only one with the columns that it reads.
func (b *builder) smallTable(scan *node) hive.Scan {
	var found []*hive.Table
	most := 0
	for _, table := range b.options.Unpartitioned {
		read := columnsRead(scan, table)
		if strings.HasSuffix(table.Name, "."+strings.ToLower(scan.attribute("alias"))) {
			found = []*hive.Table{table}
			break
		}
		if read > most {
			found, most = nil, read
		}
		if read == most && read > 0 {
			found = append(found, table)
		}
	}
	aliased := slices.DeleteFunc(slices.Clone(found), func(table *hive.Table) bool {
		return !slices.Contains(b.options.Aliases[table.Name], strings.ToLower(scan.attribute("alias")))
	})
	if len(aliased) == 1 {
		found = aliased
	}
	if len(found) > 1 { // One that a map stage reads is not the small side.
		found = slices.DeleteFunc(found, func(table *hive.Table) bool { return b.described[table.Name] != nil })
	}
	if len(found) != 1 {
		return hive.Scan{}
	}
	return schema.WholeScan(found[0])
}
