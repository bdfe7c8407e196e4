package hivetest

import (
	"io/fs"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// Version is a release of Apache Hive, as the server reports it.
type Version = jvm.Version

// The releases that can be started.
const Hive1, Hive2, Hive3, Hive4 = jvm.Hive1, jvm.Hive2, jvm.Hive3, jvm.Hive4

// Default returns the release that HIVESET_TEST_HIVE names, or Hive 4.
func Default() Version { return jvm.Default() }

// ParseVersion reads a major version, or a whole one.
func ParseVersion(name string) (Version, error) { return jvm.ParseVersion(name) }

// JVMFlags returns those that a release's classes need.
func JVMFlags(v Version) []string { return jvm.Flags(v) }

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr(t testing.TB) string { return jvm.FreeAddr(t) }

// JDBCHandler returns the jar that Hive 3 needs in hive.aux.jars.path to read
// its own metastore, as the tables of the sys database do.
func JDBCHandler(t testing.TB) string {
	t.Helper()
	jar, err := jvm.ResolveJars("jdbc-handler")
	jvm.Require(t, err)
	return jar
}

// HadoopJava returns a java executable and a class path holding that release's Hive,
// Hadoop, Tez and ZooKeeper. Drivers that reflect on the JDK also need JVMFlags.
func HadoopJava(t testing.TB, v Version) (java, classpath string) {
	t.Helper()
	jvm.SkipIfShort(t)
	tools, err := jvm.Resolve(v)
	jvm.Require(t, err)
	return tools.Java, tools.Classpath
}

// CompileJava compiles every .java file in sources against HadoopJava's class path
// and returns the directory of classes, which is cached and must not be changed.
func CompileJava(t testing.TB, v Version, sources fs.FS) (classDir string) {
	t.Helper()
	jvm.SkipIfShort(t)
	tools, err := jvm.Resolve(v)
	jvm.Require(t, err)
	classDir, err = tools.Compile(sources)
	jvm.Require(t, err)
	return classDir
}
