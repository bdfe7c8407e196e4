package hivetest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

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
