package hs2

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiveset/hiveset/hive/conf"
)

const scheme = "jdbc:hive2://"

// URL is a parsed jdbc:hive2://hosts/database;session?hiveconf#hivevar.
type URL struct {
	// Hosts holds host:port of each HiveServer2 or, under discovery, of each ZooKeeper.
	Hosts []string
	// Database is empty when the URL names none.
	Database           string
	HiveConf, HiveVars []conf.Pair
	// Ignored names the session parts that have no effect here, for the caller to report.
	Ignored []string
	// ForDriver names those that only the session of a client such as Beeline acts on.
	ForDriver []string

	session parts
}

var hostName = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// ParseURL reads a URL as Beeline takes it. Its errors never hold a secret.
func ParseURL(text string) (*URL, error) {
	u, err := parseURL(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("bad JDBC URL: %w", err)
	}
	return u, nil
}

func parseURL(text string) (*URL, error) {
	if len(text) < len(scheme) || !strings.EqualFold(text[:len(scheme)], scheme) {
		return nil, errors.New("want " + scheme + "HOST:PORT/DATABASE")
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return nil, errors.New("it holds a line break or another control character")
	}
	rest, vars, _ := strings.Cut(text[len(scheme):], "#")
	rest, confs, _ := strings.Cut(rest, "?")
	rest, session, _ := strings.Cut(rest, ";")
	hosts, database, _ := strings.Cut(rest, "/")
	if strings.Contains(rest, "@") {
		return nil, errors.New("a user goes in ;user=NAME, not in front of the host")
	}

	u := &URL{}
	var err error
	if u.Database, err = url.PathUnescape(database); err != nil || strings.Contains(u.Database, "=") {
		return nil, errors.New("want a database name after the /, and a ; in front of each key=value")
	}
	sessionPairs, err := parsePairs(session, ";")
	if err != nil {
		return nil, err
	}
	if u.HiveConf, err = parsePairs(confs, "?"); err != nil {
		return nil, err
	}
	if u.HiveVars, err = parsePairs(vars, "#"); err != nil {
		return nil, err
	}
	if err := u.adopt(sessionPairs); err != nil {
		return nil, err
	}
	if u.Hosts, err = parseHosts(hosts, u.session.defaultPort()); err != nil {
		return nil, err
	}
	return u, nil
}

// parsePairs points at a bad entry by number: its text may be the tail of a password.
func parsePairs(list, opener string) ([]conf.Pair, error) {
	var pairs []conf.Pair
	for i, entry := range strings.Split(list, ";") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		rawKey, rawValue, found := strings.Cut(entry, "=")
		key, keyErr := url.PathUnescape(rawKey)
		value, valueErr := url.PathUnescape(rawValue)
		key = strings.TrimSpace(key)
		switch {
		case !found || strings.TrimSpace(rawKey) == "":
			return nil, fmt.Errorf("entry %d after the first %q is not key=value; inside a value write ; ? # as %%3B %%3F %%23", i+1, opener)
		case keyErr != nil || valueErr != nil || key == "":
			return nil, fmt.Errorf("entry %d after the first %q holds a bare %%; write it as %%25", i+1, opener)
		}
		pairs = append(pairs, conf.Pair{Key: key, Value: value})
	}
	return pairs, nil
}

func parseHosts(list, defaultPort string) ([]string, error) {
	if strings.TrimSpace(list) == "" {
		return nil, errors.New("it names no host, and embedded mode is not supported")
	}
	var hosts []string
	for i, entry := range strings.Split(list, ",") {
		entry = strings.TrimSpace(entry)
		if !strings.Contains(entry, ":") || strings.HasSuffix(entry, "]") {
			entry += ":" + defaultPort
		}
		host, port, err := net.SplitHostPort(entry)
		if err != nil || (!hostName.MatchString(host) && net.ParseIP(host) == nil) {
			return nil, fmt.Errorf("host %d is not NAME, NAME:PORT or [IPV6]:PORT", i+1)
		}
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return nil, fmt.Errorf("the port of host %d is not a number from 1 to 65535", i+1)
		}
		hosts = append(hosts, net.JoinHostPort(host, port))
	}
	return hosts, nil
}

// String returns the URL for display. Secrets are masked, and hiveconf and
// hivevar entries, any of which may be one, are left out.
func (u URL) String() string {
	var shown []conf.Pair
	for _, p := range u.session {
		switch kindOf(p.Key) {
		case plainPart:
			shown = append(shown, p)
		case secretPart:
			shown = append(shown, conf.Pair{Key: p.Key, Value: mask})
		}
	}
	return u.base() + formatPairs(";", shown)
}

// Server names the server, or the group of them, however the URL signs in and whichever database it names.
func (u *URL) Server() string {
	name := strings.ToLower(strings.Join(slices.Sorted(slices.Values(u.Hosts)), ","))
	switch {
	case u.session.zooKeeper():
		return name + "/" + u.session.namespace()
	case u.session.http():
		return name + "/" + u.session.httpPath() // One gateway serves many clusters.
	}
	return name
}

// InitFile returns the file that Hive's JDBC driver runs on connecting, or "". Dial does not run it.
func (u *URL) InitFile() string { return u.session.get(partInitFile) }

// Secrets returns the values of the secret session parts, both as they are and as ForBeeline spells them.
func (u *URL) Secrets() []string {
	values := u.session.secrets()
	for _, value := range values {
		values = append(values, escape(value, keptInValues))
	}
	return values
}

// GoString keeps secrets out of %#v.
func (u URL) GoString() string { return u.String() }

// ForBeeline returns the whole URL, secrets included, with user and password in
// place of the URL's own when they are not empty. Keep it off command lines.
func (u *URL) ForBeeline(user, password string) string {
	session := slices.DeleteFunc(slices.Clone(u.session), func(p conf.Pair) bool {
		return (p.Key == partUser && user != "") || (p.Key == partPassword && password != "")
	})
	session = session.withDefault(partUser, user).withDefault(partPassword, password)
	return u.base() + formatPairs(";", session) + formatPairs("?", u.HiveConf) + formatPairs("#", u.HiveVars)
}

func (u *URL) base() string {
	return scheme + strings.Join(u.Hosts, ",") + "/" + escape(u.Database, "")
}

const keptInValues = "/:@,*=+$"

func formatPairs(opener string, pairs []conf.Pair) string {
	var b strings.Builder
	for _, p := range pairs {
		b.WriteString(opener + escape(p.Key, ":") + "=" + escape(p.Value, keptInValues))
		opener = ";"
	}
	return b.String()
}

// escape percent-encodes all but letters, digits, "-_." and the bytes in keep.
func escape(text, keep string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		alphanumeric := c < unicode.MaxASCII && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
		if alphanumeric || strings.IndexByte("-_."+keep, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
