package hs2

import (
	"slices"

	"github.com/hiveset/hiveset/hive/hs2/internal/kerberos"
)

// Level i of protections is bit i of the server's offer (RFC 4752).
const signedLevel, sealedLevel = 1, 2

// loginKerberos runs SASL's GSSAPI mechanism, and takes the strongest protection on offer
// if that is at least the one named.
func (s *socket) loginKerberos(t *kerberos.Ticket, least string) error {
	context, err := t.Establish(func(token []byte) ([]byte, error) { return s.saslBegin("GSSAPI", saslOK, token) })
	if err != nil {
		return err
	}
	token, err := s.saslStep(saslMessage(saslOK, nil))
	if err != nil {
		return err
	}
	offer, err := context.Unwrap(token)
	if err != nil || len(offer) != 4 {
		return kerberos.ErrImpostor
	}
	level := sealedLevel
	for level > 0 && offer[0]&(1<<level) == 0 {
		level--
	}
	if level < slices.Index(protections, least) {
		return tooWeak(least, protections[level])
	}
	choice := []byte{1 << level, 0, 0, 0}
	if level >= signedLevel {
		copy(choice[1:], []byte{0xff, 0xff, 0xff}) // the largest frame that we take
		s.layer = context
	}
	if token, err = context.Wrap(choice); err != nil {
		return err
	}
	if level == sealedLevel {
		context.Seal()
	}
	_, err = s.saslStep(saslMessage(saslComplete, token))
	return err
}
