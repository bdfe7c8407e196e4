package facts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// dryRun follows one script through the state that its statements would leave.
type dryRun struct {
	*Source
	file    string
	script  *hql.Script
	request Request

	database  string
	variables map[string]string
	// written and untuned hold the settings that differ from a fresh session's,
	// with and without those of hiveset's own earlier blocks.
	written, untuned map[string]string
	// fixed holds the script's own SETs of known keys, and unresolved the names of any whose value has a gap.
	fixed      map[string]hive.Assignment
	unresolved map[string]bool
	// shared is the state of the latest statement, for as long as it holds.
	shared      *state
	assignments []hive.Assignment
	reassigned  []*conf.Key
	faults      []hive.Fault
	omissions   []hive.Omission

	// within is the file being followed, or nil for the script itself.
	within *included
	unread hive.Unread
	spent  spent
	// measuring is true for a dry run that only fills in variables.
	measuring bool

	tables map[string]*scriptTable
	// moved holds, by its name on the server, each table that the script has renamed or given other columns.
	moved     map[string]*scriptTable
	databases map[string]databaseState
	// homes holds the LOCATION of each database that the script creates with one.
	homes     map[string]string
	functions map[string]bool
	macros    map[string]*hql.Macro
	addsJars  bool
	// blind is true after a statement whose effect on tables is not known, and movesFiles after one that may have made files.
	blind, movesFiles bool
	// unsettled is true after a statement that may have changed the files or statistics of any table.
	unsettled bool
	// fills counts the predicted directories that have been given to later statements.
	fills int

	statements []hive.Statement
	// copyCommand is the insert that Source.Tables stands for, if there is one.
	copyCommand hql.Command
}

// state is the settings at a statement.
type state struct {
	settings, untuned conf.Values
	fixed             map[string]hive.Assignment
}

func (in *Source) emptyDryRun() *dryRun {
	return &dryRun{
		Source: in, tables: map[string]*scriptTable{}, moved: map[string]*scriptTable{},
		databases: map[string]databaseState{}, homes: map[string]string{}, functions: map[string]bool{}, macros: map[string]*hql.Macro{},
	}
}

func (in *Source) newDryRun(ctx context.Context) (*dryRun, error) {
	r := in.emptyDryRun()
	return r, r.open(ctx)
}

