package hivetest

import (
	"github.com/hiveset/hiveset/hive/hivetest/internal/daemons"
	"github.com/hiveset/hiveset/hive/hivetest/internal/jobs"
	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
	"github.com/hiveset/hiveset/hive/hivetest/internal/proxy"
)

type (
	// Version is a release of Apache Hive, as the server reports it.
	Version = jvm.Version
	// Access says how clients reach a server and sign in.
	Access = daemons.Access
	// Certificates is a private CA and one certificate from it.
	Certificates = daemons.Certificates
	// KDC is a running Kerberos KDC.
	KDC = daemons.KDC
	// Cluster is a running HDFS.
	Cluster = daemons.Cluster
	// DataNode is one node of a Cluster.
	DataNode = daemons.DataNode
	// HDFSOptions says how a Cluster differs from the default one.
	HDFSOptions = daemons.HDFSOptions
	// YARN is a running ResourceManager with its NodeManagers and an HDFS.
	YARN = daemons.YARN
	// YARNOptions says how a YARN differs from the default one.
	YARNOptions = daemons.YARNOptions
	// Job is a MapReduce job or Tez DAG that really ran.
	Job = jobs.Job
	// Vertex is a vertex of a Tez DAG.
	Vertex = jobs.Vertex
	// Proxy relays loopback connections to a server, and breaks them on request.
	Proxy = proxy.Proxy
	// Fault says when and how a Proxy breaks a connection.
	Fault = proxy.Fault
	// Effect is what a Fault does.
	Effect = proxy.Effect
)

// The releases, the effects of a Fault, and the names that the servers go by.
const (
	Hive1, Hive2, Hive3, Hive4        = jvm.Hive1, jvm.Hive2, jvm.Hive3, jvm.Hive4
	Cut, Silence, Garbage             = proxy.Cut, proxy.Silence, proxy.Garbage
	Realm, OfficeRealm, HivePrincipal = daemons.Realm, daemons.OfficeRealm, daemons.HivePrincipal
	StorePassword, Bucket             = daemons.StorePassword, daemons.Bucket
)

// What takes a test is stopped when that ends. The caller stops the others.
var (
	Default, ParseVersion, JVMFlags, FreeAddr = jvm.Default, jvm.ParseVersion, jvm.Flags, jvm.FreeAddr
	StartHDFS, NewYARN, NewS3                 = daemons.StartHDFS, daemons.NewYARN, daemons.NewS3
	StartCluster, StartYARN, StartS3          = daemons.StartCluster, daemons.StartYARN, daemons.StartS3
	NewKDC, NewLDAP, NewZooKeeper             = daemons.NewKDC, daemons.NewLDAP, daemons.NewZooKeeper
	NewCertificates, NewIssuer, TokenFiles    = daemons.NewCertificates, daemons.NewIssuer, daemons.TokenFiles
	NewProxy, NewTLSProxy                     = proxy.New, proxy.NewTLS
)
