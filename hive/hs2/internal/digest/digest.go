// Package digest is the client of SASL's DIGEST-MD5 (RFC 2831), by which Hadoop's servers take delegation tokens.
package digest

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Hive's server gives no name for its protocol, which Java then spells out.
const uri = "null/default"

// ErrImpostor is the error for a server that does not know the password.
var ErrImpostor = errors.New("the server could not prove that it issued the delegation token")

// Exchange is one sign-in.
type Exchange struct {
	// Protection is the strongest on offer: auth, auth-int or auth-conf.
	Protection string
	// Response answers the challenge.
	Response []byte

	secret        []byte
	nonce, cnonce string
}

var directive = regexp.MustCompile(`([\w-]+)=(?:"([^"]*)"|([^,]*))`)

func directives(message []byte) map[string]string {
	values := map[string]string{}
	for _, match := range directive.FindAllStringSubmatch(string(message), -1) {
		values[match[1]] = match[2] + match[3]
	}
	return values
}

func hash(parts ...string) []byte {
	sum := md5.Sum([]byte(strings.Join(parts, ":")))
	return sum[:]
}

// Answer starts an exchange from the server's challenge.
func Answer(challenge []byte, user, password string) (*Exchange, error) {
	offer := directives(challenge)
	e := &Exchange{Protection: "auth", nonce: offer["nonce"], cnonce: rand.Text()}
	for _, stronger := range []string{"auth-int", "auth-conf"} {
		if slices.Contains(strings.Split(offer["qop"], ","), stronger) {
			e.Protection = stronger
		}
	}
	e.secret = hash(string(hash(user, offer["realm"], password)), e.nonce, e.cnonce)
	e.Response = fmt.Appendf(nil, `charset=utf-8,username="%s",realm="%s",nonce="%s",nc=00000001,cnonce="%s",digest-uri="%s",maxbuf=16777215,response=%s,qop=%s`,
		user, offer["realm"], e.nonce, e.cnonce, uri, e.proof("AUTHENTICATE"), e.Protection)
	if e.Protection == "auth-conf" {
		if !slices.Contains(strings.Split(offer["cipher"], ","), "rc4") {
			return nil, errors.New("the server encrypts with no cipher that hiveset has for delegation tokens: use Kerberos, or TLS")
		}
		e.Response = append(e.Response, `,cipher="rc4"`...)
	}
	return e, nil
}

func (e *Exchange) proof(method string) string {
	target := []string{method, uri}
	if e.Protection != "auth" {
		target = append(target, strings.Repeat("0", 32))
	}
	return hex.EncodeToString(hash(hex.EncodeToString(e.secret), e.nonce, "00000001", e.cnonce, e.Protection, hex.EncodeToString(hash(target...))))
}

// Finish checks the server's last message. The layer is nil where frames travel as they are.
func (e *Exchange) Finish(last []byte) (*Layer, error) {
	if directives(last)["rspauth"] != e.proof("") {
		return nil, ErrImpostor
	}
	if e.Protection == "auth" {
		return nil, nil
	}
	return &Layer{out: e.direction("client-to-server"), in: e.direction("server-to-client")}, nil
}
