package listing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os/user"
	"strings"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/hiveset/hiveset/hive/hs2"
)

const defaultNameNodePort = "8020"

// ErrNoNameNode is returned for hdfs:///path where the configuration names no cluster.
var ErrNoNameNode = errors.New("the Hadoop configuration names no NameNode: set HADOOP_CONF_DIR, or write hdfs://host:port/path")

// HDFS lists an hdfs:// path with the user's Hadoop configuration. Timeout is
// the longest wait for one reply.
func HDFS(ctx context.Context, location string, timeout time.Duration, getenv func(string) string) (*Listing, error) {
	_, rest, _ := strings.Cut(location, "://")
	authority, root, _ := strings.Cut(rest, "/")
	options, err := clientOptions(authority, getenv)
	if err != nil {
		return nil, err
	}
	options.NamenodeReadTimeout, options.NamenodeWriteTimeout = timeout, timeout
	options.NamenodeDialFunc = func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, address)
		if err == nil {
			// The library takes no context, so an interrupt has to end its read.
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
	client, err := hdfs.NewClient(options)
	if err != nil {
		return nil, fmt.Errorf("connecting to the NameNode %s: %w", strings.Join(options.Addresses, ", "), err)
	}
	defer client.Close()
	info, err := client.Stat("/" + root)
	if err != nil {
		return nil, err
	}
	l := &Listing{OnHDFS: true}
	return l, l.walk(ctx, "/"+root, info, client.ReadDir)
}

func clientOptions(authority string, getenv func(string) string) (hdfs.ClientOptions, error) {
	site, err := hadoopconf.LoadFromEnvironment()
	if err != nil {
		return hdfs.ClientOptions{}, fmt.Errorf("reading the Hadoop configuration: %w", err)
	}
	options := hdfs.ClientOptionsFromConf(site)
	if authority != "" {
		if options.Addresses = site.NamenodesForNameservice(authority); options.Addresses == nil {
			options.Addresses = []string{authority}
		}
	}
	if len(options.Addresses) == 0 {
		return options, ErrNoNameNode
	}
	for i, address := range options.Addresses {
		if _, _, err := net.SplitHostPort(address); err != nil {
			options.Addresses[i] = address + ":" + defaultNameNodePort
		}
	}
	if options.KerberosClient != nil {
		options.KerberosClient, err = hs2.KerberosClient(getenv)
		return options, err
	}
	options.User = getenv("HADOOP_USER_NAME")
	if login, err := user.Current(); err == nil {
		options.User = cmp.Or(options.User, login.Username)
	}
	return options, nil
}
