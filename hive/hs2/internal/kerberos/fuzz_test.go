package kerberos

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

// acceptor is the server's end of a context. It signs with gokrb5's tokens, and seals as RFC 4121, 4.2.4 says.
type acceptor struct {
	key    types.EncryptionKey
	cipher etype.EType
	sealed bool
}

const firstSequence = 5

var keyBytes = map[int32]int{
	etypeID.AES128_CTS_HMAC_SHA1_96: 16, etypeID.AES256_CTS_HMAC_SHA1_96: 32,
	etypeID.AES128_CTS_HMAC_SHA256_128: 16, etypeID.AES256_CTS_HMAC_SHA384_192: 32,
}

func newAcceptor(t testing.TB, keyIndex uint8, sealed bool) acceptor {
	keyType := aesTypes[int(keyIndex)%len(aesTypes)]
	cipher, err := crypto.GetEtype(keyType)
	must(t, err)
	return acceptor{types.EncryptionKey{KeyType: keyType, KeyValue: bytes.Repeat([]byte{7}, keyBytes[keyType])}, cipher, sealed}
}

func (a acceptor) initiator() *Context {
	return &Context{key: a.key, cipher: a.cipher, sealed: a.sealed, sent: firstSequence, received: firstSequence}
}

func (a acceptor) wrap(t testing.TB, message []byte, filler uint8, rotation uint16) []byte {
	var token []byte
	if a.sealed {
		header := []byte{5, 4, 3, 0xff, 0, filler, 0, 0, 0, 0, 0, 0, 0, 0, 0, firstSequence}
		plain := slices.Concat(message, make([]byte, filler), header)
		_, encrypted, err := a.cipher.EncryptMessage(a.key.KeyValue, plain, keyusage.GSSAPI_ACCEPTOR_SEAL)
		must(t, err)
		token = slices.Concat(header, encrypted)
	} else {
		signed := gssapi.WrapToken{
			Flags: 1, EC: uint16(a.cipher.GetHMACBitLength() / 8), SndSeqNum: firstSequence,
			Payload: append([]byte{}, message...), // gokrb5 refuses nil
		}
		must(t, signed.SetCheckSum(a.key, keyusage.GSSAPI_ACCEPTOR_SEAL))
		var err error
		token, err = signed.Marshal()
		must(t, err)
	}
	binary.BigEndian.PutUint16(token[6:], rotation)
	header, body := token[:16], token[16:]
	cut := len(body) - int(rotation)%len(body)
	return slices.Concat(header, body[cut:], body[:cut])
}

func (a acceptor) unwrap(t testing.TB, token []byte) []byte {
	if a.sealed {
		header := []byte{5, 4, 2, 0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, firstSequence}
		plain, err := a.cipher.DecryptMessage(a.key.KeyValue, token[16:], keyusage.GSSAPI_INITIATOR_SEAL)
		must(t, err)
		message, covered := bytes.CutSuffix(plain, header)
		if !covered || !bytes.HasPrefix(token, header) {
			t.Fatalf("wrong header in %x, which holds %x", token, plain)
		}
		return message
	}
	var signed gssapi.WrapToken
	must(t, signed.Unmarshal(token, false))
	_, err := signed.Verify(a.key, keyusage.GSSAPI_INITIATOR_SEAL)
	must(t, err)
	return signed.Payload
}

// FuzzUnwrap takes its bytes first as a token, and then as a message to send each way.
func FuzzUnwrap(f *testing.F) {
	genuine := []byte("the only message that the server has sent")
	for keyIndex := range uint8(len(aesTypes)) {
		for _, sealed := range []bool{false, true} {
			server := newAcceptor(f, keyIndex, sealed)
			f.Add(keyIndex, sealed, uint8(0), uint16(0), server.wrap(f, genuine, 0, 0))
			f.Add(keyIndex, sealed, uint8(16), uint16(28), server.wrap(f, genuine, 16, 28))
			f.Add(keyIndex, sealed, uint8(0), uint16(1000), []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, keyIndex uint8, sealed bool, filler uint8, rotation uint16, data []byte) {
		server := newAcceptor(t, keyIndex, sealed)
		// RFC 4121 leaves some of the header unprotected, so a changed token may pass, but not with a changed message.
		if got, err := server.initiator().Unwrap(data); err == nil && !bytes.Equal(got, genuine) {
			t.Errorf("took %q, which the server never sent", got)
		}

		client := server.initiator()
		sent, err := client.Wrap(data)
		must(t, err)
		if got := server.unwrap(t, sent); !bytes.Equal(got, data) {
			t.Errorf("the server read %q", got)
		}
		if _, err := server.initiator().Unwrap(sent); err == nil {
			t.Error("took its own token for the server's")
		}
		reply := server.wrap(t, data, filler, rotation)
		if got, err := client.Unwrap(reply); err != nil || !bytes.Equal(got, data) {
			t.Errorf("the client read %q, %v", got, err)
		}
		if _, err := client.Unwrap(reply); err == nil {
			t.Error("took a token twice")
		}
	})
}
