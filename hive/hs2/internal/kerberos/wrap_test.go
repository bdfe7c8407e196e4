package kerberos

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

// The live tests show that Java's tokens are read. This shows which are not, on a token that gokrb5 signs.
func TestUnwrapRefusesChangedTokens(t *testing.T) {
	key := types.EncryptionKey{KeyType: etypeID.AES128_CTS_HMAC_SHA1_96, KeyValue: bytes.Repeat([]byte{7}, 16)}
	signed := gssapi.WrapToken{Flags: sentByAcceptor, EC: 12, SndSeqNum: 5, Payload: []byte("a reply that is long enough to pass for a sealed one")}
	must(t, signed.SetCheckSum(key, keyusage.GSSAPI_ACCEPTOR_SEAL))
	token, err := signed.Marshal()
	must(t, err)
	fresh := func(sealed bool) *Context {
		return &Context{key: key, cipher: crypto.Aes128CtsHmacSha96{}, sealed: sealed, received: 5}
	}
	refuses := func(what string, c *Context, token []byte) {
		if _, err := c.Unwrap(token); !errors.Is(err, errTampered) {
			t.Errorf("%s: got %v", what, err)
		}
	}

	rotated := slices.Concat(token[:16], token[len(token)-12:], token[16:len(token)-12])
	rotated[7] = 12
	for _, intact := range [][]byte{token, rotated} {
		c := fresh(false)
		if got, err := c.Unwrap(intact); err != nil || !bytes.Equal(got, signed.Payload) {
			t.Errorf("got %q, %v", got, err)
		}
		refuses("replayed", c, intact)
	}
	refuses("only signed, where encryption was agreed", fresh(true), token)
	for size := range token {
		refuses("cut short", fresh(false), token[:size])
		refuses("cut short and sealed", fresh(true), token[:size])
	}
}
