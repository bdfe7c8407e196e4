package hs2

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"

	"strings"
	"testing"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive/hivetest"
)

const byToken = ";auth=delegationToken"

// issueToken asks for a token as Oozie does: signed in with Kerberos, for the job's owner.
func issueToken(t *testing.T, s *Session, owner string) string {
	t.Helper()
	reply, err := call(s.link, time.Minute, s.link.client.GetDelegationToken, &hiveserver.TGetDelegationTokenReq{SessionHandle: s.handle, Owner: owner, Renewer: "hive"})
	must(t, err)
	if !succeeded(reply.Status) {
		t.Fatal(reply.Status)
	}
	return reply.GetDelegationToken()
}

func withTokenFile(path string) option { return withEnv(env{tokenFileVariable: path}) }

func TestLiveDelegationToken(t *testing.T) {
	kdc := hivetest.NewKDC(t)
	for _, protection := range protections {
		t.Run(protection, func(t *testing.T) {
			server := hivetest.New(t, hivetest.Options{
				Version: map[string]hivetest.Version{"auth": hivetest.Hive4, "auth-int": hivetest.Hive2, "auth-conf": hivetest.Hive3}[protection],
				Access:  hivetest.Access{KDC: kdc, AlsoHTTP: protection == "auth"}, Conf: map[string]string{"hive.server2.thrift.sasl.qop": protection},
				CoreConf: map[string]string{
					"hadoop.proxyuser.alice.hosts": "*", "hadoop.proxyuser.alice.users": "carol", "hadoop.proxyuser.hive.hosts": "*", "hadoop.proxyuser.hive.users": "*",
				},
			})
			scheduler := open(t, server.URL("")+withPrincipal, withTicket(t, kdc, alice))
			token := issueToken(t, scheduler, "carol")
			writable, protobuf := hivetest.TokenFiles(t, token)
			signsIn(t, "Hadoop 2's file", "carol", server.URL("")+byToken, withTokenFile(writable))
			signsIn(t, "Hadoop 3's file, and a principal", "carol", server.URL("")+withPrincipal+byToken, withTokenFile(protobuf))
			long := strings.Repeat("x", 200_000)
			if got := rows(t, open(t, server.URL("")+byToken, withTokenFile(writable)), "SELECT '"+long+"'"); len(got) != 1 || got[0] != long {
				t.Error("a long value did not come back whole")
			}
			if protection != "auth" {
				return
			}
			byHTTP := urlAt(server.HTTPAddr()) + overHTTP
			// Each transport of a server keeps tokens of its own.
			ofHTTP, _ := hivetest.TokenFiles(t, issueToken(t, open(t, byHTTP+withPrincipal, withTicket(t, kdc, alice)), "carol"))
			signsIn(t, "HTTP", "carol", byHTTP+byToken, withTokenFile(ofHTTP))
			fails(t, "too little protection", "offers only auth", server.URL("")+byToken+";saslQop=auth-int", withTokenFile(writable))
			for _, path := range []string{writable, protobuf} {
				fails(t, "cut short", "cut short", server.URL("")+byToken, withTokenFile(tempFile(t, "tokens", readFile(t, path)[:60])))
			}
			_, err := call(scheduler.link, time.Minute, scheduler.link.client.CancelDelegationToken,
				&hiveserver.TCancelDelegationTokenReq{SessionHandle: scheduler.handle, DelegationToken: token})
			must(t, err)
			fails(t, "cancelled", "refused the delegation token", server.URL("")+byToken, withTokenFile(writable))
			fails(t, "unknown over HTTP", "refused the delegation token", byHTTP+byToken, withTokenFile(writable))
		})
	}
}

