package hivetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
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

	// Conf and MapReduce are what its clients need in yarn-site.xml and mapred-site.xml.
	Conf, MapReduce jvm.Site

	jvm *jvm.Daemon
}

// NewYARN starts a cluster that is stopped when the test ends.
func NewYARN(t testing.TB, options YARNOptions) *YARN {
	t.Helper()
	jvm.SkipIfShort(t)
	if options.KDC != nil {
		options.KDC.Keytab(t, webPrincipal)
	}
	y, err := StartYARN(options)
	jvm.Require(t, err)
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
	if y.Dir, err = jvm.ScratchDir("hiveset-yarn-"); err == nil {
		err = y.launch(daemons, containers, options)
	}
	if err != nil {
		y.Stop()
		return nil, fmt.Errorf("start YARN: %w", err)
	}
	return y, nil
}

func installYARN(v Version) (daemons, containers jvm.Toolchain, err error) {
	if v == Hive2 {
		return daemons, containers, errors.New("YARN runs the jobs of Hive 3 and 4, not of Hive 2")
	}
	if containers, err = containerToolchain(v); err != nil {
		return daemons, containers, err
	}
	if daemons, err = jvm.ResolveWith(Hive4, "server"); err != nil {
		return daemons, containers, err
	}
	jars, err := jvm.ResolveJars("yarn")
	if err != nil {
		return daemons, containers, err
	}
	// Of Hive's class path the daemons keep only our own classes, which are at its head.
	daemons.Classpath = jvm.JoinClasspath(filepath.SplitList(daemons.Classpath)[0], jars)
	daemons, err = daemons.With("yarn")
	return daemons, containers, err
}

func (y *YARN) launch(daemons, containers jvm.Toolchain, options YARNOptions) error {
	if err := y.configure(options); err != nil {
		return err
	}
	home, err := writeJavaHome(containers, y.Dir)
	if err != nil {
		return err
	}
	flags := []string{"-Xmx1g"}
	if options.KDC != nil {
		flags = append(flags, options.KDC.jvmFlag())
	}
	cmd := daemons.Command(y.Dir, append(flags, "hiveset.Yarn", strconv.Itoa(options.Nodes))...)
	cmd.Env = append(cmd.Env, "JAVA_HOME="+home)
	y.jvm, err = jvm.StartDaemon(cmd, jvm.HasReported(y.Dir))
	return err
}

// Stop ends the cluster with its containers, and removes its directories. A second call does nothing.
func (y *YARN) Stop() {
	if y.jvm != nil {
		y.jvm.Stop()
	}
	y.HDFS.Stop()
	_ = os.RemoveAll(y.Dir)
}

// prepareDaemons fills the cache for YARN, for a release's jobs, and for S3.
func prepareDaemons(v Version) error {
	_, _, yarn := installYARN(v)
	_, minio := installMinIO()
	_, jars := jvm.ResolveJars("s3")
	return errors.Join(yarn, minio, jars)
}
