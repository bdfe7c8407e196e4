package hs2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/conf"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

// The session parts that we act on, spelt as Hive's JDBC driver spells them.
const (
	partUser               = "user"
	partPassword           = "password"
	partAuth               = "auth"
	partPrincipal          = "principal"
	partJWT                = "jwt"
	partQOP                = "saslQop"
	partKerberosAuthType   = "kerberosAuthType"
	partCanonicalHost      = "kerberosEnableCanonicalHostnameCheck"
	partProxyUser          = "hive.server2.proxy.user"
	partTransport          = "transportMode"
	partHTTPPath           = "httpPath"
	partCookieAuth         = "cookieAuth"
	partCookieName         = "cookieName"
	partSSL                = "ssl"
	partTrustStore         = "sslTrustStore"
	partTrustStorePassword = "trustStorePassword"
	partTwoWay             = "twoWay"
	partKeyStore           = "sslKeyStore"
	partKeyStorePassword   = "keyStorePassword"
	partDiscovery          = "serviceDiscoveryMode"
	partNamespace          = "zooKeeperNamespace"
	partFetchSize          = "fetchSize"
	partInitFile           = "initFile"
	partSocketTimeout      = "socketTimeout"

	headerPrefix = "http.header."
	cookiePrefix = "http.cookie."
)

type partKind int

const (
	ignoredPart partKind = iota
	plainPart
	secretPart
)

// partSpec describes one session part that Hive's driver knows.
type partSpec struct {
	key     string
	oldKey  string // an older spelling that the driver still takes
	kind    partKind
	choices []string // the values that we support; nil for any
	refusal string   // why it, or a value outside choices, is not supported
}

var booleans = []string{"true", "false"}

var partSpecs = []partSpec{
	{key: partUser, kind: plainPart},
	{key: partPassword, kind: secretPart},
	{key: partAuth, kind: plainPart, choices: []string{"noSasl", "none", "plain", "ldap", "custom", "pam", "kerberos", "delegationToken", "jwt"},
		refusal: "use a password, Kerberos, delegationToken or jwt"},
	{key: partJWT, kind: secretPart},
	{key: partPrincipal, kind: plainPart},
	{key: partQOP, oldKey: "sasl.qop", kind: plainPart, choices: []string{"auth", "auth-int", "auth-conf"}},
	{key: partKerberosAuthType, kind: plainPart, choices: []string{"kerberos", "fromSubject"}},
	{key: partCanonicalHost, kind: plainPart, choices: booleans},
	{key: partProxyUser, kind: plainPart},
	{key: partTransport, oldKey: "hive.server2.transport.mode", kind: plainPart, choices: []string{"binary", "http"}},
	{key: partHTTPPath, oldKey: "hive.server2.thrift.http.path", kind: plainPart},
	{key: partCookieAuth, kind: plainPart, choices: booleans},
	{key: partCookieName, kind: plainPart},
	{key: partSSL, kind: plainPart, choices: booleans},
	{key: partTrustStore, kind: plainPart},
	{key: partTrustStorePassword, kind: secretPart},
	{key: partTwoWay, kind: plainPart, choices: booleans},
	{key: partKeyStore, kind: plainPart},
	{key: partKeyStorePassword, kind: secretPart},
	{key: partDiscovery, kind: plainPart, choices: []string{"zooKeeper", "zooKeeperHA", "none"}},
	{key: partNamespace, kind: plainPart},
	{key: partFetchSize, kind: plainPart},
	{key: partInitFile, kind: plainPart},

	// These need no action: a store's content tells its type.
	{key: "trustStoreType", kind: plainPart, choices: []string{"JKS", "PKCS12", "PEM"}},
	{key: "keyStoreType", kind: plainPart, choices: []string{"JKS", "PKCS12", "PEM"}},

	{key: "zooKeeperSSLEnable", kind: plainPart, choices: []string{"false"}, refusal: "list the servers themselves; TLS to ZooKeeper is not supported"},
	{key: "storePasswordPath", refusal: "give trustStorePassword, or a PEM file in sslTrustStore"},
}

func specOf(key string) (partSpec, bool) {
	for _, spec := range partSpecs {
		if strings.EqualFold(key, spec.key) || (spec.oldKey != "" && strings.EqualFold(key, spec.oldKey)) {
			return spec, true
		}
	}
	for _, prefix := range []string{headerPrefix, cookiePrefix} {
		if len(key) > len(prefix) && strings.EqualFold(key[:len(prefix)], prefix) {
			return partSpec{key: prefix + key[len(prefix):], kind: secretPart}, true
		}
	}
	return partSpec{key: key}, false
}

