package hivetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

const descriptionName = "server.json"

func (s *Server) describe() error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.Dir, descriptionName), text, 0o600)
}

// Attach returns the server that another process runs in that directory. Stop leaves it running.
func Attach(dir string) (*Server, error) {
	text, err := os.ReadFile(filepath.Join(dir, descriptionName))
	if err != nil {
		return nil, fmt.Errorf("no test server runs in %s: %w", dir, err)
	}
	s := &Server{jvm: &jvm.Daemon{Log: filepath.Join(dir, jvm.LogName)}}
	err = json.Unmarshal(text, s)
	s.onHDFS = strings.HasPrefix(s.Warehouse, "hdfs:")
	return s, err
}
