package hs2

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/hs2/internal/delegation"
	"github.com/hiveset/hiveset/hive/hs2/internal/digest"
)

// The variables in which Hive's own driver looks for tokens.
const (
	tokenFileVariable = "HADOOP_TOKEN_FILE_LOCATION"
	jwtVariable       = "JWT"
)

// readTokens finds the delegation token or the JWT that the URL asks for.
func (e *endpoint) readTokens() error {
	switch {
	case e.parts.jwt():
		if !e.parts.http() {
			return fmt.Errorf("a JWT needs %s=http", partTransport)
		}
		if e.jwt = strings.TrimSpace(cmp.Or(e.parts.get(partJWT), e.getenv(jwtVariable))); e.jwt == "" {
			return fmt.Errorf("auth=jwt needs a token in the variable %s, or in ;%s=", jwtVariable, partJWT)
		}
		e.secrets = append(slices.Clone(e.secrets), e.jwt)
	case e.parts.delegated():
		path := e.getenv(tokenFileVariable)
		if path == "" {
			return fmt.Errorf("auth=delegationToken needs the variable %s, which a scheduler sets for its jobs", tokenFileVariable)
		}
		file, err := os.ReadFile(path)
		if err == nil {
			e.token, err = delegation.ForHiveServer(file)
		}
		if err != nil {
			return fmt.Errorf("cannot use the file in %s: %w", tokenFileVariable, err)
		}
		e.secrets = append(slices.Clone(e.secrets), e.token.Header())
	}
	return nil
}

// loginToken runs SASL's DIGEST-MD5, and takes the strongest protection on offer if that is at least the one named.
func (s *socket) loginToken(token *delegation.Token, least string) error {
	challenge, err := s.saslBegin("DIGEST-MD5", saslOK, nil)
	if err != nil {
		return err
	}
	user, password := token.Login()
	exchange, err := digest.Answer(challenge, user, password)
	if err != nil {
		return err
	}
	if slices.Index(protections, exchange.Protection) < slices.Index(protections, least) {
		return tooWeak(least, exchange.Protection)
	}
	last, err := s.saslStep(saslMessage(saslOK, exchange.Response))
	if err != nil {
		return err
	}
	layer, err := exchange.Finish(last)
	if layer != nil {
		s.layer = layer
	}
	return err
}

// tokenRefused explains a refusal of either kind of token.
func (e *endpoint) tokenRefused(reason string) error {
	if e.parts.jwt() {
		return &loginError{e.errorf("the server refused the JWT: it has expired, or its key is not one that the server trusts (%s)", reason)}
	}
	return e.errorf("the server refused the delegation token: it has expired or was cancelled, or another server issued it (%s)", reason)
}
