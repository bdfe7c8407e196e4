package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/hiveset/hiveset/rules"
)

func rulesCommand() command {
	return command{
		name:    "rules",
		summary: "list the rules, or explain one",
		usage:   "hiveset rules [NAME]",
		description: `A comment "-- hiveset:ignore NAME" before a statement silences a rule there.

Examples:
  hiveset rules
  hiveset rules created-files`,
		run: runRules,
	}
}

func runRules(c *call) error {
	switch len(c.args) {
	case 0:
		table := tabwriter.NewWriter(&c.out, 0, 0, 2, ' ', 0)
		for _, rule := range rules.All() {
			fmt.Fprintf(table, "%s\t%s\n", rule.Name, rule.Summary)
		}
		return table.Flush()
	case 1:
		rule, err := rules.Find(c.args[0])
		if err != nil {
			return usageError{err}
		}
		c.out.WriteString(rule.Page())
		return nil
	}
	return usagef("rules takes one name, and got %d", len(c.args))
}
