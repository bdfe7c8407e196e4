package hivetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

const (
	containerMB       = 1024
	containersPerNode = 3
)

// configure writes the daemons' configuration, and keeps what their clients need of it.
func (y *YARN) configure(options YARNOptions) error {
	addresses, err := jvm.FreeAddrs(7)
	if err != nil {
		return err
	}
	y.Web = addresses[0]
	conf, container := filepath.Join(y.Dir, "conf"), strconv.Itoa(containerMB)
	y.Conf = jvm.Site{
		"yarn.resourcemanager.hostname":                 jvm.Loopback,
		"yarn.resourcemanager.webapp.address":           y.Web,
		"yarn.resourcemanager.address":                  addresses[1],
		"yarn.resourcemanager.scheduler.address":        addresses[2],
		"yarn.resourcemanager.resource-tracker.address": addresses[3],
		"yarn.resourcemanager.admin.address":            addresses[4],
		"yarn.application.classpath":                    conf,
	}
	maps.Copy(y.Conf, options.Conf)
	y.MapReduce = jvm.Site{
		"mapreduce.framework.name":            "yarn",
		"mapreduce.application.classpath":     conf,
		"mapreduce.jobhistory.address":        addresses[5],
		"mapreduce.jobhistory.webapp.address": addresses[6],
		"mapreduce.jobhistory.admin.address":  jvm.Loopback + ":0",
		"mapreduce.shuffle.port":              "0",
		"mapreduce.map.memory.mb":             container,
		"mapreduce.reduce.memory.mb":          container,
		"yarn.app.mapreduce.am.resource.mb":   container,
		"yarn.app.mapreduce.am.command-opts":  "-Xmx700m",
		// A second attempt on two busy cores only slows the first.
		"mapreduce.map.speculative":    "false",
		"mapreduce.reduce.speculative": "false",

		"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": "200",
	}
	return errors.Join(
		jvm.WriteSite(y.Dir, "core-site.xml", jvm.Site{"fs.defaultFS": y.HDFS.URI, "hadoop.tmp.dir": filepath.Join(y.Dir, "tmp")}, options.KDC.webSite()),
		jvm.WriteSite(y.Dir, "hdfs-site.xml", y.HDFS.Conf),
		jvm.WriteSite(y.Dir, "yarn-site.xml", daemonsOfYARN, y.Conf),
		jvm.WriteSite(y.Dir, "mapred-site.xml", y.MapReduce),
		jvm.WriteSite(y.Dir, "capacity-scheduler.xml", oneQueue, options.Conf),
		os.WriteFile(filepath.Join(conf, "log4j.properties"), []byte(daemonLogging), 0o600),
	)
}

// webSite puts a daemon's pages behind SPNEGO, unless there is no KDC.
func (k *KDC) webSite() jvm.Site {
	if k == nil {
		return nil
	}
	return jvm.Site{
		"hadoop.http.filter.initializers":               "org.apache.hadoop.security.AuthenticationFilterInitializer",
		"hadoop.http.authentication.type":               "kerberos",
		"hadoop.http.authentication.kerberos.principal": webPrincipal,
		"hadoop.http.authentication.kerberos.keytab":    k.keytabPath(webPrincipal),
	}
}

var daemonsOfYARN = jvm.Site{
	"yarn.nodemanager.hostname":           "localhost",
	"yarn.nodemanager.address":            "localhost:0",
	"yarn.nodemanager.localizer.address":  "localhost:0",
	"yarn.nodemanager.webapp.address":     "localhost:0",
	"yarn.nodemanager.aux-services":       "mapreduce_shuffle",
	"yarn.nodemanager.resource.memory-mb": strconv.Itoa(containersPerNode * containerMB),

	"yarn.nodemanager.pmem-check-enabled":                     "false",
	"yarn.nodemanager.vmem-check-enabled":                     "false",
	"yarn.nodemanager.disk-health-checker.enable":             "false",
	"yarn.nodemanager.container-monitor.enabled":              "false",
	"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "200",
}

