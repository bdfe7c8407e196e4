package hivetest

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
	"github.com/hiveset/hiveset/hive/hivetest/internal/transcript"
)

// Options says how a server differs from the default one.
type Options struct {
	Version         Version           // Default() when empty
	Conf            map[string]string // added to hive-site.xml, over our own keys
	CoreConf        map[string]string // added to core-site.xml, over our own keys
	SQLStandardAuth bool              // SQL-standard authorization, with AdminUser as administrator
	Compactor       bool              // carry out ALTER TABLE ... COMPACT and clean up after it
	HDFS            *Cluster          // keep the warehouse there instead of on the local disk
	YARN            *YARN             // run jobs there instead of in local mode; it brings its own HDFS and Version
	S3              *S3               // keep the warehouse there; for Hive 4
	Spark           bool              // offer the engine spark, in local mode; for Hive 2
	JVMArgs         []string          // added to the java command
	Port            int               // a free one when 0; serves whichever transport Conf chooses
	Access          Access            // authentication, TLS, discovery
}

// AdminUser may SET ROLE ADMIN on a server with SQLStandardAuth.
const AdminUser = "admin"

// Server is a running HiveServer2 with a metastore of its own. By default it accepts any user and password.
type Server struct {
	Host      string
	Port      int
	HTTPPort  int    // with Access.AlsoHTTP
	Dir       string // local directory of its configuration, log and metastore; removed by Stop
	Warehouse string // a local path, or a URI when started with HDFS or S3
	Version   Version
	Slots     int // tasks that Tez believes can run at once, which drives its split grouping

	// YARNDir is YARN.Dir, or "" in local mode.
	YARNDir string

	onHDFS bool
	yarn   *YARN
	jvm    *jvm.Daemon
	// transcript is nil unless the server is Transcribed.
	transcript *transcript.Server
}

// Start starts a server and returns once it accepts connections.
func Start(options Options) (*Server, error) {
	if options.YARN != nil {
		options.HDFS, options.Version = options.YARN.HDFS, options.YARN.Version
	}
	tools, metastore, err := install(cmp.Or(options.Version, Default()))
	if err != nil {
		return nil, err
	}
	port, err := jvm.ClaimPort(options.Port)
	if err != nil {
		return nil, err
	}
	dir, err := jvm.ScratchDir("hiveset-hive-")
	if err != nil {
		return nil, err
	}
	s := &Server{
		Host: jvm.Loopback, Port: port, Dir: dir, Warehouse: filepath.Join(dir, "warehouse"),
		Version: tools.Version, Slots: tezSlots,
	}
	if options.HDFS != nil {
		s.onHDFS = true
		s.Warehouse = options.HDFS.URI + "/" + filepath.Base(dir) + "/warehouse"
	}
	if options.S3 != nil {
		s.Warehouse = "s3a://" + Bucket + "/" + filepath.Base(dir) + "/warehouse"
	}
	if options.YARN != nil {
		s.yarn, s.YARNDir, s.Slots = options.YARN, options.YARN.Dir, options.YARN.Slots
	}
	if err := s.launch(tools, metastore, options); err != nil {
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("start Hive %s: %w", s.Version, err)
	}
	return s, nil
}

func install(v Version) (tools jvm.Toolchain, metastore string, err error) {
	if tools, err = jvm.ResolveWith(v, "server"); err != nil {
		return tools, "", err
	}
	metastore, err = emptyMetastore(tools)
	return tools, metastore, err
}

func (s *Server) launch(tools jvm.Toolchain, metastore string, options Options) (err error) {
	if err := os.CopyFS(filepath.Join(s.Dir, metastoreName), os.DirFS(metastore)); err != nil {
		return err
	}
	if options.Access.AlsoHTTP {
		if s.HTTPPort, err = jvm.ClaimPort(0); err != nil {
			return err
		}
	}
	if err := s.configure(options); err != nil {
		return err
	}
	flags := []string{
		fmt.Sprintf("-Xmx%dm", heapMB), "-Xms512m", "-Xmn256m", noSync,
		"-Dhiveset.compactor=" + strconv.FormatBool(options.Compactor),
	}
	if tools, flags, err = options.Access.equip(tools, flags); err != nil {
		return err
	}
	for pom, wanted := range map[string]bool{"spark": options.Spark, "s3": options.S3 != nil} {
		if wanted {
			jars, err := jvm.ResolveJars(pom)
			if err != nil {
				return err
			}
			// Spark needs a later Netty than Hive 2 brings.
			netty, _ := filepath.Glob(filepath.Join(filepath.Dir(filepath.SplitList(jars)[0]), "*-netty-all-*"))
			tools.Classpath = jvm.JoinClasspath(append(netty, tools.Classpath, jars)...)
		}
	}
	cmd := tools.Command(s.Dir, slices.Concat(flags, options.JVMArgs, []string{"hiveset.HiveServer"})...)
	// Hive's start script leaves the heap in the environment, where a session can read it.
	cmd.Env = append(cmd.Env, "HADOOP_HEAPSIZE="+strconv.Itoa(heapMB))
	registered := options.Access.registration(s.Port, s.HTTPPort)
	s.jvm, err = jvm.StartDaemon(cmd, func() bool {
		// Hive registers in ZooKeeper after it has begun to listen.
		return jvm.Listening(s.Addr()) && (s.HTTPPort == 0 || jvm.Listening(s.HTTPAddr())) && registered()
	})
	return err
}

// Stop ends the server and removes its directory. A second call does nothing.
func (s *Server) Stop() {
	if s.jvm.Process == nil {
		return // It is another process's.
	}
	s.jvm.Stop()
	_ = os.RemoveAll(s.Dir)
}

// Addr returns host:port.
func (s *Server) Addr() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.Port)) }

// HTTPAddr returns host:port of the HTTP transport that Access.AlsoHTTP adds.
func (s *Server) HTTPAddr() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.HTTPPort)) }

// URL returns the JDBC URL of a database.
func (s *Server) URL(db string) string { return "jdbc:hive2://" + s.Addr() + "/" + db }

// HasTez reports whether jobs run on Tez. With Hive 2 or 3 in local mode on HDFS they fail, after minutes.
func (s *Server) HasTez() bool { return s.Version == Hive4 || !s.onHDFS || s.YARNDir != "" }

// LogOffset returns the present end of the server's log, for LogSince and Jobs.
func (s *Server) LogOffset() int64 {
	info, err := os.Stat(s.jvm.Log)
	if err != nil {
		return 0
	}
	return info.Size()
}

// LogSince returns what the server has logged after an offset.
func (s *Server) LogSince(offset int64) string { return s.jvm.LogSince(offset) }

// Prepare fills the cache with all that the tests of a release need.
func Prepare(v Version) error {
	_, _, server := install(v)
	_, beeline := InstallBeeline(v)
	if v != Hive4 {
		return errors.Join(server, beeline)
	}
	_, spark := jvm.ResolveJars("spark")
	return errors.Join(server, beeline, spark, prepareDaemons(v))
}
