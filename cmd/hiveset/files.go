package main

import (
	"bytes"
	"io"
	"os"
	"strings"
)

// maxSmallFileBytes bounds a template and a password file.
const maxSmallFileBytes = 1 << 20

func readAtMost(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// readText returns a small UTF-8 file without its byte-order mark.
func readText(path string) (string, error) {
	data, err := readAtMost(path, maxSmallFileBytes+1)
	switch {
	case err != nil:
		return "", usageError{err}
	case len(data) > maxSmallFileBytes:
		return "", usagef("%s is over the size limit of %d MiB", path, maxSmallFileBytes>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return "", usagef("%s has NUL bytes, so it is UTF-16 or binary: save it as UTF-8", path)
	}
	return strings.TrimPrefix(string(data), "\uFEFF"), nil
}
