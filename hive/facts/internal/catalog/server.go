package catalog

import (
	"cmp"
	"context"
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/cluster"
	"github.com/hiveset/hiveset/hive/internal/spelling"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// unusualKeys returns the keys that the server has though its major version does not, and the other way round.
func (s *session) unusualKeys(ctx context.Context, major int) (map[string]bool, error) {
	var unusual map[string]bool
	for _, key := range conf.All() {
		value, has := s.fresh[key.Name]
		if !key.ComesAndGoes() || has == key.ExistsIn(major) {
			continue
		}
		if has { // hive-site.xml may be older or newer than the server.
			err := s.Query(ctx, hql.SetStatement(key.Name, value), nil)
			if failed(err) {
				return nil, err
			} else if Refused(err).ofKey() == hive.Missing {
				continue
			}
		}
		if unusual == nil {
			unusual = map[string]bool{}
		}
		unusual[key.Name] = has
	}
	return unusual, nil
}

// Release returns the server's version, keys and settings, without trying which it refuses.
func (s *Settings) Release() hive.Server {
	return hive.Server{Version: s.known.Server.Version, Keys: s.known.Server.Keys, Settings: s.Fresh()}
}

// NearestKey returns the key of the server's that a name misses by a letter or two, or "".
func (s *Settings) NearestKey(name string) string {
	if s.known.NearestKeys == nil { // The server's keys are not known.
		return spelling.Nearest(name, keyNames())
	}
	if s.session != nil && !hasKey(s.session.fresh, name) && !hasKey(s.known.NearestKeys, name) {
		s.known.NearestKeys[name] = spelling.Nearest(name, slices.Concat(keyNames(), slices.Sorted(maps.Keys(s.session.fresh))))
	}
	return s.known.NearestKeys[name]
}

// HeapMB returns the heap that the server's value of a key of JVM options gives, or 0. The options may hold secrets.
func (s *Settings) HeapMB(name string) int64 {
	if s.session != nil {
		s.known.Heaps[name] = HeapMB(s.session.fresh[name])
	}
	return s.known.Heaps[name]
}

// ServerHeapMB returns HiveServer2's own heap, as the environment of its start script gives it, or 0.
func (s *Settings) ServerHeapMB() int64 {
	const name = "the server"
	if s.session != nil {
		env := func(variable string) string { return s.session.fresh["env:"+variable] }
		size := cmp.Or(env("HADOOP_HEAPSIZE_MAX"), env("HADOOP_HEAPSIZE"))
		if size != "" && strings.Trim(size, "0123456789") == "" {
			size += "m"
		}
		// They are in the order in which the JVM gets them.
		s.known.Heaps[name] = HeapMB(strings.Join([]string{
			env("JAVA_TOOL_OPTIONS"), "-Xmx" + size, env("HADOOP_OPTS"), env("HADOOP_CLIENT_OPTS"), env("_JAVA_OPTIONS"),
		}, " "))
	}
	return s.known.Heaps[name]
}

var largestHeapFlag = regexp.MustCompile(`-Xmx(\d{1,15})([kKmMgG]?)\b`)

// HeapMB returns the heap that a JVM's options give, or 0. The last -Xmx counts.
func HeapMB(options string) int64 {
	matches := largestHeapFlag.FindAllStringSubmatch(options, -1)
	if len(matches) == 0 {
		return 0
	}
	last := matches[len(matches)-1]
	n, _ := strconv.ParseInt(last[1], 10, 64)
	return n << 10 >> map[string]int{"": 30, "k": 20, "m": 10, "g": 0}[strings.ToLower(last[2])]
}

// PartitionFilterCheck returns the key under which a major version of Hive
// rejects a query that reads all of a table's partitions.
func PartitionFilterCheck(major int) string {
	if major < 3 {
		return "hive.strict.checks.large.query"
	}
	return "hive.strict.checks.no.partition.filter"
}

// keyNames returns every spelling of every known key, sorted. The slice must not be changed.
var keyNames = sync.OnceValue(func() (names []string) {
	for _, key := range conf.All() {
		names = append(names, key.Spellings(false)...)
	}
	slices.Sort(names)
	return names
})

// CDP 7 and EMR 6 call themselves Hive 3, and carry parts of Hive 4.
var backported = regexp.MustCompile(`^3\.1\.(3000|3-amzn)`)

// Shipped returns a server as the release comes, for when there is none to ask.
func Shipped(v hive.Version) hive.Server {
	s := hive.Server{Version: v, Settings: conf.Defaults(v.Major()), Assumed: true}
	if backported.MatchString(string(v)) {
		s.Keys = map[string]bool{conf.SortThreshold.Name: true}
	}
	if strings.HasPrefix(string(v), "2.") && !v.AtLeast(2, 2) {
		s.Keys = map[string]bool{conf.StoreShortcut.Name: false}
	}
	if v.AtLeast(4, 1) || backported.MatchString(string(v)) {
		s.Settings[conf.ExecutionEngine.Name] = string(conf.Tez)
	}
	return s
}

// Discovery says which of the cluster's own services may be asked for its size.
type Discovery struct {
	// ResourceManager and NameNode replace the addresses in the server's settings.
	ResourceManager, NameNode string
	// Known is what need not be asked.
	Known hive.Cluster
	// ServerHosts are HiveServer2's, as host:port.
	ServerHosts []string
	// User is the one whom the server takes the session's for, or "".
	User string
	// Getenv reads the KRB5 variables, and Note is told once if a service gives no answer.
	Getenv func(string) string
	Note   func(string)
}

// Check finds a bad address.
func (d Discovery) Check() error {
	_, err := d.request(nil)
	return err
}

func (d Discovery) request(settings map[string]string) (cluster.Request, error) {
	local := !slices.ContainsFunc(d.ServerHosts, func(address string) bool {
		host, _, _ := net.SplitHostPort(address)
		return !cluster.IsLoopback(host)
	})
	request := cluster.Request{
		Settings: settings, Getenv: d.Getenv, User: cluster.Settings(settings).Submitter(d.User),
		ResourceManagers: cluster.ResourceManagers(settings, local), NameNodes: cluster.NameNodes(settings, local),
	}
	for _, given := range []struct {
		flag, text string
		bases      *[]string
	}{{"--resource-manager", d.ResourceManager, &request.ResourceManagers}, {"--name-node", d.NameNode, &request.NameNodes}} {
		if given.text == "" {
			continue
		}
		base, err := cluster.ParseBase(given.text)
		if err != nil {
			return request, &Refusal{Message: given.flag + ": " + err.Error()}
		}
		*given.bases = []string{base}
	}
	if d.Known.Slots > 0 {
		request.ResourceManagers = nil
	}
	if d.Known.Nodes > 0 && d.Known.Racks > 0 {
		request.NameNodes = nil
	}
	return request, nil
}

// Discover begins to ask those services, once, beside whatever else the catalog
// is asked. Server waits for their answers, two seconds from now at most.
func (s *Settings) Discover(ctx context.Context, d Discovery) error {
	if s.session == nil || s.discovered != nil {
		return nil
	}
	request, err := d.request(s.session.fresh)
	if err != nil {
		return err
	}
	answers := make(chan cluster.Result, 1)
	go func() { answers <- cluster.Ask(ctx, request) }()
	var unasked []string
	if request.NameNodes == nil && d.Known.Nodes == 0 && request.Settings.MountsNoHDFS() {
		unasked = []string{"the server's settings show no HDFS under its viewfs"}
	}
	s.discovered = sync.OnceFunc(func() {
		result := <-answers
		s.known.Server.Cluster, s.known.Server.Queues = result.Cluster, result.Scheduler
		if failures := slices.Concat(result.Failures, unasked); len(failures) > 0 && ctx.Err() == nil {
			d.Note("ranges are wider, since the cluster's size is not known: " + strings.Join(failures, "; ") +
				" (give --slots, --nodes and --racks, or --no-discovery)")
		}
	})
	return nil
}
