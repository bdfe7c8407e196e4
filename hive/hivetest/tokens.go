package hivetest

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// TokenFiles returns two files that Hadoop has written, one in each format, with a server's delegation token among others.
func TokenFiles(t testing.TB, token string) (writable, protobuf string) {
	t.Helper()
	tools, err := jvm.ResolveWith(Hive4, "server", "tokens")
	jvm.Require(t, err)
	dir := t.TempDir()
	jvm.Require(t, jvm.Run(tools.Command(dir, "hiveset.TokenFiles", token)))
	return filepath.Join(dir, "WRITABLE"), filepath.Join(dir, "PROTOBUF")
}

// Issuer signs JWTs, and publishes its key on loopback.
type Issuer struct {
	key  *rsa.PrivateKey
	keys *httptest.Server
}

var inJWT = base64.RawURLEncoding.EncodeToString

// NewIssuer starts an issuer that is stopped when the test ends.
func NewIssuer(t testing.TB) *Issuer {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	jvm.Require(t, err)
	keys := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"keys":[{"kty":"RSA","alg":"RS256","kid":"one","e":"AQAB","n":%q}]}`, inJWT(key.N.Bytes()))
	}))
	t.Cleanup(keys.Close)
	return &Issuer{key, keys}
}

// JWT returns a token for a user.
func (i *Issuer) JWT(t testing.TB, user string, expires time.Time) string {
	t.Helper()
	signed := inJWT([]byte(`{"alg":"RS256","typ":"JWT","kid":"one"}`)) + "." + inJWT(fmt.Appendf(nil, `{"sub":%q,"exp":%d}`, user, expires.Unix()))
	sum := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, i.key, crypto.SHA256, sum[:])
	jvm.Require(t, err)
	return signed + "." + inJWT(signature)
}
