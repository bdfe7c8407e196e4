// Package delegation reads HiveServer2's token from the file in which Hadoop hands a job its credentials.
package delegation

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
)

// Token is a Hadoop delegation token.
type Token struct {
	Identifier, Password []byte
	Kind, Service        string
	// alias is its name in the file.
	alias string
}

const (
	hiveKind = "HIVE_DELEGATION_TOKEN"
	// The metastore's tokens are of the same kind. HiveServer2 marks its own with
	// this service, and Hive 4's driver also takes one under this alias.
	serverService = "hiveserver2ClientToken"
	serverAlias   = "hive"
)

var errDamaged = errors.New("it is cut short or damaged")

// ForHiveServer returns the token of a credentials file, in either of Hadoop's formats.
func ForHiveServer(file []byte) (*Token, error) {
	body, ok := bytes.CutPrefix(file, []byte("HDTS"))
	if !ok || len(body) == 0 || body[0] > 1 {
		return nil, errors.New("it is not a Hadoop token file")
	}
	read := readWritable
	if body[0] == 1 {
		read = readProtobuf
	}
	tokens, err := read(body[1:])
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(tokens, func(t Token) bool { return t.Kind == hiveKind && t.Service == serverService })
	if at < 0 {
		at = slices.IndexFunc(tokens, func(t Token) bool { return t.Kind == hiveKind && t.alias == serverAlias })
	}
	if at < 0 {
		return nil, fmt.Errorf("none of its %d tokens is for HiveServer2; in Oozie, give the action a hive2 credential", len(tokens))
	}
	return &tokens[at], nil
}

// Login returns the token as SASL's user name and password.
func (t *Token) Login() (user, password string) {
	return base64.StdEncoding.EncodeToString(t.Identifier), base64.StdEncoding.EncodeToString(t.Password)
}

// Header returns the token as an HTTP header carries it.
func (t *Token) Header() string {
	var writable []byte
	for _, field := range [][]byte{t.Identifier, t.Password, []byte(t.Kind), []byte(t.Service)} {
		writable = append(appendCount(writable, len(field)), field...)
	}
	return base64.RawURLEncoding.EncodeToString(writable)
}
