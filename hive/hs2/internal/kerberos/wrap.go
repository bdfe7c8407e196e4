package kerberos

import (
	"bytes"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

// The layout of a wrap token (RFC 4121, 4.2.6.2): id, flags, filler, extra count, rotation, sequence number.
const (
	wrapHeaderBytes = 16
	sentByAcceptor  = 1
	sealedToken     = 2
	acceptorSubkey  = 4

	// shortestCipherText is a confounder and the longest AES checksum. gokrb5 panics on less.
	shortestCipherText = 16 + 24
)

var errTampered = errors.New("a reply failed Kerberos's integrity check")

// Context signs or encrypts messages. gokrb5 has no tokens that encrypt, rotate or count.
type Context struct {
	key            types.EncryptionKey
	cipher         etype.EType
	flags          byte
	sealed         bool
	sent, received uint64
}

// Seal turns from signing to encrypting, in both directions.
func (c *Context) Seal() { c.sealed = true }

// header returns a header with both counts zero, as the checksum covers it.
func (c *Context) header(direction byte, sequence uint64) []byte {
	flags := c.flags | direction
	if c.sealed {
		flags |= sealedToken
	}
	return binary.BigEndian.AppendUint64([]byte{0x05, 0x04, flags, 0xff, 0, 0, 0, 0}, sequence)
}

// Wrap returns the next token to send.
func (c *Context) Wrap(message []byte) ([]byte, error) {
	header := c.header(0, c.sent)
	c.sent++
	covered := slices.Concat(message, header)
	if c.sealed {
		_, encrypted, err := c.cipher.EncryptMessage(c.key.KeyValue, covered, keyusage.GSSAPI_INITIATOR_SEAL)
		return append(header, encrypted...), err
	}
	sum, err := c.cipher.GetChecksumHash(c.key.KeyValue, covered, keyusage.GSSAPI_INITIATOR_SEAL)
	binary.BigEndian.PutUint16(header[4:], uint16(len(sum)))
	return slices.Concat(header, message, sum), err
}

// Unwrap takes only the next token in sequence, under the protection that was agreed.
func (c *Context) Unwrap(token []byte) ([]byte, error) {
	header := c.header(sentByAcceptor, c.received)
	c.received++
	if len(token) <= wrapHeaderBytes {
		return nil, errTampered
	}
	extra, body := int(binary.BigEndian.Uint16(token[4:])), token[wrapHeaderBytes:]
	if rotation := int(binary.BigEndian.Uint16(token[6:])) % len(body); rotation > 0 {
		body = slices.Concat(body[rotation:], body[:rotation])
	}
	if c.sealed {
		copy(header[4:6], token[4:6])
		return c.decrypt(body, header, extra)
	}
	if extra > len(body) {
		return nil, errTampered
	}
	message := body[:len(body)-extra]
	sum, err := c.cipher.GetChecksumHash(c.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil || !hmac.Equal(sum, body[len(message):]) {
		return nil, errTampered
	}
	return message, nil
}

func (c *Context) decrypt(body, header []byte, filler int) ([]byte, error) {
	if len(body) < shortestCipherText {
		return nil, errTampered
	}
	plain, err := c.cipher.DecryptMessage(c.key.KeyValue, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
	padded, intact := bytes.CutSuffix(plain, header)
	if err != nil || !intact || filler > len(padded) {
		return nil, errTampered
	}
	return padded[:len(padded)-filler], nil
}
