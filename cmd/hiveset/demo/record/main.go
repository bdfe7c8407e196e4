// Command record makes the demo's snapshot again from a real Hive 3. From the top of the repository:
//
//	go run ./cmd/hiveset/demo/record
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	user     = "etl"
	script   = "cmd/hiveset/demo/load.hql"
	snapshot = "cmd/hiveset/demo/snapshot.json"
)

// commands are those that --demo must be able to answer.
var commands = [][]string{
	{"prepend", script, "--rewrite"},
	{"stats", "ods.clicks", "dw.clicks", "dw.orders"},
	{"suggest", "ods.clicks"},
	{"suggest", "-f", script, "--engine", "tez"},
	{"audit"},
}

func main() {
	if err := record(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "record:", err)
		os.Exit(1)
	}
}

func record(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "hiveset-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	hiveset, part, root := filepath.Join(dir, "hiveset"), filepath.Join(dir, "part.json"), filepath.Join(dir, "warehouse")
	if err := run("go", "build", "-o", hiveset, "./cmd/hiveset"); err != nil {
		return err
	}
	if err := os.Mkdir(root, 0o750); err != nil {
		return err
	}
	server, err := startServer(root)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := fillWarehouse(ctx, server, root); err != nil {
		return err
	}

	cluster, err := startCluster()
	if err != nil {
		return err
	}
	defer cluster.Stop()
	flags := []string{"-u", server.URL("default"), "-n", user, "--record", part, "--resource-manager", cluster.Web, "--name-node", cluster.HDFS.Web}

	whole := recording{}
	for _, command := range commands {
		if err := run(hiveset, slices.Concat(command, flags)...); err != nil {
			return err
		}
		if err := whole.add(part); err != nil {
			return err
		}
	}
	text, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	if bytes.Contains(text, []byte(dir)) || bytes.Contains(text, []byte(server.Dir)) {
		return fmt.Errorf("the recording names a local directory:\n%s", text)
	}
	return os.WriteFile(snapshot, append(text, '\n'), 0o600)
}

func run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}

// recording holds a snapshot's sections, most of which map a question to the server's answer.
type recording map[string]json.RawMessage

// add takes in the answers of another snapshot of the same server.
func (r recording) add(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var other recording
	if err := json.Unmarshal(text, &other); err != nil {
		return err
	}
	for name, section := range other {
		var known, added recording
		if json.Unmarshal(r[name], &known) == nil && json.Unmarshal(section, &added) == nil {
			maps.Copy(known, added)
			if section, err = json.Marshal(known); err != nil {
				return err
			}
		}
		r[name] = section
	}
	return nil
}
