package facts

import (
	"errors"
	"fmt"

	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

// StatementError is what kept the facts of one of a script's statements from being gathered.
type StatementError struct {
	File string
	Line int
	Err  error
}

func (e *StatementError) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e *StatementError) Unwrap() error { return e.Err }

// BadRequest reports whether an error is the asker's: a name that Hive refuses, a limit that is passed,
// or a question that the snapshot cannot answer. Setting is the key, where the server would open no session with it.
func BadRequest(err error) (setting string, is bool) {
	if request, ok := errors.AsType[*catalog.Refusal](err); ok {
		return request.Setting, true
	}
	return "", catalog.Unanswered(err)
}
