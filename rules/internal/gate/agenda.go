package gate

import (
	"slices"
	"sync"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

// Foresight is one statement's facts and findings from before its script began.
type Foresight struct {
	Facts    *hive.Statement
	Findings []report.Finding
}

// Deferred returns the line of a finding that would stop the script, did running it not tell more.
func (f Foresight) Deferred(failOn report.Severity) (line int, found bool) {
	for _, finding := range f.Findings {
		if finding.Provisional && finding.AfterTuning.AtLeast(failOn) {
			return finding.Line, true
		}
	}
	return 0, false
}

func (f Foresight) leftOpen(rule string) bool {
	return slices.ContainsFunc(f.Findings, func(finding report.Finding) bool { return finding.Provisional && finding.Rule == rule })
}

func (f Foresight) hasShown(rule string) bool {
	return slices.ContainsFunc(f.Findings, func(finding report.Finding) bool { return !finding.Provisional && finding.Rule == rule })
}

// Scripted is a statement as its file has it.
type Scripted struct {
	hql.Statement
	File string
	Foresight
	// needsNoJob is true where that was known before the script began.
	needsNoJob bool
}

// Agenda finds the statements that a client sends in the files that it runs. Beeline sends them without their comments.
type Agenda struct {
	readFile func(name string) ([]byte, error)

	mu sync.Mutex
	// waiting holds, by fingerprint, those that have yet to be sent.
	waiting map[string][]Scripted
	read    map[string]bool
}

// NewAgenda returns one that starts with the statements of the init files.
func NewAgenda(initFiles []string, readFile func(name string) ([]byte, error)) *Agenda {
	a := &Agenda{readFile: readFile, waiting: map[string][]Scripted{}, read: map[string]bool{}}
	for _, name := range initFiles {
		a.addFile(name)
	}
	return a
}

// AddScript adds the text that a client will run. It was made from the assessed script, whose foresight is by index.
func (a *Agenda) AddScript(name string, final []byte, assessed *hql.Script, ahead map[int]Foresight) {
	toSend, err := hql.Read(final)
	if err != nil {
		return
	}
	var indexes []int
	for index, s := range assessed.Statements {
		if !s.Generated {
			indexes = append(indexes, index)
		}
	}
	settled := true
	for i, sent := range toSend.Statements {
		entry := Scripted{Statement: sent, File: name}
		if len(indexes) == len(toSend.Statements) { // A template may have been filled in otherwise.
			entry.Statement, entry.Foresight = assessed.Statements[indexes[i]], ahead[indexes[i]]
			kind := hql.Parse(sent.Text).Kind
			entry.needsNoJob = settled && kind == hql.Query && entry.Facts == nil
			settled = settled && (entry.needsNoJob || kind == hql.Set || kind == hql.Use || kind == hql.Other)
		}
		a.add(sent.Text, entry)
	}
}

func (a *Agenda) add(sent string, entry Scripted) {
	command, _ := hql.ParseCommand(sent)
	if name, runs := script.FileRunBy(command); runs {
		a.addFile(name)
	}
	key := hql.Fingerprint(sent)
	a.waiting[key] = append(a.waiting[key], entry)
}

// addFile adds an init file, or one that is run with !run or SOURCE. If it cannot be read, its statements pass for typed ones.
func (a *Agenda) addFile(name string) {
	if a.read[name] {
		return
	}
	a.read[name] = true
	text, _ := a.readFile(name)
	if included, err := hql.Read(text); err == nil {
		for _, s := range included.Statements {
			a.add(s.Text, Scripted{Statement: s, File: name})
		}
	}
}

// Take returns the next statement with this text, or nil. The last stays, since its file may be run again.
func (a *Agenda) Take(text string) *Scripted {
	key := hql.Fingerprint(text)
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := a.waiting[key]
	if len(waiting) == 0 {
		return nil
	}
	a.waiting[key] = waiting[min(1, len(waiting)-1):]
	return &waiting[0]
}