func kindOf(key string) partKind {
	spec, _ := specOf(key)
	return spec.kind
}

// canonical returns value in the driver's spelling, or says why it is not supported.
func (spec partSpec) canonical(value string) (string, error) {
	if spec.choices == nil && spec.refusal != "" {
		return "", fmt.Errorf("%s is not supported: %s", spec.key, spec.refusal)
	}
	if spec.choices == nil {
		return value, nil
	}
	for _, choice := range spec.choices {
		if strings.EqualFold(strings.TrimSpace(value), choice) {
			return choice, nil
		}
	}
	// A mistyped separator can put the next part, a password perhaps, in this value.
	if end := strings.IndexAny(value, "=:&, "); end >= 0 {
		value = value[:end] + "..."
	}
	if spec.refusal != "" {
		return "", fmt.Errorf("%s=%q: %s", spec.key, value, spec.refusal)
	}
	return "", fmt.Errorf("%s=%q: want %s", spec.key, value, strings.Join(spec.choices, " or "))
}

// parts holds session parts in canonical spelling, each key once.
type parts []conf.Pair

func (ps parts) get(key string) string {
	if i := slices.IndexFunc(ps, func(p conf.Pair) bool { return p.Key == key }); i >= 0 {
		return ps[i].Value
	}
	return ""
}

// withDefault returns the parts with key set to value, unless it is set already.
func (ps parts) withDefault(key, value string) parts {
	if value == "" || ps.get(key) != "" {
		return ps
	}
	others := slices.DeleteFunc(slices.Clone(ps), func(p conf.Pair) bool { return p.Key == key })
	return append(others, conf.Pair{Key: key, Value: value})
}

func (ps parts) http() bool   { return ps.get(partTransport) == "http" }
func (ps parts) tls() bool    { return ps.get(partSSL) == "true" }
func (ps parts) noSASL() bool { return ps.get(partAuth) == "noSasl" }
func (ps parts) kerberos() bool {
	return ps.get(partPrincipal) != "" && !ps.noSASL() && !ps.delegated() && !ps.jwt()
}
func (ps parts) delegated() bool { return ps.get(partAuth) == "delegationToken" }
func (ps parts) jwt() bool       { return ps.get(partAuth) == "jwt" || ps.get(partJWT) != "" }
func (ps parts) zooKeeper() bool { return ps.get(partDiscovery) == "zooKeeper" || ps.activePassive() }

func (ps parts) activePassive() bool { return ps.get(partDiscovery) == "zooKeeperHA" }

func (ps parts) namespace() string {
	if ps.activePassive() {
		return cmp.Or(ps.get(partNamespace), "hs2ActivePassiveHA")
	}
	return cmp.Or(ps.get(partNamespace), "hiveserver2")
}

func (ps parts) httpPath() string {
	return strings.TrimPrefix(cmp.Or(ps.get(partHTTPPath), "cliservice"), "/")
}

func (ps parts) defaultPort() string {
	if ps.zooKeeper() {
		return "2181"
	}
	return "10000"
}

// fetchRows is the batch size. The default is the most that Hive grants unless told otherwise.
func (ps parts) fetchRows() int64 {
	const most = 10000
	if n, _ := strconv.ParseInt(ps.get(partFetchSize), 10, 64); n > 0 {
		return min(n, most)
	}
	return most
}

// adopt checks the session parts, and takes in the two that old URLs carry as hiveconf.
func (u *URL) adopt(pairs []conf.Pair) error {
	if slices.ContainsFunc(slices.Concat(pairs, u.HiveVars), SelectsHPLSQL) {
		return ErrHPLSQL
	}
	u.HiveConf = slices.DeleteFunc(u.HiveConf, func(p conf.Pair) bool {
		spec, _ := specOf(p.Key)
		moved := (spec.key == partTransport || spec.key == partHTTPPath) && p.Key == spec.oldKey
		if moved {
			pairs = append(pairs, p)
		}
		return moved
	})
	lastSecret := ""
	for _, p := range pairs {
		spec, known := specOf(p.Key)
		value, err := spec.canonical(p.Value)
		if err != nil {
			return err
		}
		switch {
		case known:
			lastSecret = ""
		case slices.Contains(driverParts, p.Key):
			u.ForDriver = append(u.ForDriver, p.Key)
		default:
			u.Ignored = append(u.Ignored, ignoredName(p.Key, lastSecret))
		}
		if spec.kind == secretPart {
			lastSecret = spec.key
		}
		switch given := slices.ContainsFunc(u.session, func(q conf.Pair) bool { return q.Key == spec.key }); {
		case !given || !known:
			u.session = append(u.session, conf.Pair{Key: spec.key, Value: value})
		case u.session.get(spec.key) != value:
			return fmt.Errorf("%s is given twice, with different values", oneline.Of(spec.key))
		}
	}
	u.Ignored = append(u.Ignored, u.session.idle()...)
	return u.session.check()
}

