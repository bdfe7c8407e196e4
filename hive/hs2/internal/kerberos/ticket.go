// Package kerberos finds a user's credentials as MIT Kerberos does, gets tickets with them,
// and makes and checks the tokens of GSSAPI and SPNEGO. It knows nothing of Hive's protocol.
package kerberos

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

// Ticket is a Kerberos ticket, with its session key and its owner.
type Ticket struct {
	messages.Ticket
	key    types.EncryptionKey
	client *client.Client
}

// Client returns the ticket's owner, signed in.
func (t *Ticket) Client() *client.Client { return t.client }

// Service returns the principal that the ticket is for, with its realm.
func (t *Ticket) Service() string { return t.SName.PrincipalNameString() + "@" + t.Realm }

// ExchangeFor trades a ticket-granting ticket for one to a service, in its own realm or one that trusts it.
func (t *Ticket) ExchangeFor(service, realm string) (*Ticket, error) {
	granting, asked := t, t.Realm
	var err error
	if realm != t.Realm {
		if granting, err = t.request(grantingService(realm), asked); err != nil {
			return nil, fmt.Errorf("cannot get from the Kerberos realm %s to %s: %s", asked, realm, explainKDC(err, asked))
		}
	}
	granted, err := granting.request(types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, service), realm)
	if err != nil {
		return nil, fmt.Errorf("no Kerberos ticket for %s@%s: %s", service, realm, explainKDC(err, realm))
	}
	return granted, nil
}

func (t *Ticket) request(service types.PrincipalName, realm string) (*Ticket, error) {
	_, reply, err := t.client.TGSREQGenerateAndExchange(service, realm, t.Ticket, t.key, false)
	return &Ticket{Ticket: reply.Ticket, key: reply.DecryptedEncPart.Key, client: t.client}, err
}

// explainKDC goes by the text, as gokrb5 flattens the KDC's error into it.
func explainKDC(err error, realm string) string {
	for _, known := range []struct{ code, cause string }{
		{"S_PRINCIPAL_UNKNOWN", "the KDC does not know that principal; check principal in the URL"},
		{"C_PRINCIPAL_UNKNOWN", "the KDC does not know that user"},
		{"CLIENT_REVOKED", "the account is locked or disabled"},
		{"TKT_EXPIRED", "the ticket has expired; run kinit"},
		{"ERR_SKEW", "this machine's clock is too far from the KDC's"},
		{"PREAUTH_FAILED", "the key is out of date"},
		{"Decrypting_Error", "the key is out of date"},
		{"Networking_Error", "cannot reach a KDC of " + realm + "; check krb5.conf, or KRB5_CONFIG"},
	} {
		if strings.Contains(err.Error(), known.code) {
			return known.cause
		}
	}
	return oneline.Of(err.Error())
}

// SPNEGO returns a token for HTTP's Negotiate scheme. Each can be used once.
func (t *Ticket) SPNEGO() (string, error) {
	first, err := spnego.NewNegTokenInitKRB5(t.client, t.Ticket, t.key)
	if err != nil {
		return "", err
	}
	token, err := (&spnego.SPNEGOToken{Init: true, NegTokenInit: first}).Marshal()
	return base64.StdEncoding.EncodeToString(token), err
}
