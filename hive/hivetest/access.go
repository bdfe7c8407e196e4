package hivetest

import (
	"fmt"
	"io"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// Access says how clients reach a server and sign in. The zero value is binary transport with any password.
type Access struct {
	// At most one of these four is set.
	Password string // CUSTOM authentication, with this password for every user
	LDAP     *LDAP
	KDC      *KDC   // Kerberos, as HivePrincipal
	JWKS     string // the URL of the keys of JWTs, on Hive 4; it makes the transport HTTP

	KeyStore      string // TLS, with a JKS store from Certificates.KeyStore
	ZooKeeper     *ZooKeeper
	ActivePassive bool // with ZooKeeper: one of a group, of which the first to start is active
	AlsoHTTP      bool // HTTP on Server.HTTPPort beside binary transport, which only Hive 4 can do
}

// coreSite returns what the server needs in core-site.xml.
func (a Access) coreSite() jvm.Site {
	if a.KDC == nil {
		return nil
	}
	return jvm.Site{
		"hadoop.security.authentication": "kerberos",
		"hadoop.security.auth_to_local":  "RULE:[1:$1] RULE:[2:$1] DEFAULT",
		"yarn.resourcemanager.principal": HivePrincipal, // Even a local job asks for it.
	}
}

// hiveSite returns what the server needs in hive-site.xml.
func (a Access) hiveSite(httpPort int) jvm.Site {
	keys := jvm.Site{}
	switch {
	case a.Password != "":
		keys = jvm.Site{"authentication": "CUSTOM", "custom.authentication.class": "hiveset.OnePassword"}
	case a.LDAP != nil:
		keys = jvm.Site{"authentication": "LDAP", "authentication.ldap.url": "ldap://" + a.LDAP.Addr, "authentication.ldap.baseDN": ldapBase}
	case a.JWKS != "":
		keys = jvm.Site{"authentication": "JWT", "authentication.jwt.jwks.url": a.JWKS, "transport.mode": "http"}
	case a.KDC != nil:
		keys = jvm.Site{"authentication": "KERBEROS", "authentication.kerberos.principal": HivePrincipal, "authentication.kerberos.keytab": a.KDC.hiveKeytab}
	}
	if a.KeyStore != "" {
		// The server publishes this name, and the certificate is for it.
		maps.Copy(keys, jvm.Site{"use.SSL": "true", "keystore.path": a.KeyStore, "keystore.password": StorePassword, "thrift.bind.host": "localhost"})
	}
	if a.ActivePassive {
		keys["active.passive.ha.enable"] = "true"
	}
	if a.AlsoHTTP {
		maps.Copy(keys, jvm.Site{"transport.mode": "all", "thrift.http.port": strconv.Itoa(httpPort)})
	}
	full := jvm.Site{}
	if a.ActivePassive { // The passive server waits for the other's session to expire.
		full["hive.zookeeper.session.timeout"] = "10s"
	}
	for key, value := range keys {
		full["hive.server2."+key] = value
	}
	if a.Password != "" {
		full["hiveset.gate"] = a.Password
	}
	if a.ZooKeeper != nil {
		// Older ZooKeeper clients put this name, as it is written, in the principal that they ask for.
		quorum := strings.Replace(a.ZooKeeper.Addr, jvm.Loopback, "localhost", 1)
		maps.Copy(full, jvm.Site{"hive.server2.support.dynamic.service.discovery": "true", "hive.zookeeper.quorum": quorum})
	}
	return full
}

// equip adds to the class path and the flags what the server's JVM needs.
func (a Access) equip(tools jvm.Toolchain, flags []string) (_ jvm.Toolchain, _ []string, err error) {
	if a.KDC != nil {
		flags = append(flags, a.KDC.jvmFlag())
	}
	if a.Password != "" {
		tools, err = jvm.ResolveWith(tools.Version, "server", "passwords")
	}
	return tools, flags, err
}

// registration returns a test of whether a server that starts now has made itself known in ZooKeeper.
func (a Access) registration(ports ...int) func() bool {
	switch {
	case a.ZooKeeper == nil:
		return func() bool { return true }
	case a.ActivePassive:
		candidates := func() int { return strings.Count(a.ZooKeeper.dump(), "/_LEADER/") }
		before := candidates()
		return func() bool { return candidates() > before }
	}
	return func() bool { return a.ZooKeeper.lists(ports...) }
}

const ldapBase = "cn=people" // slapd knows cn without a schema file, as it does uid

// LDAP is a running OpenLDAP server.
type LDAP struct{ Addr string }

// NewLDAP starts a directory with one user, which is stopped when the test ends.
func NewLDAP(t testing.TB, user, password string) *LDAP {
	t.Helper()
	jvm.SkipIfShort(t)
	slapd, dir := jvm.SystemProgram(t, "slapd", "slapd"), t.TempDir()
	// The directory's owner can bind without an entry of its own.
	conf := jvm.WriteFile(t, filepath.Join(dir, "slapd.conf"), fmt.Sprintf(
		"database ldif\ndirectory %q\nsuffix %q\nrootdn %q\nrootpw %q\n", dir, ldapBase, "uid="+user+","+ldapBase, password))
	l := &LDAP{Addr: FreeAddr(t)}
	jvm.StartNative(t, dir, l.Addr, nil, slapd, "-d", "none", "-f", conf, "-h", "ldap://"+l.Addr)
	return l
}

// ZooKeeper is a running ZooKeeper, of the release that Hive 4 comes with.
type ZooKeeper struct{ Addr string }

// NewZooKeeper starts a ZooKeeper that is stopped when the test ends. Given a KDC, it
// also takes Kerberos logins, which a server with that KDC needs in order to register.
func NewZooKeeper(t testing.TB, kdc *KDC) *ZooKeeper {
	t.Helper()
	jvm.SkipIfShort(t)
	tools, err := jvm.ResolveWith(Hive4, "server", "zookeeper")
	jvm.Require(t, err)
	z, dir := &ZooKeeper{Addr: FreeAddr(t)}, t.TempDir()
	host, port, _ := net.SplitHostPort(z.Addr)
	conf := fmt.Sprintf("dataDir=%s\nclientPortAddress=%s\nclientPort=%s\nadmin.enableServer=false\n4lw.commands.whitelist=dump\nforceSync=no\npreAllocSize=64\n", dir, host, port)
	flags := []string{"-Xmx128m", "-Dzookeeper.jmx.log4j.disable=true"}
	if kdc != nil {
		const principal = "zookeeper/localhost@" + Realm
		conf += "authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider\n"
		login := jvm.WriteFile(t, filepath.Join(dir, "jaas.conf"), fmt.Sprintf(
			"Server { com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true keyTab=%q principal=%q; };",
			kdc.Keytab(t, principal), principal))
		flags = append(flags, kdc.jvmFlag(), "-Djava.security.auth.login.config="+login)
	}
	cmd := tools.Command(dir, append(flags, "hiveset.ZooKeeper", jvm.WriteFile(t, filepath.Join(dir, "zoo.cfg"), conf))...)
	server, err := jvm.StartDaemon(cmd, func() bool { return strings.Contains(z.dump(), "Sessions with Ephemerals") })
	jvm.Require(t, err)
	t.Cleanup(server.Stop)
	return z
}

// URL returns the JDBC URL that finds the servers registered here.
func (z *ZooKeeper) URL(db string) string {
	return "jdbc:hive2://" + z.Addr + "/" + db + ";serviceDiscoveryMode=zooKeeper"
}

// lists reports whether a server is registered with one of the ports.
func (z *ZooKeeper) lists(ports ...int) bool {
	nodes := z.dump()
	return slices.ContainsFunc(ports, func(port int) bool { return strings.Contains(nodes, fmt.Sprintf(":%d;", port)) })
}

// dump returns ZooKeeper's report of its sessions and their nodes, or "" if it gives none yet.
func (z *ZooKeeper) dump() string {
	conn, err := net.Dial("tcp", z.Addr)
	if err != nil {
		return ""
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.WriteString(conn, "dump")
	report, _ := io.ReadAll(conn)
	return string(report)
}