// idle names the parts that protect or route a connection, but only in a mode that is off.
func (ps parts) idle() []string {
	if ps.zooKeeper() {
		return nil // The server may publish the mode.
	}
	var names []string
	for _, p := range ps {
		needs := ""
		switch {
		case (p.Key == partTrustStore || p.Key == partKeyStore) && !ps.tls():
			needs = "ssl=true"
		case p.Key == partKeyStore && ps.get(partTwoWay) != "true":
			needs = "twoWay=true"
		case p.Key == partQOP && p.Value != "auth" && (!ps.kerberos() && !ps.delegated() || ps.http()):
			needs = "Kerberos in binary mode"
		case p.Key == partPrincipal && ps.noSASL():
			needs = "SASL"
		case (p.Key == partHTTPPath || strings.HasPrefix(p.Key, headerPrefix) || strings.HasPrefix(p.Key, cookiePrefix)) && !ps.http():
			needs = "transportMode=http"
		case p.Key == partNamespace:
			needs = "serviceDiscoveryMode=zooKeeper"
		default:
			continue
		}
		names = append(names, fmt.Sprintf("%s (it needs %s)", oneline.Of(p.Key), needs))
	}
	return names
}

// driverParts are those that Hive's driver acts on whichever way it reaches the server, and our own sessions do not.
var driverParts = []string{
	"retries", "retryInterval", partSocketTimeout, "applicationName", "ApplicationName", "wmPool", "requestTrack", "fetchThreads",
	"thrift.client.max.message.size", "hiveCreateAsExternalLegacy",
}

// ErrHPLSQL refuses a session whose statements would be taken for HiveQL, and are not.
var ErrHPLSQL = errors.New("mode=hplsql is not supported: hiveset reads only HiveQL, so run HPL/SQL in Beeline itself")

// SelectsHPLSQL reports whether a session part or a variable has Hive 4 read each statement as HPL/SQL.
func SelectsHPLSQL(p conf.Pair) bool {
	return p.Key == "mode" && strings.EqualFold(strings.TrimSpace(p.Value), "hplsql")
}

// socketTimeout is the driver's wait for each reply, or 0 for no limit. The driver takes a bad value for 0 too.
func (ps parts) socketTimeout() time.Duration {
	millis, _ := strconv.ParseInt(ps.get(partSocketTimeout), 10, 32)
	return time.Duration(max(millis, 0)) * time.Millisecond
}

// ignoredName withholds a name that may be the tail of a secret with a ; in it.
func ignoredName(key, lastSecret string) string {
	if lastSecret == "" {
		return oneline.Of(key)
	}
	return "the unknown part after " + lastSecret
}

func (ps parts) check() error {
	if size := ps.get(partFetchSize); size != "" {
		if _, err := strconv.ParseUint(size, 10, 31); err != nil {
			return fmt.Errorf("%s is not a number of rows", partFetchSize)
		}
	}
	switch {
	case ps.get(partAuth) == "kerberos" && !ps.kerberos() && !ps.zooKeeper():
		return fmt.Errorf("auth=kerberos needs %s=SERVICE/HOST@REALM, the server's principal", partPrincipal)
	case ps.kerberos() && !principalForm.MatchString(ps.get(partPrincipal)):
		return errPrincipalForm
	case ps.get(partTwoWay) == "true" && ps.get(partKeyStore) == "":
		return fmt.Errorf("%s=true needs %s", partTwoWay, partKeyStore)
	}
	return nil
}

// secrets returns every value that must not be shown.
func (ps parts) secrets() []string {
	var values []string
	for _, p := range ps {
		if kindOf(p.Key) == secretPart {
			values = append(values, p.Value)
		}
	}
	return values
}
