package catalog

import (
	"fmt"

	"github.com/hiveset/hiveset/hive/conf"
)

// asker is what every part of a catalog asks through.
type asker struct {
	known *snapshot
	// session is nil where there is no server.
	session  *session
	progress func(string)
	secrets  *conf.Secrets
}

func (a asker) major() int { return a.known.Server.Version.Major() }

// answer is a value, or Hive's refusal to give it.
type answer[T any] struct {
	Value    T        `json:"value,omitzero"`
	Rejected *Refusal `json:"rejected,omitempty"`
}

// remember returns the answer kept under key, asking the server if there is none.
func remember[T any](a asker, answers map[string]answer[T], key, what string, ask func() (T, error)) (T, error) {
	defer a.claim(answers, key)()
	known, ok := answers[key]
	if !ok {
		if a.session == nil {
			return known.Value, unrecorded(what)
		}
		a.progress("reading " + what)
		value, err := ask()
		if failed(err) {
			return known.Value, fmt.Errorf("reading %s: %w", what, err)
		}
		if known.Rejected = Refused(err); err == nil {
			known.Value = value
		} else {
			known.Rejected.Message = a.secrets.MaskPieces(known.Rejected.Message)
		}
		answers[key] = known
	}
	if known.Rejected != nil {
		return known.Value, known.Rejected
	}
	return known.Value, nil
}

// optional takes a question without an answer for an unknown.
func optional[T any](value T, err error) (T, error) {
	if Unanswered(err) {
		var unknown T
		return unknown, nil
	}
	return value, err
}
