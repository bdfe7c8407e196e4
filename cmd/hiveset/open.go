package main

import (
	"bytes"
	_ "embed"
	"errors"

	"github.com/hiveset/hiveset/rules/checker"
)

// withChecker opens the source that sourceFlags name and calls use. Then it
// saves the recording, if one is wanted, and closes the session.
func (c *call) withChecker(use func(*checker.Checker) error) error {
	if err := c.readSession(readSessionArguments(c.passedOn)); err != nil {
		return err
	}
	if err := c.chooseSource(); err != nil {
		return err
	}
	opened, err := checker.Open(c.ctx, c.config)
	if err != nil {
		return c.withSourceChoices(err)
	}
	defer opened.Close()
	c.opened.Store(opened)
	if err := use(opened); err != nil || !c.given("record") {
		return err
	}
	var snapshot bytes.Buffer
	if err := opened.Record(c.ctx, &snapshot); err != nil {
		return err
	}
	return replaceFile(c.flags.String("record"), snapshot.Bytes())
}

func (c *call) chooseSource() error {
	mode, err := c.serverlessMode()
	switch {
	case err != nil:
		return err
	case mode == "":
		return c.readPasswordFile()
	case mode == "demo":
		c.config.SnapshotReader = bytes.NewReader(demoSnapshot)
	case mode != "snapshot":
		c.config.Offline = true
	case c.flags.String("snapshot") == "": // To the checker that would mean the server.
		return usagef("--snapshot needs a file")
	default:
		c.config.Snapshot = c.flags.String("snapshot")
	}
	return nil
}

// serverlessMode returns the flag that stands in for a server, or "".
func (a *arguments) serverlessMode() (string, error) {
	var modes []string
	for _, name := range []string{"files", "offline", "snapshot", "demo", "record"} {
		if a.given(name) {
			modes = append(modes, name)
		}
	}
	if len(modes) > 1 && modes[0] == "files" && modes[1] != "record" {
		modes = modes[1:] // Numbers can be tried against a recorded server's settings.
	}
	switch {
	case len(modes) > 1:
		return "", usagef("--%s and --%s do not go together", modes[0], modes[1])
	case len(modes) == 0 || modes[0] == "record":
		return "", nil
	case a.flags.Bool("probe") && (modes[0] == "offline" || modes[0] == "files"):
		return "", usagef("--probe needs a server, so it does not go with --%s", modes[0])
	}
	return modes[0], nil
}

// withSourceChoices puts the lack of a server in terms of this command's flags.
func (a *arguments) withSourceChoices(err error) error {
	if !errors.Is(err, checker.ErrNoServer) {
		return err
	}
	choices := "-u URL or set HIVESET_URL"
	for _, name := range []string{"offline", "demo"} {
		if findFlag(a.flags.Command.Flags, name) != nil {
			choices += ", or use --" + name
		}
	}
	return usagef("no server: give %s", choices)
}

// The demo is a script that Hive would kill, and a recording of the real server
// that it was checked against.
var (
	//go:embed demo/load.hql
	demoText []byte
	//go:embed demo/snapshot.json
	demoSnapshot []byte
)

func demoScript() *checker.Script { return &checker.Script{Name: "load.hql", Text: demoText} }
