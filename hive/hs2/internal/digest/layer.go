package digest

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rc4"
	"encoding/binary"
	"errors"
	"slices"
)

// Layer signs frames, and under auth-conf encrypts them.
type Layer struct{ out, in *direction }

type direction struct {
	signingKey []byte
	cipher     *rc4.Cipher // nil unless frames are encrypted
	sequence   uint32
}

// A frame ends with its signature, then a version and a sequence number in the clear.
const signatureBytes, trailerBytes = 10, 6

var errAltered = errors.New("a reply was altered on its way")

func (e *Exchange) direction(way string) *direction {
	d := &direction{signingKey: hash(string(e.secret) + "Digest session key to " + way + " signing key magic constant")}
	if e.Protection == "auth-conf" {
		d.cipher, _ = rc4.NewCipher(hash(string(e.secret) + "Digest H(A1) to " + way + " sealing key magic constant")) // Any MD5 sum is a valid key.
	}
	return d
}

// next returns the signature and the trailer of the next message.
func (d *direction) next(message []byte) (signature, trailer []byte) {
	trailer = binary.BigEndian.AppendUint32([]byte{0, 1}, d.sequence)
	d.sequence++
	mac := hmac.New(md5.New, d.signingKey)
	mac.Write(trailer[2:])
	mac.Write(message)
	return mac.Sum(nil)[:signatureBytes], trailer
}

func (d *direction) crypt(data []byte) []byte {
	if d.cipher != nil {
		d.cipher.XORKeyStream(data, data)
	}
	return data
}

// Wrap makes a frame of a message.
func (l *Layer) Wrap(message []byte) ([]byte, error) {
	signature, trailer := l.out.next(message)
	return append(l.out.crypt(slices.Concat(message, signature)), trailer...), nil
}

// Unwrap returns a frame's message.
func (l *Layer) Unwrap(frame []byte) ([]byte, error) {
	end := len(frame) - trailerBytes
	if end < signatureBytes {
		return nil, errAltered
	}
	message := l.in.crypt(frame[:end])[:end-signatureBytes]
	if !hmac.Equal(slices.Concat(l.in.next(message)), frame[len(message):]) {
		return nil, errAltered
	}
	return message, nil
}
