package worth

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
)

// saved returns the result that a directory holds for the inputs, or else makes one and adds it there.
// Without a directory nothing is kept.
func saved[T any](directory string, inputs []string, produce func() (T, error)) (result T, err error) {
	if directory == "" {
		return produce()
	}
	path := filepath.Join(directory, digest(inputs)+".json")
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, errors.Join(err, json.Unmarshal(text, &result))
	}
	if result, err = produce(); err != nil {
		return result, err
	}
	if text, err = json.Marshal(result); err != nil {
		return result, err
	}
	// An interrupt must not leave half a file.
	if err := bench.WriteFile(path+".part", string(text)); err != nil {
		return result, err
	}
	return result, os.Rename(path+".part", path)
}

func digest(value any) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", value)))
}
