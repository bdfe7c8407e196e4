package hivetest

import (
	"maps"
	"strconv"
	"strings"
)

// Access says how clients reach a server and sign in. The zero value is binary transport with any password.
type Access struct {
	// At most one of these four is set.
	Password string // CUSTOM authentication, with this password for every user
	LDAP     *LDAP
	KDC      *KDC    // Kerberos, as HivePrincipal
	Issuer   *Issuer // JWT, on Hive 4; it makes the transport HTTP

	KeyStore      string // TLS, with a JKS store from Certificates.KeyStore
	ZooKeeper     *ZooKeeper
	ActivePassive bool // with ZooKeeper: one of a group, of which the first to start is active
	AlsoHTTP      bool // HTTP on Server.HTTPPort beside binary transport, which only Hive 4 can do
}

func (a Access) coreSite() site {
	if a.KDC == nil {
		return nil
	}
	return site{
		"hadoop.security.authentication": "kerberos",
		"hadoop.security.auth_to_local":  "RULE:[1:$1] RULE:[2:$1] DEFAULT",
		"yarn.resourcemanager.principal": HivePrincipal, // Even a local job asks for it.
	}
}

func (a Access) hiveSite(s *Server) site {
	keys := site{}
	switch {
	case a.Password != "":
		keys = site{"authentication": "CUSTOM", "custom.authentication.class": "hiveset.OnePassword"}
	case a.LDAP != nil:
		keys = site{"authentication": "LDAP", "authentication.ldap.url": "ldap://" + a.LDAP.Addr, "authentication.ldap.baseDN": ldapBase}
	case a.Issuer != nil:
		keys = site{"authentication": "JWT", "authentication.jwt.jwks.url": a.Issuer.keys.URL, "transport.mode": "http"}
	case a.KDC != nil:
		keys = site{"authentication": "KERBEROS", "authentication.kerberos.principal": HivePrincipal, "authentication.kerberos.keytab": a.KDC.hiveKeytab}
	}
	if a.KeyStore != "" {
		// The server publishes this name, and the certificate is for it.
		maps.Copy(keys, site{"use.SSL": "true", "keystore.path": a.KeyStore, "keystore.password": StorePassword, "thrift.bind.host": "localhost"})
	}
	if a.ActivePassive {
		keys["active.passive.ha.enable"] = "true"
	}
	if a.AlsoHTTP {
		maps.Copy(keys, site{"transport.mode": "all", "thrift.http.port": strconv.Itoa(s.HTTPPort)})
	}
	full := site{}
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
		quorum := strings.Replace(a.ZooKeeper.Addr, loopback, "localhost", 1)
		maps.Copy(full, site{"hive.server2.support.dynamic.service.discovery": "true", "hive.zookeeper.quorum": quorum})
	}
	return full
}

// equip adds to the class path and the flags what the server's JVM needs.
func (a Access) equip(tools toolchain, flags []string) (_ toolchain, _ []string, err error) {
	if a.KDC != nil {
		flags = append(flags, a.KDC.jvmFlag())
	}
	if a.Password != "" {
		tools, err = resolveWith(tools.version, "server", "passwords")
	}
	return tools, flags, err
}

// registration returns a test of whether a server that starts now has made itself known in ZooKeeper.
func (a Access) registration(s *Server) func() bool {
	switch {
	case a.ZooKeeper == nil:
		return func() bool { return true }
	case a.ActivePassive:
		candidates := func() int { return strings.Count(a.ZooKeeper.dump(), "/_LEADER/") }
		before := candidates()
		return func() bool { return candidates() > before }
	}
	return func() bool { return a.ZooKeeper.lists(s.Port, s.HTTPPort) }
}
