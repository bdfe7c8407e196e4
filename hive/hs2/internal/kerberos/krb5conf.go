package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
)

// Config holds the values in krb5.conf by path, such as "realms/EXAMPLE.COM/kdc", in order of precedence.
//
// gokrb5's own reader passes over include and includedir, and rejects the stock files of RHEL and Fedora.
type Config map[string][]string

// ReadConfig reads the files that KRB5_CONFIG lists, or else the system's.
func ReadConfig(getenv func(string) string) (Config, error) {
	conf := Config{}
	for _, path := range filepath.SplitList(cmp.Or(getenv("KRB5_CONFIG"), "/etc/krb5.conf")) {
		// With no file, the KDC is found through DNS.
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := conf.read(path, nil); err != nil {
			return nil, fmt.Errorf("cannot read the Kerberos configuration: %w", err)
		}
	}
	return conf, nil
}

// includable matches the names that MIT Kerberos reads from an includedir.
var includable = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)

func (c Config) read(path string, includers []string) error {
	if slices.Contains(includers, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scope []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimSpace(line)
		key, value, assigns := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.Trim(value, " \t\"")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[':
			section, _, _ := strings.Cut(line[1:], "]")
			scope = []string{section}
		case line[0] == '}' && len(scope) > 1:
			scope = scope[:len(scope)-1]
		case assigns && strings.HasPrefix(value, "{"):
			scope = append(scope, key)
		case assigns:
			name := strings.Join(scope, "/") + "/" + key
			c[name] = append(c[name], value)
		default:
			if err := c.include(line, append(includers, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c Config) include(line string, includers []string) error {
	directive := strings.Fields(line)[0]
	target := strings.TrimSpace(line[len(directive):])
	if directive == "include" {
		return c.read(target, includers)
	}
	if directive != "includedir" {
		return nil
	}
	entries, err := os.ReadDir(target)
	for _, entry := range entries {
		if err == nil && includable.MatchString(entry.Name()) && !entry.IsDir() {
			err = c.read(filepath.Join(target, entry.Name()), includers)
		}
	}
	return err
}

func (c Config) get(name string) string { return cmp.Or(c[name]...) }

// RealmOf returns the realm of a host, or "".
func (c Config) RealmOf(host string) string {
	for domain := host; domain != ""; _, domain, _ = strings.Cut(domain, ".") {
		if realm := c.get("domain_realm/" + domain); realm != "" {
			return realm
		}
		if realm := c.get("domain_realm/." + domain); realm != "" && domain != host {
			return realm
		}
	}
	return c.get("libdefaults/default_realm")
}

// forLibrary returns what gokrb5 needs in order to reach the KDCs.
func (c Config) forLibrary() *config.Config {
	library := config.New()
	defaults := &library.LibDefaults
	defaults.DNSLookupKDC = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(c.get("libdefaults/dns_lookup_kdc")))
	if limit, err := strconv.Atoi(c.get("libdefaults/udp_preference_limit")); err == nil {
		defaults.UDPPreferenceLimit = max(limit, 1)
	}
	defaults.DefaultTGSEnctypeIDs = append(slices.Clone(aesTypes), etypeID.RC4_HMAC)
	for name, values := range c {
		if domain, ok := strings.CutPrefix(name, "domain_realm/"); ok {
			library.DomainRealm[domain] = values[0]
		}
		if path := strings.Split(name, "/"); len(path) == 3 && path[0] == "realms" && path[2] == "kdc" {
			realm := config.Realm{Realm: path[1]}
			for _, kdc := range values {
				kdc, _, _ = strings.Cut(kdc, " ")
				if _, _, err := net.SplitHostPort(kdc); err != nil {
					kdc += ":88"
				}
				realm.KDC = append(realm.KDC, kdc)
			}
			library.Realms = append(library.Realms, realm)
		}
	}
	return library
}
