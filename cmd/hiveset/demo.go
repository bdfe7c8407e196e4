package main

import (
	_ "embed"

	"github.com/hiveset/hiveset/rules/checker"
)

// The demo is a script that Hive would kill, and a recording of the real server
// that it was checked against.
var (
	//go:embed demo/load.hql
	demoText []byte
	//go:embed demo/snapshot.json
	demoSnapshot []byte
)

func demoScript() *checker.Script { return &checker.Script{Name: "load.hql", Text: demoText} }
