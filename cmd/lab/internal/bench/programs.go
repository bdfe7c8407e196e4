package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

// ScriptName is the file that Beeline runs.
const ScriptName = "job.hql"

// Output is how a program ended.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Rows returns the values of each line that Beeline printed.
func (o Output) Rows() (rows [][]string) {
	for _, line := range strings.FieldsFunc(o.Stdout, func(r rune) bool { return r == '\r' || r == '\n' }) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func (b *Bench) workDir() string { return filepath.Join(b.scratch, "work") }

// Save writes a file to the directory in which hiveset and Beeline run.
func (b *Bench) Save(name, content string) error {
	return WriteFile(filepath.Join(b.workDir(), name), content)
}

// Hiveset runs a command, against the server unless url is "". It builds the binary on first use.
// An exit status is no error.
func (b *Bench) Hiveset(ctx context.Context, url, command string, args ...string) (Output, error) {
	path := filepath.Join(b.scratch, "hiveset")
	if _, err := os.Stat(path); err != nil {
		build := exec.CommandContext(ctx, "go", "build", "-o", path, "github.com/hiveset/hiveset/cmd/hiveset")
		if output, err := build.CombinedOutput(); err != nil {
			return Output{}, fmt.Errorf("build hiveset: %w: %s", err, output)
		}
	}
	if url != "" {
		args = append([]string{"-u", url, "-n", User}, args...)
	}
	return b.execute(ctx, path, append([]string{command}, args...))
}

// Ask returns what a command of hiveset prints, with or without findings. One that cannot finish is an error.
func (b *Bench) Ask(ctx context.Context, url, command string, args ...string) (string, error) {
	const exitFindings = 1
	out, err := b.Hiveset(ctx, url, command, args...)
	if err == nil && out.Status != 0 && out.Status != exitFindings {
		err = fmt.Errorf("hiveset %s %q: exit status %d: %s", command, args, out.Status, out.Stderr)
	}
	return out.Stdout, err
}

// execute runs a program away from the user's environment, project file and history.
func (b *Bench) execute(ctx context.Context, program string, args []string) (Output, error) {
	err := os.MkdirAll(b.workDir(), 0o750)
	if err != nil {
		return Output{}, err
	}
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = b.workDir(), []string{"HOME=" + b.workDir(), "PATH=" + os.Getenv("PATH")}
	command.Stdout, command.Stderr = &stdout, &stderr
	if err = command.Run(); errors.As(err, new(*exec.ExitError)) {
		err = ctx.Err()
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}, err
}

var (
	errorLine  = regexp.MustCompile(`(?m)\bError: .*|^hiveset: .*|.*: error: .*`)
	lostServer = regexp.MustCompile(`Could not open client transport|TTransportException`)
)

// Beeline runs a script, and prints its rows with tabs. Given flags for the relay,
// it goes through `hiveset beeline`. The error of a script that fails is one that Refused knows.
func (b *Bench) Beeline(ctx context.Context, url, script string, relay ...string) (out Output, err error) {
	beeline, err := hivetest.InstallBeeline(b.Version)
	if err := cmp.Or(err, b.Save(ScriptName, script)); err != nil {
		return out, err
	}
	own := []string{"--silent=true", "--showHeader=false", "--outputformat=tsv2"}
	if len(relay) == 0 {
		out, err = b.execute(ctx, beeline, append([]string{"-u", url, "-n", User, "-f", ScriptName, "-p", "any"}, own...))
	} else {
		out, err = b.Hiveset(ctx, url, "beeline", slices.Concat(relay, []string{"-f", ScriptName, "--beeline", beeline, "--"}, own)...)
	}
	if err != nil || out.Status == 0 {
		return out, err
	}
	// Without an error from a statement, the failure is Beeline's or the server's, and must not count as the script's.
	printed := out.Stdout + out.Stderr
	if !errorLine.MatchString(printed) || lostServer.MatchString(printed) {
		return out, fmt.Errorf("beeline: exit status %d: %s", out.Status, printed)
	}
	return out, &hs2.StatementError{Message: strings.Join(errorLine.FindAllString(printed, -1), " | ")}
}
