package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/natefinch/atomic"
	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

func prependCommand() command {
	return command{
		name:    "prepend",
		summary: "put a block of SETs in front of each statement that needs one",
		usage:   "hiveset prepend SCRIPT [--in-place] [FLAG...]",
		description: `Prints the script with marked blocks of the settings that help it and are known
to keep its rows, and a last block that sets them back. Blocks from an earlier
run are replaced and a byte-order mark is dropped; every other byte is kept.
Exits 1 if a finding at or above --fail-on is still there after tuning.

Examples:
  hiveset prepend --demo
  hiveset prepend -u jdbc:hive2://host:10000/dw load.hql > tuned.hql
  hiveset prepend load.hql --in-place --rewrite`,
		flags: slices.Concat(tuningFlags(), historyFlags(), formatFlags(templates.Prepend.Names()), []cli.Flag{
			rewriteFlag(), fullFlag(),
			textFlag(inputGroup, "file", "tune this `SCRIPT`", "f"),
			switchFlag(outputGroup, "in-place", "replace the script instead of printing it"),
		}),
		run: runPrepend,
	}
}

func runPrepend(c *call) error {
	threshold, err := c.threshold()
	if err != nil {
		return err
	}
	c.config.Block, err = chooseFormat(c, templates.Prepend)
	if err != nil {
		return err
	}
	s, err := c.scriptToPrepend()
	if err != nil {
		return err
	}
	var tuned []byte
	var result report.Report
	err = c.withChecker(func(from *checker.Checker) (err error) {
		tuned, result, err = from.PrependScript(c.ctx, s)
		return err
	})
	if err != nil {
		return err
	}
	if c.given("template") {
		if _, err := hql.Read(tuned); err != nil {
			return usagef("%s must write whole SET statements and -- comments, and nothing else", c.flags.String("template"))
		}
	}
	switch {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case !c.given("in-place"):
		c.out.Write(tuned)
	case !bytes.Equal(tuned, s.Text):
		if err := replaceFile(s.Name, tuned); err != nil {
			return err
		}
	}
	return c.reportRemaining(result, threshold)
}

func (c *call) scriptToPrepend() (*checker.Script, error) {
	paths := c.scriptPaths()
	switch {
	case c.given("in-place") && (len(paths) == 0 || paths[0] == "-"):
		return nil, usagef("--in-place needs a script that is a file")
	case len(paths) == 0 && c.given("demo"):
		return demoScript(), nil
	case len(paths) != 1:
		return nil, usagef("prepend takes one script, and got %d", len(paths))
	}
	return c.readScript(paths[0])
}

// replacing is held while a file is written, so that the process does not end in the middle of that.
var replacing sync.Mutex

// replaceFile writes all of the data or none, and keeps the file's owner, its
// mode and any symbolic link to it.
func replaceFile(path string, data []byte) error {
	replacing.Lock()
	defer replacing.Unlock()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = atomic.WriteFile(path, bytes.NewReader(data))
	case !info.Mode().IsRegular(): // A rename would put a plain file in the place of a device or a pipe.
		return usagef("cannot write %s: it is not a regular file", path)
	default:
		err = replaceExisting(path, info, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replaceExisting(path string, old fs.FileInfo, data []byte) error {
	fresh, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-")
	if err != nil {
		return err
	}
	_, err = fresh.Write(data)
	sameOwner := giveOwner(fresh, old) == nil
	err = cmp.Or(err, fresh.Chmod(old.Mode()), fresh.Sync(), fresh.Close())
	switch {
	case err != nil:
	case sameOwner:
		err = atomic.ReplaceFile(fresh.Name(), path)
	default:
		// Only root can give a file away, so another user's is written where it lies.
		if err = os.WriteFile(path, data, old.Mode()); err != nil && !os.IsPermission(err) {
			return fmt.Errorf("%w; the new text is in %s", err, fresh.Name())
		}
	}
	_ = os.Remove(fresh.Name()) // A rename has taken it already.
	return err
}
