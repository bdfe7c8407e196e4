package verdicts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// class is how a script ended in Beeline.
type class string

const (
	ran             class = "ran"
	failedToCompile class = "failed to compile"
	brokeLimit      class = "broke a limit"
	lostItsLoad     class = "lost its load to a SET"
	failedOtherwise class = "failed otherwise"
)

type outcome struct {
	Class class  `json:"class"`
	Error string `json:"error,omitempty"`
}

var (
	errorLine = regexp.MustCompile(`(?m)\bError: .*`)
	// Tasks tell their limit only to the server's log, and the move of the results to Beeline or the log.
	limitWords = regexp.MustCompile(`(?i)Number of dynamic partitions created is \d+, which is more than \d+|` +
		`Maximum was set to:? \d+|total number of created files now is \d+, which exceeds \d+`)
)

// classify reads the end of a script from Beeline's output and from what the server logged meanwhile.
func classify(s script, succeeded bool, output, serverLog string) outcome {
	line, limit := fmt.Sprintf("%.400s", errorLine.FindString(output)), limitWords.FindString(output+serverLog)
	switch {
	case succeeded && s.fault == swallowedLoad:
		return outcome{Class: lostItsLoad}
	case succeeded:
		return outcome{Class: ran}
	case limit != "":
		return outcome{brokeLimit, limit}
	// Hive 4 says "while compiling" of a failed task too.
	case strings.Contains(line, "while compiling statement") && !strings.Contains(line, "Execution Error"):
		return outcome{failedToCompile, line}
	}
	return outcome{failedOtherwise, line}
}

const recordFormat = 1

// record is one line of a file of outcomes.
type record struct {
	Format int              `json:"format"`
	Hive   hivetest.Version `json:"hive"`
	Digest string           `json:"digest"`
	outcome
}

// outcomes holds what Beeline did on one version, by digest, and keeps it in a file if it has a path.
type outcomes struct {
	path    string
	version hivetest.Version
	known   map[string]outcome
}

func readOutcomes(path string, version hivetest.Version) (outcomes, error) {
	o := outcomes{path, version, map[string]outcome{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return o, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return o, fmt.Errorf("read %s: %w", path, err)
		}
		if r.Format != recordFormat {
			return o, fmt.Errorf("%s has format %d: want %d", path, r.Format, recordFormat)
		}
		if r.Hive == version {
			o.known[r.Digest] = r.outcome
		}
	}
	return o, err
}

func (o outcomes) add(digest string, got outcome) error {
	if o.path == "" {
		return nil
	}
	file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(record{recordFormat, o.version, digest, got}), file.Close())
}
