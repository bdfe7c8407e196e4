package kerberos

import (
	"errors"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// aesTypes are the keys that use the tokens of RFC 4121. RC4 and DES have formats of their own.
var aesTypes = []int32{
	etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
	etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128,
}

// ErrImpostor is an answer that the holder of the service's key would not give.
var ErrImpostor = errors.New("the server could not prove that it is the principal in the URL")

// Establish shows the ticket, and has the server prove that it could read it.
// Exchange sends a token and returns the server's answer.
func (t *Ticket) Establish(exchange func(token []byte) ([]byte, error)) (*Context, error) {
	if !slices.Contains(aesTypes, t.key.KeyType) {
		return nil, errors.New("RC4 and DES session keys are not supported in binary mode: the server's principal needs an AES key")
	}
	wanted := []int{gssapi.ContextFlagMutual, gssapi.ContextFlagSequence, gssapi.ContextFlagInteg, gssapi.ContextFlagConf}
	request, err := spnego.NewKRB5TokenAPREQ(t.client, t.Ticket, t.key, wanted, []int{flags.APOptionMutualRequired})
	if err != nil {
		return nil, err
	}
	token, err := request.Marshal()
	if err := errors.Join(err, request.APReq.DecryptAuthenticator(t.key)); err != nil {
		return nil, err
	}
	if token, err = exchange(token); err != nil {
		return nil, err
	}
	sent := request.APReq.Authenticator
	proof, ok := readProof(token, t.key)
	if !ok || !proof.CTime.Equal(sent.CTime) || proof.Cusec != sent.Cusec {
		return nil, ErrImpostor
	}
	c := &Context{key: t.key, sent: uint64(sent.SeqNumber), received: uint64(uint32(proof.SequenceNumber))}
	if len(proof.Subkey.KeyValue) > 0 {
		c.key, c.flags = proof.Subkey, acceptorSubkey
	}
	c.cipher, err = crypto.GetEtype(c.key.KeyType)
	return c, err
}

func readProof(token []byte, key types.EncryptionKey) (proof messages.EncAPRepPart, ok bool) {
	var reply spnego.KRB5Token
	if reply.Unmarshal(token) != nil || !reply.IsAPRep() || len(reply.APRep.EncPart.Cipher) < shortestCipherText {
		return proof, false
	}
	plain, err := crypto.DecryptEncPart(reply.APRep.EncPart, key, keyusage.AP_REP_ENCPART)
	return proof, err == nil && proof.Unmarshal(plain) == nil
}
