package hs2

import (
	"encoding/binary"
	"fmt"
	"io"
)

// The statuses of Thrift's SASL negotiation.
const (
	saslStart    = 1
	saslOK       = 2
	saslBad      = 3
	saslError    = 4
	saslComplete = 5
)

// protections are SASL's levels, weakest first.
var protections = []string{"auth", "auth-int", "auth-conf"}

func tooWeak(least, offered string) error {
	return fmt.Errorf("the URL asks for %s=%s, and the server offers only %s", partQOP, least, offered)
}

// maxSASLBytes is well above the largest Kerberos token.
const maxSASLBytes = 1 << 20

// saslRefusal is the server's reason for ending a negotiation.
type saslRefusal struct{ reason string }

func (r *saslRefusal) Error() string { return r.reason }

func saslMessage(status byte, payload []byte) []byte { return appendFrame([]byte{status}, payload) }

// saslBegin names the mechanism, sends its first message and returns the server's answer.
func (s *socket) saslBegin(mechanism string, status byte, first []byte) ([]byte, error) {
	return s.saslStep(append(saslMessage(saslStart, []byte(mechanism)), saslMessage(status, first)...))
}

func (s *socket) saslStep(message []byte) ([]byte, error) {
	if err := s.write(message); err != nil {
		return nil, err
	}
	var head [5]byte
	if n, err := io.ReadFull(patientReader{s}, head[:]); err != nil {
		if n > 0 && head[0] > saslComplete {
			return nil, &foreignReply{head: head[:n]}
		}
		return nil, err
	}
	status, size := head[0], binary.BigEndian.Uint32(head[1:])
	if status < saslOK || status > saslComplete || size > maxSASLBytes {
		return nil, &foreignReply{head: head[:]}
	}
	payload, err := readGrowing(patientReader{s}, int64(size))
	if err == nil && (status == saslBad || status == saslError) {
		err = &saslRefusal{reason: string(payload)}
	}
	return payload, err
}

// loginPlain serves Hive's NONE, LDAP, PAM and CUSTOM modes.
func (s *socket) loginPlain(user, password string) error {
	_, err := s.saslBegin("PLAIN", saslComplete, []byte("\x00"+user+"\x00"+password))
	return err
}
