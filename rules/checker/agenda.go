package checker

import (
	"strings"
	"sync"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// agenda finds the statements that a client sends in the files that it runs. Beeline sends them without their comments.
type agenda struct {
	mu sync.Mutex
	// waiting holds, by fingerprint, those that have yet to be sent.
	waiting map[string][]scripted
	read    map[string]bool
}

// scripted is a statement as its file has it.
type scripted struct {
	hql.Statement
	file string
	foreseen
	// needsNoJob is true where that was known before the script began.
	needsNoJob bool
}

func (r *Relay) agenda() *agenda {
	a := &agenda{waiting: map[string][]scripted{}, read: map[string]bool{}}
	for _, name := range r.checker.start.InitFiles {
		a.addFile(name)
	}
	final, err := hql.Read(r.Script)
	if r.script == nil || err != nil {
		return a
	}
	var indexes []int
	for index, s := range r.script.parsed.Statements {
		if !s.Generated {
			indexes = append(indexes, index)
		}
	}
	settled := true
	for i, sent := range final.Statements {
		entry := scripted{Statement: sent, file: r.script.name}
		if len(indexes) == len(final.Statements) { // A template's value may hold statements of its own.
			entry.Statement, entry.foreseen = r.script.parsed.Statements[indexes[i]], r.ahead[indexes[i]]
			kind := hql.Parse(sent.Text).Kind
			entry.needsNoJob = settled && kind == hql.Query && entry.facts == nil
			settled = settled && (entry.needsNoJob || kind == hql.Set || kind == hql.Use || kind == hql.Other)
		}
		a.add(sent.Text, entry)
	}
	return a
}

func (a *agenda) add(sent string, entry scripted) {
	if command, _ := hql.ParseCommand(sent); command.Kind == hql.Source || command.Kind == hql.Beeline && command.Name == "run" {
		a.addFile(strings.Trim(command.Value, `'"`))
	}
	key := hql.Fingerprint(sent)
	a.waiting[key] = append(a.waiting[key], entry)
}

// addFile adds an init file, or one that is run with !run or SOURCE. If it cannot be read, its statements pass for typed ones.
func (a *agenda) addFile(name string) {
	if a.read[name] {
		return
	}
	a.read[name] = true
	text, _ := readIncluded(name)
	if script, err := hql.Read(text); err == nil {
		for _, s := range script.Statements {
			a.add(s.Text, scripted{Statement: s, file: name})
		}
	}
}

// take returns the next statement with this text, or nil. The last stays, since its file may be run again.
func (a *agenda) take(fingerprint string) *scripted {
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := a.waiting[fingerprint]
	if len(waiting) == 0 {
		return nil
	}
	a.waiting[fingerprint] = waiting[min(1, len(waiting)-1):]
	return &waiting[0]
}
