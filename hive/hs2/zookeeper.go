package hs2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"path"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
)

// registration is the node that a running HiveServer2 keeps in ZooKeeper.
type registration struct{ name, data string }

// reader returns the servers under a namespace that take clients.
type reader func(conn *zk.Conn, namespace string) ([]registration, error)

// serverNode starts a registration's name. Hive keeps other nodes, such as "leader", beside them.
const serverNode = "serverUri="

// discover returns the registered servers in random order, which is how Hive's clients share the load.
func discover(ctx context.Context, quorum []string, common endpoint) ([]*endpoint, error) {
	namespace := path.Join("/", common.parts.namespace())
	read := readRegistrations
	if common.parts.activePassive() {
		read = readLeader
	}
	found, err := askQuorum(ctx, quorum, namespace, read, common.greetingTimeout())
	if err != nil {
		return nil, err
	}
	var servers []*endpoint
	for _, i := range rand.Perm(len(found)) {
		var server *endpoint
		if server, err = found[i].endpoint(common); err == nil {
			servers = append(servers, server)
		}
	}
	if len(servers) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no HiveServer2 is registered in ZooKeeper under %q: all are down, or %s is wrong", namespace, partNamespace))
	}
	return servers, nil
}

// askQuorum tries the members one by one, as the library gives up on all if one name does not resolve.
func askQuorum(ctx context.Context, quorum []string, namespace string, read reader, timeout time.Duration) ([]registration, error) {
	var failures []string
	for _, member := range quorum {
		found, err := askMember(ctx, member, namespace, read, timeout)
		switch {
		case err == nil || ctx.Err() != nil:
			return found, err
		case errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrInvalidPath):
			return nil, fmt.Errorf("ZooKeeper at %s has no node %q: check %s", member, namespace, partNamespace)
		case errors.Is(err, zk.ErrNoAuth):
			return nil, fmt.Errorf("ZooKeeper at %s lets only signed-in clients read %q, which is not supported: list the servers themselves", member, namespace)
		case is[*dialError](err) || is[*silenceError](err):
			failures = append(failures, member+": "+err.Error())
		default:
			failures = append(failures, member+": it is not a ZooKeeper, or is out of service")
		}
	}
	return nil, errors.New("no ZooKeeper could be used: " + strings.Join(failures, " | "))
}

func askMember(ctx context.Context, member, namespace string, read reader, timeout time.Duration) ([]registration, error) {
	socket, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", member)
	if err != nil {
		return nil, &dialError{errors.New(explainDial(err, timeout))}
	}
	defer socket.Close()
	// The library gets this one connection and no other, so that it fails instead of trying for ever.
	unused := make(chan net.Conn, 1)
	unused <- &zooKeeperConn{Conn: socket}
	close(unused)
	dial := func(string, string, time.Duration) (net.Conn, error) {
		if conn, ok := <-unused; ok {
			return conn, nil
		}
		return nil, net.ErrClosed
	}
	conn, _, err := zk.Connect([]string{socket.RemoteAddr().String()}, greetingTimeout, zk.WithDialer(dial), zk.WithLogger(log.New(io.Discard, "", 0)))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return within(ctx, timeout, func() ([]registration, error) { return read(conn, namespace) })
}

// zooKeeperConn checks the length that opens the first reply. The library would allocate
// whatever another protocol's first bytes spell, and panic on a reply that is too short.
type zooKeeperConn struct {
	net.Conn
	greeted bool
}

func (c *zooKeeperConn) Read(p []byte) (int, error) {
	if c.greeted {
		return c.Conn.Read(p)
	}
	c.greeted = true
	const lengthBytes, shortestGreeting = 4, 36
	n, err := io.ReadFull(c.Conn, p[:lengthBytes])
	if err == nil && (p[0]|p[1]|p[2] != 0 || p[3] < shortestGreeting) {
		return 0, zk.ErrUnknown
	}
	return n, err
}

func readRegistrations(conn *zk.Conn, namespace string) ([]registration, error) {
	names, _, err := conn.Children(namespace)
	if err != nil {
		return nil, err
	}
	var found []registration
	for _, name := range names {
		if !strings.HasPrefix(name, serverNode) {
			continue
		}
		data, _, err := conn.Get(path.Join(namespace, name))
		if errors.Is(err, zk.ErrNoNode) {
			continue // The server has just left.
		}
		if err != nil {
			return nil, err
		}
		found = append(found, registration{name, string(data)})
	}
	return found, nil
}

// endpoint fills in what the URL leaves open from what the server publishes: key=value
// entries with its settings or, before Hive 2, no more than the address in its name.
func (r registration) endpoint(e endpoint) (*endpoint, error) {
	published := map[string]string{}
	for entry := range strings.SplitSeq(r.data, ";") {
		key, value, _ := strings.Cut(entry, "=")
		published[strings.TrimPrefix(key, "hive.server2.")] = strings.TrimSpace(value)
	}
	if strings.EqualFold(published["transport.mode"], "http") {
		e.parts = e.parts.withDefault(partTransport, "http")
	}
	e.parts = e.parts.withDefault(partHTTPPath, published["thrift.http.path"]).
		withDefault(partSSL, strings.ToLower(published["use.SSL"])).
		withDefault(partQOP, strings.ToLower(published["thrift.sasl.qop"]))
	// Hive 4 can take several kinds of login. Then a password that was given is the one meant.
	switch auth := strings.ToUpper(published["authentication"]); {
	case auth == "NOSASL" && !e.parts.kerberos():
		e.parts = e.parts.withDefault(partAuth, "noSasl")
	case auth == "KERBEROS" || (strings.Contains(auth, "KERBEROS") && e.password == ""):
		e.parts = e.parts.withDefault(partPrincipal, published["authentication.kerberos.principal"])
	}

	named, _, _ := strings.Cut(strings.TrimPrefix(r.name, serverNode), ";")
	namedHost, namedPort, _ := net.SplitHostPort(named)
	host, port := published["thrift.bind.host"], published["thrift.port"]
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = namedHost
	}
	if e.parts.http() {
		port = published["thrift.http.port"]
	}
	addresses, err := parseHosts(net.JoinHostPort(host, cmp.Or(port, namedPort)), "")
	if err != nil {
		return nil, fmt.Errorf("the ZooKeeper node %q gives no host and port", r.name)
	}
	e.address = addresses[0]
	return &e, nil
}
