package hivetest

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"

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
