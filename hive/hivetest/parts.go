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
	Hive1         = jvm.Hive1
	Hive2         = jvm.Hive2
	Hive3         = jvm.Hive3
	Hive4         = jvm.Hive4
	Cut           = proxy.Cut
	Silence       = proxy.Silence
	Garbage       = proxy.Garbage
	Realm         = daemons.Realm
	OfficeRealm   = daemons.OfficeRealm
	HivePrincipal = daemons.HivePrincipal
	StorePassword = daemons.StorePassword
	Bucket        = daemons.Bucket
)

// What takes a test is stopped when that ends. The caller stops the others.
var (
	Default         = jvm.Default
	ParseVersion    = jvm.ParseVersion
	JVMFlags        = jvm.Flags
	FreeAddr        = jvm.FreeAddr
	StartHDFS       = daemons.StartHDFS
	NewYARN         = daemons.NewYARN
	NewS3           = daemons.NewS3
	StartCluster    = daemons.StartCluster
	StartYARN       = daemons.StartYARN
	StartS3         = daemons.StartS3
	NewKDC          = daemons.NewKDC
	NewLDAP         = daemons.NewLDAP
	NewZooKeeper    = daemons.NewZooKeeper
	NewCertificates = daemons.NewCertificates
	NewIssuer       = daemons.NewIssuer
	TokenFiles      = daemons.TokenFiles
	NewProxy        = proxy.New
	NewTLSProxy     = proxy.NewTLS
)