func TestTokensThatCannotBeHad(t *testing.T) {
	url := urlAt(hivetest.FreeAddr(t))
	fails(t, "no variable", "needs the variable HADOOP_TOKEN_FILE_LOCATION", url+byToken, withEnv(nil))
	fails(t, "no file", "no such file", url+byToken, withTokenFile(t.TempDir()+"/none"))
	fails(t, "another file", "not a Hadoop token file", url+byToken, withTokenFile(tempFile(t, "tokens", password)))
	metastores := "HDTS\x00\x01\x04hcat\x01i\x01p\x15HIVE_DELEGATION_TOKEN\x00\x00"
	fails(t, "the metastore's token", "none of its 1 tokens is for HiveServer2", url+byToken, withTokenFile(tempFile(t, "tokens", metastores)))
	fails(t, "no JWT", "needs a token in the variable JWT", url+overHTTP+";auth=jwt", withEnv(nil))
	fails(t, "JWT in binary mode", "needs transportMode=http", url+";jwt="+passwordStem)
}

func TestLiveJWT(t *testing.T) {
	issuer := newIssuer(t)
	server := hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, Access: hivetest.Access{JWKS: issuer.keys.URL}})
	url, later := server.URL("")+overHTTP, time.Now().Add(time.Hour)
	signsIn(t, "in the URL", "carol", url+";jwt="+issuer.JWT(t, "carol", later))
	signsIn(t, "in the variable", "dave", url+";auth=JWT", withEnv(env{jwtVariable: issuer.JWT(t, "dave", later) + "\n"}))
	fails(t, "expired", "refused the JWT", url+";jwt="+issuer.JWT(t, "carol", time.Now().Add(-time.Hour)))
	fails(t, "another issuer's", "refused the JWT", url+";jwt="+newIssuer(t).JWT(t, "carol", later))
}

func TestLiveActivePassiveDiscovery(t *testing.T) {
	zooKeeper := hivetest.NewZooKeeper(t, nil)
	url := urlAt(zooKeeper.Addr) + ";serviceDiscoveryMode=zooKeeperHA"
	fails(t, "no group", "check zooKeeperNamespace", url)
	options := hivetest.Options{Version: hivetest.Hive4, Access: hivetest.Access{ZooKeeper: zooKeeper, ActivePassive: true}}
	active, passive := hivetest.New(t, options), hivetest.New(t, options)
	reached := func() string {
		s, err := dialURL(t.Context(), t, url+";zooKeeperNamespace=hs2ActivePassiveHA")
		if err != nil {
			return err.Error()
		}
		defer s.Close()
		return byName(s.server.address)
	}
	for range 8 {
		if got := reached(); got != byName(active.Addr()) {
			t.Fatalf("reached %s, want the active server %s", got, active.Addr())
		}
	}
	active.Stop()
	eventually(t, "the passive server took over", func() bool { return reached() == byName(passive.Addr()) })
	signsIn(t, "default namespace", "carol", url, as("carol", ""))
}

// jwtIssuer signs JWTs, and publishes its key on loopback.
type jwtIssuer struct {
	key  *rsa.PrivateKey
	keys *httptest.Server
}

var inJWT = base64.RawURLEncoding.EncodeToString

// newIssuer starts an issuer that is stopped when the test ends.
func newIssuer(t testing.TB) *jwtIssuer {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keys := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"keys":[{"kty":"RSA","alg":"RS256","kid":"one","e":"AQAB","n":%q}]}`, inJWT(key.N.Bytes()))
	}))
	t.Cleanup(keys.Close)
	return &jwtIssuer{key, keys}
}

// JWT returns a token for a user.
func (i *jwtIssuer) JWT(t testing.TB, user string, expires time.Time) string {
	t.Helper()
	signed := inJWT([]byte(`{"alg":"RS256","typ":"JWT","kid":"one"}`)) + "." + inJWT(fmt.Appendf(nil, `{"sub":%q,"exp":%d}`, user, expires.Unix()))
	sum := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, i.key, crypto.SHA256, sum[:])
	if err != nil {
		t.Fatal(err)
	}
	return signed + "." + inJWT(signature)
}