// open starts the session as the options say.
func (r *dryRun) open(ctx context.Context) error {
	r.start()
	if err := hql.CheckName(r.database); err != nil {
		return badRequest("database: %v", err)
	}
	for _, setting := range r.options.HiveConf {
		objection, err := r.objection(ctx, setting)
		if err != nil {
			return err
		}
		if objection != "" && !r.options.HiveCLI { // The CLI takes any --hiveconf.
			return catalog.RefusedSetting(setting.Key, objection)
		}
	}
	for _, name := range r.options.InitFiles {
		if err := r.include(ctx, included{name: name, jobs: new(int)}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// start gives the dry run the state of a new connection.
func (r *dryRun) start() {
	r.database, r.variables = strings.ToLower(cmp.Or(r.options.Database, "default")), map[string]string{}
	for _, variable := range r.options.HiveVars {
		r.variables[variable.Key] = variable.Value
	}
	r.written, r.fixed, r.unresolved, r.shared = map[string]string{}, map[string]hive.Assignment{}, map[string]bool{}, nil
	for _, setting := range r.options.HiveConf {
		r.written[canonical(setting.Key)] = setting.Value
	}
	if r.options.Engine != "" {
		r.written[conf.ExecutionEngine.Name] = string(r.options.Engine)
	}
	if session := r.options.session; session != nil {
		r.fixed, r.macros = session.assignments(r.fresh), maps.Clone(session.macros)
	}
	r.untuned, r.reassigned = maps.Clone(r.written), slices.Clone(conf.Tunable)
}

func (r *dryRun) follow(ctx context.Context, file string, script *hql.Script) error {
	r.file, r.script = file, script
	misreadings := script.Misreadings
	for index, statement := range script.Statements {
		misreadings = r.noteMisreadings(misreadings, statement.Line)
		if err := r.step(ctx, index, statement); err != nil {
			return fmt.Errorf("%s:%d: %w", file, statement.Line, err)
		}
	}
	r.noteMisreadings(misreadings, math.MaxInt)
	return nil
}

func (r *dryRun) step(ctx context.Context, index int, statement hql.Statement) error {
	filled, err := r.substitute(ctx, statement.Text)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = r.spend(statement.Text, filled.text)
	}
	if err != nil {
		return err
	}
	command, isCommand := hql.ParseCommand(filled.text)
	if !isCommand && !r.measuring {
		filled.text = hql.ExpandMacros(filled.text, r.macros)
		command = hql.Parse(filled.text)
	}
	switch {
	case command.Kind == hql.Query, command.Kind == hql.Modify, command.Kind == hql.Placeholder:
		return r.job(ctx, index, statement, command, filled)
	case command.Kind == hql.CreateTable && len(command.Inserts) > 0:
		return r.createAsSelect(ctx, index, statement, command, filled)
	}
	if command.Kind == hql.AlterTable {
		err = r.spendColumns(r.own(r.qualify(command.Table)))
	}
	if err != nil {
		return err
	}
	if err := r.judge(ctx, statement, command, filled); err != nil {
		return err
	}
	if name, ok := fileOf(command); ok {
		return r.runFile(ctx, index, statement, command, name)
	}
	switch command.Kind {
	case hql.Other:
		r.drop(command.Subject())
	case hql.Set, hql.BareSetting:
		return r.set(ctx, statement, command, len(filled.unresolved) == 0)
	case hql.Reset:
		r.reset(command)
	case hql.Beeline, hql.Dfs:
		r.movesFiles, r.unsettled = true, r.unsettled || changesFiles(command)
		r.beeline(command)
	case hql.Use:
		r.database = command.Database
	case hql.AddResource:
		r.addsJars = r.addsJars || command.Name == "jar"
	case hql.CreateFunction:
		r.functions[command.Name] = true
		if macro := command.Macro(); macro != nil && r.compiles() {
			r.macros[command.Name] = macro
		}
	case hql.CreateDatabase:
		r.homes[command.Database] = command.Location
		return r.createDatabase(ctx, command.Database)
	case hql.CreateTable:
		_, err = r.create(ctx, command)
	case hql.OtherJob:
		r.unsettled = true
		return r.job(ctx, index, statement, command, filled)
	default:
		return r.alter(ctx, command, filled.text, statement.Line)
	}
	return err
}

func (r *dryRun) createAsSelect(ctx context.Context, index int, statement hql.Statement, command hql.Command, filled substituted) error {
	if r.followsDDL() && r.within == nil {
		gap, err := r.objectionToDDL(ctx, command)
		if r.noteFault(statement, gap, false); err != nil {
			return err
		}
	}
	creates, err := r.create(ctx, command)
	if err != nil || !creates {
		r.account(hive.NothingOmitted)
		return err
	}
	return r.job(ctx, index, statement, command, filled)
}

// begin starts the facts of a statement with the state in force.
func (r *dryRun) begin(index int, position hql.Position) hive.Statement {
	if r.shared == nil {
		r.shared = &state{settings: r.inForce(r.written), untuned: r.inForce(r.untuned), fixed: maps.Clone(r.fixed)}
		if maps.Equal(r.shared.settings, r.shared.untuned) {
			r.shared.untuned = r.shared.settings
		}
	}
	s := hive.Statement{
		File: r.file, Position: position, Index: index, Settings: r.shared.settings, Untuned: r.shared.untuned, Fixed: r.shared.fixed,
		Assignments: r.assignments, Faults: r.faults, Reassigned: r.reassigned, Unread: r.unread, Secrets: r.options.Secrets,
	}
	r.assignments, r.faults, r.reassigned, r.unread.First = nil, nil, nil, false
	return s
}

// putBack leaves what begin gave to a statement for the next one.
func (r *dryRun) putBack(s *hive.Statement) {
	if len(r.assignments) > 0 {
		s.Assignments = append(s.Assignments, r.assignments...)
	}
	r.faults = append(s.Faults, r.faults...)
	r.assignments, r.unread.First = s.Assignments, r.unread.First || s.Unread.First
	for _, key := range s.Reassigned {
		r.noteReassigned(key.Name)
	}
}

func (r *dryRun) inForce(changed map[string]string) conf.Values {
	values := r.fresh.Clone()
	for _, key := range conf.All() {
		if value, ok := changed[key.Name]; ok {
			values[key.Name] = value
		}
	}
	return values
}

// qualify returns "database.table".
func (r *dryRun) qualify(name hql.TableName) string { return qualified(name, r.database) }

func qualified(name hql.TableName, database string) string {
	return cmp.Or(name.Database, database) + "." + name.Name
}
