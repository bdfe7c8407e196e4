package hivetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// The realms of a KDC. Services live in Realm, which trusts the users of OfficeRealm.
const (
	Realm       = "CLUSTER.TEST"
	OfficeRealm = "OFFICE.TEST"
	// HivePrincipal is the principal of a server started with a KDC.
	HivePrincipal = "hive/localhost@" + Realm

	webPrincipal = "HTTP/localhost@" + Realm
)

const kerberosPackages = "krb5-kdc krb5-admin-server krb5-user"

// KDC is a running MIT Kerberos KDC.
type KDC struct {
	Addr   string
	Config string // a value for KRB5_CONFIG

	dir        string
	hiveKeytab string
}

// NewKDC starts a KDC that is stopped when the test ends. It reads and writes nothing of the system's Kerberos.
func NewKDC(t testing.TB) *KDC {
	t.Helper()
	jvm.SkipIfShort(t)
	k := &KDC{Addr: FreeAddr(t), dir: t.TempDir()}
	client := "[libdefaults]\ndefault_realm = " + Realm + "\ndns_lookup_kdc = false\nrdns = false\nudp_preference_limit = 1\n[realms]\n"
	server := fmt.Sprintf("[kdcdefaults]\nkdc_listen = %[1]s\nkdc_tcp_listen = %[1]s\n[logging]\ndefault = STDERR\n[realms]\n", k.Addr)
	for _, realm := range []string{Realm, OfficeRealm} {
		client += fmt.Sprintf("%s = {\nkdc = %s\n}\n", realm, k.Addr)
		server += fmt.Sprintf("%s = {\ndatabase_name = %[2]s\nkey_stash_file = %[2]s.stash\n}\n", realm, filepath.Join(k.dir, realm))
	}
	k.Config = jvm.WriteFile(t, filepath.Join(k.dir, "krb5.conf"), client)
	jvm.WriteFile(t, filepath.Join(k.dir, "kdc.conf"), server)
	for _, realm := range []string{Realm, OfficeRealm} {
		k.run(t, "kdb5_util", "-r", realm, "-P", "master", "create", "-s")
		k.admin(t, realm, "addprinc", "-pw", "trust", "krbtgt/"+Realm+"@"+OfficeRealm)
	}
	k.hiveKeytab = k.Keytab(t, HivePrincipal)
	jvm.StartNative(t, k.dir, k.Addr, k.env(), jvm.SystemProgram(t, "krb5kdc", kerberosPackages), "-n", "-r", Realm, "-r", OfficeRealm)
	return k
}

func (k *KDC) env() []string {
	return []string{"KRB5_CONFIG=" + k.Config, "KRB5_KDC_PROFILE=" + filepath.Join(k.dir, "kdc.conf"), "KRB5CCNAME=MEMORY:"}
}

func (k *KDC) run(t testing.TB, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(jvm.SystemProgram(t, program, kerberosPackages), args...)
	cmd.Env = append(os.Environ(), k.env()...)
	jvm.Require(t, jvm.Run(cmd))
}

func (k *KDC) admin(t testing.TB, realm string, args ...string) {
	t.Helper()
	k.run(t, "kadmin.local", append([]string{"-r", realm, "-p", "admin"}, args...)...)
}

// Keytab returns the keytab of NAME@REALM, and creates the principal on the first call.
// Encryption types, such as aes256-sha2, replace MIT's defaults.
func (k *KDC) Keytab(t testing.TB, principal string, encryption ...string) string {
	t.Helper()
	path := k.keytabPath(principal)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	_, realm, _ := strings.Cut(principal, "@")
	add := []string{"addprinc", "-randkey", "+requires_preauth"}
	if strings.Contains(principal, "/") {
		add = add[:2]
	}
	if len(encryption) > 0 {
		add = append(add, "-e", strings.Join(encryption, ","))
	}
	k.admin(t, realm, append(add, principal)...)
	k.admin(t, realm, "ktadd", "-k", path, "-norandkey", principal)
	return path
}

func (k *KDC) keytabPath(principal string) string {
	return filepath.Join(k.dir, strings.ReplaceAll(principal, "/", "_")+".keytab")
}

// Kinit signs in as NAME@REALM with MIT's kinit, and returns a value for KRB5CCNAME.
func (k *KDC) Kinit(t testing.TB, principal string) string {
	t.Helper()
	return k.kinit(t, principal, time.Hour)
}

// ExpiredTicket is Kinit, but returns only when the ticket has run out.
func (k *KDC) ExpiredTicket(t testing.TB, principal string) string {
	t.Helper()
	const life = 3 * time.Second
	cache := k.kinit(t, principal, life)
	time.Sleep(life + time.Second)
	return cache
}

func (k *KDC) kinit(t testing.TB, principal string, life time.Duration) string {
	t.Helper()
	cache := "FILE:" + filepath.Join(t.TempDir(), "krb5cc")
	k.run(t, "kinit", "-c", cache, "-l", fmt.Sprintf("%.0fs", life.Seconds()), "-k", "-t", k.Keytab(t, principal), principal)
	return cache
}

func (k *KDC) jvmFlag() string { return "-Djava.security.krb5.conf=" + k.Config }
