package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Settings are a server's, as SET -v prints them.
type Settings map[string]string

var reference = regexp.MustCompile(`\$\{[^${}]+}`)

// get returns the first of some keys that has a value, with ${other.key} filled in.
func (s Settings) get(keys ...string) string {
	for _, key := range keys {
		value := s[key]
		for range 5 { // Hadoop's own defaults nest once.
			value = reference.ReplaceAllStringFunc(value, func(ref string) string { return s[ref[2:len(ref)-1]] })
		}
		if value = strings.TrimSpace(value); value != "" {
			return value
		}
	}
	return ""
}

func (s Settings) list(key string) []string {
	return strings.Fields(strings.ReplaceAll(s.get(key), ",", " "))
}

func (s Settings) number(key string) float64 {
	x, _ := strconv.ParseFloat(s.get(key), 32)
	return x
}

// Submitter returns the user for whom the server submits the jobs of a session's user.
func (s Settings) Submitter(sessionUser string) string {
	if !strings.EqualFold(s.get("hive.server2.enable.doAs"), "false") {
		return sessionUser
	}
	if strings.EqualFold(s.get("hadoop.security.authentication"), "kerberos") {
		name, _, _ := strings.Cut(strings.ReplaceAll(s.get("hive.server2.authentication.kerberos.principal"), "@", "/"), "/")
		return name
	}
	return s.get("env:HADOOP_USER_NAME", "system:HADOOP_USER_NAME", "system:user.name")
}

func (s Settings) containerStep() int64 {
	keys := []string{"yarn.scheduler.minimum-allocation-mb"}
	if strings.HasSuffix(s.get("yarn.resourcemanager.scheduler.class"), "FairScheduler") {
		keys = []string{"yarn.resource-types.memory-mb.increment-allocation", "yarn.scheduler.increment-allocation-mb"}
	}
	step, _ := strconv.ParseInt(s.get(keys...), 10, 32)
	return cmp.Or(max(step, 0), 1024)
}

// ResourceManagers returns the base URLs in a server's Settings that may be asked.
// With serverIsLocal unset, a loopback address is the server's own, and not ours.
func ResourceManagers(s Settings, serverIsLocal bool) (bases []string) {
	const prefix = "yarn.resourcemanager."
	scheme, key, port := "http", prefix+"webapp.address", "8088"
	if strings.EqualFold(s.get("yarn.http.policy"), "HTTPS_ONLY") {
		scheme, key, port = "https", prefix+"webapp.https.address", "8090"
	}
	addresses := []string{s.get(key)}
	if strings.EqualFold(s.get(prefix+"ha.enabled"), "true") {
		addresses = nil
		for _, id := range s.list(prefix + "ha.rm-ids") {
			addresses = append(addresses, cmp.Or(s.get(key+"."+id), s.get(prefix+"hostname."+id)+":"+port))
		}
	}
	return usable(scheme, addresses, serverIsLocal)
}

// NameNodes is ResourceManagers for the NameNodes of the default file system, or of the one that it mounts.
func NameNodes(s Settings, serverIsLocal bool) []string {
	fileSystem := s.hdfs()
	if fileSystem == nil {
		return nil
	}
	scheme, key, service := "http", "dfs.namenode.http-address", fileSystem.Hostname()
	for _, name := range s.list("dfs.nameservices") { // A federation's members may go by their addresses.
		if s.get("dfs.namenode.rpc-address."+name) == fileSystem.Host {
			service = name
		}
	}
	if strings.EqualFold(s.get("dfs.http.policy"), "HTTPS_ONLY") {
		scheme, key = "https", "dfs.namenode.https-address"
	}
	var addresses []string
	for _, id := range s.list("dfs.ha.namenodes." + service) {
		addresses = append(addresses, s.get(key+"."+service+"."+id))
	}
	if addresses == nil {
		addresses = []string{s.get(key+"."+service, key)}
	}
	return usable(scheme, addresses, serverIsLocal)
}

var hostName = regexp.MustCompile(`^[A-Za-z][\w.-]*$|^\d[\w.-]*\.[A-Za-z][\w-]*\.?$`)

func usable(scheme string, addresses []string, serverIsLocal bool) (bases []string) {
	for _, address := range addresses {
		host, port, err := net.SplitHostPort(address)
		number, _ := strconv.ParseUint(port, 10, 16)
		// A name of digits alone, such as 0, is a wildcard to some resolvers.
		ip := net.ParseIP(host)
		named := ip == nil && hostName.MatchString(host) || ip != nil && !ip.IsUnspecified()
		if err == nil && number > 0 && named && (serverIsLocal || !IsLoopback(host)) {
			bases = append(bases, scheme+"://"+net.JoinHostPort(host, port))
		}
	}
	return bases
}

// IsLoopback reports whether a host is, to whoever names it, their own machine.
func IsLoopback(host string) bool {
	return net.ParseIP(host).IsLoopback() || strings.EqualFold(strings.Split(host, ".")[0], "localhost")
}

// ParseBase reads an address that a user gave, with or without its scheme.
func ParseBase(text string) (string, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	// The text is not quoted, since it may hold a password.
	base, err := url.Parse(text)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.RawQuery+base.Fragment != "":
		return "", errors.New("want the address of its web pages, such as http://host:8088")
	case base.User != nil:
		return "", errors.New("the address cannot hold a user or password: hiveset signs in with Kerberos alone")
	case net.ParseIP(base.Hostname()).IsUnspecified():
		return "", fmt.Errorf("%s is a wildcard: name the host", base.Hostname())
	}
	return strings.TrimSuffix(base.String(), "/"), nil
}
