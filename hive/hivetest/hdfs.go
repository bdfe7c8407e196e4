package hivetest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// HDFSOptions says how a cluster differs from the default one.
type HDFSOptions struct {
	BlockBytes int64             // 1 MiB when 0; a multiple of 512
	Conf       map[string]string // added to hdfs-site.xml, over our own keys
}

// DataNode is one node of a Cluster.
type DataNode struct {
	Host string // its name in block locations; every node listens on 127.0.0.1
	Rack string
}

// Cluster is a running HDFS without permission checks: a NameNode and four DataNodes in two racks.
type Cluster struct {
	URI        string // hdfs://localhost:port
	Web        string // host:port of the NameNode's web server
	Dir        string // local directory of its log and blocks; removed by Stop
	ConfDir    string // a value for HADOOP_CONF_DIR
	BlockBytes int64
	Nodes      []DataNode
	Conf       jvm.Site // what its clients need in hdfs-site.xml

	tools jvm.Toolchain
	jvm   *jvm.Daemon
}

// StartHDFS starts the default cluster, which is stopped when the test ends.
func StartHDFS(t testing.TB) *Cluster {
	t.Helper()
	jvm.SkipIfShort(t)
	cluster, err := StartCluster(HDFSOptions{})
	jvm.Require(t, err)
	t.Cleanup(cluster.Stop)
	return cluster
}

// StartCluster starts a cluster and returns once every DataNode has joined it.
func StartCluster(options HDFSOptions) (*Cluster, error) {
	tools, err := jvm.ResolveWith(Hive4, "server", "hdfs")
	if err != nil {
		return nil, err
	}
	addresses, err := jvm.FreeAddrs(2)
	if err != nil {
		return nil, err
	}
	dir, err := jvm.ScratchDir("hiveset-hdfs-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{
		// Hive cannot make a har: URI from a NameNode that is named by its IP address.
		URI: "hdfs://localhost" + strings.TrimPrefix(addresses[0], jvm.Loopback), Web: addresses[1],
		Dir: dir, ConfDir: filepath.Join(dir, "conf"),
		BlockBytes: cmp.Or(options.BlockBytes, 1<<20), tools: tools,
		Nodes: []DataNode{{"127.0.0.11", "/rack1"}, {"127.0.0.12", "/rack1"}, {"127.0.0.21", "/rack2"}, {"127.0.0.22", "/rack2"}},
	}
	c.Conf = jvm.Site{
		"dfs.namenode.http-address": c.Web,
		"dfs.blocksize":             strconv.FormatInt(c.BlockBytes, 10),
		"dfs.replication":           "2", // No node holds every block.
		// A writer that closes a file before the NameNode has heard of its last block waits this long.
		"dfs.client.block.write.locateFollowingBlock.initial.delay.ms": "10",
		"dfs.client.block.write.locateFollowingBlock.retries":          "12",
	}
	if err := c.launch(options); err != nil {
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("start HDFS: %w", err)
	}
	return c, nil
}

func (c *Cluster) launch(options HDFSOptions) error {
	args := []string{"-Xmx1g", "hiveset.Hdfs"}
	for _, node := range c.Nodes {
		args = append(args, node.Host, node.Rack)
	}
	err := errors.Join(
		jvm.WriteSite(c.Dir, "core-site.xml", jvm.Site{"fs.defaultFS": c.URI}),
		jvm.WriteSite(c.Dir, "hdfs-site.xml", c.Conf, c.daemonSite(), options.Conf),
		// The daemons insist on web pages, which their jar does not hold.
		os.MkdirAll(filepath.Join(c.ConfDir, "webapps", "hdfs"), 0o750),
		os.MkdirAll(filepath.Join(c.ConfDir, "webapps", "datanode"), 0o750),
	)
	if err != nil {
		return err
	}
	c.jvm, err = jvm.StartDaemon(c.tools.Command(c.Dir, args...), jvm.HasReported(c.Dir))
	return err
}

func (c *Cluster) daemonSite() jvm.Site {
	return jvm.Site{
		"hadoop.tmp.dir":                                       filepath.Join(c.Dir, "tmp"),
		"net.topology.node.switch.mapping.impl":                "hiveset.Hdfs$Racks",
		"dfs.permissions.enabled":                              "false",
		"dfs.namenode.fs-limits.min-block-size":                "512",
		"dfs.namenode.redundancy.considerLoad":                 "false",
		"dfs.namenode.edits.noeditlogchannelflush":             "true",
		"dfs.namenode.datanode.registration.ip-hostname-check": "false",
		"dfs.datanode.address":                                 jvm.Loopback + ":0",
		"dfs.datanode.http.address":                            jvm.Loopback + ":0",
		"dfs.datanode.ipc.address":                             jvm.Loopback + ":0",
	}
}

// DFS runs `hdfs dfs` with the arguments and returns its standard output.
// Each call starts a JVM; relative local paths are taken from the caller's directory.
func (c *Cluster) DFS(args ...string) (string, error) {
	cmd := c.tools.Command(c.Dir, append([]string{"org.apache.hadoop.fs.FsShell"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = "", &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("hdfs dfs %s: %w\n%s", strings.Join(args, " "), err, jvm.Tail(stderr.String()))
	}
	return string(output), nil
}

// Stop ends the cluster and removes its directory. A second call does nothing.
func (c *Cluster) Stop() {
	c.jvm.Stop()
	_ = os.RemoveAll(c.Dir)
}
