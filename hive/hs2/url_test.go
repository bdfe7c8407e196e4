package hs2

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/conf"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var sameURL = []cmp.Option{cmp.AllowUnexported(URL{}), cmpopts.EquateEmpty()}

var goodURLs = map[string]URL{
	"jdbc:hive2://a":                     {Hosts: []string{"a:10000"}},
	"JDBC:Hive2://a:1, b ,[::1]/dw \r\n": {Hosts: []string{"a:1", "b:10000", "[::1]:10000"}, Database: "dw"},
	"jdbc:hive2://a/;SSL=TRUE;;?k=v=w;x=#y=%3B": {
		Hosts: []string{"a:10000"}, session: parts{{Key: "ssl", Value: "true"}}, HiveConf: []conf.Pair{{Key: "k", Value: "v=w"}, {Key: "x", Value: ""}}, HiveVars: []conf.Pair{{Key: "y", Value: ";"}},
	},
	"jdbc:hive2://z1,z2:2182/;serviceDiscoveryMode=zookeeper;zooKeeperNamespace=hs2": {
		Hosts: []string{"z1:2181", "z2:2182"}, session: parts{{Key: "serviceDiscoveryMode", Value: "zooKeeper"}, {Key: "zooKeeperNamespace", Value: "hs2"}},
	},
	"jdbc:hive2://a/d?hive.server2.transport.mode=http;hive.server2.thrift.http.path=p": {
		Hosts: []string{"a:10000"}, Database: "d", session: parts{{Key: "transportMode", Value: "http"}, {Key: "httpPath", Value: "p"}},
	},
	"jdbc:hive2://a;principal=hive/_HOST@R.COM;sasl.qop=auth-conf": {
		Hosts: []string{"a:10000"}, session: parts{{Key: "principal", Value: "hive/_HOST@R.COM"}, {Key: "saslQop", Value: "auth-conf"}},
	},
}

func TestParseURL(t *testing.T) {
	for text, want := range goodURLs {
		if diff := cmp.Diff(want, *mustParse(t, text), sameURL...); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

var badURLs = map[string]string{
	"hive://a":                                    "want jdbc:hive2://",
	"jdbc:hive2://":                               "embedded mode is not supported",
	"jdbc:hive2://a:0":                            "the port of host 1",
	"jdbc:hive2://a,b c":                          "host 2 is not",
	"jdbc:hive2://ann:hunter2@a":                  "a user goes in ;user=",
	"jdbc:hive2://a/password=hunter2":             "a ; in front of each",
	"jdbc:hive2://a/;password=x;hunter2":          "entry 2 after",
	"jdbc:hive2://a/;password=x#hunter2":          "inside a value write",
	"jdbc:hive2://a/;password=hunter2%":           "bare %",
	"jdbc:hive2://a/;password=a;password=hunter2": "given twice",
	"jdbc:hive2://a/;ssl=true&password=hunter2":   "want true or false",
	"jdbc:hive2://a/;user=a\npassword=hunter2":    "line break",
	"jdbc:hive2://a/;transportMode=grpc":          "want binary or http",
	"jdbc:hive2://a/;fetchSize=many":              "not a number",
	"jdbc:hive2://a/;auth=kerberos":               "needs principal",
	"jdbc:hive2://a/;principal=ann@R":             "the server's, not yours",
	"jdbc:hive2://a/;twoWay=true":                 "needs sslKeyStore",
	"jdbc:hive2://a/;auth=browser":                `auth="browser"`,
	"jdbc:hive2://a/;storePasswordPath=x":         "storePasswordPath is not supported",
	"jdbc:hive2://a/;storePasswordPath=jceks://x": "storePasswordPath is not supported",
	"jdbc:hive2://a/;zooKeeperSSLEnable=true":     "TLS to ZooKeeper is not supported",
	"jdbc:hive2://a/;serviceDiscoveryMode=etcd":   "want zooKeeper or zooKeeperHA",
}

func TestBadURLsNameTheCause(t *testing.T) {
	for text, cause := range badURLs {
		t.Run(cause, func(t *testing.T) {
			_, err := ParseURL(text)
			wantCause(t, err, cause)
		})
	}
}

func TestPartsWithoutEffectAreNamed(t *testing.T) {
	for session, want := range map[string][]string{
		"ssl=true;sslTrustStore=t;transportMode=http;http.header.A=b": nil,
		"serviceDiscoveryMode=zooKeeper;sslTrustStore=t":              nil,
		"retries=3;colour=red":                                        {"colour"},
		"password=a;hunter2=b":                                        {"the unknown part after password"},
		"sslTrustStore=t":                                             {"sslTrustStore (it needs ssl=true)"},
		"ssl=true;sslKeyStore=k":                                      {"sslKeyStore (it needs twoWay=true)"},
		"saslQop=auth-conf":                                           {"saslQop (it needs Kerberos in binary mode)"},
		"a%0Ab=c":                                                     {"a b"},
		"httpPath=p":                                                  {"httpPath (it needs transportMode=http)"},
		"auth=noSasl;principal=a/b":                                   {"principal (it needs SASL)"},
		"zooKeeperNamespace=n":                                        {"zooKeeperNamespace (it needs serviceDiscoveryMode=zooKeeper)"},
	} {
		if got := mustParse(t, "jdbc:hive2://a/;"+session).Ignored; !slices.Equal(got, want) {
			t.Errorf("%s: ignored %q, want %q", session, got, want)
		}
	}
}

func TestURLHidesSecrets(t *testing.T) {
	u := mustParse(t, "jdbc:hive2://a/d;user=ann;password=hunter2;http.header.Key=hunter2;trustStorePassword=hunter2;token=hunter2?k=hunter2#v=hunter2")
	const want = "jdbc:hive2://a:10000/d;user=ann;password=***;http.header.Key=***;trustStorePassword=***"
	for _, got := range []string{fmt.Sprint(u), fmt.Sprintf("%+v", *u), fmt.Sprintf("%#v", u)} {
		if got != want {
			t.Errorf("got %s", got)
		}
	}
	if got := mustParse(t, "jdbc:hive2://a/;user=ann;password=old").ForBeeline("", "n;w"); got != "jdbc:hive2://a:10000/;user=ann;password=n%3Bw" {
		t.Errorf("for Beeline: %s", got)
	}
}

// FuzzParseURL checks that a URL is refused in one line or survives being written
// out, and that a password added to any text is never shown.
func FuzzParseURL(f *testing.F) {
	for text := range goodURLs {
		f.Add(text)
	}
	for text := range badURLs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, err := ParseURL(text)
		if err != nil && strings.ContainsAny(err.Error(), "\r\n") {
			t.Errorf("not one line: %q", err)
		}
		if err == nil {
			again, err := ParseURL(u.ForBeeline("", ""))
			must(t, err)
			if diff := cmp.Diff(u, again, sameURL...); diff != "" {
				t.Error(diff)
			}
			if shown := u.String() + strings.Join(u.Ignored, ""); strings.ContainsAny(shown, "\r\n\x1b") {
				t.Errorf("not fit for a terminal: %q", shown)
			}
		}

		const secret = "Zq8secret"
		u, err = ParseURL(text + ";password=" + secret)
		shown := fmt.Sprint(err)
		if err == nil {
			shown = fmt.Sprint(u, u.Ignored, u.Hosts, u.Database)
		}
		if strings.Contains(shown, secret) && !strings.Contains(text, secret) {
			t.Errorf("the password shows in %s", shown)
		}
	})
}
