package hivetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// YARNOptions says how a YARN cluster differs from the default one.
type YARNOptions struct {
	Version Version           // the Hive whose jobs it runs, 3 or 4; Default() when empty
	Nodes   int               // 2 when 0; each offers three containers
	Conf    map[string]string // added to yarn-site.xml and capacity-scheduler.xml, over our own keys
	HDFS    HDFSOptions       // blocks are Hadoop's 128 MiB unless it says otherwise
	KDC     *KDC              // its web pages want SPNEGO for HTTP/localhost; needs NewYARN
}

// YARN is a running ResourceManager with its NodeManagers, a history server and
// an HDFS. Each container is a JVM of its own.
type YARN struct {
	Version Version
	HDFS    *Cluster
	Web     string // host:port of the ResourceManager's web server
	Dir     string // local directory of its log and its containers' logs; removed by Stop
	Slots   int    // containers that fit beside one application master

	yarn, mapReduce site
	jvm             *daemon
}

// NewYARN starts a cluster that is stopped when the test ends.
func NewYARN(t testing.TB, options YARNOptions) *YARN {
	t.Helper()
	skipIfShort(t)
	if options.KDC != nil {
		options.KDC.Keytab(t, webPrincipal)
	}
	y, err := StartYARN(options)
	require(t, err)
	t.Cleanup(y.Stop)
	return y
}

// StartYARN starts a cluster and returns once every NodeManager has joined it.
func StartYARN(options YARNOptions) (_ *YARN, err error) {
	options.Nodes, options.HDFS.BlockBytes = cmp.Or(options.Nodes, 2), cmp.Or(options.HDFS.BlockBytes, 128<<20)
	y := &YARN{Version: cmp.Or(options.Version, Default()), Slots: options.Nodes*containersPerNode - 1}
	daemons, containers, err := installYARN(y.Version)
	if err != nil {
		return nil, err
	}
	if y.HDFS, err = StartCluster(options.HDFS); err != nil {
		return nil, err
	}
	if y.Dir, err = scratchDir("hiveset-yarn-"); err == nil {
		err = y.launch(daemons, containers, options)
	}
	if err != nil {
		y.Stop()
		return nil, fmt.Errorf("start YARN: %w", err)
	}
	return y, nil
}

// PrepareYARN fills the cache with all that StartYARN needs for a release.
func PrepareYARN(v Version) error {
	_, _, err := installYARN(v)
	return err
}

func installYARN(v Version) (daemons, containers toolchain, err error) {
	if v == Hive2 {
		return daemons, containers, errors.New("YARN runs the jobs of Hive 3 and 4, not of Hive 2")
	}
	if containers, err = containerToolchain(v); err != nil {
		return daemons, containers, err
	}
	if daemons, err = resolveWith(Hive4, "server"); err != nil {
		return daemons, containers, err
	}
	jars, err := resolveJars("yarn")
	if err != nil {
		return daemons, containers, err
	}
	// Of Hive's class path the daemons keep only our own classes, which are at its head.
	daemons.classpath = joinClasspath(filepath.SplitList(daemons.classpath)[0], jars)
	daemons, err = daemons.with("yarn")
	return daemons, containers, err
}

func (y *YARN) launch(daemons, containers toolchain, options YARNOptions) error {
	if err := y.configure(options); err != nil {
		return err
	}
	home, err := containers.writeJavaHome(y.Dir)
	if err != nil {
		return err
	}
	flags := []string{"-Xmx1g"}
	if options.KDC != nil {
		flags = append(flags, options.KDC.jvmFlag())
	}
	cmd := daemons.command(y.Dir, append(flags, "hiveset.Yarn", strconv.Itoa(options.Nodes))...)
	cmd.Env = append(cmd.Env, "JAVA_HOME="+home)
	y.jvm, err = startDaemon(cmd, hasReported(y.Dir))
	return err
}

// Stop ends the cluster with its containers, and removes its directories. A second call does nothing.
func (y *YARN) Stop() {
	if y.jvm != nil {
		y.jvm.stop()
	}
	y.HDFS.Stop()
	_ = os.RemoveAll(y.Dir)
}
