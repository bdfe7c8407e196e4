package kerberos

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func configAt(paths string) func(string) string {
	return func(name string) string { return map[string]string{"KRB5_CONFIG": paths}[name] }
}

func TestKrb5Conf(t *testing.T) {
	included := tempFile(t, "cluster.conf", "[realms]\nB.TEST = {\n kdc = kdc.b.test:750\n}\n[domain_realm]\n.b.test = B.TEST\n")
	must(t, os.WriteFile(included+".rpmsave", []byte("[libdefaults]\ndefault_realm = OLD.TEST\n"), 0o600))
	text := "includedir " + filepath.Dir(included) + `
# A comment.
[libdefaults]
    dns_canonicalize_hostname = fallback
    default_realm = A.TEST
    dns_lookup_kdc = False

[realms]
    A.TEST = {
        kdc = one.a.test
        auth_to_local_names = {
            kdc = someone
        }
        kdc = two.a.test # the spare
    }
`
	for name, text := range map[string]string{"clean": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			paths := filepath.Join(t.TempDir(), "missing") + string(os.PathListSeparator) + tempFile(t, "krb5.conf", text)
			conf, err := ReadConfig(configAt(paths))
			must(t, err)
			library := conf.forLibrary()
			var kdcs []string
			for _, realm := range library.Realms {
				kdcs = append(kdcs, realm.Realm+" "+strings.Join(realm.KDC, " "))
			}
			slices.Sort(kdcs)
			if !slices.Equal(kdcs, []string{"A.TEST one.a.test:88 two.a.test:88", "B.TEST kdc.b.test:750"}) || library.LibDefaults.DNSLookupKDC {
				t.Errorf("KDCs %q, from DNS %t", kdcs, library.LibDefaults.DNSLookupKDC)
			}
			if inB, elsewhere := conf.RealmOf("hive.eu.b.test"), conf.RealmOf("hive.c.test"); inB != "B.TEST" || elsewhere != "A.TEST" {
				t.Errorf("realms %q and %q", inB, elsewhere)
			}
		})
	}
}

func TestKrb5ConfThatIncludesItself(t *testing.T) {
	path := tempFile(t, "krb5.conf", "")
	must(t, os.WriteFile(path, []byte("include "+path), 0o600))
	_, err := ReadConfig(configAt(path))
	if err == nil || !strings.Contains(err.Error(), "includes itself") {
		t.Errorf("got %v", err)
	}
}
