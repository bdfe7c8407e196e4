package jvm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Cached returns a directory that build has filled, once per name and inputs, across processes.
// An entry is built in place, because a JDK records its own path, and never changes afterwards.
func Cached(name string, inputs []string, build func(dir string) error) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	dir := filepath.Join(root, "hiveset", fmt.Sprintf("%s-%x", name, sum[:6]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	if _, err := os.Stat(filepath.Join(dir, completeMarker)); err == nil {
		return dir, nil
	}
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o750)); err != nil {
		return "", err
	}
	if err := build(dir); err != nil {
		return "", fmt.Errorf("prepare %s: %w", name, err)
	}
	return dir, os.WriteFile(filepath.Join(dir, completeMarker), nil, 0o600)
}

const completeMarker = "complete"

// LookPath finds a program, or says what to install.
func LookPath(program, remedy string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is %w: %s", program, errNotInstalled, remedy)
	}
	return path, nil
}

// Run runs a command to its end and quotes the last of its output if it fails.
func Run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, Tail(string(output)))
	}
	return nil
}

// Tail returns as much of the end of a log as an error should quote.
func Tail(text string) string {
	const enoughForStackTraces = 8000
	return text[max(0, len(text)-enoughForStackTraces):]
}

// InstallFromConda makes dir/env with one package from conda-forge.
func InstallFromConda(dir, spec, need string) error {
	micromamba, err := LookPath("micromamba", need)
	if err != nil {
		return err
	}
	return Run(exec.Command(micromamba, "create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "env"), "--override-channels", "--channel", "conda-forge", spec))
}
