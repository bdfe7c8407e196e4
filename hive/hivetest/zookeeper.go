package hivetest

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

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