var oneQueue = jvm.Site{
	"yarn.scheduler.capacity.root.queues":                 "default",
	"yarn.scheduler.capacity.root.default.capacity":       "100",
	"yarn.scheduler.capacity.maximum-am-resource-percent": "0.5",
	// No NodeManager has a DataNode's name, so waiting for a local container gains nothing.
	"yarn.scheduler.capacity.node-locality-delay": "0",
}

const daemonLogging = `log4j.rootLogger=WARN,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.layout=org.apache.log4j.TTCCLayout
`

// tezSite returns the Tez keys of a server whose log takes the records of its jobs.
func (y *YARN) tezSite(log string) jvm.Site {
	return jvm.Site{
		"tez.ignore.lib.uris":         "true",
		"tez.use.cluster.hadoop-libs": "true",
		"tez.am.resource.memory.mb":   strconv.Itoa(containerMB),
		// Tez's own options name a garbage collector, which clashes with ours.
		"tez.am.launch.cmd-opts":               "-Dhiveset.records=" + log,
		"tez.task.launch.cmd-opts":             "-XX:+UseSerialGC",
		"tez.am.tez-ui.webservice.enable":      "false",
		"tez.am.sleep.time.before.exit.millis": "0",
		"tez.test.recovery-service-class":      "hiveset.DagRecorder",

		"tez.am.container.reuse.non-local-fallback.enabled":       "true",
		"tez.am.container.reuse.locality.delay-allocation-millis": "0",
	}
}

// hiveOnYARN is what a server on YARN needs in hive-site.xml.
var hiveOnYARN = jvm.Site{
	"hive.tez.container.size":          strconv.Itoa(containerMB),
	"hive.exec.counters.pull.interval": "500",
}

// log4j2Bridge matches the jars by which Hive sends Hadoop's logging to Log4j 2.
// A container configures Log4j 1 itself, and fails on them.
var log4j2Bridge = regexp.MustCompile(`log4j-(1\.2-api|slf4j-impl|web)-[^/]*$`)

// containerToolchain returns the JDK and the jars with which a release's tasks run.
func containerToolchain(v Version) (jvm.Toolchain, error) {
	tools, err := jvm.ResolveWith(v, "server")
	if err != nil {
		return tools, err
	}
	more, err := jvm.ResolveJars("container" + v.Major())
	tools.Classpath = jvm.JoinClasspath(more, jvm.JoinClasspath(slices.DeleteFunc(filepath.SplitList(tools.Classpath), log4j2Bridge.MatchString)...))
	return tools, err
}

// writeJavaHome returns a JAVA_HOME whose java has the toolchain's flags and
// jars, and listens on loopback alone.
func writeJavaHome(tc jvm.Toolchain, dir string) (string, error) {
	home := filepath.Join(dir, "java")
	agent, err := agentJar("hiveset.Container")
	if err != nil {
		return "", err
	}
	words := slices.Concat([]string{tc.Java}, jvm.Flags(tc.Version), []string{"-javaagent:" + filepath.Join(home, "agent.jar")})
	for i, word := range words {
		words[i] = jvm.ShellQuote(word)
	}
	script := fmt.Sprintf("#!/bin/sh\nexport CLASSPATH=\"$CLASSPATH\":%s LC_ALL=C.UTF-8\nexec %s \"$@\"\n", jvm.ShellQuote(tc.Classpath), strings.Join(words, " "))
	return home, errors.Join(
		os.MkdirAll(filepath.Join(home, "bin"), 0o750),
		os.WriteFile(filepath.Join(home, "agent.jar"), agent, 0o600),
		os.WriteFile(filepath.Join(home, "bin", "java"), []byte(script), 0o700),
	)
}

// agentJar returns a jar that names a class of the class path as a Java agent.
func agentJar(class string) ([]byte, error) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = fmt.Fprintf(manifest, "Manifest-Version: 1.0\nPremain-Class: %s\n", class)
	}
	err = errors.Join(err, archive.Close())
	return jar.Bytes(), err
}
